"""Writing a table as CSV, Excel or Parquet. Users' text stays text in each format."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple, TextIO

lazy import pyarrow
lazy import xlsxwriter
lazy from pyarrow import parquet

from ..util.errors import DeciError
from ..util.text import format_value

NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")
MAX_EXACT_INTEGER = 10**15
"""Excel keeps 15 digits of a number, so a longer one is written as text."""

MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767


class Table(NamedTuple):
    """types: The Python type of a column that always has one. The others are inferred."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    types: Mapping[str, type] = {}


@contextmanager
def open_text_stream(file: BinaryIO) -> Iterator[TextIO]:
    """Yield a UTF-8 stream that writes to `file`, and leave `file` open."""
    stream = io.TextIOWrapper(file, "utf-8", newline="")
    try:
        yield stream
    finally:
        stream.detach()


def write_csv(table: Table, file: BinaryIO) -> None:
    """Write UTF-8 with a byte-order mark, from which Excel detects the encoding."""
    with open_text_stream(file) as stream:
        stream.write("\ufeff")
        writer = csv.writer(stream)
        writer.writerow(map(_format_csv_cell, table.columns))
        writer.writerows(map(_format_csv_cell, row) for row in table.rows)


def _format_csv_cell(value: object) -> str:
    """Prefix an apostrophe to text that a spreadsheet would evaluate as a formula."""
    text = format_value(value)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula and not NUMBER.fullmatch(text) else text


def write_parquet(table: Table, file: BinaryIO) -> None:
    """Write the table, which is built in memory. A column of mixed or nested values is text."""
    rows = list(table.rows)
    arrays = [
        _build_array([row[index] for row in rows], table.types.get(name))
        for index, name in enumerate(table.columns)
    ]
    parquet.write_table(pyarrow.Table.from_arrays(arrays, list(table.columns)), file)


def _build_array(values: list[Any], value_type: type | None) -> Any:
    if value_type is None:
        types = {_get_cell_type(value) for value in values if value is not None}
        value_type = float if types == {int, float} else types.pop() if len(types) == 1 else str
    if value_type is str:
        values = [None if value is None else format_value(value) for value in values]
    arrow_types = {bool: "bool", int: "int64", float: "float64", str: "string"}
    return pyarrow.array(values, pyarrow.type_for_alias(arrow_types[value_type]))


def _get_cell_type(value: object) -> type:
    """Return the type in which `value` is stored without loss: bool, int, float or str."""
    if isinstance(value, bool):
        return bool
    if isinstance(value, int | float) and abs(value) < MAX_EXACT_INTEGER:
        return type(value)
    return str


def write_workbook(sheets: Mapping[str, Table], file: BinaryIO) -> None:
    """Write an Excel workbook. Raise a DeciError if a table exceeds the limits of a sheet."""
    with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as workbook:
        header_format = workbook.add_format({"bold": True})
        for name, table in sheets.items():
            sheet = workbook.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(table.columns) - 1, 18)
            _write_sheet_row(sheet, 0, table.columns, header_format)
            for row_index, row in enumerate(table.rows, 1):
                _write_sheet_row(sheet, row_index, row)


def _write_sheet_row(sheet: Any, row_index: int, row: Sequence[Any], style: Any = None) -> None:
    if row_index >= MAX_SHEET_ROWS or len(row) > MAX_SHEET_COLUMNS:
        raise _make_limit_error(f"{MAX_SHEET_ROWS:,} rows and {MAX_SHEET_COLUMNS:,} columns")
    for column_index, value in enumerate(row):
        if value is not None and _get_cell_type(value) is not str:
            sheet.write(row_index, column_index, value)
        elif len(text := format_value(value)) > MAX_CELL_LENGTH:
            raise _make_limit_error(f"{MAX_CELL_LENGTH:,} characters in a cell ({text[:40]!r}…)")
        elif text:
            sheet.write_string(row_index, column_index, text, style)


def _make_limit_error(limit: str) -> DeciError:
    return DeciError(f"The table exceeds Excel's limit of {limit}. Write .csv or .parquet instead.")


TABLE_WRITERS: dict[str, Callable[[Table, BinaryIO], None]] = {
    ".csv": write_csv,
    ".xlsx": lambda table, file: write_workbook({"links": table}, file),
    ".parquet": write_parquet,
}
