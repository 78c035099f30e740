"""Converting rows of named fields to Documents."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ..util.errors import DeciError
from ..util.text import format_count
from .documents import Document
from .fields import Row, find_key, make_missing_field_error
from .headers import SAMPLE_ROW_COUNT
from .problems import Problem
lazy from .records import Record

INPUT_KEYS = ("id", "text", "meta")
"""The keys of a Record that came from the user. The others are replaced by a new run."""


@dataclass(frozen=True)
class RowConverter:
    """text_fields: The fields that are joined, with blank lines between them, to form the text.
    id_field: A field that every row must have. If it is None, `id` is used where present.
    """

    text_fields: Sequence[str]
    id_field: str | None

    def convert(
        self, rows: Iterable[Row | Problem], file_name: str
    ) -> Iterator[Document | Problem]:
        """Yield a Document for each row. One without an ID is called "`file_name`#NUMBER"."""
        missing_counts: Counter[str] = Counter()
        number = 0
        for row in self._check_first_rows(iter(rows)):
            if isinstance(row, Problem):
                number += row.is_error
                yield row
                continue
            number += 1
            try:
                document = self._convert_row(row, f"{file_name}#{number}")
            except DeciError as error:
                yield Problem(row.location, str(error))
            else:
                missing_counts.update(n for n in self.text_fields if not find_key(row.fields, n))
                yield document
        for name, count in missing_counts.items():
            message = f"the text field {name!r} is missing from {format_count(count, 'record')}"
            yield Problem(file_name, message, "warning")

    def _check_first_rows(self, rows: Iterator[Row | Problem]) -> Iterator[Row | Problem]:
        """Return `rows`, or raise one DeciError for the file if its first rows have no text."""
        first_rows: list[Row | Problem] = []
        for row in rows:
            first_rows.append(row)
            if isinstance(row, Row) and self._find_text_keys(row.fields):
                return chain(first_rows, rows)
            if len(first_rows) == SAMPLE_ROW_COUNT:
                break
        if sample := [row.fields for row in first_rows if isinstance(row, Row)]:
            raise make_missing_field_error("field", self.text_fields, sample)
        return chain(first_rows, rows)

    def _find_text_keys(self, fields: dict[str, Any]) -> list[str]:
        keys = (find_key(fields, name) for name in self.text_fields)
        return list(dict.fromkeys(filter(None, keys)))

    def _convert_row(self, row: Row, default_id: str) -> Document:
        fields, markup = dict(row.fields), None
        if record := _parse_extracted_record(fields):
            markup = record.markup
            for key in Record.model_fields.keys() - INPUT_KEYS:
                fields.pop(key, None)
        text_keys = self._find_text_keys(fields)
        if not text_keys:
            raise make_missing_field_error("field", self.text_fields, [fields])
        id_key = find_key(fields, self.id_field or "id")
        if id_key is None and self.id_field is not None:
            names = ", ".join(map(repr, fields))
            raise DeciError(f"no field is called {self.id_field!r}, only {names}. Check --id-field")
        given_id = fields[id_key] if id_key else None
        text = _join_texts({key: fields[key] for key in text_keys})
        meta = {key: value for key, value in fields.items() if key not in (*text_keys, id_key)}
        nested_meta = meta.get("meta")
        if isinstance(nested_meta, dict) and meta.keys().isdisjoint(nested_meta):
            meta = {**meta.pop("meta"), **meta}
        document_id = default_id if given_id in (None, "") else given_id
        return Document(row.location, document_id, text, meta, markup)


def _parse_extracted_record(fields: dict[str, Any]) -> Record | None:
    """Return `fields` as a Record if they are in our JSONL format, and do not just share names."""
    if not isinstance(fields.get("causal_links"), list):
        return None
    try:
        return Record.parse(fields)
    except DeciError:
        return None


def _join_texts(values: dict[str, Any]) -> str:
    """Join the text fields that are not empty. Any but the last remaining one may be null."""
    present = {key: value for key, value in values.items() if value is not None} or values
    for key, value in present.items():
        if not isinstance(value, str):
            raise DeciError(f"expected text in {key!r}, but got {value!r:.40}")
    return "\n\n".join(filter(None, present.values()))
