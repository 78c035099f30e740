"""The system variants that the tables compare, and their cross-validation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from spacy_deci.research.crossval.baselines import EveryPairBaseline, LookupBaseline
from spacy_deci.research.crossval.folds import make_folds
from spacy_deci.research.crossval.pipelines import PipelineSystem
from spacy_deci.research.crossval.results import FoldResult
from spacy_deci.research.crossval.runner import System, cross_validate
from spacy_deci.training.corpora.convert import Corpora
from spacy_deci.training.corpora.splits import Split

MODEL_KEY = "components.event_causality.model"
STEP_COUNT_KEY = "training.optimizer.learn_rate.total_steps"


class Variant(NamedTuple):
    """A config with overrides.

    name: The prefix of its run directories.
    config: A file name in the config directory, or None for a baseline.
    """

    name: str
    config: str | None = None
    overrides: Mapping[str, Any] = {}

    def derive_variant(self, suffix: str, overrides: Mapping[str, Any]) -> Variant:
        """Return a variant with `suffix` appended to its name, and additional `overrides`."""
        return Variant(f"{self.name}-{suffix}", self.config, {**self.overrides, **overrides})

    def ablate_part(self, part: str) -> Variant:
        """Return a variant without `part`: one of ABLATION_PARTS, "regularizer" or "graph"."""
        if part == "regularizer":
            return self.derive_variant("without-regularizer", {f"{MODEL_KEY}.gamma": 0.0})
        parts = ["full", "sparse"] if part == "graph" else [part]
        return self.derive_variant(f"without-{part}", {f"{MODEL_KEY}.without": parts})


BASELINES: dict[str, System] = {"every-pair": EveryPairBaseline(), "lookup": LookupBaseline()}
EVERY_PAIR, LOOKUP = map(Variant, BASELINES)
PAIRWISE = Variant("pairwise", "pairwise.cfg")
TUNED = Variant("richgcn", "richgcn.cfg")
FROZEN = TUNED.derive_variant("frozen", {"components.transformer.learn_rate": 0.0})
PAIR_CLASSIFIER = FROZEN.ablate_part("graph")


@dataclass
class ExperimentRunner:
    """Cross-validates variants, saving their folds under `run_directory`.

    overrides: The settings that apply to every run, by config file name.
    """

    corpora: Corpora
    config_directory: Path
    run_directory: Path
    gpu_id: int = -1
    overrides: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def run_variant(
        self,
        variant: Variant,
        corpus: str,
        fold_kind: str,
        seed_count: int,
        splits: Sequence[Split] | None = None,
    ) -> list[list[FoldResult]]:
        """Return the fold results of each seed, training the folds that are not saved."""
        splits = splits or list(make_folds(self.corpora, corpus, fold_kind))
        return [
            cross_validate(
                self.make_system(variant, seed),
                splits,
                corpus,
                self.run_directory / f"{variant.name}.{corpus}.{fold_kind}.seed{seed}",
            )
            for seed in range(seed_count)
        ]

    def make_system(self, variant: Variant, seed: int) -> System:
        if variant.config is None:
            return BASELINES[variant.name]
        overrides = {**self.overrides.get(variant.config, {}), **variant.overrides}
        return PipelineSystem(
            self.config_directory / variant.config, {**overrides, "system.seed": seed}, self.gpu_id
        )
