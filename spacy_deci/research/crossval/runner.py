"""Resumable cross-validation."""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from spacy.tokens import Doc
from spacy.training import Example

from spacy_deci.training.corpora.esl import LEFT_OUT_BY_PAPER
from spacy_deci.training.corpora.splits import Split
from spacy_deci.training.evaluation.examples import Given
from spacy_deci.util.digests import compute_digest, compute_source_digest

from .results import DocumentResult, FoldResult, get_fold_path

UNSCORED_LABELS = {"esl": LEFT_OUT_BY_PAPER, "ctb": ()}

Predictor = Callable[[Sequence[Doc]], dict[Given, list[Example]]]
"""Predicts links for gold Docs, in each setting that the system supports."""


class System(Protocol):
    """A model or a baseline that can be cross-validated."""

    def get_settings(self) -> object:
        """Return the settings that affect the results, as JSON-serializable data."""

    def train(self, split: Split, corpus: str) -> Predictor: ...


def cross_validate(
    system: System, splits: Sequence[Split], corpus: str, run_directory: Path | None = None
) -> list[FoldResult]:
    """Train and test `system` on each of `splits`.

    Each fold is saved in `run_directory`, and reused while its fingerprint is unchanged.
    """
    folds = []
    for fold_number, split in enumerate(splits, start=1):
        fingerprint = compute_fingerprint(system, split, corpus)
        path = run_directory and get_fold_path(run_directory, fold_number, len(splits))
        fold = FoldResult.from_disk(path) if path and path.exists() else None
        if fold is None or fold.fingerprint != fingerprint:
            run_suffix = f", {run_directory.name}" if run_directory else ""
            print(f"Fold {fold_number} of {len(splits)}{run_suffix}", file=sys.stderr, flush=True)
            fold = _run_fold(system, split, corpus, fingerprint)
            if path:
                fold.to_disk(path)
        folds.append(fold)
    return folds


def compute_fingerprint(system: System, split: Split, corpus: str) -> str:
    """Return a digest of the system's settings, the documents and the package's files."""
    documents = [[_format_gold_doc(doc) for doc in docs] for docs in split]
    return compute_digest([system.get_settings(), corpus, documents, compute_source_digest(["*"])])


def _format_gold_doc(doc: Doc) -> str:
    events = [(event.start, event.end, event.label_) for event in doc.spans["events"]]
    return repr((doc.text, events, doc.user_data))


def _run_fold(system: System, split: Split, corpus: str, fingerprint: str) -> FoldResult:
    start_time = time.process_time()
    predict = system.train(split, corpus)

    def evaluate_docs(docs: Sequence[Doc]) -> dict[Given, list[DocumentResult]]:
        return {
            given: [
                DocumentResult.from_example(example, UNSCORED_LABELS[corpus])
                for example in examples
            ]
            for given, examples in predict(docs).items()
        }

    dev_results = evaluate_docs(split.dev)
    test_results = dev_results if split.test is split.dev else evaluate_docs(split.test)
    return FoldResult(
        fingerprint, round(time.process_time() - start_time, 2), dev_results, test_results
    )
