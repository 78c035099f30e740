"""Stand-off labels: rows that hold offsets into a source document instead of their text."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from ....util.errors import DeciError
from .documents import DocumentStore, get_fetch_hint
from .jsonl import read_jsonl, write_jsonl
from .rows import FieldsLink, FieldsRow, LinkCertainty, LinkKind, Offsets, Phrase
from .splits import get_split

CHECKSUM_LENGTH = 16
"""The number of hexadecimal digits that are stored of a text's SHA-256."""

type _PhraseOffsets = tuple[int, int, int, int]
"""The start and end of a phrase, and the start and end of its head."""


class _StandoffLink(NamedTuple):
    cause: _PhraseOffsets
    effect: _PhraseOffsets
    signal: Offsets | None
    kind: LinkKind
    certainty: LinkCertainty


class _StandoffRow(NamedTuple):
    """A line of a label file. Its text is the `spans` of the document, joined by one space."""

    id: str
    field: str
    source: str
    document: str
    spans: tuple[Offsets, ...]
    checksum: str
    links: tuple[_StandoffLink, ...]
    chains: tuple[tuple[Offsets, ...], ...] | None


def read_standoff(path: Path, assets_directory: Path) -> Iterator[FieldsRow]:
    """Yield the rows of the label file `path`, with text from the sources in `assets_directory`."""
    store, adapter = DocumentStore(assets_directory), TypeAdapter(_StandoffRow)
    return read_jsonl(path, lambda line: _decode_row(adapter.validate_json(line), store))


def write_standoff(rows: Iterable[FieldsRow], path: Path, assets_directory: Path) -> None:
    """Write `rows` as a label file, after locating each text in its source document."""
    store = DocumentStore(assets_directory)
    write_jsonl((_encode_row(row, store) for row in rows), path, compact=True)


def _decode_row(row: _StandoffRow, store: DocumentStore) -> FieldsRow:
    document_text = store.get_text(row.field, row.source, row.document)
    text = " ".join(document_text[start:end] for start, end in row.spans)
    if (checksum := _compute_checksum(text)) != row.checksum:
        raise DeciError(
            f"Checksum mismatch for {row.id}: expected {row.checksum}, got {checksum}. "
            f"Document {row.document!r} of {row.source} differs from the text that was labelled. "
            f"{get_fetch_hint(store.assets_directory, row.source)}"
        )
    links = tuple(
        FieldsLink(
            cause=_decode_phrase(link.cause),
            effect=_decode_phrase(link.effect),
            signal=link.signal,
            kind=link.kind,
            certainty=link.certainty,
        )
        for link in row.links
    )
    return FieldsRow(
        id=row.id,
        field=row.field,
        source=row.source,
        document=row.document,
        text=text,
        links=links,
        chains=row.chains,
    )


def _encode_row(row: FieldsRow, store: DocumentStore) -> _StandoffRow:
    if get_split(row.field, row.document) == "reserved":
        raise DeciError(f"Can't store {row.id}: document {row.document!r} is reserved.")
    spans = _find_spans(row.text, store.get_text(row.field, row.source, row.document))
    if spans is None:
        raise DeciError(
            f"Can't store {row.id}: its text is not in document {row.document!r} of {row.source}."
        )
    links = tuple(
        _StandoffLink(
            _encode_phrase(link.cause),
            _encode_phrase(link.effect),
            link.signal,
            link.kind,
            link.certainty,
        )
        for link in row.links
    )
    checksum = _compute_checksum(row.text)
    return _StandoffRow(
        row.id, row.field, row.source, row.document, spans, checksum, links, row.chains
    )


def _decode_phrase(offsets: _PhraseOffsets) -> Phrase:
    return Phrase(start=offsets[0], end=offsets[1], head=offsets[2:])


def _encode_phrase(phrase: Phrase) -> _PhraseOffsets:
    return phrase.start, phrase.end, *phrase.head


def _find_spans(text: str, document_text: str) -> tuple[Offsets, ...] | None:
    """Return adjacent spans of `document_text` that give `text` when joined by one space.

    A passage is sentences joined by a space, so it has a space that the document lacks wherever
    a sentence boundary is not at whitespace. Each such space starts a new span.
    """
    if (start := document_text.find(text)) >= 0:
        return ((start, start + len(text)),)
    match = re.search("( ?)".join(map(re.escape, text.split(" "))), document_text)
    if match is None:
        return None
    boundaries = [
        match.start(group) for group, space in enumerate(match.groups(), start=1) if not space
    ]
    return tuple(zip([match.start(), *boundaries], [*boundaries, match.end()], strict=True))


def _compute_checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:CHECKSUM_LENGTH]
