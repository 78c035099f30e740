"""A trained linear classifier over binary features, as JSON-serializable data."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np


class LinearModel(NamedTuple):
    """A bias for each of `labels`, and a weight for each feature and label."""

    labels: list[str]
    bias: list[float]
    weights: dict[str, list[float]]

    def predict(self, features: Collection[str]) -> str:
        rows = [self.weights[feature] for feature in sorted(features) if feature in self.weights]
        return self.labels[int(np.sum([self.bias, *rows], 0).argmax())]
