"""Finds the token that denotes the event of a phrase or a clause."""

from spacy.tokens import Span, Token

from ..wordnet.lexicon import load_lexicon
from . import words
from .strengths import HIGH
from .tree import (
    NOUNS,
    SUBJECTS,
    VERBS,
    find_child,
    find_governing_verb,
    find_prepositional_object,
    find_subject,
    get_conjuncts,
    get_lemma,
    get_neighbor_text,
    is_passive,
)

NOUN_LEXNAMES = sorted(
    words.make_word_set(
        """Tops act animal artifact attribute body cognition communication event feeling food group
        location motive object person phenomenon plant possession process quantity relation shape
        state substance time"""
    )
)
FIRST_NOUN_LEXNAME_ID = 4
"""The lexicon numbers WordNet's lexicographer files in the order of their names."""

EVENT_LEXNAMES = ("act", "event", "phenomenon", "process", "state", "feeling")
AGENT_LEXNAMES = ("group", "person")
ENTITY_LEXNAMES = ("artifact", "substance", "food", "object", "location", "time")
AGENT_ENTITY_TYPES = ("PERSON", "ORG", "GPE", "NORP")

EVENT_SUFFIXES = ("ing", "tion", "sion", "ment", "ure", "age", "ance", "ence", "down", "out", "off")
MAX_DESCENT_STEPS = 4


def get_lexname(noun: Token) -> str | None:
    """Return the WordNet lexicographer file of the first sense of `noun`, such as "person"."""
    lexicon = load_lexicon()
    sense = lexicon.get_first_sense(noun.lemma_, "n")
    return (
        sense
        and NOUN_LEXNAMES[
            lexicon.get_lexnames(lexicon.get_sense_ids([sense]))[0] - FIRST_NOUN_LEXNAME_ID
        ]
    )


def is_event_word(token: Token) -> bool:
    """Return whether `token` denotes an event or a state."""
    if token.pos_ not in NOUNS:
        return token.pos_ in VERBS
    lexname = get_lexname(token)
    is_nominalization = get_lemma(token).endswith(EVENT_SUFFIXES) and lexname not in (
        *AGENT_LEXNAMES,
        *ENTITY_LEXNAMES,
        "Tops",
    )
    is_event_noun = lexname in EVENT_LEXNAMES or get_lemma(token) in words.INCIDENT_NOUNS
    is_state = lexname != "person" and any(
        get_lemma(word) in words.STATE_ADJECTIVES for word in token.lefts
    )
    return (is_event_noun or is_nominalization or is_state) and not is_proper_name(token)


def is_proper_name(noun: Token) -> bool:
    """Return whether `noun` is a proper name, and not a capitalized common noun tagged PROPN."""
    is_common = get_lexname(noun) is not None and (noun.is_sent_start or noun.is_lower)
    return noun.pos_ == "PROPN" and not is_common and noun.ent_type_ != "EVENT"


def is_agent(token: Token) -> bool:
    """Return whether `token` denotes a person or an organization, which cannot be a cause."""
    if token.pos_ not in NOUNS:
        return token.pos_ not in (*VERBS, "ADJ") and not is_demonstrative(token)
    if is_proper_name(token):
        is_storm = any(get_lemma(word) in words.ADVERSE_EVENT_WORDS for word in token.lefts)
        return not is_storm and (
            token.ent_type_ in AGENT_ENTITY_TYPES or get_lexname(token) in (*AGENT_LEXNAMES, None)
        )
    return get_lemma(token) not in words.INCIDENT_NOUNS and get_lexname(token) in AGENT_LEXNAMES


def is_demonstrative(token: Token) -> bool:
    """Return whether `token` is the pronoun "this" or "that"."""
    return token.lower_ in ("this", "that") and token.pos_ in ("PRON", "DET")


def get_verb_key(verb: Token) -> str:
    """Return the lemma of `verb`, with its particle if it is a listed phrasal verb: "set_off"."""
    for word in verb.rights:
        key = f"{get_lemma(verb)}_{word.lower_}"
        if key in words.CAUSAL_VERBS or key in words.OCCURRENCE_VERBS:
            return key
    return get_lemma(verb)


def find_event_heads(head: Token | None) -> list[Token]:
    """Return the event head of each conjunct of the phrase or clause that `head` governs."""
    if head is None:
        return []
    event_heads = [head]
    for _ in range(MAX_DESCENT_STEPS):
        event_heads = [
            _find_semantic_head(conjunct) or conjunct
            for word in event_heads
            for conjunct in get_conjuncts(word)
        ]
        event_heads = list(dict.fromkeys(event_heads))
    return [word for word in event_heads if _is_content_word(word)]


def _is_content_word(word: Token) -> bool:
    """Return whether `word` is neither an auxiliary, a particle nor one of GENERIC_WORDS."""
    is_particle = word.pos_ in ("ADP", "PART", "SCONJ") and word.lower_ not in words.STATE_PARTICLES
    is_function_word = is_particle or word.dep_ == "aux" or get_lemma(word) in words.GENERIC_WORDS
    return (word.is_alpha or word.pos_ in NOUNS) and not is_function_word


def find_previous_clause(word: Token) -> Token | None:
    """Return the head of the clause before that of `word`, in its sentence or the previous one."""
    for governor in (word, word.head):
        complements = [
            child for child in governor.lefts if child.dep_ == "ccomp" and child.i < word.i
        ]
        if complements:
            return complements[-1]
        if governor.dep_ in ("conj", "advcl", "parataxis") and governor.head.i < word.i:
            return governor.head
    start = word.sent.start
    if not start or (word.doc[start - 1].is_space and word.doc[start - 2].is_alpha):  # a headline
        return None
    root = word.doc[start - 1].sent.root
    if root.pos_ in NOUNS:  # the parser often labels a main verb as a participle
        root = find_child(root, "acl") or root
    return root if root.pos_ in (*VERBS, *NOUNS) else None


