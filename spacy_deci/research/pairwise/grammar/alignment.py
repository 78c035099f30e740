"""Aligns the tokens of statements with a Doc's event spans."""

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc, Span, Token

from spacy_deci.features.syntax import words
from spacy_deci.features.syntax.tree import get_lemma

from .statement import Statement

LIGHT_VERBS = words.CATENATIVE_VERBS | words.EXPERIENCE_VERBS | words.COPULAR_VERBS


def align_statements(
    doc: Doc, statements: Iterable[Statement]
) -> Iterator[tuple[Statement, Span, Span]]:
    """Yield each statement with the event spans of its cause and effect, if both exist.

    An event span may cover the light verb only: "began" in "began to leak".
    """
    events = {word.i: event for event in doc.spans["events"] for word in event}

    def find_event(word: Token) -> Span | None:
        is_complement = word.dep_ in ("xcomp", "acomp", "attr", "dobj")
        is_light = get_lemma(word.head) in LIGHT_VERBS
        return events.get(word.i) or (
            events.get(word.head.i) if is_complement and is_light else None
        )

    for statement in statements:
        cause, effect = find_event(statement.cause), find_event(statement.effect)
        if cause is not None and effect is not None:
            yield statement, cause, effect
