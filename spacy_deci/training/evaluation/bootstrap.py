"""Bootstrap confidence intervals for F1, resampling documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

SAMPLES = 10_000
LEVEL = 0.95
SEED = 0


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def estimate_counts(counts: Sequence[Sequence[int]]) -> Estimate:
    """Estimate F1 from each document's counts of correct, predicted and gold links."""
    return summarize_samples(sample_f1(counts))


def sample_f1(counts: Sequence[Sequence[int]]) -> np.ndarray:
    """Return the observed F1, followed by that of each bootstrap sample.

    The samples depend only on `len(counts)`, so two systems on the same documents are paired.
    """
    document_count = len(counts)
    draws = np.random.default_rng(SEED).multinomial(
        document_count, np.full(document_count, 1 / document_count), SAMPLES
    )
    correct, predicted, gold = (np.vstack([np.ones(document_count), draws]) @ np.array(counts)).T
    return 2 * correct / np.maximum(predicted + gold, 1)


def summarize_samples(values: np.ndarray) -> Estimate:
    """Return the observed value `values[0]` and the percentile interval of the rest."""
    low, high = np.quantile(values[1:], [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return Estimate(float(values[0]), float(low), float(high))
