"""`deci summary`."""

import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Annotated

from typer import Argument, Exit, Option

from ..formats.discovery import find_files
from ..util.errors import DeciError
from ..util.files import write_atomically
from ..util.output_guard import check_outputs
from ..util.terminal import neutralize_controls
from ..util.text import format_count
from .options import Encoding, ProblemReporter, Threshold
lazy from ..analysis.category_files import load_categories
lazy from ..analysis.summary import summarize
lazy from ..analysis.summary_data import Summary
lazy from ..formats.documents import warn_of_repeated_ids
lazy from ..formats.extracted import read_records
lazy from ..formats.records import Record
lazy from ..views.pages import generate_collection_page
lazy from ..views.summary_tables import format_coverage, print_summary, select_tables, write_summary

OUTPUT_SUFFIXES = (".csv", ".xlsx", ".parquet", ".html")
DEFAULT_TOP = 10


def summary(
    paths: Annotated[list[Path], Argument(help="The .jsonl that `deci extract` wrote.")],
    effect: Annotated[
        list[str] | None, Option(help="Count the causes of this, matched by meaning. Repeatable.")
    ] = None,
    cause: Annotated[
        list[str] | None, Option(help="Count the effects of this, matched by meaning. Repeatable.")
    ] = None,
    roots: Annotated[
        bool, Option("--roots", help="Count the starts of the chains, not the direct causes.")
    ] = False,
    categories: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="A CSV with the columns category and example."),
    ] = None,
    by: Annotated[str | None, Option(help="Also count by each value of this input field.")] = None,
    top: Annotated[
        int | None,
        Option(min=1, show_default="10, or all in a table file", help="The most rows in a table."),
    ] = None,
    threshold: Threshold = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", dir_okay=False, help="A .csv, .xlsx, .parquet or .html page."),
    ] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Count the commonest causes, effects and pairs in a collection, by document."""
    suffix = output.suffix.lower() if output else None
    if output and suffix not in OUTPUT_SUFFIXES:
        known = ", ".join(OUTPUT_SUFFIXES)
        raise DeciError(f"Can't tell the format of {output}. End it in {known}.")
    files, warnings = find_files(paths, [".jsonl"])
    check_outputs([*files, *filter(None, [categories])], output)
    problems = ProblemReporter().report(warnings)
    examples = load_categories(categories) if categories else None
    items = (item for file in files for item in read_records(file, encoding, threshold))
    records: Iterable[Record] = problems.filter(warn_of_repeated_ids(items))
    with tempfile.TemporaryFile() as buffer:
        if suffix == ".html":
            records = _copy_records(records, buffer)
        result = summarize(records, effect, cause, by, examples, roots)
        if not result.coverage.document_count:
            print("No document was read", file=sys.stderr)
            raise Exit(1)
        if output is None:
            print_summary(result, top or DEFAULT_TOP, sys.stdout)
        else:
            buffer.seek(0)
            _write_output(result, map(Record.model_validate_json, buffer), top, output)
    problems.exit_on_error()


def _copy_records(records: Iterable[Record], buffer: IO[bytes]) -> Iterator[Record]:
    """Yield `records`, and write each to `buffer`, since the page needs a second pass."""
    for record in records:
        buffer.write(f"{record.model_dump_json()}\n".encode())
        yield record


def _write_output(
    result: Summary, records: Iterable[Record], top: int | None, output: Path
) -> None:
    """Write `result` to `output`, and print its coverage and the number of rows that were cut."""
    suffix, cut_count = output.suffix.lower(), 0
    with write_atomically(output) as staging_path, staging_path.open("wb") as file:
        if suffix == ".html":
            parts = generate_collection_page(result, records, top or DEFAULT_TOP)
            file.writelines(part.encode() for part in parts)
        else:
            write_summary(result, top, suffix, file)
            cut_count = sum(table.cut_count for table in select_tables(result, top))
    print(format_coverage(result, result.coverage))
    cut_note = f", without {format_count(cut_count, 'row')} past --top" if cut_count else ""
    print(neutralize_controls(f"Wrote {output}{cut_note}"), file=sys.stderr)
