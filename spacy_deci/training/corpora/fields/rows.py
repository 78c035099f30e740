"""A labelled text of the Fields corpus, and the JSONL format that includes the text."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, model_validator

from .jsonl import read_jsonl, write_jsonl

type Offsets = tuple[int, int]
"""The start and the exclusive end of a span, in characters."""

type LinkKind = Literal["stated", "implied"]
type LinkCertainty = Literal["asserted", "hedged", "hypothetical", "denied"]


class Phrase(BaseModel, frozen=True, extra="forbid"):
    """A cause or an effect: the span of the phrase and of its head word."""

    start: int
    end: int
    head: Offsets

    @model_validator(mode="after")
    def _check_head(self) -> Self:
        if not self.start <= self.head[0] < self.head[1] <= self.end:
            raise ValueError(f"head {self.head} is not inside phrase ({self.start}, {self.end})")
        return self


class FieldsLink(BaseModel, frozen=True, extra="forbid"):
    """A causal link. `signal` is None if the link is implied or the effect's verb conveys it."""

    cause: Phrase
    effect: Phrase
    signal: Offsets | None
    kind: LinkKind
    certainty: LinkCertainty


class FieldsRow(BaseModel, frozen=True, extra="forbid"):
    """A text with its labels, whose offsets are relative to `text`.

    Each chain lists the heads of the phrases that name one event. `chains` is None if the text
    was not labelled for chains, and empty if it was and has none.
    """

    id: str
    field: str
    source: str
    document: str
    text: str
    links: tuple[FieldsLink, ...]
    chains: tuple[tuple[Offsets, ...], ...] | None = None

    @model_validator(mode="after")
    def _check_offsets(self) -> Self:
        spans = [head for chain in self.chains or () for head in chain]
        for link in self.links:
            spans += [(phrase.start, phrase.end) for phrase in (link.cause, link.effect)]
            if link.signal:
                spans.append(link.signal)
        for start, end in spans:
            if not 0 <= start < end <= len(self.text):
                raise ValueError(
                    f"({start}, {end}) is not a span of {self.id}, "
                    f"which has {len(self.text)} characters"
                )
        return self


def read_rows(path: Path) -> Iterator[FieldsRow]:
    """Yield the rows of a JSONL file that includes their text."""
    return read_jsonl(path, FieldsRow.model_validate_json)


def write_rows(rows: Iterable[FieldsRow], path: Path) -> None:
    """Write `rows` with their text as JSONL, which `read_rows` and `deci extract` can read."""
    write_jsonl((row.model_dump(exclude_defaults=True) for row in rows), path)
