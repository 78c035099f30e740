"""Aggregates and formats a system's scores over its training seeds."""

from collections.abc import Callable, Sequence
from statistics import fmean, stdev
from typing import Any

from spacy_deci.research.crossval.bootstrap import compare_runs, estimate_f1
from spacy_deci.research.crossval.report import score_documents
from spacy_deci.research.crossval.results import DocumentResult, FoldResult, pool_results
from spacy_deci.training.evaluation.examples import Given
from spacy_deci.training.evaluation.report import format_estimate


class RunSummary:
    """The pooled scores of a system's runs.

    given: The setting to score. The default is the one with the most gold data.
    filter_docs: Selects among each seed's test results.
    """

    def __init__(
        self,
        runs: Sequence[Sequence[FoldResult]],
        given: Given | None = None,
        threshold: float | None = None,
        filter_docs: Callable[[list[DocumentResult]], list[DocumentResult]] = list,
    ) -> None:
        self.given: Given = given or ("chains" if "chains" in runs[0][0].test else "events")
        self.runs = runs
        self.docs = [filter_docs(pool_results(folds, self.given, threshold)) for folds in runs]
        self.seed_scores = [score_documents(docs) for docs in self.docs]
        self.f1 = estimate_f1(self.docs)
        self.seconds = sum(fold.seconds for folds in runs for fold in folds)

    def get_mean(self, key: str) -> float:
        return fmean(scores[key] or 0.0 for scores in self.seed_scores)

    def format_percentages(self, *keys: str) -> list[str]:
        return [f"{100 * self.get_mean(key):.1f}" for key in keys]

    def format_seeds(self) -> str:
        """Return the seed count and, for several seeds, the standard deviation of F1."""
        values = [100 * (scores["causal_f"] or 0.0) for scores in self.seed_scores]
        return f"{len(values)}, ± {stdev(values):.1f}" if len(values) > 1 else "1"

    def format_minutes(self) -> str:
        return f"{self.seconds / 60:.1f}" if self.seconds < 600 else f"{self.seconds / 60:.0f}"

    def compare_f1(self, other: RunSummary) -> tuple[str, dict[str, float]]:
        """Return this F1 minus that of `other`, as a table cell and as a dict."""
        difference, p = compare_runs(self.docs, other.docs)
        return format_estimate(difference, "+"), {**difference._asdict(), "p": p}

    def to_dict(self) -> dict[str, Any]:
        return {
            "given": self.given,
            "f1": self.f1._asdict(),
            "seeds": self.seed_scores,
            "thresholds": [
                [fold.get_threshold(self.given) for fold in folds] for folds in self.runs
            ],
            "seconds": self.seconds,
        }
