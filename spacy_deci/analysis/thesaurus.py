"""Base forms, synonyms, antonyms and word classes, from a table compiled from WordNet."""

import gzip
import json
from collections import defaultdict
from collections.abc import Container, Iterable
from functools import cache
from pathlib import Path

THESAURUS_PATH = Path(__file__).with_name("thesaurus.json.gz")
EQUIVALENTS_PATH = Path(__file__).with_name("equivalents.txt")

NOUN_SUFFIXES = (("ies", "y"), ("s", ""), ("es", ""), ("men", "man"))
VERB_SUFFIXES = (*NOUN_SUFFIXES, ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))
NEGATIVE_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "de", "mis", "non", "non-", "ab", "mal")
OPPOSITE_PREFIXES = (("up", "down"), ("over", "under"), ("in", "out"), ("en", "de"), ("on", "off"))


class Thesaurus:
    """Word relations. Words are in lower case, and "_" joins a verb and its particle."""

    def __init__(self) -> None:
        tables = json.loads(gzip.decompress(THESAURUS_PATH.read_bytes()))
        self.nouns, self.verbs = set(tables["nouns"]), set(tables["verbs"])
        self.adjectives, self.adverbs = set(tables["adjectives"]), set(tables["adverbs"])
        self.persons, self.objects = set(tables["persons"]), set(tables["objects"])
        self.events = set(tables["events"])
        self._irregular_nouns: dict[str, str] = tables["irregular_nouns"]
        self._irregular_verbs: dict[str, str] = tables["irregular_verbs"]
        self._source_verbs: dict[str, str] = tables["source_verbs"]
        lines = EQUIVALENTS_PATH.read_text(encoding="utf-8").splitlines()
        groups = [line.split() for line in lines if not line.startswith("#")]
        self._equivalents = {word: group[0] for group in groups for word in group}
        self._synonym_groups: list[list[str]] = tables["synonyms"]
        self._synonyms = self._index_groups(self._synonym_groups)
        self._antonyms = self._index_groups(tables["antonyms"])
        self._hypernyms: dict[str, list[str]] = tables["hypernyms"]

    def _index_groups(self, groups: Iterable[list[str]]) -> dict[str, set[int]]:
        """Map each word, and its root, to the indices of the groups that contain it."""
        indices = defaultdict(set)
        for index, group in enumerate(groups):
            for word in group:
                indices[word].add(index)
                indices[self.find_root(word)].add(index)
        return dict(indices)

    def lemmatize_noun(self, word: str) -> str:
        """Return the singular of `word`."""
        if word in self._irregular_nouns:
            return self._irregular_nouns[word]
        if word.endswith(("ss", "us", "is")) or len(word) < 4:
            return word
        return _replace_suffix(word, NOUN_SUFFIXES, self.nouns) or word.removesuffix("s")

    def lemmatize_verb(self, word: str) -> str:
        """Return the infinitive of `word`, or `word` if it is no known verb form."""
        if word in self._irregular_verbs:
            return self._irregular_verbs[word]
        if word in self.verbs:
            return word
        return _replace_suffix(word, VERB_SUFFIXES, self.verbs) or word

    def find_equivalent(self, lemma: str) -> str:
        """Return the word that replaces `lemma` according to equivalents.txt."""
        return self._equivalents.get(lemma, lemma)

    def find_root(self, lemma: str) -> str:
        """Return the word that stands for `lemma` and its equivalents: "fail" for "failure"."""
        lemma = self.find_equivalent(lemma)
        return self.find_equivalent(self._source_verbs.get(lemma, lemma))

    def find_roots(self, word: str) -> set[str]:
        """Return the roots of an inflected word, as a noun and as a verb."""
        return {
            self.find_root(self.lemmatize_noun(word)),
            self.find_root(self.lemmatize_verb(word)),
        }

    def is_known(self, word: str) -> bool:
        """Return whether `word` is in the dictionary, unlike most names and identifiers."""
        return word in self.nouns or word in self.verbs or word in self.adjectives

    def is_event(self, noun: str) -> bool:
        """Return whether `noun` usually names an event or a state, or is not a known noun."""
        return noun not in self.objects and (noun in self.events or noun not in self.nouns)

    def is_adjective(self, word: str) -> bool:
        """Return whether `word` is a participle, or is more often an adjective than a noun."""
        if word in self.adjectives:
            return True
        if self.lemmatize_noun(word) in self.nouns:
            return False
        return word.endswith("ed") or self.lemmatize_verb(word) != word

    def are_synonyms(self, first: str, second: str) -> bool:
        """Return whether two words share one of their frequent senses."""
        return not self._synonyms.get(first, set()).isdisjoint(self._synonyms.get(second, ()))

    def are_antonyms(self, first: str, second: str) -> bool:
        """Return whether two words are opposites by WordNet, by prefix or by particle."""
        if first == second:
            return False
        if not self._antonyms.get(first, set()).isdisjoint(self._antonyms.get(second, ())):
            return True
        particles = {word.partition("_")[2] for word in (first, second)}
        if particles in map(set, OPPOSITE_PREFIXES):
            return True
        return _has_opposite_prefix(first, second) or _has_opposite_prefix(second, first)

    def are_indirect_antonyms(self, first: str, second: str) -> bool:
        """Return whether one word is an antonym of a synonym of the other: "raise", "reduce"."""
        return any(
            self.are_antonyms(synonym, other)
            for word, other in ((first, second), (second, first))
            for index in self._synonyms.get(word, ())
            for synonym in self._synonym_groups[index]
        )

    def find_opposed_words(self, words: Iterable[str]) -> set[str]:
        """Return those of `words` whose WordNet antonym is among them too."""
        members = defaultdict(set)
        for word in words:
            for index in self._antonyms.get(word, ()):
                members[index].add(word)
        return {word for pair in members.values() if len(pair) > 1 for word in pair}

    def is_hyponym(self, word: str, general_root: str) -> bool:
        """Return whether `word` is a kind of `general_root`, as "fracture" is of "injure"."""
        return general_root in map(self.find_root, self._hypernyms.get(word, ()))


def _replace_suffix(
    word: str, suffixes: Iterable[tuple[str, str]], lemmas: Container[str]
) -> str | None:
    candidates = (word.removesuffix(old) + new for old, new in suffixes if word.endswith(old))
    return next((candidate for candidate in candidates if candidate in lemmas), None)


def _has_opposite_prefix(first: str, second: str) -> bool:
    return any(first == prefix + second for prefix in NEGATIVE_PREFIXES) or any(
        first.startswith(prefix) and second == opposite + first.removeprefix(prefix)
        for prefix, opposite in OPPOSITE_PREFIXES
    )


@cache
def load_thesaurus() -> Thesaurus:
    """Load the tables, once in each process."""
    return Thesaurus()
