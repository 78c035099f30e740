"""Tables for a terminal or a pipe, in which users' text stays text."""

from collections.abc import Iterable, Sequence
from typing import TextIO

lazy from rich.box import SIMPLE_HEAD
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

from ..util.text import sanitize_text

PIPE_WIDTH = 10_000
"""The width of a table that goes to a file or a pipe, at which no cell wraps."""


def print_table(
    title: str | None, columns: Sequence[str], rows: Iterable[Sequence[object]], stream: TextIO
) -> None:
    """Print a table, with markup and control characters in its cells neutralized."""
    console = Console(file=stream, width=None if stream.isatty() else PIPE_WIDTH)
    table = Table(box=SIMPLE_HEAD, pad_edge=False)
    for column in columns:
        table.add_column(Text(sanitize_text(column)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(sanitize_text(cell)) for cell in row))
    if title:
        console.print(Text(sanitize_text(title), "bold"))
    console.print(table)
