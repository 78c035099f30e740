"""`Document`: one unit of input to the pipeline, with its ID and the user's other fields."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from ..util.text import format_count, format_value
from .problems import Problem, format_examples

OffsetList = list[tuple[int, int]]


class Document(NamedTuple):
    """location: The file and the line or row, for messages.
    markup: The markup language of `text`, whose syntax the pipeline must not read.
    events, chains: The character offsets of those that came with the input, if any did.
    """

    location: str
    id: Any
    text: str
    meta: dict[str, Any]
    markup: Literal["markdown"] | None = None
    events: OffsetList | None = None
    chains: list[OffsetList] | None = None


class FileContent(NamedTuple):
    """What was extracted from a file that is one document. `warnings` name the unread parts."""

    text: str
    meta: dict[str, Any]
    warnings: Sequence[str] = ()


class Identified(Protocol):
    @property
    def id(self) -> Any: ...


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    """Join the paragraphs that are not blank, with a blank line between them."""
    return "\n\n".join(filter(None, map(str.strip, paragraphs)))


def warn_of_repeated_ids[T: Identified](items: Iterable[T | Problem]) -> Iterator[T | Problem]:
    """Yield `items`, and then a warning if several of them have the same ID."""
    counts: Counter[str] = Counter()
    for item in items:
        if not isinstance(item, Problem) and item.id is not None:
            counts[format_value(item.id)] += 1
        yield item
    if repeated := [
        f"{id!r:.60} ({count:,} documents)" for id, count in counts.items() if count > 1
    ]:
        message = f"{format_count(len(repeated), 'repeated ID')}: {format_examples(repeated)}"
        yield Problem("", message, "warning")
