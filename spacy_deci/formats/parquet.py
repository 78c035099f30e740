"""Reading Parquet with PyArrow."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

lazy import pyarrow
lazy from pyarrow.parquet import ParquetFile
lazy from pydantic_core import to_jsonable_python

from ..util.errors import DeciError
from .fields import Row, find_key
from .limits import check_nesting, check_unpacked_size
from .problems import Problem, convert_parser_errors, format_location
from .streams import decode_text, open_binary, read_bytes

BATCH_ROW_COUNT = 256


def read_parquet(path: Path, text_fields: Sequence[str]) -> Iterator[Row | Problem]:
    """Yield each row, with dates in ISO 8601 and binary values in URL-safe Base64."""
    for number, fields in enumerate(_read_fields(path), start=1):
        location = f"{format_location(path)}, row {number}"
        try:
            check_nesting(fields)
            for key in filter(None, (find_key(fields, name) for name in text_fields)):
                fields[key] = _convert_text(fields[key])
            yield Row(location, to_jsonable_python(fields, bytes_mode="base64", fallback=str))
        except DeciError as error:
            yield Problem(location, str(error))


def _read_fields(path: Path) -> Iterator[dict[str, Any]]:
    with open_binary(path) as file, convert_parser_errors("Parquet file"):
        table = ParquetFile(file if file.seekable() else io.BytesIO(read_bytes(path)))
        for index in range(table.num_row_groups):
            check_unpacked_size(table.metadata.row_group(index).total_byte_size)
        for batch in table.iter_batches(BATCH_ROW_COUNT, use_threads=False):
            yield from _truncate_nanoseconds(batch).to_pylist()


def _truncate_nanoseconds(batch: pyarrow.RecordBatch) -> pyarrow.RecordBatch:
    """Cast timestamps to microseconds, the resolution of `datetime`."""
    for index, field in enumerate(batch.schema):
        if pyarrow.types.is_timestamp(field.type) and field.type.unit == "ns":
            column = batch.column(index).cast(pyarrow.timestamp("us", field.type.tz), safe=False)
            batch = batch.set_column(index, field.name, column)
    return batch


def _convert_text(value: object) -> object:
    """A null is an empty cell, and some writers store strings as binary."""
    if value is None:
        return ""
    return decode_text(value, "utf-8") if isinstance(value, bytes) else value
