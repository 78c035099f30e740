"""Reads the PropBank annotations of the paper's verbs, whose indices match those of its labels."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .corpus import StandoffPair
from .profile import Inflection, PairProfile, VerbProfile

CORE_ROLES = ("ARG0", "ARG1", "ARG2")


class Proposition(NamedTuple):
    """A verb, and the treebank pointers of its CORE_ROLES."""

    verb: VerbProfile
    argument_pointers: frozenset[str]


type PropBank = Mapping[tuple[str, int, int], Proposition]
"""The propositions by treebank file name, sentence index and leaf index."""


def read_propbank(nltk_data: Path, file_names: Collection[str]) -> PropBank:
    """Read the propositions of `file_names`, such as "wsj_0416", from NLTK's copy of PropBank."""
    with (nltk_data / "corpora/propbank/prop.txt").open(encoding="utf-8") as file:
        return {
            (name, int(sentence), int(leaf)): _parse_proposition(roleset, inflection, labels)
            for path, sentence, leaf, _, roleset, inflection, *labels in map(str.split, file)
            if (name := path.rpartition("/")[2].removesuffix(".mrg")) in file_names
        }


def _parse_proposition(roleset: str, inflection: str, labels: Sequence[str]) -> Proposition:
    arguments = [label.split("-", 1) for label in labels]
    roles = {role for _, role in arguments}
    form, tense, aspect, _, voice = tuple(inflection)
    verb = VerbProfile(
        lemma=roleset.partition(".")[0],
        inflection=Inflection(form, tense, aspect, voice),
        has_modal="ARGM-MOD" in roles,
        is_negated="ARGM-NEG" in roles,
    )
    pointers = frozenset(pointer for pointer, role in arguments if role.startswith(CORE_ROLES))
    return Proposition(verb, pointers)


def get_propositions(pair: StandoffPair, propbank: PropBank) -> list[Proposition | None]:
    """Return the proposition of each verb of `pair`. PropBank omits most uses of be and have."""
    return [propbank.get((pair.file, pair.sentence, leaf)) for leaf in (pair.first, pair.second)]


def profile_standoff_pair(pair: StandoffPair, propbank: PropBank) -> PairProfile | None:
    """Return the profile of `pair`, or None unless PropBank has both verbs."""
    first, second = get_propositions(pair, propbank)
    if first is None or second is None:
        return None
    shares_subject = not first.argument_pointers.isdisjoint(second.argument_pointers)
    return PairProfile(first.verb, second.verb, shares_subject, pair.second - pair.first)
