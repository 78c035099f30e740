"""`Annotated` and `doc._.annotated`: the scope of a gold Doc's annotation."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from spacy.tokens import Doc, Span

from ..util.errors import DeciError
from .storage import pack_span, read_blocks, unpack_span, write_block

BLOCK = "deci_annotated"

Pair = tuple[Span, Span]


@dataclass(frozen=True)
class Annotated:
    """The scope of annotation, within which an absent event or link is a negative example.

    stretches: The annotated text. None is the whole Doc.
    pairs: The pairs of events in those stretches that were judged for a causal link: "all",
        those within a "sentence", or a list.
    scheme: The corpus whose meaning of "cause" applies. None is what the pipeline should return.
    undirected: The pairs in `doc._.causal_links` whose direction is unknown.
    name, topic: The document's name in its corpus, and the group of documents on one story.
    ordered: The pairs that were judged for a temporal link: "all", or a list.
    all_events: Every event in the stretches is marked. If False, only link ends are: other words
        are unknown for event detection, and chains were judged only among the marked events.
    has_details: The links' kind, certainty and signal were annotated.
    """

    stretches: Sequence[Span] | None = None
    pairs: Literal["all", "sentence"] | Sequence[Pair] = "all"
    scheme: str | None = None
    undirected: Sequence[Pair] = ()
    name: str | None = None
    topic: str | None = None
    ordered: Literal["all"] | Sequence[Pair] = "all"
    all_events: bool = True
    has_details: bool = True


def get_annotated(doc: Doc) -> Annotated:
    """Return `doc._.annotated`, merged over the parts of a concatenated Doc."""
    blocks = read_blocks(doc, BLOCK)
    if not blocks:
        return Annotated()

    def get_common_value(field: str, *, required: bool = False) -> Any:
        values = {block[field] for _, block in blocks}
        if required and len(values) > 1:
            raise DeciError(f"This Doc joins gold Docs that differ in their annotated {field}.")
        return values.pop() if len(values) == 1 else None

    def unpack_pairs(field: str) -> list[Pair]:
        unpacked = [
            (unpack_span(doc, origin, first), unpack_span(doc, origin, second))
            for origin, block in blocks
            for first, second in block.get(field, ())
        ]
        return [(first, second) for first, second in unpacked if first and second]

    text_length = doc[:].end_char if len(doc) else 0
    stretches = [
        doc.char_span(
            max(origin + start, 0), min(origin + end, text_length), alignment_mode="expand"
        )
        for origin, block in blocks
        for start, end in block["stretches"]
        if origin + end > 0 and origin + start < text_length
    ]
    scope = get_common_value("pairs", required=True)
    return Annotated(
        stretches=[stretch for stretch in stretches if stretch],
        pairs=unpack_pairs("listed") if scope == "listed" else scope,
        scheme=get_common_value("scheme", required=True),
        undirected=unpack_pairs("undirected"),
        name=get_common_value("name"),
        topic=get_common_value("topic"),
        ordered=unpack_pairs("ordered")
        if any("ordered" in block for _, block in blocks)
        else "all",
        all_events=all(block.get("all_events", True) for _, block in blocks),
        has_details=all(block.get("has_details", True) for _, block in blocks),
    )


def set_annotated(doc: Doc, annotated: Annotated) -> None:
    """Validate `annotated` and store it in `doc.user_data`."""

    def pack_pairs(pairs: Iterable[Pair]) -> list[Any]:
        return [(pack_span(doc, first), pack_span(doc, second)) for first, second in pairs]

    if isinstance(annotated.pairs, str):
        if annotated.pairs not in ("all", "sentence"):
            raise DeciError(f"Expected pairs 'all', 'sentence' or a list, not {annotated.pairs!r}.")
        scope, listed = str(annotated.pairs), []
    else:
        scope, listed = "listed", pack_pairs(annotated.pairs)
    stretches = [doc[:]] if annotated.stretches is None else annotated.stretches
    block = {
        "stretches": [pack_span(doc, stretch)[:2] for stretch in stretches if len(stretch)],
        "pairs": scope,
        "listed": listed,
        "scheme": annotated.scheme,
        "undirected": pack_pairs(annotated.undirected),
        "name": annotated.name,
        "topic": annotated.topic,
        "all_events": bool(annotated.all_events),
        "has_details": bool(annotated.has_details),
    }
    if not isinstance(annotated.ordered, str):
        block["ordered"] = pack_pairs(annotated.ordered)
    elif annotated.ordered != "all":
        raise DeciError(f"Expected ordered 'all' or a list, not {annotated.ordered!r}.")
    write_block(doc, BLOCK, block)


Doc.set_extension("annotated", getter=get_annotated, setter=set_annotated, force=True)
