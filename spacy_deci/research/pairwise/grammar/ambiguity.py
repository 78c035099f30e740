"""Disambiguates connectives that are only sometimes causal, such as "since", "as" and "for"."""

from spacy.tokens import Span, Token

from spacy_deci.features.syntax import words
from spacy_deci.features.syntax.events import find_event_heads, get_lexname, is_event_word
from spacy_deci.features.syntax.strengths import HIGH, LOW, MEDIUM, NON_CAUSAL, VERY_LOW
from spacy_deci.features.syntax.tree import (
    NOUNS,
    SUBJECTS,
    find_child,
    find_governing_verb,
    get_auxiliaries,
    get_lemma,
    get_neighbor_text,
    is_passive,
)

from .modality import is_negated

STATIVE_VERBS = words.make_word_set(
    "be have lack need know want own contain depend exceed like hate fear feel"
)
AFFECTED_SUBJECT_VERBS = words.make_word_set(
    "die suffer faint collapse perish shiver tremble ache benefit profit"
)
CASUALTY_VERBS = words.make_word_set("kill injure wound die hurt destroy damage perish burn lose")


def estimate_strength(connective: str, signal: Span, cause: Token, governor: Token) -> float | None:
    """Return the strength of an ambiguous `connective` in context, or None if no rule applies."""
    verb = find_governing_verb(governor) or governor
    is_clause = signal[-1].dep_ in ("mark", "advmod")
    verb_lemma, causes = get_lemma(verb), find_event_heads(cause)
    is_event = any(map(is_event_word, causes))
    if connective in ("while", "before"):
        return NON_CAUSAL
    if connective == "since":
        is_perfect = not {"have", "has", "had", "been", "to"}.isdisjoint(get_auxiliaries(verb))
        is_past = (find_child(cause, "aux", "auxpass") or cause).tag_ == "VBD"
        is_temporal = (
            is_past
            and "had" not in get_auxiliaries(cause)
            and (is_perfect or verb.tag_ in ("VBZ", "VBP"))
        )
        return (
            HIGH
            if is_clause and not is_temporal and get_neighbor_text(signal[0], -1) != "ever"
            else NON_CAUSAL
        )
    if connective == "as":
        if (
            not is_clause
            or not find_child(cause, *SUBJECTS)
            or get_neighbor_text(signal[0], -2) == "as"
        ):
            return None
        if get_lemma(cause) in words.REPORTING_VERBS and not find_child(
            cause, "dobj", "ccomp"
        ):  # "as you know"
            return None
        if get_neighbor_text(signal[0], -1) == "just" or get_neighbor_text(signal[0], 1) in (
            "if",
            "though",
        ):
            return NON_CAUSAL
        subject = find_child(verb, "nsubj")
        is_trend = verb_lemma in words.TREND_VERBS and (
            subject is None or get_lexname(subject) != "artifact"
        )
        return HIGH if _is_stative_clause(cause) or is_trend else NON_CAUSAL
    if connective in ("after", "following", "when", "once"):
        is_time_limit = get_neighbor_text(signal[0], -1) in ("until", "till")
        return (
            NON_CAUSAL if is_time_limit else _estimate_temporal_strength(connective, causes, verb)
        )
    if governor != verb or is_clause or any(map(_is_time_expression, causes)):
        return None
    if (
        connective == "for"
        and find_child(cause, "nummod")
        and get_lemma(cause) not in ("count", "murder")
    ):
        return None  # "for three games"
    if connective == "for" and any(
        word.lower_ == "too" for word in signal.doc[verb.i : signal.start]
    ):
        return None  # "too late for"
    direct_object = find_child(verb, "dobj")
    is_causal = {
        "for": (verb_lemma in words.JUDGMENT_VERBS and (is_event or is_passive(verb)))
        or (cause.tag_ == "VBG" and verb_lemma in words.OUTCOME_WORDS),
        "from": verb_lemma in AFFECTED_SUBJECT_VERBS
        or (verb_lemma in words.DAMAGE_VERBS and is_event and cause.pos_ in NOUNS),
        "of": verb_lemma in ("die", "convict"),
        "by": cause.tag_ == "VBG" and verb_lemma in words.CHANGE_VERBS | words.TREND_VERBS,
        "over": verb_lemma in words.REACTION_VERBS
        or verb_lemma in ("erupt", "argue", "fight", "express"),
        "on": verb_lemma in words.TREND_VERBS
        and (is_event or get_lemma(cause) in ("earning", "result"))
        and (
            direct_object is None
            or direct_object.i + 1 < signal.start
            or bool(find_child(direct_object, "nummod"))
        ),
        "in": verb_lemma in CASUALTY_VERBS
        and (is_event or (cause.pos_ == "NOUN" and get_lexname(cause) is None))
        and (is_passive(verb) or direct_object is None),
        "out of": get_lexname(cause) == "feeling",
        "under": verb_lemma in ("collapse", "buckle", "crash", "break", "fail", "crack"),
    }
    return HIGH if is_causal[connective] else None


def _is_time_expression(word: Token) -> bool:
    """Return whether `word` denotes a time. "A fall" does not, although its first sense does."""
    is_adverse_event = get_lemma(word) in words.ADVERSE_EVENT_WORDS and any(
        child.lower_ != "the" for child in word.lefts
    )
    return word.pos_ in NOUNS and get_lexname(word) == "time" and not is_adverse_event


def _is_stative_clause(verb: Token) -> bool:
    """Return whether the clause of `verb` is stative, perfect, modal or negated.

    After "as", such a clause is causal and not temporal.
    """
    auxiliaries = get_auxiliaries(verb)
    is_progressive = verb.tag_ == "VBG"
    is_perfect_or_modal = bool(
        {"had", "has", "have", "could", "can"} & set(auxiliaries)
    ) or is_negated(verb)
    return not is_progressive and (get_lemma(verb) in STATIVE_VERBS or is_perfect_or_modal)


def _is_quantified_change(effects: list[Token]) -> bool:
    """Return whether `effects` denote a trend with a numeric amount: "rose 2 percent"."""
    is_trend = any(get_lemma(word) in words.TREND_VERBS | {"down", "up"} for word in effects)
    return is_trend and any(
        token.like_num for child in effects[0].rights for token in (child, *child.lefts)
    )


def _estimate_temporal_strength(connective: str, causes: list[Token], verb: Token) -> float:
    """Return a temporal connective's strength, which adverse causes and likely effects increase."""
    if not causes or any(map(_is_time_expression, causes)):
        return NON_CAUSAL
    effects = [verb, *find_event_heads(verb)]
    if (
        connective == "after"
        and any(get_lemma(word) in words.TREND_VERBS for word in causes)
        and _is_quantified_change(effects)
    ):
        return VERY_LOW  # a comparison of two reporting periods
    is_reaction = any(get_lemma(word) in words.OUTCOME_WORDS for word in effects)
    is_adverse_event = any(get_lemma(word) in words.ADVERSE_EVENT_WORDS for word in causes)
    if connective == "when" and get_lemma(verb) in words.OCCURRENCE_VERBS and verb.tag_ == "VBD":
        return MEDIUM
    if connective in ("when", "once"):
        return (
            HIGH
            if is_reaction and is_adverse_event
            else LOW
            if is_reaction or is_adverse_event
            else NON_CAUSAL
        )
    if is_reaction or is_adverse_event:
        return HIGH if is_reaction and is_adverse_event else MEDIUM
    return VERY_LOW
