"""A paired bootstrap over the test documents of cross-validation runs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spacy_deci.training.evaluation.bootstrap import (
    SAMPLES,
    Estimate,
    sample_f1,
    summarize_samples,
)
from spacy_deci.util.errors import DeciError

from .results import DocumentResult

Runs = Sequence[Sequence[DocumentResult]]
"""A system's test results for each training seed. Its F1 is the mean over the seeds."""


class Comparison(NamedTuple):
    """An F1 difference, and the two-sided p-value for the hypothesis that it is 0."""

    difference: Estimate
    p: float


def estimate_f1(runs: Runs) -> Estimate:
    return summarize_samples(_resample_f1(runs, _get_document_names(runs[0])))


def compare_runs(first: Runs, second: Runs) -> Comparison:
    """Estimate the F1 of `first` minus that of `second`, with the same document samples."""
    names = _get_document_names(first[0])
    differences = _resample_f1(first, names) - _resample_f1(second, names)
    tail_count = min((differences[1:] <= 0).sum(), (differences[1:] >= 0).sum())
    return Comparison(
        summarize_samples(differences), min(1.0, 2 * (int(tail_count) + 1) / (SAMPLES + 1))
    )


def _get_document_names(docs: Sequence[DocumentResult]) -> list[str]:
    return sorted(doc.name for doc in docs)


def _resample_f1(runs: Runs, names: list[str]) -> np.ndarray:
    if any(_get_document_names(docs) != names for docs in runs):
        raise DeciError("Cannot pair runs that were tested on different documents.")
    by_name = (sorted(docs, key=lambda doc: doc.name) for docs in runs)
    return np.mean([sample_f1(list(map(_count_links, docs))) for docs in by_name], 0)


def _count_links(doc: DocumentResult) -> tuple[int, int, int]:
    """Return the numbers of correct, predicted and gold links in `doc`."""
    predicted = [outcome for outcome in doc.outcomes if outcome.score is not None]
    return (
        sum(outcome.is_gold for outcome in predicted),
        len(predicted),
        sum(outcome.is_gold for outcome in doc.outcomes),
    )
