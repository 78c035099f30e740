"""The properties of a verb pair that both a dependency parse and PropBank provide.

The paper's labels refer to Penn Treebank text, which needs a licence. PropBank annotates the same
verbs without the text, so a model over these properties can train on it and run on parsed Docs.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Token

from spacy_deci.features.syntax.tree import SUBJECTS, find_child, get_auxiliaries, is_passive
from spacy_deci.features.wordnet.lexicon import load_lexicon

FUTURE_MODALS = ("will", "shall")
MODALS = (*FUTURE_MODALS, "would", "should", "can", "could", "may", "might", "must")
PERFECT_AUXILIARIES = ("have", "has", "had", "having")
TENSE_BY_AUXILIARY = {
    **dict.fromkeys(FUTURE_MODALS, "f"),
    **dict.fromkeys(["was", "were", "had", "did"], "p"),
    **dict.fromkeys(["am", "is", "are", "'s", "has", "have", "do", "does"], "n"),
}
TENSE_BY_TAG = {"VBD": "p", "VBZ": "n", "VBP": "n"}

DISTANCE_BOUNDS = (2, 4, 8, 16)
SIMILARITY_BOUNDS = (0.1, 0.3, 0.5)


class Inflection(NamedTuple):
    """A verb's inflection in PropBank's codes, where "-" means none.

    form: i (infinitive), g (gerund), p (participle) or v (finite).
    tense: f (future), p (past) or n (present).
    aspect: p (perfect), o (progressive) or b (both).
    voice: a (active) or p (passive). A gerund has none.
    """

    form: str
    tense: str
    aspect: str
    voice: str


class VerbProfile(NamedTuple):
    lemma: str
    inflection: Inflection
    has_modal: bool
    is_negated: bool


class PairProfile(NamedTuple):
    """Two conjoined verbs. `distance` is the difference of their token indices."""

    first: VerbProfile
    second: VerbProfile
    shares_subject: bool
    distance: int


def profile_parsed_pair(first: Token, second: Token) -> PairProfile:
    shares_subject = find_child(second, *SUBJECTS) is None
    return PairProfile(
        _profile_verb(first), _profile_verb(second), shares_subject, second.i - first.i
    )


def _profile_verb(verb: Token) -> VerbProfile:
    auxiliaries = get_auxiliaries(verb)
    is_progressive = "being" in auxiliaries or (verb.tag_ == "VBG" and bool(auxiliaries))
    is_perfect = verb.tag_ != "VB" and any(word in PERFECT_AUXILIARIES for word in auxiliaries)
    tense = TENSE_BY_AUXILIARY.get(auxiliaries[0]) if auxiliaries else TENSE_BY_TAG.get(verb.tag_)
    form = _get_form(verb.tag_, auxiliaries, has_tense=tense is not None)
    inflection = Inflection(
        form=form,
        tense=tense or "-",
        aspect=("b" if is_progressive else "p") if is_perfect else "o" if is_progressive else "-",
        voice="-" if form == "g" else "p" if is_passive(verb) else "a",
    )
    has_modal = any(word in MODALS for word in auxiliaries)
    is_negated = find_child(verb, "neg") is not None
    return VerbProfile(verb.lemma_.lower(), inflection, has_modal, is_negated)


def _get_form(tag: str, auxiliaries: Sequence[str], *, has_tense: bool) -> str:
    if tag == "VBG":
        return "p" if auxiliaries else "g"
    if tag == "VBN":
        return "p"
    if "to" in auxiliaries:
        return "i"
    return "v" if has_tense else "-"


def extract_profile_features(profile: PairProfile) -> Iterator[str]:
    """Yield the binary features of each verb, and of their relation to each other."""
    first, second = profile.first, profile.second
    for side, verb in (("1", first), ("2", second)):
        yield from (f"lemma={verb.lemma}", f"lemma{side}={verb.lemma}")
        yield from (f"{name}{side}={code}" for name, code in verb.inflection._asdict().items())
        if verb.has_modal:
            yield f"modal{side}"
        if verb.is_negated:
            yield f"negated{side}"
    yield "tenses=" + "".join(
        verb.inflection.form + verb.inflection.tense for verb in (first, second)
    )
    yield f"shares_subject={profile.shares_subject}"
    yield from (f"distance<={bound}" for bound in DISTANCE_BOUNDS if profile.distance <= bound)
    if first.lemma == second.lemma:
        yield "same_lemma"
    yield from _extract_similarity_features(first.lemma, second.lemma)


def _extract_similarity_features(*lemmas: str) -> Iterator[str]:
    """Yield the WordNet similarity features of the first verb senses of two `lemmas`."""
    lexicon = load_lexicon()
    senses = lexicon.get_sense_ids([lexicon.get_first_sense(lemma, "v") for lemma in lemmas])
    if senses.min() >= 0:
        similarity = lexicon.compute_lin_similarity(senses)[0, 1]
        yield from (f"similarity>={bound}" for bound in SIMILARITY_BOUNDS if similarity >= bound)
        if len(set(lexicon.get_lexnames(senses))) == 1:
            yield "same_lexname"
