"""Applies all the rules to a Doc."""

from collections.abc import Iterator

from spacy.tokens import Doc

from .connectives import extract_from_connective, match_connective
from .predicates import extract_from_noun, extract_from_responsibility, extract_from_verb
from .statement import Statement


def find_statements(doc: Doc) -> Iterator[Statement]:
    """Yield the causal statements of a parsed Doc, in text order."""
    next_index = 0
    for token in doc:
        if token.i < next_index:
            continue
        if signal := match_connective(token):
            next_index = signal.end
            yield from extract_from_connective(signal)
        elif token.pos_ == "NOUN":
            yield from extract_from_noun(token)
        else:
            yield from extract_from_responsibility(token)
            if token.pos_ == "VERB":
                yield from extract_from_verb(token)
