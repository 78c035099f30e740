"""JSON and JSONL files: identifies each record's format by its keys, and calls its reader."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ...util.errors import DeciError
from ..discovery import get_suffix
from ..json_files import read_json_rows, read_jsonl_rows
from ..problems import Problem
from .builder import GoldBuilder
from .context import ReaderContext, UnrecognizedFormatError, get_document_name
from .deci_records import read_record
from .doccano import read_doccano
from .ignored import Ignored
from .label_studio import read_label_studio
from .maven import read_maven
from .prodigy import read_prodigy

type RecordReader = Callable[[dict[str, Any], ReaderContext, str, str], GoldBuilder | Ignored]

RECORD_KEYS = ("text", "data", "tokens")
"""A top-level object with one of these is a record, and not a wrapper of an array of records."""


def read_json(path: Path, context: ReaderContext) -> Iterator[GoldBuilder | Ignored | Problem]:
    if get_suffix(path) == ".jsonl":
        rows = read_jsonl_rows(path, context.encoding)
    else:
        rows = read_json_rows(path, context.encoding, RECORD_KEYS)
    for number, row in enumerate(rows, start=1):
        if isinstance(row, Problem):
            yield row
            continue
        reader, id_ = _select_reader(row.fields), row.fields.get("id")
        if reader is None and number == 1 and get_suffix(path) == ".json":
            raise UnrecognizedFormatError(
                "expected records of `deci extract` or MAVEN-ERE, or an export of doccano, Prodigy "
                "or Label Studio (JSON, since JSON-MIN has no relations)"
            )
        name = f"{get_document_name(path)}#{number}" if id_ is None else str(id_)
        try:
            yield (reader or read_record)(row.fields, context, row.location, name)
        except DeciError as error:
            yield Problem(row.location, str(error))


def _select_reader(fields: dict[str, Any]) -> RecordReader | None:
    if "causal_links" in fields:
        return read_record
    if isinstance(fields.get("data"), dict):
        return read_label_studio
    if "text" not in fields:
        return read_maven if "tokens" in fields else None
    if "entities" in fields and "_task_hash" not in fields:  # other keys can be users' metadata
        return read_doccano
    if fields.keys() & {"answer", "spans", "tokens", "_task_hash"}:
        return read_prodigy
    return read_record if "events" in fields else None
