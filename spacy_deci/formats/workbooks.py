"""Reading spreadsheets (.xlsx, .xlsm, .xlsb, .xls and .ods) with calamine."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any

lazy from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from ..util.errors import DeciError
from .fields import Row, find_key, is_same_name
from .headers import (
    SAMPLE_ROW_COUNT,
    check_header,
    count_filled,
    find_header,
    name_cells,
    warn_of_preamble,
)
from .limits import check_archive_size
from .problems import Problem, convert_parser_errors, format_location
from .streams import read_bytes

MAX_EXACT_INTEGER = 2**53


@dataclass
class Sheet:
    """rows: Cells as JSON values, from the first row and column that are in use.
    first_row_number: The number that a spreadsheet shows for `rows[0]`.
    """

    name: str
    rows: list[list[Any]]
    first_row_number: int
    header_index: int | None


def read_workbook(
    path: Path, columns: Sequence[str], sheet_names: Sequence[str]
) -> Iterator[Row | Problem]:
    """Yield the rows of the sheets in `sheet_names` or, if that is empty, of every visible sheet
    that has `columns`. If several sheets are read, each row gets a `sheet` field."""
    file = io.BytesIO(read_bytes(path))
    with convert_parser_errors("workbook"):
        check_archive_size(file)
        with CalamineWorkbook.from_filelike(file) as workbook:
            names, hidden_names = _select_sheets(workbook, sheet_names)
            sheets = [_load_sheet(workbook, name, columns) for name in names]
    skipped = [f"{name!r} (hidden)" for name in hidden_names]
    if not sheet_names:
        sheets = [sheet for sheet in sheets if sheet.rows]
        if tables := [sheet for sheet in sheets if sheet.header_index is not None]:
            reason = f"no column called {columns[0]!r}"
            skipped += [f"{s.name!r} ({reason})" for s in sheets if s.header_index is None]
            sheets = tables
    if skipped:
        yield Problem(format_location(path), f"skipped the sheets {', '.join(skipped)}", "warning")
    for sheet in sheets:
        location = f"{format_location(path)}, sheet {sheet.name!r}"
        try:
            yield from _read_rows(sheet, location, columns, adds_name=len(sheets) > 1)
        except DeciError as error:
            yield Problem(location, str(error))


def _select_sheets(
    workbook: CalamineWorkbook, requested_names: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Return the names of the sheets to load, and of those that are skipped as hidden."""
    names = workbook.sheet_names
    for requested in requested_names:
        if not any(is_same_name(name, requested) for name in names):
            raise DeciError(f"no sheet is called {requested!r}, only {', '.join(map(repr, names))}")
    if requested_names:
        return [name for name in names if any(is_same_name(name, r) for r in requested_names)], []
    hidden = [s.name for s in workbook.sheets_metadata if s.visible != SheetVisibleEnum.Visible]
    return [name for name in names if name not in hidden], hidden


def _load_sheet(workbook: CalamineWorkbook, name: str, columns: Sequence[str]) -> Sheet:
    try:
        source, has_merges = workbook.get_sheet_by_name(name, load_merged_cells=True), True
    except MergedCellsNotSupported:  # in .ods
        source, has_merges = workbook.get_sheet_by_name(name, load_merged_cells=False), False
    rows = [list(map(_convert_cell, row)) for row in source.to_python(preserve_errors=True)]
    header_index = find_header(rows[:SAMPLE_ROW_COUNT], columns)
    sheet = Sheet(name, rows, (source.start or (0, 0))[0] + 1, header_index)
    if has_merges:
        _fill_merged_cells(sheet, source, columns)
    return sheet


def _convert_cell(cell: Any) -> Any:
    """Return a cell as a JSON value. Spreadsheets store every number as a float."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < MAX_EXACT_INTEGER:
        return int(cell)
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, timedelta):
        return str(cell)
    return cell.value if isinstance(cell, CellError) else cell


def _fill_merged_cells(sheet: Sheet, source: CalamineSheet, columns: Sequence[str]) -> None:
    """Copy the value of a cell that is merged across rows to each of those rows that has text."""
    if sheet.header_index is None or source.start is None:
        return
    header = sheet.rows[sheet.header_index]
    text_indices = [
        index
        for index, name in enumerate(header)
        if any(is_same_name(str(name), column) for column in columns)
    ]
    row_offset, column_offset = source.start
    for (first_row, first_column), (last_row, _) in source.merged_cell_ranges:
        top, column = first_row - row_offset, first_column - column_offset
        if top > sheet.header_index and 0 <= column < len(header) and column not in text_indices:
            for row in sheet.rows[top + 1 : last_row - row_offset + 1]:
                if count_filled([row[index] for index in text_indices]):
                    row[column] = sheet.rows[top][column]


def _read_rows(
    sheet: Sheet, location: str, columns: Sequence[str], *, adds_name: bool
) -> Iterator[Row | Problem]:
    header_index = check_header(sheet.rows[:SAMPLE_ROW_COUNT], sheet.header_index, columns)
    header, header_number = sheet.rows[header_index], sheet.first_row_number + header_index
    yield from warn_of_preamble(sheet.rows[:header_index], f"{location}, row {header_number}")
    for number, cells in enumerate(sheet.rows[header_index + 1 :], start=header_number + 1):
        if count_filled(cells) and cells != header:
            fields = name_cells(header, cells)
            for key in filter(None, (find_key(fields, column) for column in columns)):
                fields[key] = str(fields[key])
            if adds_name:
                fields.setdefault("sheet", sheet.name)
            yield Row(f"{location}, row {number}", fields)
