"""Splitting lines into records with the `csv` module's parser, and recovering from stray quotes."""

import importlib.util
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from types import ModuleType
from typing import NamedTuple

from .limits import MAX_RECORD_SIZE, check_record_size

NO_DELIMITER = "\ud800"
"""The delimiter for a table with one column. Decoded text cannot contain this code point."""


class CsvRecord(NamedTuple):
    """problem: A message about the record's quotes. If they made it unreadable, `cells` is []."""

    first_line: int
    last_line: int
    cells: list[str]
    problem: str | None = None


@cache
def _load_csv_module() -> ModuleType:
    """Return a private instance of the C module behind `csv`, with a larger field size limit.

    The limit is module state, so setting it through `csv` would change it for the whole process.
    """
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(MAX_RECORD_SIZE)
    return module


@dataclass(frozen=True)
class RecordParser:
    """column_count: The header's number of cells, if it is known.
    is_padded: Whether spaces after a delimiter are ignored.
    """

    delimiter: str
    column_count: int | None = None
    is_padded: bool = False

    def parse(self, lines: Iterable[str], first_line: int = 1) -> Iterator[CsvRecord]:
        """Yield the records in `lines`, whose first has the number `first_line`."""
        source = _LineSource(iter(lines))
        module = _load_csv_module()
        reader = module.reader(
            source, delimiter=self.delimiter, skipinitialspace=self.is_padded, strict=True
        )
        while True:
            source.start_record()
            try:
                cells = next(reader, None)
            except module.Error:
                cells = None
            if not source.record_lines:
                return
            cells, problem = self._check_quotes(cells, source, first_line)
            last_line = first_line + len(source.record_lines) - 1
            yield CsvRecord(first_line, last_line, cells, problem)
            first_line = last_line + 1

    def _check_quotes(
        self, cells: list[str] | None, source: _LineSource, first_line: int
    ) -> tuple[list[str], str | None]:
        """Return a record's cells and any problem. `cells` is None after a syntax error.

        After a stray quote, the lines that it would merge into the record are read again.
        """
        lines = source.record_lines
        row_count = self._count_complete_rows(lines) if len(lines) > 1 else 0
        if cells is not None and row_count < len(lines):
            return cells, None
        if self.delimiter in ("\t", NO_DELIMITER):  # often written without any quoting
            source.unread_continuation()
            return lines[0].rstrip("\r\n").split(self.delimiter), None
        line_range = f"lines {first_line} to {first_line + len(lines) - 1}"
        if cells is not None and self.column_count == len(lines) == 2:
            return cells, f"{line_range} were read as one row. Check that its quote marks match"
        if len(lines) > 1 and row_count < 2:
            return [], f"a quote mark is out of place, so {line_range} can't be read"
        source.unread_continuation()
        return [], (
            "a quote mark is out of place. A cell that contains one must be enclosed in quote "
            'marks, with the inner ones doubled ("")'
        )

    def _count_complete_rows(self, lines: list[str]) -> int:
        """Count the leading `lines` that would be complete rows if quotes were ordinary text."""
        if self.column_count is None or self.column_count == 1:
            return 0
        pattern = re.escape(self.delimiter)
        if self.delimiter != "\t" and not self.is_padded:
            pattern += r"(?! |(?<=\d,)\d{3}\b)"  # not punctuation or a thousands separator
        cell_counts = (len(re.findall(pattern, line)) + 1 for line in lines)
        return len(list(takewhile(lambda count: count == self.column_count, cell_counts)))


class _LineSource:
    """An iterator of lines that keeps those of the current record, and can yield them again."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.record_lines: list[str] = []
        self._lines = lines
        self._unread_lines: deque[str] = deque()
        self._record_size = 0

    def start_record(self) -> None:
        self.record_lines, self._record_size = [], 0

    def unread_continuation(self) -> None:
        """End the current record after its first line."""
        self._unread_lines.extendleft(reversed(self.record_lines[1:]))
        del self.record_lines[1:]

    def __iter__(self) -> _LineSource:
        return self

    def __next__(self) -> str:
        line = self._unread_lines.popleft() if self._unread_lines else next(self._lines)
        self._record_size += len(line)
        check_record_size(self._record_size)
        self.record_lines.append(line)
        return line
