"""Classifies the factuality of an event: asserted, hedged or unreal."""

from spacy.tokens import Token

from spacy_deci.features.syntax.tree import (
    SUBJECTS,
    VERBS,
    find_child,
    get_auxiliaries,
    get_lemma,
    get_neighbor_text,
    iter_path_to_root,
)
from spacy_deci.features.syntax.words import make_word_set

from .statement import Factuality

HEDGES = make_word_set(
    """probably probable likely possibly possible perhaps maybe apparently apparent presumably
    presumed suspected reportedly allegedly alleged seemingly supposedly plausibly potentially"""
)
SPECULATION_WORDS = HEDGES | make_word_set(
    "believe think suspect suggest appear seem presume assume speculate"
)
DOUBT_WORDS = make_word_set(
    """deny dismiss reject refute dispute doubt disprove debunk rule exclude wonder unclear unknown
    uncertain unlikely untrue false myth"""
)
PROSPECTIVE_WORDS = make_word_set(
    """warn warning fear risk threat threaten danger chance possibility potential expect predict
    forecast anticipate prevent avoid avert hope plan want aim intend try attempt seek fail refuse
    prepare brace guard protect likely set design able unable consider await propose contemplate"""
)
"""Words whose complement is not factual, unless it is a clause in a past tense."""

EVIDENCE_NOUNS = make_word_set("evidence sign indication proof suggestion reason link data study")
NEGATION_WORDS = make_word_set("no neither none nothing little nor")
CONDITIONAL_WORDS = make_word_set("if whether unless")
POSSIBILITY_MODALS = make_word_set("may might could")
FUTURE_MODALS = make_word_set("will shall would should must can ca wo 'll")

COMPLEMENTS = ("ccomp", "xcomp", "acl", "pcomp", "csubj", "pobj", "dobj", "prep", "acomp", "attr")


def classify_factuality(word: Token, *, is_signal: bool) -> Factuality:
    """Return the factuality of `word`.

    is_signal: Whether `word` is a causal verb or noun, and not the effect of a connective. Negation
        or a future modal makes a signal unreal ("did not cause"), but not an effect ("did not start
        because").
    """
    factualities = [
        _classify_clause_factuality(word, is_signal),
        *_collect_inherited_factualities(word, is_signal),
    ]
    if word.sent[-1].text == "?" or "unreal" in factualities:
        return "unreal"
    return "hedged" if "hedged" in factualities else "asserted"


def is_negated(word: Token) -> bool:
    """Return whether `word` or one of its arguments has a negation."""
    for child in word.children:
        if child.dep_ == "neg" and child.doc[min(child.i + 1, len(child.doc) - 1)].lower_ != "only":
            return True
        is_argument = child.dep_ in (*SUBJECTS, "dobj", "attr")
        if child.lower_ in NEGATION_WORDS or (
            is_argument and any(token.lower_ in NEGATION_WORDS for token in child.lefts)
        ):
            return True
    return False


def is_hedged(word: Token) -> bool:
    return any(
        child.lower_ in HEDGES
        for child in word.children
        if child.dep_ in ("advmod", "amod", "acomp")
    )


def _classify_clause_factuality(word: Token, is_signal: bool) -> Factuality:
    """Return the factuality of `word` from its own modals, negation and modifiers."""
    auxiliaries = get_auxiliaries(word)
    modal = next(iter(auxiliaries), "")
    if is_signal and is_negated(word):
        return "unreal"
    is_excluded = word.tag_ == "VBG" and get_neighbor_text(word, -1) in ("without", "than")
    if is_excluded or (word.tag_ == "VBG" and get_neighbor_text(word, -2) == "instead"):
        return "unreal"
    if is_signal and modal == "to" and word.dep_ in ("advcl", "acl", "relcl"):  # a purpose
        return "unreal"
    if modal in (*POSSIBILITY_MODALS, "must") and "have" in auxiliaries:
        return "hedged"
    if modal in POSSIBILITY_MODALS and is_signal and _explains_known_event(word, auxiliaries):
        return "hedged"
    if modal in POSSIBILITY_MODALS and (is_signal or not (modal == "could" and is_negated(word))):
        return "unreal"
    if modal in FUTURE_MODALS and (
        is_signal or (modal in ("would", "can") and not is_negated(word))
    ):
        return "unreal"
    if any(_is_conditional_clause(child) for child in word.children if child.dep_ == "advcl"):
        return "unreal"
    return "hedged" if is_hedged(word) else "asserted"


def _explains_known_event(word: Token, auxiliaries: list[str]) -> bool:
    """Return whether only the cause is uncertain, as in "the rash may be due to the drug"."""
    subject = find_child(word, *SUBJECTS)
    is_definite = subject is not None and any(
        child.lower_ == "the" or child.dep_ == "poss" for child in subject.lefts
    )
    return is_definite and ("be" in auxiliaries or get_lemma(word) in ("be", "stem", "explain"))


def _is_conditional_clause(clause: Token) -> bool:
    is_inverted = clause.dep_ == "advcl" and clause.left_edge.lower_ == "should"
    return is_inverted or any(child.lower_ in CONDITIONAL_WORDS for child in clause.lefts)


def _collect_inherited_factualities(word: Token, is_signal: bool) -> list[Factuality]:
    """Return the factualities that `word` inherits from the predicates that it complements."""
    factualities: list[Factuality] = []
    is_past = False
    for dependent in iter_path_to_root(word):
        governor, governor_lemma = dependent.head, get_lemma(dependent.head)
        auxiliaries = get_auxiliaries(dependent) if dependent.pos_ in VERBS else []
        is_past |= dependent.tag_ == "VBD" or not {"have", "has", "had", "was", "were"}.isdisjoint(
            auxiliaries
        )
        if _is_conditional_clause(dependent) or (
            any(child.lower_ == "what" for child in dependent.lefts) and dependent != word
        ):
            return ["unreal"]
        if dependent.dep_ == "conj" and not find_child(dependent, *SUBJECTS):
            continue
        if (
            dependent.dep_ == "relcl" and governor.lower_ in NEGATION_WORDS
        ):  # "nothing to suggest that"
            return ["unreal"]
        if dependent.dep_ not in COMPLEMENTS:
            break
        predicates = {
            governor_lemma,
            *(
                child.lower_
                for child in governor.rights
                if child.dep_ == "acomp" and child != dependent
            ),
        }
        is_denied = is_negated(governor) or (
            governor_lemma in EVIDENCE_NOUNS and is_negated(governor.head)
        )
        if predicates & DOUBT_WORDS and not is_denied:
            return ["unreal"]
        if is_denied and (dependent.dep_ in ("ccomp", "xcomp") or governor_lemma in EVIDENCE_NOUNS):
            return ["hedged" if predicates & DOUBT_WORDS else "unreal"]
        if governor_lemma in PROSPECTIVE_WORDS and not is_past:
            return ["unreal"]
        if dependent.dep_ in ("xcomp", "dobj", "prep") and governor.pos_ in VERBS:
            factualities.append(
                _classify_clause_factuality(governor, is_signal and dependent.dep_ == "xcomp")
            )
        if predicates & SPECULATION_WORDS:
            factualities.append("hedged")
    return factualities
