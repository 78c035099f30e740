"""Rules for causes stated by a verb, a noun or an adjective: "led to", "the reason for"."""

from collections.abc import Iterator

from spacy.tokens import Span, Token

from spacy_deci.features.syntax import words
from spacy_deci.features.syntax.events import (
    find_argument,
    find_event_heads,
    find_previous_clause,
    get_lexname,
    get_verb_key,
    is_agent,
    is_event_word,
    is_proper_name,
)
from spacy_deci.features.syntax.strengths import HIGH, MEDIUM, VERY_HIGH
from spacy_deci.features.syntax.tree import (
    NOUNS,
    find_child,
    find_governing_verb,
    find_prepositional_object,
    find_subject,
    get_lemma,
    is_adjunct_participle,
    is_passive,
)

from .modality import classify_factuality, is_hedged, is_negated
from .statement import Factuality, Statement

CAUSE_NOUNS = words.make_word_set(
    "cause reason trigger factor culprit catalyst driver contributor part role"
)
EFFECT_NOUNS = words.make_word_set(
    "result consequence effect outcome product complication reaction"
)
ASSOCIATION_VERBS = words.make_word_set("link tie relate connect")
RESPONSIBILITY_WORDS = ("responsible", "blame", "behind")


def make_statements(
    cause: Token | None,
    effect: Token | None,
    signal: Span | None,
    strength: float,
    factuality: Factuality,
) -> Iterator[Statement]:
    """Yield a statement for each pair of an event head of `cause` and one of `effect`."""
    for cause_head in find_event_heads(cause):
        for effect_head in find_event_heads(effect):
            is_explicit_cause = strength == VERY_HIGH and cause_head.pos_ == "NOUN"
            is_valid_effect = effect_head.pos_ != "PRON" and not (
                is_proper_name(effect_head) and is_agent(effect_head)
            )
            is_distinct = (
                get_lemma(cause_head) != get_lemma(effect_head) or cause_head.pos_ != "NOUN"
            )
            if (
                cause_head != effect_head
                and is_distinct
                and is_valid_effect
                and (is_explicit_cause or not is_agent(cause_head))
            ):
                yield Statement(cause_head, effect_head, signal, strength, factuality)


def extract_from_verb(verb: Token) -> Iterator[Statement]:
    """Yield the statements of the first frame of `verb` that matches, or of a change verb."""
    for cause_slot, effect_slot, strength in words.CAUSAL_VERBS.get(get_verb_key(verb), ()):
        cause, effect = find_argument(verb, cause_slot), find_argument(verb, effect_slot)
        if cause is None or effect is None:
            continue
        if (
            get_lemma(verb) == "lead"
            and effect_slot == "to"
            and _is_spatial_lead(verb, cause, effect)
        ):
            continue
        if cause.lower_ == "it" and strength == VERY_HIGH and not is_passive(verb):
            cause = find_previous_clause(verb)
        if strength < HIGH and not any(map(is_event_word, find_event_heads(cause))):
            continue
        factuality = classify_factuality(verb, is_signal=True)
        if factuality == "asserted" and get_lemma(verb) in ASSOCIATION_VERBS:
            factuality = "hedged"
        yield from make_statements(cause, effect, _get_signal_span(verb), strength, factuality)
        return
    yield from _extract_from_change_verb(verb)


def _is_spatial_lead(verb: Token, cause: Token, effect: Token) -> bool:
    """Return whether "lead to" is spatial: "led them to the well", "the path leads to a hill"."""
    is_location = get_lexname(effect) in ("location", "object", "artifact") and not is_event_word(
        cause
    )
    return effect.pos_ in NOUNS and (is_location or find_child(verb, "dobj") is not None)


def _get_signal_span(verb: Token) -> Span:
    """Return the span of `verb` and the particles or prepositions that directly follow it."""
    end = verb.i + 1
    for word in verb.doc[end : end + 2]:
        is_particle = word.dep_ in ("prt", "prep", "agent") or word.lower_ in ("rise", "by")
        if not is_particle or word.i != end:
            break
        end += 1
    return verb.doc[verb.i : end]


