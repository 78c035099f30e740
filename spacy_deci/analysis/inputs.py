"""Converting what the Python API accepts into records."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

lazy from spacy.tokens import Doc

from ..formats import extracted
from ..formats.problems import Problem
from ..formats.records import Record
from ..util.errors import DeciError
lazy from ..formats.describe import to_record

type DocOrRecord = Doc | Record | Mapping[str, Any]


def read_records(
    path: str | PathLike[str], *, threshold: float | None = None, encoding: str = "utf-8"
) -> list[Record]:
    """Read the JSONL that `deci extract` wrote, without the links that score under `threshold`.

    Raise a ValueError that names the line of the first invalid record.
    """
    records = []
    for item in extracted.read_records(Path(path), encoding, threshold):
        if not isinstance(item, Problem):
            records.append(item)
        elif item.is_error:
            raise DeciError(str(item))
        else:
            warnings.warn(str(item), stacklevel=2)
    return records


def to_json(doc: DocOrRecord) -> dict[str, Any]:
    """Return a Doc's text, events and links as plain data: one line of the JSONL format."""
    return convert_to_record(doc).model_dump(mode="json")


def convert_to_record(item: DocOrRecord) -> Record:
    """Return the record of a processed Doc, or of a parsed line of JSONL."""
    if isinstance(item, Record):
        return item
    if isinstance(item, Mapping):
        return extracted.parse_record(dict(item))
    if isinstance(item, Doc):
        return to_record(item)
    raise DeciError(
        f"Expected a Doc or a record, but got {type(item).__name__}. "
        "Process text with en_deci, and read a file with spacy_deci.read_records."
    )


def iter_records(items: DocOrRecord | Iterable[DocOrRecord]) -> Iterator[Record]:
    """Yield the record of each item. A single Doc or record is a collection of one."""
    is_single = isinstance(items, Record | Mapping | str | PathLike) or hasattr(items, "user_data")
    collection: Any = [items] if is_single else items
    return map(convert_to_record, collection)
