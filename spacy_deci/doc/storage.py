"""Storage of annotations in `Doc.user_data`.

Each annotation is a block of plain data under the key that spaCy would give a Span extension at
character 0. spaCy shifts such keys in `Doc.from_docs` and `Span.as_doc`, so a block's offsets are
relative to its key's offset (its origin), and a concatenated Doc has one block for each part.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..util.errors import DeciError

if TYPE_CHECKING:  # importing spaCy registers the attributes, which import this module
    from spacy.tokens import Doc, Span

PackedSpan = Sequence[Any]
"""A stored Span: start and end character, text, label, knowledge base ID, ID."""


class SharedBlock(dict[str, Any]):
    """A read-only block that copies of a Doc share. Training copies each Doc at every step."""

    def __deepcopy__(self, memo: Any) -> SharedBlock:
        return self


def read_blocks(doc: Doc, name: str) -> list[tuple[int, Any]]:
    """Return the (origin, block) pairs of the annotation `name`, in text order."""
    return [(key[2], doc.user_data[key]) for key in sorted(_find_block_keys(doc, name))]


def write_block(doc: Doc, name: str, block: Any) -> None:
    """Replace an annotation, or remove it if `block` is None."""
    for key in _find_block_keys(doc, name):
        del doc.user_data[key]
    if block is not None:
        doc.user_data["._.", name, 0, 0] = block  # type: ignore[index]


def share_blocks(doc: Doc) -> None:
    """Make copies of `doc` share its blocks, which are replaced but never mutated."""
    for key, block in doc.user_data.items():
        if isinstance(block, dict):
            doc.user_data[key] = SharedBlock(block)


def _find_block_keys(doc: Doc, name: str) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", name)]


def get_offsets(span: Span) -> tuple[int, int]:
    """Return the character offsets, which identify a mention across labels and tokenizations."""
    return span.start_char, span.end_char


def contains_span(outer: Span, inner: Span) -> bool:
    """Return whether `inner` lies within `outer`, in the same Doc."""
    return outer.doc is inner.doc and outer.start <= inner.start and inner.end <= outer.end


def pack_span(doc: Doc, span: Span) -> PackedSpan:
    """Serialize `span`, which must be a non-empty Span of `doc`."""
    if not hasattr(span, "start_char"):
        raise DeciError(f"Expected a Span, such as doc[2:3], but got {type(span).__name__}.")
    if span.doc is not doc:
        raise DeciError(f"The span {span.text!r} belongs to another Doc.")
    if not len(span):
        raise DeciError(f"The span at token {span.start} is empty.")
    return (*get_offsets(span), span.text, span.label_, span.kb_id, span.id)


def unpack_span(doc: Doc, origin: int, mention: PackedSpan) -> Span | None:
    """Deserialize a Span, expanded to token boundaries. Return None if `doc` lacks its text."""
    start, end, text, label, kb_id, span_id = mention
    start, end = start + origin, end + origin
    if start < 0:
        return None
    span = doc.char_span(start, end, label, kb_id, alignment_mode="expand", span_id=span_id)
    if span is None or span.text[start - span.start_char : end - span.start_char] != text:
        return None
    return span
