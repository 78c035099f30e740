"""The whole text of the training documents, for distillation."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ....util.errors import DeciError
from ..fetch import find_checksum_mismatch
from .documents import READERS, SourceDocument, get_fetch_hint, read_documents
from .overlap import OverlapIndex
from .sources import FIELDS_SOURCES
from .splits import get_split


def read_unlabelled(assets_directory: Path) -> Iterator[SourceDocument]:
    """Yield `(field, document, text)` for the documents that `select_training_documents` keeps.

    The sources are verified first, because a missing held-out document would hide its duplicates.
    """
    for pinned in FIELDS_SOURCES:
        directory = assets_directory / pinned.name
        if mismatch := find_checksum_mismatch(pinned, directory):
            hint = get_fetch_hint(assets_directory, pinned.name)
            raise DeciError(f"In {directory}, {mismatch}. {hint}")
    yield from select_training_documents(
        document
        for field, source in READERS
        for document in read_documents(assets_directory, field, source)
    )


def select_training_documents(documents: Iterable[SourceDocument]) -> Iterator[SourceDocument]:
    """Yield the train-split documents that overlap no reserved, dev or test document of any field.

    Empty documents are omitted, and a repeated text is yielded once.
    """
    training_documents: dict[str, SourceDocument] = {}
    held_out_texts = []
    for document in documents:
        if get_split(document.field, document.document) != "train":
            held_out_texts.append(document.text)
        elif document.text:
            training_documents.setdefault(document.text, document)
    index = OverlapIndex(held_out_texts)
    for text, document in training_documents.items():
        if not index.has_overlap(text):
            yield document
