"""Finding the head of a noun phrase in a list of tokens, without a parse."""

from collections.abc import Sequence

from . import word_classes as classes
from .concepts import is_content_word
from .thesaurus import load_thesaurus


def find_head(tokens: Sequence[str], indices: Sequence[int]) -> int | None:
    """Return the index of the head of the noun phrase with which `indices` starts, or None."""
    head = None
    for position, index in enumerate(indices):
        token = tokens[index]
        if token == "of" and (head is None or _is_partitive(tokens[head])):
            return find_head(tokens, indices[position + 1 :])
        if token in classes.PERSONS or token in classes.PRONOUNS:
            head = index
        elif token in classes.DETERMINERS or token == "no":
            if head is not None and token != "'s":
                break
        elif _is_boundary(token) or (head is not None and _is_postmodifier(tokens[head], token)):
            break
        elif is_content_word(token) and not is_adverb(token):
            head = head if is_measure(tokens, index) else index
    return head


def is_measure(tokens: Sequence[str], index: int) -> bool:
    """Return whether the token is a quantity such as "20-ft", or the unit in "20 feet"."""
    token, previous = tokens[index], tokens[index - 1] if index else ""
    follows_number = previous[:1].isdigit() or previous in classes.QUANTIFIERS
    is_unit = follows_number and load_thesaurus().lemmatize_noun(token) in classes.UNITS
    return token[0].isdigit() or is_unit


def is_participant(noun: str) -> bool:
    """Return whether `noun` names a thing, unlike a person or a pronoun."""
    thesaurus = load_thesaurus()
    lemma = thesaurus.lemmatize_noun(noun)
    is_person = noun in classes.PERSONS or lemma in classes.PERSONS or lemma in thesaurus.persons
    return not is_person and noun not in classes.PRONOUNS


def is_adverb(token: str) -> bool:
    return token in classes.DIRECTIONS or token in load_thesaurus().adverbs


def _is_boundary(token: str) -> bool:
    return token in classes.FUNCTION_WORDS or not token[:1].isalnum()


def _is_partitive(noun: str) -> bool:
    return load_thesaurus().lemmatize_noun(noun) in classes.PARTITIVES


def _is_postmodifier(head: str, token: str) -> bool:
    """Return whether `token` is a participle after a noun, as in "the ladder used"."""
    is_adjective = load_thesaurus().is_adjective
    return token.endswith(("ed", "ing")) and is_adjective(token) and not is_adjective(head)
