"""Showing a summary as terminal tables, and writing it as CSV, Excel or Parquet."""

from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO, NamedTuple, TextIO

from ..analysis.category_files import OTHER
from ..analysis.summary_data import Coverage, Evidence, Row, Section, Summary, Tables
from ..util.text import format_count, format_value, sanitize_text
from .table_files import TABLE_WRITERS, Table, write_workbook
from .terminal import print_table

SUMMARY_TYPES: dict[str, type] = {
    **{"group": str, "section": str, "name": str, "documents": int, "share": float},
    **dict.fromkeys(("wordings", "example", "example_id", "category", "ids"), str),
}
EVIDENCE_COLUMNS = ("id", "cause", "effect", "score", "sentences")
MAX_LISTED_MATCHES = 8


class SectionRows(NamedTuple):
    """One table. `group` is None for the whole collection. `cut_count` rows are left out."""

    group: str | None
    section: Section
    rows: list[Row]
    cut_count: int


def _get_groups(summary: Summary) -> list[tuple[str | None, Tables]]:
    return [(None, summary), *summary.groups.items()]


def _select_sections(
    summary: Summary, group: str | None, tables: Tables, top: int | None
) -> Iterator[SectionRows]:
    """Yield the tables that answer the question. `top` never cuts one of the user's categories."""
    sections: dict[Section, list[Row]]
    if summary.effect and not summary.cause:
        sections = {"cause": tables.causes}
    elif summary.cause and not summary.effect:
        sections = {"effect": tables.effects}
    else:
        sections = {"cause": tables.causes, "effect": tables.effects, "pair": tables.pairs}
    for section, rows in sections.items():
        category_count = sum(row.category not in (None, OTHER) for row in rows)
        shown = rows if top is None else rows[: category_count + top]
        yield SectionRows(group, section, shown, len(rows) - len(shown))


def select_tables(summary: Summary, top: int | None) -> list[SectionRows]:
    """Return the tables of the whole collection, and then those of each group."""
    groups = _get_groups(summary)
    return [part for group in groups for part in _select_sections(summary, *group, top)]


def format_queries(queries: Iterable[str]) -> str:
    """Quote and join the values of `effect` or `cause`."""
    return " or ".join(f'"{sanitize_text(query)}"' for query in queries)


def list_coverage_items(summary: Summary, coverage: Coverage) -> list[tuple[int, str]]:
    """Return the counts of `coverage` that apply to the question, each with its label."""
    document_count, mention_count, linked_count = coverage
    total = document_count, "document" if document_count == 1 else "documents"
    sides = [format_queries(queries) for queries in (summary.cause, summary.effect) if queries]
    if not sides:
        return [total, (linked_count, "with a causal link")]
    relation = "a cause for it" if summary.effect else "an effect of it"
    return [
        total,
        (mention_count, f"mentioning {' and '.join(sides)}"),
        (linked_count, f"with {relation if len(sides) == 1 else 'a link between them'}"),
    ]


def format_coverage(summary: Summary, coverage: Coverage) -> str:
    """State how many documents there are, mention what was asked for, and have a link for it."""
    items = list_coverage_items(summary, coverage)
    return ", ".join(f"{count:,} {label}" for count, label in items) + "."


def _format_heading(summary: Summary, section: Section) -> str:
    heading = f"Commonest {'root ' * (summary.roots and section == 'cause')}{section}s"
    queries = {"cause": summary.effect, "effect": summary.cause}.get(section)
    return f"{heading} of {' or '.join(queries)}" if queries else heading


def _format_matches(summary: Summary) -> Iterator[str]:
    """Yield the wordings that each query matched, so that the user can check them."""
    for queries, rows in ((summary.effect, summary.effects), (summary.cause, summary.causes)):
        if queries and rows:
            wordings = [
                row.name.removeprefix(f"{OTHER}: ")
                if row.category in (None, OTHER)
                else row.wordings[0]
                for row in rows
            ]
            ellipsis = ["…"] * (len(wordings) > MAX_LISTED_MATCHES)
            listed = "; ".join([*wordings[:MAX_LISTED_MATCHES], *ellipsis])
            yield sanitize_text(f"{format_queries(queries)} matched: {listed}")


def print_summary(summary: Summary, top: int, stream: TextIO) -> None:
    """Print the coverage and the tables of the whole collection, and then of each group."""
    for group, tables in _get_groups(summary):
        coverage = format_coverage(summary, tables.coverage)
        if group is None:
            print(coverage, *_format_matches(summary), "", sep="\n", file=stream)
        else:
            print(sanitize_text(f"{summary.by} {group}: {coverage}"), end="\n\n", file=stream)
        for part in _select_sections(summary, group, tables, top):
            if part.rows:
                _print_section(summary, part, stream)


def _print_section(summary: Summary, part: SectionRows, stream: TextIO) -> None:
    title = _format_heading(summary, part.section)
    if part.group is not None:
        title += f", {summary.by}: {part.group}"
    if part.cut_count:
        title += f" ({format_count(part.cut_count, 'more row')} not shown: raise --top)"
    cells = (
        [
            row.name,
            f"{row.documents:,} ({row.share:.0%})",
            "; ".join(row.wordings),
            f"{format_value(row.example.id)}: {row.example.sentences}",
        ]
        for row in part.rows
    )
    print_table(title, [part.section.title(), "Documents", "Wordings", "Example"], cells, stream)


def write_summary(summary: Summary, top: int | None, suffix: str, file: BinaryIO) -> None:
    """Write the rows in the table format of `suffix`.

    An Excel cell cannot hold thousands of IDs, so a workbook lists them on a sheet of their own.
    """
    rows = [(part.group, row) for part in select_tables(summary, top) for row in part.rows]
    columns, cells = list(SUMMARY_TYPES), (_format_row(group, row) for group, row in rows)
    if suffix != ".xlsx":
        TABLE_WRITERS[suffix](Table(columns, cells, SUMMARY_TYPES), file)
        return
    evidence = (
        [group, row.section, row.name, *_format_evidence(item)]
        for group, row in rows
        for item in row.evidence
    )
    coverage = ([group, *tables.coverage] for group, tables in _get_groups(summary))
    sheets = {
        "summary": Table(columns[:-1], (row[:-1] for row in cells)),
        "documents": Table([*columns[:3], *EVIDENCE_COLUMNS], evidence),
        "coverage": Table(["group", *Coverage._fields], coverage),
    }
    write_workbook(sheets, file)


def _format_row(group: str | None, row: Row) -> list[Any]:
    return [
        *(group, row.section, row.name, row.documents, round(row.share, 4)),
        *("; ".join(row.wordings), row.example.sentences, row.example.id, row.category),
        "; ".join(map(format_value, row.ids)),
    ]


def _format_evidence(evidence: Evidence) -> list[Any]:
    return [getattr(evidence, name) for name in EVIDENCE_COLUMNS]
