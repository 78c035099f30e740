"""`deci why`."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..formats.discovery import get_suffix
from ..formats.problems import Problem
from ..util.errors import DeciError
from ..util.text import format_value, sanitize_text
from .options import Encoding, Model, ProblemReporter, Threshold
lazy from ..analysis.embedding import EmbeddingCache
lazy from ..analysis.query import Query
lazy from ..analysis.why import explain_events
lazy from ..batch.worker import Job
lazy from ..formats.documents import Document
lazy from ..formats.extracted import read_records
lazy from ..formats.reader import Reader
lazy from ..formats.records import Record


def why(
    file: Annotated[Path, Argument(help="Text, or the .jsonl that `deci extract` wrote.")],
    word: Annotated[str, Argument(help="The event, such as blackout or 'homes evacuated'.")],
    ids: Annotated[
        list[str] | None,
        Option("--id", metavar="ID", help="Search only the document with this ID. Repeatable."),
    ] = None,
    consequences: Annotated[
        bool, Option("--consequences", help="Follow what the event led to.")
    ] = False,
    depth: Annotated[int, Option(min=1, max=100, help="The most steps in a chain.")] = 5,
    threshold: Threshold = None,
    model: Model = "en_deci",
    encoding: Encoding = "utf-8",
) -> None:
    """Show the chains of causes that lead to an event, each step with its sentences."""
    problems, query, is_found = ProblemReporter(), Query(word, EmbeddingCache()), False
    for record in problems.filter(_load_records(file, ids or [], model, threshold, encoding)):
        if lines := list(explain_events(record, query, consequences, depth)):
            heading = [] if record.id == str(file) else [f"{sanitize_text(record.id)}:"]
            print(*heading, *lines, "", sep="\n")
            is_found = True
    if not is_found and not problems.error_count:
        scope = f"{', '.join(ids)} of {file}" if ids else file
        raise DeciError(f"No event in {scope} matches {word!r}.")
    problems.exit_on_error()


def _load_records(
    file: Path, ids: Collection[str], model: str, threshold: float | None, encoding: str
) -> Iterator[Record | Problem]:
    """Yield the stored records of JSONL, or run `model` on the documents of any other input."""
    if get_suffix(file) == ".jsonl":
        yield from _filter_ids(read_records(file, encoding, threshold), ids)
        return
    for item in _filter_ids(Reader(encoding=encoding).read_paths([file]), ids):
        [result] = Job(model, threshold)([item])
        yield result.problem or Record.model_validate_json(result.record or "")


def _filter_ids[T: (Document, Record)](
    items: Iterable[T | Problem], ids: Collection[str]
) -> Iterator[T | Problem]:
    """Yield the items that have one of `ids`, or all if there is none. Report IDs never seen."""
    missing = dict.fromkeys(ids)
    for item in items:
        if isinstance(item, Problem) or not ids:
            yield item
        elif format_value(item.id) in ids:
            missing.pop(format_value(item.id), None)
            yield item
    yield from (Problem("", f"No document has the ID {id!r}") for id in missing)
