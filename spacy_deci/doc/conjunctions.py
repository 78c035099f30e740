"""`ConjoinedEvents`, and the attribute `doc._.conjoined_events`."""

from collections.abc import Iterable
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ..util.errors import DeciError
from .storage import pack_span, read_blocks, unpack_span, write_block

BLOCK = "deci_conjoined_events"

NO_RELATION = "NO-REL"
LABELS = {"temporal": ("BEFORE", "AFTER", NO_RELATION), "causal": ("CAUSAL", NO_RELATION)}


@dataclass(frozen=True)
class ConjoinedEvents:
    """Two verbs conjoined by "and", in text order, and the relation of the first to the second.

    In gold data, a label that was not annotated is None.
    """

    first: Span
    second: Span
    temporal: str | None = None
    causal: str | None = None


def get_conjoined_events(doc: Doc) -> list[ConjoinedEvents] | None:
    blocks = read_blocks(doc, BLOCK)
    if not blocks:
        return None
    return [
        ConjoinedEvents(first, second, *row[2:])
        for origin, rows in blocks
        for row in rows
        if (first := unpack_span(doc, origin, row[0]))
        and (second := unpack_span(doc, origin, row[1]))
    ]


def set_conjoined_events(doc: Doc, pairs: Iterable[ConjoinedEvents] | None) -> None:
    if pairs is None:
        write_block(doc, BLOCK, None)
        return
    rows = []
    for pair in pairs:
        for task, labels in LABELS.items():
            if (label := getattr(pair, task)) not in (*labels, None):
                raise DeciError(f"Expected a {task} label of {', '.join(labels)}, not {label!r}.")
        rows.append(
            (pack_span(doc, pair.first), pack_span(doc, pair.second), pair.temporal, pair.causal)
        )
    write_block(doc, BLOCK, rows)


Doc.set_extension(
    "conjoined_events", getter=get_conjoined_events, setter=set_conjoined_events, force=True
)
