"""Sorting phrases into the user's categories, each of which is given by a few example phrases."""

import re
from collections.abc import Mapping, Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np

from .concepts import Phrase, join_tokens
from .embedding import EmbeddingCache
from .noun_phrases import is_measure
from .phrase_parser import parse_phrase
from .sentence_encoder import normalize_rows
from .thesaurus import load_thesaurus
from .word_classes import ESSENTIAL_QUALITIES

CHUNK_SIZE = 4096
ALTERNATIVES = re.compile(r" or | and |/")
IGNORED_WORDS = ("he", "she", "employee", "employees", "coworker", "approximately")

GENERIC_PHRASES = (
    *("was killed", "was injured", "was taken to hospital", "a fracture", "was working"),
    *("an incident", "a problem", "was affected", "was called"),
)
"""These resemble every category. Their mean is subtracted from each vector, and a phrase loses
score by its similarity to the nearest of them."""

# The weights were tuned on the even lines of the accident types: see docs/summary.md.
PREDICATE_WEIGHT = 0.4
SYNONYM_SIMILARITY = 0.7
ROLE_PENALTY = 0.2
GENERIC_PENALTY = 0.125
MIN_SCORE = 0.30


def assign_categories(
    phrases: Sequence[Phrase], categories: Mapping[str, list[str]], embeddings: EmbeddingCache
) -> dict[Phrase, str]:
    """Map each phrase that fits a category to the one with the highest score."""
    scorer, names = _CategoryScorer(categories, embeddings), list(categories)
    assignments = {}
    for chunk in batched(phrases, CHUNK_SIZE, strict=False):
        for phrase, scores in zip(chunk, scorer.score_phrases(chunk), strict=True):
            if scores.max() >= MIN_SCORE:
                assignments[phrase] = names[scores.argmax()]
    return assignments


class _Predicate(NamedTuple):
    """The features of a phrase that are compared as words.

    is_deficient: Whether it states a lack or a defect, and so agrees with either polarity.
    """

    word: str
    has_theme: bool
    is_nominal: bool
    is_negated: bool
    is_deficient: bool

    @classmethod
    def from_phrase(cls, phrase: Phrase) -> _Predicate:
        concept = phrase.concept
        return cls(
            word=concept.predicate,
            has_theme=bool(concept.theme),
            is_nominal=phrase.is_nominal,
            is_negated=concept.polarity in ("not", "almost"),
            is_deficient=concept.quality in ESSENTIAL_QUALITIES or concept.predicate == "lack",
        )


class _CategoryScorer:
    """Scores a phrase by the nearest example of a category, and by the mean of its examples."""

    def __init__(self, categories: Mapping[str, list[str]], embeddings: EmbeddingCache) -> None:
        self.embeddings = embeddings
        self.generic_vectors = embeddings.embed_texts(GENERIC_PHRASES)
        examples = [example for examples in categories.values() for example in examples]
        self.starts = np.cumsum([0, *map(len, categories.values())])[:-1]
        vectors = embeddings.embed_texts(examples)
        self.example_vectors = self._center_vectors(vectors)
        self.centroids = self._center_vectors(normalize_rows(np.add.reduceat(vectors, self.starts)))
        self.example_predicates = list(map(_find_predicates, examples))
        self.predicate_scores: dict[_Predicate, np.ndarray] = {}

    def score_phrases(self, phrases: Sequence[Phrase]) -> np.ndarray:
        """Return (phrases, categories). A category that a phrase contradicts scores -inf."""
        predicates = list(map(_Predicate.from_phrase, phrases))
        self.embeddings.add_texts(map(_format_predicate, predicates))
        vectors = self.embeddings.embed_texts(list(map(_simplify_text, phrases)))
        centered = self._center_vectors(vectors)
        scores = centered @ self.example_vectors.T + np.array(
            list(map(self._get_scores, predicates))
        )
        nearest = np.maximum.reduceat(scores, self.starts, axis=1)
        total = (nearest + centered @ self.centroids.T) / (2 + PREDICATE_WEIGHT)
        return total - GENERIC_PENALTY * (vectors @ self.generic_vectors.T).max(1, keepdims=True)

    def _center_vectors(self, vectors: np.ndarray) -> np.ndarray:
        return normalize_rows(vectors - self.generic_vectors.mean(0))

    def _get_scores(self, predicate: _Predicate) -> np.ndarray:
        """Return the part of each example's score that depends only on the predicate."""
        if predicate not in self.predicate_scores:
            vector = self.embeddings.embed_text(_format_predicate(predicate))
            scores = [
                max(self._score_predicate(predicate, vector, other) for other in alternatives)
                for alternatives in self.example_predicates
            ]
            votes = [_compare_polarity(predicate, others[0]) for others in self.example_predicates]
            is_contradicted = (np.minimum.reduceat(votes, self.starts) < 0) & (
                np.maximum.reduceat(votes, self.starts) <= 0
            )
            sizes = np.diff([*self.starts, len(scores)])
            self.predicate_scores[predicate] = np.where(
                is_contradicted.repeat(sizes), -np.inf, scores
            )
        return self.predicate_scores[predicate]

    def _score_predicate(
        self, predicate: _Predicate, vector: np.ndarray, other: _Predicate
    ) -> float:
        """Penalize the same verb with another kind of subject: "he fell" and "an object fell"."""
        has_same_role = predicate.has_theme == other.has_theme
        if predicate.word == other.word:
            return PREDICATE_WEIGHT - ROLE_PENALTY * (not has_same_role and not other.is_nominal)
        similarity = float(vector @ self.embeddings.embed_text(_format_predicate(other)))
        if has_same_role and load_thesaurus().are_synonyms(predicate.word, other.word):
            similarity = max(similarity, SYNONYM_SIMILARITY)
        return PREDICATE_WEIGHT * similarity


def _compare_polarity(first: _Predicate, second: _Predicate) -> int:
    """Return 1 if the predicates agree, -1 if they contradict each other, and 0 if unrelated."""
    is_same = first.word == second.word
    if not is_same and not load_thesaurus().are_antonyms(first.word, second.word):
        return 0
    if is_same and (first.is_deficient or second.is_deficient):
        return 1
    return 1 if is_same == (first.is_negated == second.is_negated) else -1


def _find_predicates(example: str) -> list[_Predicate]:
    """Return the example's predicate, then those of its alternatives: "slipped or tripped"."""
    events = load_thesaurus().events
    parts = map(parse_phrase, filter(str.strip, ALTERNATIVES.split(example)))
    alternatives = [part for part in parts if not part.is_nominal or part.trigger in events]
    return list(map(_Predicate.from_phrase, [parse_phrase(example), *alternatives]))


def _format_predicate(predicate: _Predicate) -> str:
    return predicate.word.replace("_", " ")


def _simplify_text(phrase: Phrase) -> str:
    """Return the phrase without quantities and anonymous subjects, which vary between reports."""
    tokens = phrase.tokens
    return join_tokens(
        token
        for index, token in enumerate(tokens)
        if any(map(str.isalpha, token)) and token not in IGNORED_WORDS
        if not is_measure(tokens, index)
    )
