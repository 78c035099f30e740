"""Rules for causes stated by a conjunction, a preposition or an adverb: "because", "due to"."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from spacy_deci.features.syntax import words
from spacy_deci.features.syntax.events import find_previous_clause, get_lexname, is_event_word
from spacy_deci.features.syntax.strengths import HIGH, LOW, MEDIUM, NON_CAUSAL, VERY_HIGH
from spacy_deci.features.syntax.tree import (
    NOUNS,
    SUBJECTS,
    find_child,
    find_governing_verb,
    find_subject,
    get_auxiliaries,
    get_conjuncts,
    get_lemma,
    get_neighbor_text,
    is_passive,
    iter_path_to_root,
)

from .ambiguity import estimate_strength
from .modality import HEDGES, classify_factuality, is_negated
from .predicates import make_statements
from .statement import Factuality, Statement

CAUSE_CONNECTIVES = {
    **dict.fromkeys(["because", "because of", "due to", "owing to", "thanks to"], VERY_HIGH),
    **dict.fromkeys(["as a result of", "as the result of", "as a consequence of"], VERY_HIGH),
    **dict.fromkeys(["as a direct result of", "on account of", "in response to"], VERY_HIGH),
    **{
        f"{word} {degree} to": VERY_HIGH
        for word in ("due", "owing", "thanks", "attributable")
        for degree in ("in part", "partly", "largely", "mainly", "mostly", "primarily", "entirely")
    },
    **dict.fromkeys(["attributable to", "secondary to", "on the back of", "citing"], HIGH),
    **dict.fromkeys(["in the wake of", "in light of", "in retaliation for", "now that"], HIGH),
    **dict.fromkeys(["in protest at", "in protest against", "given that", "amid"], MEDIUM),
    **dict.fromkeys(["since", "as", "after", "following", "when", "once", "while"], None),
    **dict.fromkeys(
        ["for", "from", "of", "over", "on", "in", "out of", "under", "before", "by"], None
    ),
}
"""The strength of each connective that precedes a cause, or None if it is ambiguous."""

EFFECT_CONNECTIVES = {
    **dict.fromkeys(["as a result", "as a consequence", "consequently", "therefore"], VERY_HIGH),
    **dict.fromkeys(
        ["for this reason", "for that reason", "is why", "was why", "'s why"], VERY_HIGH
    ),
    **dict.fromkeys(["so", "thus", "hence", "thereby", "accordingly", "in response"], HIGH),
    **dict.fromkeys(["then", "afterwards", "afterward", "meanwhile", "separately"], NON_CAUSAL),
}

CONNECTIVES_BY_FIRST_WORD: dict[str, list[list[str]]] = {}
"""The tokenized connectives, indexed by first word and sorted longest first."""
for _phrase in sorted([*CAUSE_CONNECTIVES, *EFFECT_CONNECTIVES], key=len, reverse=True):
    CONNECTIVES_BY_FIRST_WORD.setdefault(_phrase.split()[0], []).append(_phrase.split())

NON_EVENT_LEXNAMES = ("artifact", "person", "group")


def match_connective(first_token: Token) -> Span | None:
    """Return the longest connective that starts at `first_token`."""
    for phrase in CONNECTIVES_BY_FIRST_WORD.get(first_token.lower_, ()):
        if all(
            get_neighbor_text(first_token, offset) == word for offset, word in enumerate(phrase)
        ):
            return first_token.doc[first_token.i : first_token.i + len(phrase)]
    return None


def extract_from_connective(signal: Span) -> Iterator[Statement]:
    """Yield the statements that the connective `signal` expresses."""
    connective = " ".join(word.lower_ for word in signal)
    if connective in EFFECT_CONNECTIVES:
        yield from _extract_from_adverb(signal, EFFECT_CONNECTIVES[connective])
        return
    cause = _find_complement(signal)
    governor = cause and _find_governor(signal, cause)
    if cause is None or governor is None or signal[-1].tag_ == "TO":  # not "due to land"
        return
    if connective == "on the back of" and get_lexname(cause) in (*NON_EVENT_LEXNAMES, "animal"):
        return
    strength = CAUSE_CONNECTIVES[connective] or estimate_strength(
        connective, signal, cause, governor
    )
    if strength is None:
        return
    effect, effect_is_subject = _find_effect(signal, governor)
    if (
        effect_is_subject
        and effect
        and cause.i == signal.end
        and get_lexname(effect) in NON_EVENT_LEXNAMES
    ):
        return  # "The plane was due to land", with "land" tagged as a noun
    factuality = _classify_connective_factuality(signal, cause, governor, effect_is_subject)
    yield from make_statements(cause, effect, signal, strength, factuality)
    applies_to_conjuncts = strength == VERY_HIGH and not effect_is_subject
    if (
        effect is not None
        and applies_to_conjuncts
        and effect.dep_ == "conj"
        and effect in get_conjuncts(effect.head)
    ):
        yield from make_statements(cause, effect.head, signal, MEDIUM, factuality)


def _find_complement(signal: Span) -> Token | None:
    """Return the head of the phrase or clause that `signal` introduces."""
    for word in reversed(list(signal)):
        for child in word.rights:
            if child.i >= signal.end and child.dep_ in ("pobj", "pcomp", "dobj"):
                return child
    last_token = signal[-1]
    return (
        last_token.head
        if last_token.dep_ in ("mark", "advmod", "aux") and last_token.head.i > last_token.i
        else None
    )


def _find_governor(signal: Span, cause: Token) -> Token | None:
    """Return the nearest ancestor of `cause` outside `signal`."""
    return next(
        (
            ancestor
            for ancestor in iter_path_to_root(cause)
            if ancestor != cause and not signal.start <= ancestor.i < signal.end
        ),
        None,
    )


def _find_effect(signal: Span, governor: Token) -> tuple[Token | None, bool]:
    """Return the effect, and whether it is a copula's subject: "The delay was due to fog"."""
    verb = find_governing_verb(governor)
    if verb is None:
        return governor, False
    between = signal.doc[verb.i + 1 : signal.start]
    is_bare_copula = verb.i < signal.start and all(
        token.pos_ in ("ADV", "PART") or token.lower_ in HEDGES for token in between
    )
    is_state = any(word.lower_ in words.STATE_PARTICLES for word in between)
    if get_lemma(verb) == "be" and is_bare_copula and not is_state:
        subject = find_subject(verb)
        return find_previous_clause(verb) if subject and subject.lower_ == "it" else subject, True
    # The parser often attaches the phrase to the nearest noun when it modifies the clause.
    precedes_verb = governor.pos_ in NOUNS and governor.i < signal.start < verb.i
    is_reported = (
        get_lemma(verb) in words.REPORTING_VERBS
        and governor.pos_ in NOUNS
        and is_event_word(governor)
    )
    is_outcome = governor.i + 1 == signal.start and get_lemma(governor) in words.LOSS_NOUNS
    return governor if precedes_verb or is_reported or is_outcome else verb, False


