"""Examples whose predicted Doc is given part of the gold data as input."""

from typing import Literal

from spacy.tokens import Doc
from spacy.training import Example

from ...doc.gold import project_span
from ...doc.storage import get_offsets

Given = Literal["text", "events", "chains"]
"""What the event stages start from: text alone, gold events, or those and their gold chains."""


def make_example(annotated: Doc, reference: Doc, given: Given) -> Example:
    """Copy a Doc and give it gold annotations: their positions, and nothing else about them."""
    doc = annotated.copy()
    if given != "text":
        events = {
            get_offsets(s): s for s in (project_span(e, doc) for e in reference.spans["events"])
        }
        doc.spans["events"] = sorted(events.values())
    if given == "chains" and reference._.event_chains is not None:
        # Gold mentions that share one of our tokens become one mention, in the first one's chain.
        doc._.event_chains = [
            [
                span
                for span in (project_span(m, doc) for m in chain)
                if events.pop(get_offsets(span), None)
            ]
            for chain in reference._.event_chains
        ]
    return Example(doc, reference)
