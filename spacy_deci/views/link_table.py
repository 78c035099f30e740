"""The table with one row for each fact, and the fields of its document."""

import json
import re
import tempfile
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

lazy import pandas

from ..analysis.facts import find_facts
from ..analysis.inputs import DocOrRecord, iter_records
from ..formats.records import Record
from .table_files import Table

LINK_COLUMNS = (
    *("id", "cause", "effect", "score", "kind", "certainty", "signal"),
    *("cause_sentence", "effect_sentence"),
    *("cause_start", "cause_end", "effect_start", "effect_end"),
)
PHRASE_COLUMNS = tuple(
    f"{end}_phrase_{offset}" for end in ("cause", "effect") for offset in ("start", "end")
)
"""These follow the input's fields, so that the other columns keep their released indices."""

COLUMN_TYPES: dict[str, type] = {
    name: int if name.endswith(("_start", "_end")) else float if name == "score" else str
    for name in (*LINK_COLUMNS[1:], *PHRASE_COLUMNS)
}
FIELD_PREFIXES = re.compile(r"^(?:meta\.)*")


def iter_link_rows(record: Record) -> Iterator[list[Any]]:
    """Yield the values of LINK_COLUMNS and PHRASE_COLUMNS for each fact."""
    for fact in find_facts(record):
        link = fact.evidence
        cause, effect = record.events[link.cause], record.events[link.effect]
        yield [
            *(record.id, record.format_phrase(link.cause), record.format_phrase(link.effect)),
            *(fact.score, link.kind, link.certainty),
            link.signal and link.signal.text,
            *(record.format_sentence(link.cause), record.format_sentence(link.effect)),
            *(cause.start, cause.end, effect.start, effect.end),
            *(cause.phrase_start, cause.phrase_end, effect.phrase_start, effect.phrase_end),
        ]


def escape_field_name(name: str, reserved: Container[str]) -> str:
    """Prefix "meta." to an input field whose name, less such prefixes, is in `reserved`."""
    return f"meta.{name}" if FIELD_PREFIXES.sub("", name.casefold()) in reserved else name


def _build_table(rows: Iterable[tuple[list[Any], dict[str, Any]]], fields: list[str]) -> Table:
    """Insert the values of `fields` into each pair of a link's row and its document's meta."""
    names = [escape_field_name(name, LINK_COLUMNS + PHRASE_COLUMNS) for name in fields]
    index = len(LINK_COLUMNS)
    merged = ([*row[:index], *map(meta.get, fields), *row[index:]] for row, meta in rows)
    return Table([*LINK_COLUMNS, *names, *PHRASE_COLUMNS], merged, COLUMN_TYPES)


@contextmanager
def open_link_table(records: Iterable[Record]) -> Iterator[Table]:
    """Yield the table. Its rows are buffered on disk, since the header needs every document."""
    fields: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as buffer:
        for record in records:
            fields.update(dict.fromkeys(record.meta))
            buffer.writelines(json.dumps([r, record.meta]) + "\n" for r in iter_link_rows(record))
        buffer.seek(0)
        yield _build_table(map(json.loads, buffer), list(fields))


def to_dataframe(docs_or_records: DocOrRecord | Iterable[DocOrRecord]) -> pandas.DataFrame:
    """Return one row for each link, with the columns of the CSV output and the input's fields.

    Links that repeat one another along coreferent mentions are one row.
    """
    fields: dict[str, None] = {}
    rows = []
    for index, record in enumerate(iter_records(docs_or_records)):
        fields.update(dict.fromkeys(record.meta))
        document_id = index if record.id is None else record.id
        rows += [([document_id, *row[1:]], record.meta) for row in iter_link_rows(record)]
    table = _build_table(rows, list(fields))
    return pandas.DataFrame(list(table.rows), columns=list(table.columns))
