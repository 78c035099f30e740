"""Queries on a dependency parse that has the labels of spaCy's English pipelines."""

from collections.abc import Iterator
from itertools import islice, takewhile

from spacy.tokens import Token

from .words import ADVERSE_EVENT_WORDS

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
NOUNS = ("NOUN", "PROPN")
VERBS = ("VERB", "AUX")

MAX_SEARCH_DEPTH = 12
"""The maximum number of steps in a tree search, which keeps the time linear in sentence length."""


def get_lemma(token: Token) -> str:
    return token.lemma_.lower()


def find_child(token: Token, *relations: str) -> Token | None:
    """Return the first child of `token` whose dependency label is in `relations`."""
    return next(
        (child for child in token.children if child.dep_ in relations and not child.is_space), None
    )


def get_neighbor_text(token: Token, offset: int) -> str:
    """Return the lowercase text of the token at `offset` from `token`, or "" if out of range."""
    index = token.i + offset
    return token.doc[index].lower_ if 0 <= index < len(token.doc) else ""


def iter_path_to_root(token: Token) -> Iterator[Token]:
    """Yield `token`, then up to MAX_SEARCH_DEPTH of its ancestors."""
    yield token
    yield from islice(token.ancestors, MAX_SEARCH_DEPTH)


def find_governing_verb(token: Token) -> Token | None:
    """Return the verb of the clause that contains `token`."""
    verbs = (ancestor for ancestor in iter_path_to_root(token) if ancestor.pos_ in VERBS)
    return next(
        (ancestor for ancestor in verbs if ancestor.dep_ not in ("amod", "aux", "auxpass", "prep")),
        None,
    )


def find_prepositional_object(token: Token, *prepositions: str) -> Token | None:
    """Return the object of the first child of `token` that is one of `prepositions`."""
    for word in token.children:
        if word.lower_ in prepositions and (complement := find_child(word, "pobj", "pcomp")):
            return complement
    return None


def get_auxiliaries(verb: Token) -> list[str]:
    """Return the auxiliaries of `verb`. A conjunct with no subject inherits those of its head."""
    for word in iter_path_to_root(verb):
        auxiliaries = [child.norm_ for child in word.lefts if child.dep_ in ("aux", "auxpass")]
        if (
            auxiliaries
            or word.dep_ != "conj"
            or find_child(word, *SUBJECTS)
            or word.tag_ in ("VBD", "VBZ")
        ):
            return auxiliaries
    return []


def is_passive(verb: Token) -> bool:
    if find_child(verb, "auxpass", "agent", "nsubjpass"):
        return True
    auxiliaries = get_auxiliaries(verb)
    is_perfect = bool(auxiliaries) and auxiliaries[-1] in ("have", "has", "had", "having", "'d")
    is_reduced = verb.dep_ in ("acl", "advcl", "amod") and not find_child(verb, *SUBJECTS, "dobj")
    is_reduced |= verb.dep_ == "acl" and verb.i == verb.head.i + 1
    return verb.tag_ == "VBN" and not is_perfect and (is_reduced or bool(auxiliaries))


def is_adjunct_participle(verb: Token) -> bool:
    """Return whether `verb` is a participial adjunct, as in "The wall fell, crushing a car"."""
    previous_text = get_neighbor_text(verb, -2 if verb.i and verb.nbor(-1).pos_ == "ADV" else -1)
    is_full_clause = find_child(verb, *SUBJECTS, "aux", "mark") is not None
    is_adjunct = previous_text in (",", "-", "--", "–", "—") or verb.dep_ == "advcl"
    return verb.tag_ == "VBG" and is_adjunct and not is_full_clause and verb.head.i < verb.i


def find_subject(verb: Token) -> Token | None:
    """Return the subject of `verb`, which may be inherited from a governing clause.

    The subject of an adjunct participle is the head of the preceding clause.
    """
    for word in iter_path_to_root(verb):
        if subject := find_child(word, *SUBJECTS):
            if subject.lower_ == "what" and word.dep_ == "csubj":  # "What caused it was a bolt"
                return find_child(word.head, "attr")
            is_relative = subject.tag_ == "WDT" or (
                subject.lower_ == "that" and word.dep_ == "relcl"
            )
            return _find_antecedent(subject, word) if is_relative else subject
        if is_adjunct_participle(word) and not (word.dep_ == "conj" and word.head.tag_ == "VBG"):
            return _find_preceding_clause(word)
        if word.dep_ in ("acl", "relcl", "amod"):
            return word.head
        if word.dep_ == "xcomp" and (controller := find_child(word.head, "dobj")):
            return controller
        if word.dep_ not in ("conj", "xcomp", "advcl", "acomp", "attr", "pcomp", "prep"):
            break
    return None


def _find_preceding_clause(participle: Token) -> Token | None:
    """Return the head of the clause directly before `participle`.

    The parser attaches a participle to the main verb even when another clause intervenes.
    """
    verb = find_governing_verb(participle.head) or find_child(participle.head, "acl")
    for _ in range(MAX_SEARCH_DEPTH if verb else 0):
        clause_heads = [
            child
            for child in (verb.rights if verb else ())
            if child.i < participle.i
            and child.dep_ in ("advcl", "conj", "ccomp")
            and child.pos_ in VERBS
            if child.tag_ in ("VBD", "VBZ", "VBP") or find_child(child, *SUBJECTS)
        ]
        if not clause_heads:
            break
        verb = clause_heads[-1]
    return None if verb == participle else verb


def _find_antecedent(pronoun: Token, verb: Token) -> Token | None:
    """Return the antecedent of the relative `pronoun` in the clause of `verb`.

    After a comma it is the main clause, unless the relative clause precedes the main verb or
    modifies one of ADVERSE_EVENT_WORDS.
    """
    phrase = takewhile(lambda word: word.pos_ not in VERBS, iter_path_to_root(verb.head))
    if adverse_event := next(
        (word for word in phrase if get_lemma(word) in ADVERSE_EVENT_WORDS), None
    ):
        return adverse_event
    main_verb = find_governing_verb(verb.head) if verb.head != verb else None
    if get_neighbor_text(pronoun, -1) == "," and main_verb is not None and main_verb.i < pronoun.i:
        return main_verb
    return verb.head if verb.head.i < verb.i else None


def get_conjuncts(token: Token) -> list[Token]:
    """Return `token` and its conjuncts, except contrasted or negated ones and full clauses."""
    conjuncts = [token]
    for word in conjuncts:
        if len(conjuncts) < MAX_SEARCH_DEPTH and not any(
            child.lower_ == "but" for child in word.rights
        ):
            candidates = (
                child
                for child in word.rights
                if child.dep_ == "conj" and not find_child(child, "neg")
            )
            conjuncts += [
                child
                for child in candidates
                if (child.pos_ in VERBS) == (token.pos_ in VERBS)
                and not find_child(child, *SUBJECTS)
            ]
    return conjuncts
