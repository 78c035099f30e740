"""Grammatical cues for the temporal order of two events.

All connectives share one signed feature, because the corpora have too few examples of "before" to
learn a weight for it.
"""

import numpy as np
from spacy.tokens import Token

from .events import EventWindow

CONNECTIVE_SIGNS = {
    **dict.fromkeys(["after", "following", "since", "once"], 1),
    **dict.fromkeys(["before", "until", "till", "prior to", "ahead of"], -1),
}
"""1 if the phrase that the connective introduces is the earlier event, and -1 otherwise."""

MAX_GOVERNOR_DEPTH = 3
"""The number of ancestors of a connective to search for the event that it modifies."""


def compute_order_cues(window: EventWindow) -> np.ndarray:
    """Return the connective cue and the tense cue of each pair, (n, n, 2).

    A cue is 1 if the row's event is earlier, and -1 if the column's event is.
    """
    heads = [span.root for span in window.spans]
    event_indices = {head.i: index for index, head in enumerate(heads)}
    connective = np.zeros((len(heads), len(heads)), dtype=np.float32)
    for index, head in enumerate(heads):
        sign, governor = _find_connective(head)
        for _ in range(MAX_GOVERNOR_DEPTH if sign else 0):
            if governor.i in event_indices:
                connective[index, event_indices[governor.i]] = sign
                break
            governor = governor.head
    connective -= connective.T
    is_perfect, is_simple_past = np.array([_classify_past_tense(head) for head in heads]).T
    tense = (is_perfect[:, None] & is_simple_past).astype(np.float32)
    return np.stack([connective, (tense - tense.T) * (connective == 0)], -1)


def _find_connective(event: Token) -> tuple[int, Token]:
    """Return the sign of the connective that introduces `event`, and the token that it modifies."""
    if event.dep_ == "conj" and not any(child.dep_ == "mark" for child in event.lefts):
        event = event.head
    for child in event.lefts:
        if child.dep_ == "mark" and child.lower_ in CONNECTIVE_SIGNS:
            return CONNECTIVE_SIGNS[child.lower_], event.head
    # The parser often tags "following" as a verb.
    if event.dep_ in ("pobj", "pcomp") or (event.dep_, event.head.lower_) == ("dobj", "following"):
        preposition, governor = event.head, event.head.head
        if sign := CONNECTIVE_SIGNS.get(f"{governor.lower_} {preposition.lower_}"):
            return sign, governor.head
        return CONNECTIVE_SIGNS.get(preposition.lower_, 0), governor
    return 0, event


def _classify_past_tense(verb: Token) -> tuple[bool, bool]:
    """Return whether `verb` is in the past perfect, and whether it is in the simple past."""
    finite_verb = next((child for child in verb.lefts if child.dep_ in ("aux", "auxpass")), verb)
    is_perfect = finite_verb != verb and finite_verb.lower_ in ("had", "'d") and verb.tag_ != "VB"
    return is_perfect, finite_verb.tag_ == "VBD" and not is_perfect
