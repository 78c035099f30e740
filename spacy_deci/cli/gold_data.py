"""Reading the annotated files that `deci evaluate` and `deci train` take."""

from pathlib import Path

lazy from spacy.tokens import Doc

from ..util.errors import DeciError
from ..util.terminal import print_message
from ..util.text import format_count
from .options import ProblemReporter
lazy from ..formats.annotations.collection import is_unreviewed, read_collection, require_labels
lazy from ..formats.annotations.context import ReaderContext


def read_gold_docs(paths: list[Path], encoding: str, cause_labels: list[str] | None) -> list[Doc]:
    """Return the gold Docs, without unreviewed ones. Invalid or missing labels raise a DeciError,
    since a score or a trained model would hide them."""
    docs, problems = read_collection(paths, ReaderContext(encoding, tuple(cause_labels or ())))
    if ProblemReporter().report(problems).error_count:
        raise DeciError(
            "Fix the annotation errors above, or run `deci convert`, which keeps the valid rest."
        )
    gold = [doc for doc in docs if not is_unreviewed(doc)]
    if len(gold) < len(docs):
        count = format_count(len(docs) - len(gold), "document")
        print_message("note", f"left out {count} that nobody reviewed")
    require_labels(gold)
    return gold
