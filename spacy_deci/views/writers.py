"""The output formats of `deci extract`, by file suffix."""

from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import BinaryIO

lazy from spacy.tokens import DocBin

from ..formats.records import Record
from ..formats.result import Result
from ..util.text import sanitize_text
from .graphml import write_graphml
from .link_table import iter_link_rows, open_link_table
from .pages import generate_report_page
from .table_files import TABLE_WRITERS, open_text_stream
from .terminal import print_table

Results = Iterable[Result]

BINARY_SUFFIXES = (".spacy", ".xlsx", ".parquet")
TERMINAL_COLUMNS = ("Cause", "Effect", "Score", "Kind", "Signal")
JSONL_ESCAPES = {
    code: f"\\u{code:04x}"
    for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))
}
"""JSON allows these raw, but a terminal obeys them or `str.splitlines` breaks a line at them."""


def _parse_records(results: Results) -> Iterator[Record]:
    return (Record.model_validate_json(result.record or "") for result in results)


def write_terminal_tables(results: Results, file: BinaryIO) -> None:
    """Write a table of links for each document, under its ID and fields."""
    with open_text_stream(file) as stream:
        for record in _parse_records(results):
            rows = [
                [cause, effect, f"{score:.2f}", kind + ", hedged" * (certainty == "hedged"), signal]
                for _, cause, effect, score, kind, certainty, signal, *_ in iter_link_rows(record)
            ]
            fields = [
                f"{sanitize_text(name)}: {sanitize_text(value):.40}"
                for name, value in record.meta.items()
            ]
            title = "  ".join([sanitize_text(record.id), *fields])
            if rows:
                print_table(title, TERMINAL_COLUMNS, rows, stream)
            else:
                stream.write(f"{title}: no links\n\n")
            stream.flush()


def write_jsonl(results: Results, file: BinaryIO) -> None:
    """Write one record on each line, flushed as it arrives."""
    for result in results:
        file.write(f"{result.record}\n".translate(JSONL_ESCAPES).encode())
        file.flush()


def write_link_table(suffix: str, results: Results, file: BinaryIO) -> None:
    """Write one row for each fact, in the table format of `suffix`."""
    with open_link_table(_parse_records(results)) as table:
        TABLE_WRITERS[suffix](table, file)


def write_docbin(results: Results, file: BinaryIO) -> None:
    """Merge the results' Docs into one DocBin."""
    docs = DocBin(store_user_data=True)
    for result in results:
        docs.merge(DocBin(store_user_data=True).from_bytes(b64decode(result.doc or "")))
    file.write(docs.to_bytes())


def write_html(results: Results, file: BinaryIO) -> None:
    """Write the report page."""
    file.writelines(part.encode() for part in generate_report_page(_parse_records(results)))


WRITERS: dict[str, Callable[[Results, BinaryIO], None]] = {
    ".table": write_terminal_tables,
    ".jsonl": write_jsonl,
    **{suffix: partial(write_link_table, suffix) for suffix in TABLE_WRITERS},
    ".spacy": write_docbin,
    ".html": write_html,
    ".graphml": lambda results, file: write_graphml(_parse_records(results), file),
}
