"""The temporal and causal classifiers of `conjoined_events`, and their serialization."""

import gzip
import json
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Token

from spacy_deci.util.errors import DeciError

from .features import extract_semantic_features, extract_syntactic_features
from .keywords import KeywordScores
from .linear import LinearModel
from .profile import PairProfile, extract_profile_features, profile_parsed_pair

FORMAT = 2
SHIPPED = Path(__file__).with_name("model.json.gz")

PAPER_FEATURE_SETS = ("syntactic", "semantic")
"""The feature sets of the paper's All model, and of every model saved in format 1."""


def extract_features(
    verbs: tuple[Token, Token],
    profile: PairProfile,
    task: str,
    keywords: KeywordScores,
    feature_sets: Collection[str],
) -> set[str]:
    """Return the features in `feature_sets`: any of "syntactic", "semantic" and "profile"."""
    features: set[str] = set()
    if "syntactic" in feature_sets:
        features.update(extract_syntactic_features(*verbs))
    if "semantic" in feature_sets:
        features.update(extract_semantic_features(*verbs, task, keywords))
    if "profile" in feature_sets:
        features.update(extract_profile_features(profile))
    return features


class Classifier(NamedTuple):
    """A linear model for each task, with the `feature_sets` that they were trained on."""

    keywords: KeywordScores
    models: dict[str, LinearModel]
    feature_sets: Sequence[str]

    def predict_labels(self, first: Token, second: Token) -> dict[str, str]:
        profile = profile_parsed_pair(first, second)
        return {
            task: model.predict(
                extract_features((first, second), profile, task, self.keywords, self.feature_sets)
            )
            for task, model in self.models.items()
        }

    def to_bytes(self) -> bytes:
        saved = {
            "format": FORMAT,
            "feature_sets": self.feature_sets,
            "keywords": self.keywords.scores if "semantic" in self.feature_sets else {},
            "models": {task: model._asdict() for task, model in self.models.items()},
        }
        return gzip.compress(json.dumps(saved).encode(), mtime=0)

    @classmethod
    def from_bytes(cls, data: bytes) -> Classifier:
        saved = json.loads(gzip.decompress(data))
        if saved["format"] > FORMAT:
            raise DeciError("This model was saved by a newer spacy-deci. Upgrade to load it.")
        models = {task: LinearModel(**model) for task, model in saved["models"].items()}
        feature_sets = saved.get("feature_sets", PAPER_FEATURE_SETS)
        return cls(KeywordScores(saved["keywords"]), models, feature_sets)
