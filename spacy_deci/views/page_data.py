"""The data blocks that hold the documents of an HTML page. templates/scripts/data.js reads them.

Documents are stored in compressed chunks, which the page decodes on demand. A chunk's searchable
strings are a separate block from its annotations, so that a search decodes only the former.
"""

import gzip
import hashlib
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from typing import Any, Literal, NamedTuple

from pydantic_core import to_json

from ..analysis.facts import find_first_mentions, find_label_mentions
from ..formats.records import Record
from ..util.text import sanitize_text

CHUNK_SIZE = 64
COMPRESSION_LEVEL = 4
DEFAULT_THRESHOLD = 0.5
"""The start of the slider if no record states its threshold, and no link is scored lower."""

PageKind = Literal["report", "collection", "errors"]
Verdict = Literal["right", "reversed", "wrong", "missed"]
Block = tuple[str, str]
"""An ID, and gzipped JSON in Base64."""


class PageDocument(NamedTuple):
    """verdicts: On the errors page, one for each of `record.causal_links`."""

    record: Record
    verdicts: Sequence[Verdict] | None = None


def encode_block(block_id: str, value: object) -> Block:
    content = gzip.compress(to_json(value), COMPRESSION_LEVEL, mtime=0)
    return block_id, b64encode(content).decode()


def build_searchable_strings(record: Record) -> dict[str, Any]:
    links = record.causal_links or ()
    return {
        "text": record.text,
        "fields": [[name, sanitize_text(value)] for name, value in record.meta.items()],
        "causes": list(dict.fromkeys(record.format_phrase(link.cause) for link in links)),
        "effects": list(dict.fromkeys(record.format_phrase(link.effect) for link in links)),
    }


def build_annotations(record: Record, verdicts: Sequence[Verdict] | None) -> dict[str, Any]:
    """Return all of `record` but its text, and what the page needs to display each event.

    A mention's `node` is the first mention of its event, and its `nameIndex` is the mention whose
    wording names that event.
    """
    nodes, name_indices = find_first_mentions(record), find_label_mentions(record)
    mentions = [
        {
            "node": nodes[index],
            "nameIndex": name_indices[nodes[index]],
            "wording": record.format_phrase(index),
            "phrase": event.locate_phrase(record.text) or (event.start, event.end),
        }
        for index, event in enumerate(record.events)
    ]
    members = record.model_dump(exclude={"id", "meta", "text", "reviewed"})
    return {
        "identityJson": record.model_dump_json(include={"id", "meta"}),
        "record": members | {"causal_links": members["causal_links"] or []},
        "mentions": mentions,
        "verdicts": verdicts,
    }


class Catalog:
    """What a page needs on opening: a short entry for each document, and the collection's ID.

    The page stores a review under the collection's ID and the document's digest. Both depend only
    on IDs and texts, so reviews still apply after the same documents are extracted again.
    """

    def __init__(self, kind: PageKind) -> None:
        self.kind = kind
        self.entries: list[dict[str, Any]] = []
        self.field_names: dict[str, None] = {}
        self.thresholds: set[float] = set()
        self.occurrence_counts: Counter[str] = Counter()

    def add_document(self, record: Record, verdicts: Sequence[Verdict] | None) -> None:
        digest = _compute_digest([record.id, record.text])
        self.occurrence_counts[digest] += 1
        self.entries.append(
            {
                "title": sanitize_text(record.id) or f"Document {len(self.entries) + 1}",
                "digest": f"{digest}-{self.occurrence_counts[digest]}",
                "isReviewed": bool(record.reviewed),
                "verdictCounts": Counter(verdicts),
            }
        )
        self.field_names.update(dict.fromkeys(record.meta))
        threshold = DEFAULT_THRESHOLD if record.threshold is None else record.threshold
        self.thresholds.add(min([threshold, *(link.score for link in record.causal_links or ())]))

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "id": _compute_digest(sorted(entry["digest"] for entry in self.entries)),
            "chunkSize": CHUNK_SIZE,
            "threshold": min(self.thresholds, default=DEFAULT_THRESHOLD),
            "fieldNames": list(self.field_names),
            "documents": self.entries,
        }


def generate_document_blocks(kind: PageKind, documents: Iterable[PageDocument]) -> Iterator[Block]:
    """Yield two blocks for each chunk of `documents`, and then the catalog."""
    catalog = Catalog(kind)
    for index, chunk in enumerate(batched(documents, CHUNK_SIZE, strict=False)):
        for record, verdicts in chunk:
            catalog.add_document(record, verdicts)
        yield encode_block(f"texts-{index}", [build_searchable_strings(doc[0]) for doc in chunk])
        yield encode_block(f"annotations-{index}", [build_annotations(*doc) for doc in chunk])
    yield encode_block("catalog", catalog.to_dict())


def _compute_digest(value: object) -> str:
    return hashlib.blake2b(to_json(value), digest_size=8).hexdigest()
