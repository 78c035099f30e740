"""Adapts a spaCy training config to the `System` protocol."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config

from spacy_deci.components.encoder_files import SHIPPED_DIRECTORY
from spacy_deci.research.pairwise.training.cache import FrozenStages
from spacy_deci.research.pairwise.training.examples import make_examples
from spacy_deci.research.pairwise.training.reader import filter_by_scheme
from spacy_deci.training.corpora.excerpt import extract_annotated_excerpt
from spacy_deci.training.corpora.splits import Split
from spacy_deci.training.evaluation import review
from spacy_deci.training.evaluation.examples import Given
from spacy_deci.training.loop import train_on_docs
from spacy_deci.util.digests import compute_digest

from .results import THRESHOLDS
from .runner import Predictor

REQUIRED_STAGES: dict[Given, str] = {
    "text": "event_detector",
    "events": "event_coref",
    "chains": "event_causality",
}
"""The first component that must predict in each setting."""


class PipelineSystem:
    """Trains a pipeline from a config file and its overrides."""

    def __init__(self, config: Path, overrides: Mapping[str, Any], gpu_id: int = -1) -> None:
        self.config = load_config(config, dict(overrides))
        self.gpu_id = gpu_id
        components = self.config["components"]
        factories = {components[name].get("factory") for name in self.config["nlp"]["pipeline"]}
        self.is_word_model = "deci_event_causality" in factories
        self.settings = [
            given
            for given, stage in REQUIRED_STAGES.items()
            if {stage, f"deci_{stage}"} & factories
        ]

    def get_settings(self) -> object:
        config = self.config.interpolate()
        components, initializers = config["components"], config["initialize"].get("components", {})
        weights = [
            *(
                Path(component["source"], name, "model")
                for name, component in components.items()
                if "source" in component
            ),
            *(
                Path(initializer["weights"])
                for initializer in initializers.values()
                if initializer.get("weights")
            ),
            *(SHIPPED_DIRECTORY.rglob("model*") if self.is_word_model else ()),
        ]
        return [config, [compute_digest(path.read_bytes()) for path in weights if path.is_file()]]

    def train(self, split: Split, corpus: str) -> Predictor:
        """Train on `split`. A config with a single training scheme trains on that of `corpus`."""
        config = self.config.copy()
        if self.is_word_model:
            nlp = train_on_docs(
                config, filter_by_scheme(split.train, corpus), split.dev[0], self.gpu_id
            )
            nlp.get_pipe("event_causality").threshold = THRESHOLDS[0]  # type: ignore[attr-defined]
            return partial(predict_from_text, nlp, self.settings)
        scheme = corpus if config["corpora"]["train"].get("scheme") else None
        if scheme:
            config["corpora"]["train"]["scheme"] = scheme
        nlp = train_on_docs(
            config, filter_by_scheme(split.train, scheme), split.dev[0], self.gpu_id
        )
        causality: Any = nlp.get_pipe("event_causality")
        causality.schemes, causality.threshold = [corpus], THRESHOLDS[0]
        return partial(predict_with_cache, nlp, self.settings)


def predict_from_text(
    nlp: Language, settings: Sequence[Given], references: Sequence[Doc]
) -> dict[Given, list[Example]]:
    """Run `nlp` in each of `settings` that `references` have gold data for."""
    has_chains = all(doc._.event_chains is not None for doc in references)
    return {
        given: list(review.predict_examples(nlp, references, given))
        for given in settings
        if given != "chains" or has_chains
    }


def predict_with_cache(
    nlp: Language, settings: Sequence[Given], references: Sequence[Doc]
) -> dict[Given, list[Example]]:
    """Like `predict_from_text`, but reuse the cached annotations of the frozen components."""
    is_tuned = any(getattr(stage, "is_learning", False) for _, stage in nlp.pipeline)
    cache_directory = None if is_tuned else nlp.config["paths"].get("cache")
    frozen_stages = FrozenStages(nlp, cache_directory and Path(cache_directory))
    stages = [stage for name, stage in nlp.pipeline if name not in frozen_stages.stages]
    if nlp.config["corpora"]["train"].get("annotated_only"):
        references = [extract_annotated_excerpt(reference) for reference in references]
    examples: dict[Given, list[Example]] = {}
    for doc in references:
        for given, example in make_examples(
            nlp, frozen_stages.annotate(doc), doc, settings
        ).items():
            for stage in stages:
                stage(example.predicted)
            examples.setdefault(given, []).append(example)
    return examples