def _find_semantic_head(word: Token) -> Token | None:
    """Return the token that carries the meaning of a light `word`, or None for other words."""
    key = get_verb_key(word)
    if is_demonstrative(word):
        return find_previous_clause(word.head if word.dep_.startswith("nsubj") else word)
    if word.pos_ not in VERBS:
        if key in ("move", "step") and word.dep_ == "nsubj" and word.n_lefts and not word.n_rights:
            return find_previous_clause(word.head)
        gerund = next(
            (child for child in word.rights if child.i == word.i + 1 and child.tag_ == "VBG"), None
        )
        if gerund and word.head.lower_ in ("to", "in") and not is_event_word(word):
            return gerund  # "led to the wall falling"
        if key == "fact":
            return find_child(word, "acl", "ccomp", "relcl")
        return (
            find_prepositional_object(word, "of")
            if key in words.QUANTIFIER_NOUNS or word.like_num
            else None
        )
    if (
        key in words.REPORTING_VERBS
        and (reported_clause := find_child(word, "ccomp"))
        and (reported_clause.i > word.i or not find_child(word, "dobj"))
    ):
        return reported_clause
    is_passive_report = key in words.REPORTING_VERBS and is_passive(word)
    if (key in words.CATENATIVE_VERBS or is_passive_report) and (verb := find_child(word, "xcomp")):
        return verb
    if key in words.COPULAR_VERBS and (state := find_child(word, "acomp", "attr", "oprd")):
        return state
    if key == "be":
        preposition = find_child(word, "prep")
        particle = next(
            (child for child in word.rights if child.lower_ in words.STATE_PARTICLES), None
        )
        preposition = preposition and (
            find_child(preposition, "prep") or preposition
        )  # "out of order"
        complement = preposition and find_child(preposition, "pobj", "pcomp")
        return particle if particle and particle.dep_ != "prep" else complement or particle
    if key in words.EXPERIENCE_VERBS:
        return find_child(word, "dobj")
    if key in words.OCCURRENCE_VERBS or key == "come":
        subject = find_subject(word)
        return subject if subject is not None and is_event_word(subject) else None
    return _find_effect_argument(word, key)


def _find_effect_argument(verb: Token, key: str) -> Token | None:
    """Return the effect argument of a causal `verb`: "flood" in "Rain caused a flood"."""
    for _, slot, strength in words.CAUSAL_VERBS.get(key, ()):
        if strength >= HIGH and (effect := find_argument(verb, slot)):
            return effect
    return None


def find_argument(verb: Token, slot: str) -> Token | None:
    """Return the token that fills `slot` of a CAUSAL_VERBS frame of `verb`, in either voice."""
    if slot == "subject":
        if not is_passive(verb):
            return find_subject(verb)
        complement = find_child(verb, "xcomp", "oprd")
        return find_prepositional_object(verb, "by") or (
            complement and find_prepositional_object(complement, "by")
        )
    direct_object = find_child(verb, "dobj")
    if slot in ("object", "event"):
        argument = direct_object or (find_subject(verb) if is_passive(verb) else None)
        if slot == "object":
            return argument
        return next(filter(is_event_word, find_event_heads(argument)[:1]), None)
    if slot == "whole":
        is_adjunct = (
            verb.tag_ == "VBN"
            and get_neighbor_text(verb, -1) == ","
            and not find_child(verb, *SUBJECTS)
        )
        main_verb = find_governing_verb(verb.head) if is_adjunct else None
        return (
            main_verb
            if main_verb is not None and get_lemma(main_verb) in words.TREND_VERBS
            else None
        )
    if slot == "clause":
        return _find_clausal_complement(verb, direct_object)
    for governor in (
        verb,
        direct_object,
        find_child(verb, "advmod", "prt"),
        direct_object and find_prepositional_object(direct_object, "of"),
    ):
        if governor is not None and (argument := find_prepositional_object(governor, slot)):
            return argument
    return None


def _find_clausal_complement(verb: Token, direct_object: Token | None) -> Token | None:
    """Return the clausal complement of `verb`: "close" in "forced it to close"."""
    if (
        direct_object is not None and get_lemma(direct_object) in words.LOSS_NOUNS
    ):  # "caused damage to crops"
        return None
    for word in (*verb.rights, *(direct_object.rights if direct_object else ())):
        is_infinitive = any(child.tag_ == "TO" for child in word.lefts)
        if word.head == verb and word.dep_ in ("xcomp", "ccomp", "oprd") and word.pos_ != "PROPN":
            if get_lemma(verb) == "make" and any(child.tag_ == "TO" for child in word.lefts):
                return word if is_passive(verb) else None  # not "made it a crime to"
            has_distinct_subject = (
                direct_object or find_child(word, *SUBJECTS) or is_passive(verb)
            )  # not "kept going"
            return word if has_distinct_subject else None
        if is_infinitive and word.dep_ in ("advcl", "relcl", "acl"):
            return word if get_lemma(verb) in words.CAUSATIVE_VERBS else None
        if (
            get_lemma(verb) in ("leave", "send")
            and direct_object is not None
            and word.i > direct_object.i
        ):
            if word.dep_ in ("acl", "amod", "advcl", "acomp", "dobj") and not word.n_lefts:
                return word
            if word.lower_ == "without":
                return find_child(word, "pobj")
    return None


def find_head_words(clause: Span) -> list[Token]:
    """Return the event head of each conjunct of `clause`, or else the root of `clause`."""
    event_heads = [
        word for word in find_event_heads(clause.root) if clause.start <= word.i < clause.end
    ]
    return event_heads or [clause.root]