def _extract_from_change_verb(verb: Token) -> Iterator[Statement]:
    """Yield the statements whose effect is `verb` itself: "The storm destroyed it"."""
    lemma = get_lemma(verb)
    if lemma not in words.CHANGE_VERBS and lemma not in words.REACTION_VERBS:
        return
    first_conjunct = verb.head if verb.dep_ == "conj" and verb.head.tag_ == verb.tag_ else verb
    if is_passive(verb):
        cause = find_prepositional_object(verb, "by")
    else:
        cause = (
            find_subject(verb) if find_child(verb, "dobj") and lemma in words.CHANGE_VERBS else None
        )
        is_fronted = verb.tag_ == "VBG" and cause is not None and verb.i < cause.i
        cause = None if is_fronted else cause
    is_purpose = (
        any(child.tag_ == "TO" for child in verb.lefts)
        and get_lemma(verb.head) not in words.CATENATIVE_VERBS
    )
    is_gerund = verb.dep_ in ("pcomp", "pobj", "xcomp") and verb.head.pos_ in ("ADP", "ADJ")
    if cause is None or is_purpose or is_gerund or _has_possessive_object(verb):
        return
    subject = find_child(cause, "nsubj")
    is_person = subject is not None and (subject.pos_ == "PRON" or get_lexname(subject) == "person")
    if lemma in words.MANIPULATION_VERBS and (
        is_person or (subject is not None and subject.ent_type_ == "PERSON")
    ):
        return  # "He left, closing the door"
    is_result = is_adjunct_participle(first_conjunct) or any(
        is_event_word(word) or get_lexname(word) == "substance" for word in find_event_heads(cause)
    )
    if lemma in words.DAMAGE_VERBS:
        strength = VERY_HIGH if is_result else MEDIUM
    elif is_result and (
        lemma not in ("take", "bring", "cover", "claim") or find_child(verb, "prt")
    ):
        strength = HIGH
    else:
        return
    factuality = classify_factuality(verb, is_signal=True)
    for cause_head in find_event_heads(cause):
        if cause_head != verb and not is_agent(cause_head):
            yield Statement(cause_head, verb, None, strength, factuality)


def _has_possessive_object(verb: Token) -> bool:
    """Return whether the object has "its", which marks an agent: "cut its prices"."""
    direct_object = find_child(verb, "dobj")
    is_possessive = direct_object is not None and any(
        child.lower_ == "its" for child in direct_object.lefts
    )
    return is_possessive and verb.tag_ != "VBG" and get_lemma(verb) not in words.DAMAGE_VERBS


def extract_from_noun(noun: Token) -> Iterator[Statement]:
    """Yield the statements of a causal noun: "A was the cause of B", "B was a result of A"."""
    lemma, verb = get_lemma(noun), find_governing_verb(noun)
    if verb is None or (lemma not in CAUSE_NOUNS and lemma not in EFFECT_NOUNS):
        return
    complement = find_prepositional_object(noun, "of", "for", "behind", "in", "to") or find_child(
        noun, "relcl", "acl"
    )
    equated = _find_equated_phrase(noun, verb)
    if lemma in ("part", "role"):
        is_play_idiom = get_lemma(verb) == "play" and noun.dep_ == "dobj"
        complement, equated = (
            complement or find_prepositional_object(verb, "in"),
            find_subject(verb) if is_play_idiom else None,
        )
    if equated is None or (
        complement is None and lemma not in ("cause", "reason", "culprit", "result")
    ):
        return
    if complement is None:
        complement = find_previous_clause(verb)
    elif lemma not in ("cause", "reason") and not any(
        map(is_event_word, find_event_heads(complement))
    ):
        return
    factuality = "unreal" if is_negated(noun) else classify_factuality(verb, is_signal=True)
    if get_lemma(verb) in ("rule", "exclude", "dismiss"):
        factuality = "unreal"
    elif factuality == "asserted" and (is_hedged(noun) or get_lemma(verb) == "suspect"):
        factuality = "hedged"
    cause, effect = (equated, complement) if lemma in CAUSE_NOUNS else (complement, equated)
    yield from make_statements(cause, effect, noun.doc[noun.i : noun.i + 1], VERY_HIGH, factuality)


def _find_equated_phrase(noun: Token, verb: Token) -> Token | None:
    """Return the head of the phrase that a copula, an apposition or "as" equates with `noun`."""
    if noun.dep_ in ("attr", "oprd"):
        return find_subject(verb)
    if noun.dep_ == "pobj" and noun.head.lower_ == "as" and get_lemma(noun) in CAUSE_NOUNS:
        return find_argument(verb, "object")
    if noun.dep_ == "appos":
        return noun.head
    if noun.dep_ not in ("nsubj", "nsubjpass", "dobj"):
        return None
    copula = verb if get_lemma(verb) == "be" else find_child(verb, "xcomp")
    if copula is not None and get_lemma(copula) == "be":
        return find_child(copula, "attr", "ccomp")
    is_identifying = get_lemma(verb) in ("identify", "give", "list", "record", "trace", "determine")
    return find_prepositional_object(verb, "as", "to") if is_identifying else None


def extract_from_responsibility(word: Token) -> Iterator[Statement]:
    """Yield the statements of "A was responsible for B", "to blame for B" and "behind B"."""
    if (
        word.lower_ not in RESPONSIBILITY_WORDS
        or get_lemma(word.head) != "be"
        or word.head.i > word.i
    ):
        return
    copula = word.head
    if word.lower_ == "behind":
        effect = find_child(word, "pobj")
        effect = effect if effect and effect.pos_ in NOUNS and is_event_word(effect) else None
    else:
        effect = (
            find_prepositional_object(word, "for")
            or find_prepositional_object(copula, "for")
            or find_previous_clause(copula)
        )
    signal = word.doc[word.i : word.i + 1]
    yield from make_statements(
        find_subject(copula), effect, signal, VERY_HIGH, classify_factuality(copula, is_signal=True)
    )
