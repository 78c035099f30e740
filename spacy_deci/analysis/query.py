"""`Query`: matching phrases to the words that a user asks for, by meaning."""

from collections.abc import Iterable

from ..util.errors import DeciError
from .concepts import Phrase, is_content_word
from .embedding import EmbeddingCache
from .noun_phrases import is_participant
from .phrase_parser import parse_phrase
from .thesaurus import load_thesaurus

HYPONYM_SIMILARITY = 0.3
SYNONYM_SIMILARITY = 0.6
UNRELATED_SIMILARITY = 0.7
"""The lowest similarity at which two predicates match, by their relation in WordNet."""

TRANSPARENT_PREDICATES = frozenset(("incident", "accident", "event", "problem", "fail", "err"))
"""A phrase with one of these also matches by its theme: "deployment error" is a "deployment"."""


class Query:
    """Matches a phrase that names the same kind of event as any of `texts`."""

    def __init__(self, texts: str | Iterable[str] | None, embeddings: EmbeddingCache) -> None:
        self.texts = (texts,) if isinstance(texts, str) else tuple(texts or ())
        for text in self.texts:
            if not any(map(str.isalnum, text)):
                raise DeciError(f"Expected a word or a phrase to search for, but got {text!r}.")
        self._embeddings = embeddings
        self._patterns = [_Pattern(parse_phrase(text), embeddings) for text in self.texts]

    def __bool__(self) -> bool:
        return bool(self.texts)

    def prefetch_embeddings(self, phrases: Iterable[Phrase]) -> None:
        """Embed the triggers of `phrases` in batches, which is faster than one in each match."""
        if self._patterns:
            self._embeddings.add_texts(_format_trigger(phrase) for phrase in phrases)

    def match_phrase(self, phrase: Phrase) -> bool:
        """Return whether `phrase` has the meaning of one of the texts."""
        return any(pattern.match_phrase(phrase) for pattern in self._patterns)

    def match_words(self, phrase: Phrase) -> bool:
        """Return whether `phrase` contains all the words of one of the texts, in any form."""
        return any(pattern.match_words(phrase) for pattern in self._patterns)


def _format_trigger(phrase: Phrase) -> str:
    return phrase.trigger.replace("_", " ")


def _contains_words(phrase: Phrase, words: Iterable[str]) -> bool:
    find_roots = load_thesaurus().find_roots
    return all(any(find_roots(word) & find_roots(t) for t in phrase.tokens) for word in words)


class _Pattern:
    """One text of a query. An event must be a phrase's predicate, but a thing may be anywhere."""

    def __init__(self, phrase: Phrase, embeddings: EmbeddingCache) -> None:
        thesaurus = load_thesaurus()
        self.phrase, self.embeddings = phrase, embeddings
        self.words = list(filter(is_content_word, phrase.tokens)) or list(phrase.tokens)
        verb_group = {
            phrase.tokens[i] for i, name in phrase.core if name in ("predicate", "polarity")
        }
        self.modifiers = [
            token
            for token in phrase.tokens
            if token not in verb_group
            and (token.isdigit() or (is_content_word(token) and is_participant(token)))
        ]
        is_event = phrase.trigger in thesaurus.events or (
            phrase.concept.predicate in thesaurus.verbs and phrase.trigger not in thesaurus.objects
        )
        self.is_thing = phrase.is_nominal and not is_event and not phrase.concept.polarity
        self.predicate_matches: dict[tuple[str, str], bool] = {}

    def match_words(self, phrase: Phrase) -> bool:
        return _contains_words(phrase, self.words)

    def match_phrase(self, phrase: Phrase) -> bool:
        if self.is_thing and self.match_words(phrase):
            return True
        concept = phrase.concept
        if concept.polarity != self.phrase.concept.polarity:
            return False
        key = concept.predicate, phrase.trigger
        if key not in self.predicate_matches:
            self.predicate_matches[key] = self._match_predicate(phrase)
        is_theme = (
            concept.predicate in TRANSPARENT_PREDICATES
            and load_thesaurus().find_root(concept.theme) == self.phrase.concept.predicate
        )
        return (self.predicate_matches[key] or is_theme) and _contains_words(phrase, self.modifiers)

    def _match_predicate(self, phrase: Phrase) -> bool:
        thesaurus = load_thesaurus()
        expected, predicate = self.phrase.concept.predicate, phrase.concept.predicate
        if expected in (predicate, thesaurus.find_root(phrase.trigger)):
            return True
        if thesaurus.are_antonyms(expected, predicate):
            return False
        if phrase.is_nominal and thesaurus.is_hyponym(phrase.trigger, expected):
            limit = HYPONYM_SIMILARITY
        elif thesaurus.are_synonyms(expected, predicate):
            limit = SYNONYM_SIMILARITY
        elif self.phrase.trigger == phrase.trigger:
            return False  # the particles differ, as in "turn" and "turn off"
        elif thesaurus.are_indirect_antonyms(expected, predicate):
            return False
        else:
            limit = UNRELATED_SIMILARITY
        pair = _format_trigger(self.phrase), _format_trigger(phrase)
        return self.embeddings.compare_pairs([pair])[0] >= limit
