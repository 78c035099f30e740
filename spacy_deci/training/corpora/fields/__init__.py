"""The Fields corpus: pinned sources, their readers, and labels stored as character offsets."""

from .datasets import read_fields
from .documents import SourceDocument
from .rows import FieldsLink, FieldsRow, Phrase, read_rows, write_rows
from .sources import FIELDS_SOURCES
from .splits import get_split
from .standoff import write_standoff
from .unlabelled import read_unlabelled

__all__ = [
    "FIELDS_SOURCES",
    "FieldsLink",
    "FieldsRow",
    "Phrase",
    "SourceDocument",
    "get_split",
    "read_fields",
    "read_rows",
    "read_unlabelled",
    "write_rows",
    "write_standoff",
]
