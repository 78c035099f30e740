"""Finds the pairs of verbs that "and" conjoins."""

from collections.abc import Iterator

from spacy.tokens import Doc, Token


def find_conjoined_verbs(doc: Doc) -> Iterator[tuple[Token, Token]]:
    """Yield each pair of adjacent verb conjuncts with "and" between them, in text order.

    spaCy attaches a conjunct to the previous one, and Universal Dependencies attaches all to the
    first. The "and" may depend on any of them.
    """
    for second in doc:
        if second.dep_ != "conj" or second.head.i >= second.i or not _is_verb(second):
            continue
        preceding_conjuncts = [
            token for token in second.head.rights if token.dep_ == "conj" and token < second
        ]
        first = preceding_conjuncts[-1] if preceding_conjuncts else second.head
        conjunctions = [
            child
            for token in (second.head, first, second)
            for child in token.children
            if child.dep_ == "cc" and first < child < second
        ]
        if _is_verb(first) and conjunctions and max(conjunctions).lower_ == "and":
            yield first, second


def _is_verb(token: Token) -> bool:
    return token.pos_ in ("VERB", "AUX")