def _classify_connective_factuality(
    signal: Span, cause: Token, governor: Token, effect_is_subject: bool
) -> Factuality:
    """Return the factuality of the causal relation that `signal` expresses."""
    verb = find_governing_verb(governor) or governor
    previous_text = get_neighbor_text(signal[0], -1)
    following_tokens = signal.doc[signal.end : min(signal.sent.end, signal.end + 20)]
    is_contrasted = any(
        token.lower_ == "but" and get_neighbor_text(token, 1) == signal[0].lower_
        for token in following_tokens
    )
    is_existential = (
        get_lemma(verb) == "be" and find_child(verb, "expl") is not None
    )  # "there was no"
    is_future = "will" in get_auxiliaries(verb) and signal[-1].dep_ != "mark"
    if previous_text == "not" or (
        is_negated(verb) and (is_contrasted or is_existential or is_future)
    ):
        return "unreal"
    modifies_noun = governor.pos_ in NOUNS and not effect_is_subject
    factualities = {classify_factuality(verb, is_signal=effect_is_subject)}
    factualities.add(classify_factuality(governor, is_signal=True) if modifies_noun else "asserted")
    if "unreal" in factualities:
        return "unreal"
    has_hedge = previous_text in HEDGES or any(child.lower_ in HEDGES for child in cause.lefts)
    return "hedged" if has_hedge or "hedged" in factualities else "asserted"


def _extract_from_adverb(signal: Span, strength: float) -> Iterator[Statement]:
    """Yield the statements of a connective that precedes its effect, such as "therefore"."""
    first_token, last_token = signal[0], signal[-1]
    if get_neighbor_text(last_token, 1) == "far":
        return
    if (
        first_token.lower_ == "so"
        and first_token.dep_ == "advmod"
        and first_token.head.i == first_token.i + 1
    ):
        yield from _extract_from_degree_clause(first_token)
        return
    effect = find_governing_verb(last_token.head)
    if first_token.dep_ == "cc":
        effect = next((word for word in first_token.head.rights if word.i > first_token.i), None)
    if effect is None or (
        first_token.lower_ == "so" and not _is_result_conjunction(first_token, effect)
    ):
        return
    if first_token.lower_ == "so" and first_token.is_title:  # usually a discourse marker
        strength = LOW
    if last_token.lower_ == "why":
        cause = find_subject(first_token)
        signal = signal.doc[last_token.i : last_token.i + 1]
    else:
        cause = (
            find_subject(effect) if effect.tag_ == "VBG" and not get_auxiliaries(effect) else None
        )
        cause = cause or find_previous_clause(effect)
    yield from make_statements(
        cause, effect, signal, strength, classify_factuality(effect, is_signal=False)
    )


def _is_result_conjunction(so_token: Token, verb: Token) -> bool:
    """Return whether "so" introduces a result, and not a purpose or an idiom such as "so far"."""
    is_purpose = (
        get_neighbor_text(so_token, 1) == "that"
        and bool(get_auxiliaries(verb))
        and not is_passive(verb)
    )
    is_idiom = (
        get_neighbor_text(so_token, 1) in ("much", "many", "as")
        or get_neighbor_text(so_token, -1) == "even"
    )
    return so_token.i < verb.i and not is_idiom and not is_purpose


def _extract_from_degree_clause(so_token: Token) -> Iterator[Statement]:
    """Yield the statements of a degree clause: "so thick that the flight was diverted"."""
    adjective = so_token.head
    verb = find_governing_verb(adjective)
    if verb is None or verb not in (adjective, adjective.head):
        return
    for governor in (adjective, verb):
        clauses = (
            child
            for child in governor.rights
            if child.dep_ in ("ccomp", "advcl") and child.i > adjective.i
        )
        if (effect := next(clauses, None)) and find_child(effect, *SUBJECTS):
            signal = so_token.doc[so_token.i : so_token.i + 1]
            yield from make_statements(
                verb, effect, signal, VERY_HIGH, classify_factuality(verb, is_signal=True)
            )
            return
