"""Event triggers as Spans, and whether a Doc's events were given or detected by the pipeline."""

from spacy.tokens import Doc, Span, Token

from ..doc.storage import read_blocks, write_block

DETECTED_BLOCK = "deci_events_detected"


def has_given_events(doc: Doc) -> bool:
    return "events" in doc.spans and not read_blocks(doc, DETECTED_BLOCK)


def add_events(doc: Doc, heads: list[int]) -> dict[int, Span]:
    """Add the triggers of the tokens `heads` to `doc`. Return all its events by token index."""
    events = {token.i: event for event in doc.spans.get("events", ()) for token in event}
    for head in sorted(heads):
        if head not in events:
            event = _make_trigger(doc[head], has_next_event=head + 1 in events)
            events.update(dict.fromkeys(range(event.start, event.end), event))
    doc.spans["events"] = [event for i, event in sorted(events.items()) if i == event.start]
    write_block(doc, DETECTED_BLOCK, True)
    return events


def _make_trigger(head: Token, *, has_next_event: bool) -> Span:
    """Include the particle of a phrasal verb, as in "broke out"."""
    has_particle = any(child.dep_ == "prt" and child.i == head.i + 1 for child in head.rights)
    return head.doc[head.i : head.i + 1 + (has_particle and not has_next_event)]
