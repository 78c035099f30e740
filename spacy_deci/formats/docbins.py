"""Reading and writing DocBins."""

import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..doc.storage import get_offsets
from ..util.errors import DeciError
from ..util.files import write_atomically
from .documents import Document
from .json_files import check_json_value
from .limits import check_unpacked_size
from .problems import Problem, convert_parser_errors, format_location
from .streams import read_bytes

COMPRESSED_CHUNK_SIZE = 2**14


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    with write_atomically(path) as draft:
        DocBin(docs=docs, store_user_data=True).to_disk(draft)


def read_docs(path: Path, vocab: Vocab) -> list[Doc]:
    """Return the Docs in a DocBin. Raise a DeciError if it is missing or malformed."""
    try:
        return list(_load_docs(path, vocab))
    except DeciError as error:
        raise DeciError(f"Can't read {path}: {error}") from error


def read_documents(path: Path) -> Iterator[Document | Problem]:
    """Yield each Doc in a DocBin as a Document, with its events and event chains."""
    name = format_location(path)
    for number, doc in enumerate(_load_docs(path, Vocab()), start=1):
        location = f"{name}, document {number}"
        try:
            with convert_parser_errors("Doc"):
                document = _convert_doc(doc, location, f"{name}#{number}")
        except DeciError as error:
            yield Problem(location, str(error))
        else:
            yield document


def _load_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    content = read_bytes(path)
    with convert_parser_errors("DocBin"):
        _check_decompressed_size(content)
        yield from DocBin().from_bytes(content).get_docs(vocab)


def _check_decompressed_size(content: bytes) -> None:
    """Check the size of a zlib stream without holding its output, as `DocBin.from_bytes` does."""
    decompressor, size = zlib.decompressobj(), 0
    for start in range(0, len(content), COMPRESSED_CHUNK_SIZE):
        size += len(decompressor.decompress(content[start : start + COMPRESSED_CHUNK_SIZE]))
        check_unpacked_size(size)


def _convert_doc(doc: Doc, location: str, default_id: str) -> Document:
    events, chains = doc.spans.get("events"), doc._.event_chains
    meta = doc.user_data.get("meta", {})
    if not isinstance(meta, dict):
        raise DeciError(f"expected a dict in user_data['meta'], but got {meta!r:.40}")
    return Document(
        location,
        check_json_value(doc.user_data.get("id", doc._.annotated.name or default_id)),
        doc.text,
        check_json_value(meta),
        markup="markdown" if doc.user_data.get("markup") == "markdown" else None,
        events=None if events is None else list(map(get_offsets, events)),
        chains=None if chains is None else [list(map(get_offsets, chain)) for chain in chains],
    )
