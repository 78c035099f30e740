"""The data block that holds the summary on the collection page."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..analysis.field_values import ValueLabels
from ..analysis.summary_data import Row, Summary
from ..formats.fields import find_key
from ..formats.records import Record
from .summary_tables import format_queries, list_coverage_items

MAX_VALUE_COUNT = 1000
"""A field with more distinct values is compared only if it is the summary's `by`."""


class FieldIndex:
    """The documents' fields, for the comparison by a field. Names and values are grouped as
    `summarize` groups those of `by`."""

    def __init__(self) -> None:
        self.document_count = 0
        self.columns: dict[str, dict[int, object]] = {}

    def collect_values(self, records: Iterable[Record]) -> Iterator[Record]:
        """Yield `records`, and store their fields."""
        for record in records:
            for name, value in record.meta.items():
                key = name if name in self.columns else find_key(self.columns, name) or name
                self.columns.setdefault(key, {}).setdefault(self.document_count, value)
            self.document_count += 1
            yield record

    def build_fields(self, by: str | None) -> list[dict[str, Any]]:
        """Return the field `by`, and then those whose values repeat, fewest values first."""
        by = by and find_key(self.columns, by)
        fields: list[dict[str, Any]] = []
        for name, column in self.columns.items():
            value_labels, label_indices = ValueLabels(), dict[str, int]()
            labels = map(value_labels.get_label, map(column.get, range(self.document_count)))
            indices = [label_indices.setdefault(label, len(label_indices)) for label in labels]
            if name == by or 1 < len(label_indices) <= min(MAX_VALUE_COUNT, len(indices) - 1):
                fields.append({"name": name, "values": [*label_indices], "valueIndices": indices})
        return sorted(fields, key=lambda field: (field["name"] != by, len(field["values"])))


def format_title(summary: Summary) -> str:
    """Name the question that `summary` answers, such as the root causes of an effect."""
    causes = "Root causes" if summary.roots else "Causes"
    if summary.effect and summary.cause:
        return f"Links from {format_queries(summary.cause)} to {format_queries(summary.effect)}"
    if summary.effect:
        return f"{causes} of {format_queries(summary.effect)}"
    if summary.cause:
        return f"Effects of {format_queries(summary.cause)}"
    return f"{causes} and effects"


def build_summary_block(summary: Summary, field_index: FieldIndex, top: int) -> dict[str, Any]:
    """Return every row of `summary`. The page shows `top` rows of each chart at first."""
    coverage_items = list_coverage_items(summary, summary.coverage)
    main_section = "effects" if summary.cause and not summary.effect else "causes"
    headings = {
        "causes": _format_heading("root causes" if summary.roots else "causes", summary.cause),
        "effects": _format_heading("effects", summary.effect),
        "pairs": "Main pairs",
    }
    return {
        "top": top,
        "hasRootCauses": summary.roots,
        "hasQuery": bool(summary.cause or summary.effect),
        "mainSection": main_section,
        "coverage": [{"count": count, "label": label} for count, label in coverage_items],
        "headings": headings,
        "causes": list(map(_build_row, summary.causes)),
        "effects": list(map(_build_row, summary.effects)),
        "pairs": list(map(_build_row, summary.pairs)),
        "fields": field_index.build_fields(summary.by),
    }


def _format_heading(noun: str, queries: Sequence[str]) -> str:
    return f"Main {noun} that match {format_queries(queries)}" if queries else f"Main {noun}"


def _build_row(row: Row) -> dict[str, Any]:
    """Omit the empty members: most rows count one document, and have no other wording."""
    members = {
        "name": row.name,
        "cause": row.cause,
        "effect": row.effect,
        "category": row.category,
        "wordings": [wording for wording in row.wordings if wording != row.name.lower()],
        "evidence": [(x.document_index, x.cause_event, x.effect_event) for x in row.evidence],
    }
    return {name: value for name, value in members.items() if value}
