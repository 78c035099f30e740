"""Collecting a Doc's event mentions."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from .links import Link
from .storage import get_offsets


def collect_mentions(doc: Doc, links: Iterable[Link]) -> list[Span]:
    """Return the distinct events, chain mentions and ends of `links`, in text order."""
    spans = [
        *(end for link in links for end in link.ends),
        *(mention for chain in doc._.event_chains or () for mention in chain),
        *doc.spans.get("events", ()),
    ]
    span_by_offsets = {get_offsets(span): span for span in spans if len(span)}
    return [span_by_offsets[offsets] for offsets in sorted(span_by_offsets)]
