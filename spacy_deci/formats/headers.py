"""Finding the header of a table that may start with a title, and naming each row's cells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from ..util.errors import DeciError
from ..util.text import format_count
from .fields import is_same_name, make_missing_field_error, normalize_name
from .problems import Problem

Cells = Sequence[Any]

MAX_HEADER_INDEX = 50
SAMPLE_ROW_COUNT = 200
"""The number of leading rows that the functions here should be given."""

NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*")
MIN_SENTENCE_WORDS = 5


def is_filled(cell: object) -> bool:
    return bool(str(cell).strip())


def count_filled(row: Cells) -> int:
    return sum(map(is_filled, row))


def find_header(rows: Sequence[Cells], columns: Sequence[str]) -> int | None:
    """Return the index of the header that has one of `columns`, or None.

    A cell with the column's name may also be a title, or a value below the real header.
    """
    for index, row in enumerate(rows[:MAX_HEADER_INDEX]):
        if _has_column(row, columns) and not _is_title(row, rows[index + 1 :], columns):
            return None if _is_below_header(row, rows[:index]) else index
    return None


def check_header(rows: Sequence[Cells], index: int | None, columns: Sequence[str]) -> int:
    """Return `index`, from `find_header`, if that row has all of `columns` and no repeated name.
    Otherwise raise a DeciError."""
    header = () if index is None else rows[index]
    missing = [column for column in columns if not _has_column(header, [column])]
    if index is None or missing:
        raise make_missing_field_error("column", missing, _sample_fields(rows, index))
    if repeated := _find_repeated_names(header):
        raise DeciError(f"two columns are called {repeated[0]!r}")
    return index


def warn_of_preamble(rows: Sequence[Cells], location: str) -> Iterator[Problem]:
    """Yield a warning if `rows`, which precede the header at `location`, are not empty."""
    if row_count := sum(map(bool, map(count_filled, rows))):
        message = f"skipped {format_count(row_count, 'row')} above the header"
        yield Problem(location, message, "warning")


def name_cells(header: Cells, row: Cells) -> dict[str, Any]:
    """Map column names to cells. A filled cell under an empty name is called "column N"."""
    return {
        str(name).strip() or f"column {number}": cell
        for number, (name, cell) in enumerate(zip(header, row, strict=False), start=1)
        if is_filled(name) or is_filled(cell)
    }


def measure_width(row: Cells) -> int:
    """Return the number of cells up to the last filled one."""
    return next((len(row) - i for i, cell in enumerate(reversed(row)) if is_filled(cell)), 0)


def _has_column(row: Cells, columns: Sequence[str]) -> bool:
    return any(is_same_name(str(cell), column) for cell in row for column in columns)


def _is_title(row: Cells, later_rows: Sequence[Cells], columns: Sequence[str]) -> bool:
    """Return whether `row` is a single cell directly above a table with its own header."""
    following = [later for later in later_rows if count_filled(later)][:2]
    return (
        count_filled(row) == 1
        and len(following) == 2
        and all(count_filled(later) > 1 for later in following)
        and _has_column(following[0], columns)
        and not _has_data(following[0])
    )


def _is_below_header(row: Cells, earlier_rows: Sequence[Cells]) -> bool:
    """Return whether one of `earlier_rows` is more likely than `row` to be the header."""
    adjacent_rows = list(takewhile(count_filled, reversed(earlier_rows)))
    filled_count = count_filled(row)
    if filled_count == 1:
        return len(adjacent_rows) > 1 or any(count_filled(other) > 1 for other in adjacent_rows)
    if _has_data(row):
        width = measure_width(row)
        return any(_may_be_header(r) and measure_width(r) >= width for r in earlier_rows)
    return any(_may_be_header(r) and count_filled(r) >= filled_count for r in adjacent_rows)


def _may_be_header(row: Cells) -> bool:
    """Rule out a title, a row of group names, and a pair such as "Exported, 2024-01-31"."""
    cells = [str(cell).strip() for cell in row if is_filled(cell)]
    is_pair = len(cells) == 2 and any(map(NUMBER_OR_DATE.fullmatch, cells))
    return len(cells) > 1 and not is_pair and not _find_repeated_names(row)


def _has_data(row: Cells) -> bool:
    """Return whether `row` has a number, a date or a sentence."""
    return any(
        NUMBER_OR_DATE.fullmatch(text)
        or len(text.split()) >= MIN_SENTENCE_WORDS
        or (text.endswith(".") and " " in text)
        for text in (str(cell).strip() for cell in row)
    )


def _find_repeated_names(row: Cells) -> list[str]:
    counts = Counter(normalize_name(str(cell)) for cell in row if is_filled(cell))
    return [name for name, count in counts.items() if count > 1]


def _sample_fields(rows: Sequence[Cells], header_index: int | None) -> list[dict[str, Any]]:
    """Name the cells of `rows`. Without `header_index`, the header is taken to be the first row
    that fills most of the table's width."""
    if header_index is None:
        counts = list(map(count_filled, rows))
        if not any(counts):
            return []
        [(usual_count, _)] = Counter(filter(None, counts)).most_common(1)
        header_index = next(i for i, count in enumerate(counts) if count > 0.6 * usual_count)
    header = rows[header_index]
    body = [row for row in rows[header_index + 1 :] if count_filled(row)] or [[""] * len(header)]
    return [name_cells(header, row) for row in body]
