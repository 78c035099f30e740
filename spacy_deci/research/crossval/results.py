"""The stored results of cross-validation folds, which can be rescored at any threshold."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import srsly
from spacy.scorer import PRFScore
from spacy.training import Example

from spacy_deci.components.scorers import Outcome, count_chains, count_events, iter_link_outcomes
from spacy_deci.doc.gold import UNMATCHED, GoldAlignment
from spacy_deci.training.evaluation.examples import Given
from spacy_deci.util.errors import DeciError
from spacy_deci.util.files import write_atomically

THRESHOLDS = np.arange(1, 100) / 100
"""The candidate thresholds. Links that score below the first are not stored."""


class DocumentResult(NamedTuple):
    """A system's results on one document.

    links: The corpus token IDs of each link's cause and effect, and its score.
    events, chains: The numbers of true positives, false positives and false negatives.
    """

    name: str
    outcomes: list[Outcome]
    links: list[tuple[str, str, float]]
    events: tuple[int, int, int]
    chains: tuple[int, int, int]

    @classmethod
    def from_example(cls, example: Example, unscored_labels: Collection[str]) -> DocumentResult:
        return cls(
            example.reference._.annotated.name,
            list(iter_link_outcomes(example, unscored_labels)),
            list(_iter_link_rows(example)),
            _get_counts(count_events(example)),
            _get_counts(count_chains(example)),
        )

    def apply_threshold(self, threshold: float) -> DocumentResult:
        """Return a copy without the links that score below `threshold`."""
        outcomes = [
            outcome
            if (outcome.score or 0) >= threshold
            else outcome._replace(score=None, has_correct_direction=False)
            for outcome in self.outcomes
            if outcome.is_gold or (outcome.score or 0) >= threshold
        ]
        links = [link for link in self.links if link[2] >= threshold]
        return self._replace(outcomes=outcomes, links=links)

    def format_rows(self) -> Iterator[str]:
        """Yield each link as a line of a predictions file."""
        return (
            f"{self.name}\t{cause}\t{effect}\t{score:.4f}\n" for cause, effect, score in self.links
        )

    def select_within_sentence(self) -> DocumentResult:
        return self._replace(
            outcomes=[outcome for outcome in self.outcomes if outcome.within_sentence]
        )


class FoldResult(NamedTuple):
    """The results of one fold.

    fingerprint: A digest of the system, the documents and the source code.
    seconds: The CPU time of training and prediction.
    dev, test: The document results in each setting.
    """

    fingerprint: str
    seconds: float
    dev: dict[Given, list[DocumentResult]]
    test: dict[Given, list[DocumentResult]]

    def get_threshold(self, given: Given) -> float:
        return choose_threshold([outcome for doc in self.dev[given] for outcome in doc.outcomes])

    def to_disk(self, path: Path) -> None:
        with write_atomically(path) as temporary_path:
            srsly.write_gzip_json(temporary_path, self._asdict(), indent=0)

    @classmethod
    def from_disk(cls, path: Path) -> FoldResult:
        try:
            saved: Any = srsly.read_gzip_json(path)
            dev, test = (
                {
                    given: [_deserialize_result(*doc) for doc in docs]
                    for given, docs in saved[part].items()
                }
                for part in ("dev", "test")
            )
            return cls(saved["fingerprint"], saved["seconds"], dev, test)
        except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
            raise DeciError(f"Can't read the fold in {path}: {error}") from error


def get_fold_path(run_directory: Path, fold_number: int, fold_count: int) -> Path:
    return run_directory / f"fold-{fold_number:02}-of-{fold_count:02}.json.gz"


def read_run(run_directory: Path) -> list[FoldResult]:
    """Return the folds of the complete run in `run_directory`."""
    paths = sorted(run_directory.glob("fold-*.json.gz"))
    if not paths or paths != [
        get_fold_path(run_directory, i + 1, len(paths)) for i in range(len(paths))
    ]:
        raise DeciError(f"{run_directory} does not contain the folds of one complete run.")
    return [FoldResult.from_disk(path) for path in paths]


def pool_results(
    folds: Sequence[FoldResult], given: Given, threshold: float | None = None
) -> list[DocumentResult]:
    """Return the test results of all `folds`, by default at each fold's own threshold."""
    return [
        doc.apply_threshold(fold_threshold)
        for fold in folds
        for fold_threshold in [fold.get_threshold(given) if threshold is None else threshold]
        for doc in fold.test[given]
    ]


def choose_threshold(outcomes: Sequence[Outcome]) -> float:
    """Return half of the best F1 over all thresholds.

    That is the F1-optimal threshold for calibrated probabilities. It is more stable than the best
    threshold on the development set, which has only two topics.
    """
    return max(float(compute_f1_by_threshold(outcomes).max()) / 2, float(THRESHOLDS[0]))


def compute_f1_by_threshold(outcomes: Sequence[Outcome]) -> np.ndarray:
    is_gold = np.array([outcome.is_gold for outcome in outcomes], dtype=bool)
    is_predicted = np.array([outcome.score or 0.0 for outcome in outcomes]) >= THRESHOLDS[:, None]
    return 2 * (is_predicted & is_gold).sum(1) / np.maximum(is_predicted.sum(1) + is_gold.sum(), 1)


def _iter_link_rows(example: Example) -> Iterator[tuple[str, str, float]]:
    """Yield the token IDs and score of each link between two gold events."""
    gold, events = GoldAlignment(example), list(example.predicted.spans["events"])
    matches = dict(zip(events, gold.match_events(events).tolist(), strict=True))
    for link in example.predicted._.causal_links:
        cause, effect = matches[link.cause], matches[link.effect]
        if UNMATCHED not in (cause, effect):
            yield gold.events[cause].id_, gold.events[effect].id_, link.score


def _get_counts(score: PRFScore) -> tuple[int, int, int]:
    return score.tp, score.fp, score.fn


def _deserialize_result(
    name: str, outcomes: list, links: list, events: Any, chains: Any
) -> DocumentResult:
    parsed_outcomes = [Outcome(*outcome) for outcome in outcomes]
    return DocumentResult(
        name, parsed_outcomes, list(map(tuple, links)), tuple(events), tuple(chains)
    )
