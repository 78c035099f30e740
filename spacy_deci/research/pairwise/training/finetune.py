"""`deci train` on a pairwise pipeline, through spaCy's training loop."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config
from thinc.api import Config

from spacy_deci.training.evaluation.review import predict_examples
from spacy_deci.training.loop import train_on_docs

CONFIG_PATH = Path(__file__).with_name("finetune.cfg")

STAGE_ATTRIBUTES = {
    "event_coref": "event_chains",
    "event_order": "temporal_links",
    "event_causality": "causal_links",
}

UNCALIBRATED_THRESHOLD = 0.5
"""A calibration and its threshold are valid only for the weights that they were fitted to."""


class PairwiseFineTuner:
    """Trains copies of the pipeline `base`, which spaCy sources from the name or path `model`."""

    def __init__(
        self, base: Language, model: str, *, step_count: int | None, seed: int, gpu_id: int
    ) -> None:
        self.nlp = self.base = base
        self.model, self.step_count, self.seed, self.gpu_id = model, step_count, seed, gpu_id

    def predict(self, references: Sequence[Doc]) -> list[Example]:
        return list(predict_examples(self.nlp, references, "text"))

    def fit(self, references: Sequence[Doc]) -> None:
        config = self._make_config(references)
        rules: dict[str, Any] = {}
        if "causal_statements" in self.base.pipe_names:
            rules = self.base.get_pipe_config("causal_statements")
            config["components"]["causal_statements"] = {
                **rules,
                "caution": 0.0,  # this text is no longer out of domain
                "calibration": None,
            }
        with tempfile.TemporaryDirectory() as cache:
            config["paths"]["cache"] = cache
            self.nlp = train_on_docs(config, references, references[0], self.gpu_id)
        if rules.get("calibration"):
            stage: Any = self.nlp.get_pipe("event_causality")
            stage.threshold = UNCALIBRATED_THRESHOLD
            self.nlp.get_pipe_config("event_causality")["threshold"] = UNCALIBRATED_THRESHOLD

    def _make_config(self, references: Sequence[Doc]) -> Config:
        """Source every stage from the base, and freeze those that have no labels."""
        trained = [
            stage
            for stage, attribute in STAGE_ATTRIBUTES.items()
            if any(doc._.get(attribute) for doc in references)
        ]
        config = load_config(CONFIG_PATH)
        config["paths"]["base"], config["system"]["seed"] = self.model, self.seed
        config["nlp"].update(
            {key: self.base.config["nlp"][key] for key in ("tokenizer", "batch_size")},
            pipeline=list(self.base.pipe_names),
        )
        config["components"] = {name: {"source": self.model} for name in self.base.pipe_names}
        if self.step_count:
            config["training"]["optimizer"]["learn_rate"]["total_steps"] = self.step_count
        config["training"]["frozen_components"] = [
            name
            for name, stage in self.base.pipeline
            if name not in ("event_detector", *trained)
            and (isinstance(stage, TrainablePipe) or hasattr(stage, "initialize"))
        ]
        return config
