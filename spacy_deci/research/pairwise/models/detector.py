"""The event detection model."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .inputs import WordInputs
from .layers import FeatureSum, Standardize


class DetectorModule(nn.Module):
    """Scores whether a word is the head of an event."""

    def __init__(self, *, vector_width: int, width: int, dropout: float) -> None:
        super().__init__()
        self.standardize = Standardize(vector_width)
        self.vectors = nn.Sequential(nn.Dropout(dropout), nn.Linear(vector_width, width))
        self.features = FeatureSum(width)
        self.output = nn.Sequential(nn.GELU(), nn.Dropout(dropout), nn.Linear(width, 1))

    @staticmethod
    def infer_dimensions(sample: WordInputs) -> dict[str, int]:
        return {"vector_width": sample.vectors.flatten(1).shape[1]}

    def fit(self, samples: Sequence[WordInputs]) -> None:
        self.standardize.fit(torch.cat([sample.vectors.flatten(1) for sample in samples]))

    def forward(self, words: WordInputs) -> tuple[Tensor]:
        """Return each word's logit, (n,)."""
        vectors = self.standardize(words.vectors.flatten(1))
        return (self.output(self.vectors(vectors) + self.features(words.features))[:, 0],)
