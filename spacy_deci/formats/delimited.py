"""Reading CSV and TSV with any common delimiter, empty rows, or a title above the header."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from ..util.errors import DeciError
from .csv_records import NO_DELIMITER, CsvRecord, RecordParser
from .fields import Row
from .headers import (
    SAMPLE_ROW_COUNT,
    check_header,
    count_filled,
    find_header,
    measure_width,
    name_cells,
    warn_of_preamble,
)
from .problems import Problem, format_location
from .streams import UTF16_AS_BYTES, check_decoded, open_text, read_lines

DELIMITERS = ",;\t|"


def read_delimited(path: Path, encoding: str, columns: Sequence[str]) -> Iterator[Row | Problem]:
    """Yield the rows below the header, which must have all of `columns`."""
    with open_text(path, encoding) as file:
        lines = read_lines(file)
        sample_lines = list(islice(lines, SAMPLE_ROW_COUNT))
        if not any(map(str.strip, sample_lines)):
            return
        if UTF16_AS_BYTES.search(sample_text := "".join(sample_lines[:2])):
            check_decoded(sample_text, encoding)
        delimiter, sample = _choose_delimiter(sample_lines, columns)
        rows = [record.cells for record in sample]
        header_index = find_header(rows, columns)
        if header_index is None:
            check_decoded("".join(sample_lines), encoding)
        header_index = check_header(rows, header_index, columns)
        header = sample[header_index]
        header_text = "".join(sample_lines[header.first_line - 1 : header.last_line])
        check_decoded(header_text, encoding)
        yield from warn_of_preamble(rows[:header_index], format_location(path, header.first_line))
        parser = RecordParser(
            delimiter if len(header.cells) > 1 else NO_DELIMITER,
            column_count=len(header.cells),
            is_padded=_is_padded(header_text, delimiter),
        )
        body_lines = chain(sample_lines[header.last_line :], lines)
        for record in parser.parse(body_lines, first_line=header.last_line + 1):
            yield from _convert_record(record, header.cells, path, encoding)


def _choose_delimiter(lines: list[str], columns: Sequence[str]) -> tuple[str, list[CsvRecord]]:
    """Return the delimiter of `lines`, and the records that it gives.

    It is one that makes the first row a header with several columns, or else the one that gives
    the most rows the same number of cells.
    """
    samples = {}
    for delimiter in DELIMITERS:
        sample = samples[delimiter] = list(RecordParser(delimiter, is_padded=True).parse(lines))
        first_row = next((record.cells for record in sample if count_filled(record.cells)), [])
        if len(first_row) > 1 and find_header([first_row], columns) == 0:
            return delimiter, sample
    return max(samples.items(), key=lambda item: _score_consistency(item[1]))


def _score_consistency(records: list[CsvRecord]) -> tuple[int, int]:
    """Return the frequency and the value of the most common cell count above 1."""
    counts = Counter(len(record.cells) for record in records if len(record.cells) > 1)
    return max(((frequency, count) for count, frequency in counts.items()), default=(0, 0))


def _is_padded(header_text: str, delimiter: str) -> bool:
    """Return whether a space follows every delimiter in the header."""
    return header_text.count(f"{delimiter} ") == header_text.count(delimiter) > 0


def _convert_record(
    record: CsvRecord, header: list[str], path: Path, encoding: str
) -> Iterator[Row | Problem]:
    location, cells = format_location(path, record.first_line), record.cells
    if record.problem:
        yield Problem(location, record.problem, "warning" if cells else "error")
    if not count_filled(cells) or _is_repeated_header(cells, header):
        return
    try:
        check_decoded("".join(cells), encoding)
        _check_cell_count(cells, header)
    except DeciError as error:
        yield Problem(location, str(error))
    else:
        yield Row(location, name_cells(header, cells))


def _is_repeated_header(cells: list[str], header: list[str]) -> bool:
    """Concatenated files repeat the header, and each may start with a byte-order mark."""
    return [cells[0].lstrip("\ufeff"), *cells[1:]] == header


def _check_cell_count(cells: list[str], header: list[str]) -> None:
    if len(cells) < len(header) and len(cells) < measure_width(header):
        advice = "An empty cell needs its delimiter, and a cell with a line break needs quote marks"
    elif measure_width(cells) > len(header):
        advice = "A cell that contains the delimiter needs quote marks"
    else:
        return
    noun = "cell" if len(cells) == 1 else "cells"
    raise DeciError(f"this row has {len(cells)} {noun}, but the header has {len(header)}. {advice}")
