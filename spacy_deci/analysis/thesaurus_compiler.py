"""Compiling WordNet, read through NLTK, into the table that `Thesaurus` loads."""

import gzip
import json
from collections import Counter
from operator import methodcaller
from pathlib import Path
from typing import Any

lazy import nltk
lazy from nltk.corpus import wordnet

from ..util.files import write_atomically

SENSE_COUNT = 4
"""The number of a word's most frequent senses, in each part of speech, that give it synonyms."""

HYPONYM_SENSE_COUNT = 3
HYPERNYM_DEPTH = 2

EVENT_FILES = {
    f"noun.{name}" for name in ("act", "event", "state", "process", "phenomenon", "feeling")
}
OBJECT_FILES = {
    f"noun.{name}"
    for name in ("artifact", "object", "substance", "body", "food", "plant", "animal", "location")
}


def compile_thesaurus(nltk_data: Path, output: Path) -> None:
    """Write the tables as gzipped JSON. The same WordNet gives the same bytes."""
    nltk.data.path.insert(0, str(nltk_data))
    words = {pos: sorted(filter(_is_listed, wordnet.all_lemma_names(pos))) for pos in "nvar"}
    nouns = {word: _get_lemmas(word, "n") for word in words["n"] if "_" not in word}
    tables = {
        "nouns": list(nouns),
        "verbs": words["v"],
        "adjectives": [word for word in words["a"] if _prefers_pos(word, "a", "n")],
        "adverbs": [word for word in words["r"] if _prefers_pos(word, "r", "nva")],
        "persons": [w for w, lemmas in nouns.items() if _is_person(lemmas)],
        "objects": [w for w, lemmas in nouns.items() if _is_in(lemmas, OBJECT_FILES)],
        "events": [w for w, lemmas in nouns.items() if _is_event(lemmas)],
        "irregular_nouns": _read_exceptions("noun.exc"),
        "irregular_verbs": _read_exceptions("verb.exc"),
        "source_verbs": {w: verb for w, lemmas in nouns.items() if (verb := _find_verb(lemmas))},
        "synonyms": _collect_synonyms(words),
        "antonyms": _collect_antonyms(),
        "hypernyms": _collect_hypernyms(nouns),
    }
    with write_atomically(output) as draft:
        draft.write_bytes(gzip.compress(json.dumps(tables).encode(), mtime=0))


def _is_listed(word: str) -> bool:
    return word.count("_") < 2 and word.replace("_", "").replace("-", "").isalpha()


def _get_lemmas(word: str, pos: str) -> list[Any]:
    """Return the senses of `word` that are not proper names, the most frequent first."""
    return [lemma for lemma in wordnet.lemmas(word, pos) if lemma.name() == word]


def _prefers_pos(word: str, pos: str, other_parts: str) -> bool:
    """Return whether the single word `word` occurs as `pos` more often than as the others."""
    counts = {p: sum(lemma.count() for lemma in _get_lemmas(word, p)) for p in pos + other_parts}
    is_unambiguous = not any(_get_lemmas(word, other) for other in other_parts)
    return "_" not in word and (is_unambiguous or 2 * counts[pos] > sum(counts.values()))


def _is_in(lemmas: list[Any], files: set[str]) -> bool:
    return bool(lemmas) and lemmas[0].synset().lexname() in files


def _is_person(lemmas: list[Any]) -> bool:
    """Exclude nouns that can also name a device, such as "server" and "router"."""
    is_device = any(lemma.synset().lexname() == "noun.artifact" for lemma in lemmas)
    return _is_in(lemmas, {"noun.person"}) and not is_device


def _is_event(lemmas: list[Any]) -> bool:
    has_event_sense = _is_in(lemmas, EVENT_FILES) or _is_in(lemmas[1:], EVENT_FILES)
    return has_event_sense and not _is_in(lemmas, OBJECT_FILES)


def _read_exceptions(filename: str) -> dict[str, str]:
    with wordnet.open(filename) as file:
        return {form: base for form, base, *_ in map(str.split, file) if form.isalpha()}


def _find_verb(lemmas: list[Any]) -> str | None:
    """Return the verb from which a noun's event senses derive, such as "fail" for "failure"."""
    if _is_in(lemmas, {"noun.person", *OBJECT_FILES}):
        return None
    verbs = Counter(
        related.name()
        for lemma in lemmas[:SENSE_COUNT]
        if lemma.synset().lexname() in EVENT_FILES
        for related in lemma.derivationally_related_forms()
        if related.synset().pos() == "v" and related.name()[0] == lemma.name()[0]
    )
    if not verbs or lemmas[0].name() in verbs:
        return None
    return min(verbs, key=lambda verb: (-verbs[verb], verb))


def _collect_synonyms(words: dict[str, list[str]]) -> list[list[str]]:
    members: dict[str, set[str]] = {}
    for pos in "nva":
        for word in words[pos]:
            if pos == "v" or "_" not in word:
                for lemma in _get_lemmas(word, pos)[:SENSE_COUNT]:
                    members.setdefault(lemma.synset().name(), set()).add(word)
    return sorted(map(list, {tuple(sorted(group)) for group in members.values() if len(group) > 1}))


def _collect_antonyms() -> list[list[str]]:
    pairs = {
        tuple(sorted((lemma.name(), antonym.name())))
        for synset in wordnet.all_synsets()
        for lemma in synset.lemmas()
        for antonym in lemma.antonyms()
    }
    return sorted(map(list, pairs))


def _collect_hypernyms(nouns: dict[str, list[Any]]) -> dict[str, list[str]]:
    """Map each event noun to the words whose first sense is above one of its senses."""
    hypernyms: dict[str, set[str]] = {}
    for word, lemmas in nouns.items():
        for lemma in lemmas[:HYPONYM_SENSE_COUNT]:
            if lemma.synset().lexname() in EVENT_FILES:
                ancestors = lemma.synset().closure(methodcaller("hypernyms"), HYPERNYM_DEPTH)
                names = (ancestor.name().rsplit(".", 2) for ancestor in ancestors)
                hypernyms.setdefault(word, set()).update(n for n, _, i in names if i == "01")
    return {word: sorted(names) for word, names in hypernyms.items() if names}
