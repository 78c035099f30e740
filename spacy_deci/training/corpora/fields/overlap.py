"""Detection of text that a training document shares with held-out documents."""

import re
from collections.abc import Iterable, Iterator

NGRAM_LENGTH = 13
"""The number of consecutive shared words that counts as overlap. Stock phrases are shorter."""


class OverlapIndex:
    """An index of texts that ignores case, punctuation and whitespace."""

    def __init__(self, texts: Iterable[str]) -> None:
        word_lists = [words for text in texts if (words := _split_words(text))]
        self._ngrams = {ngram for words in word_lists for ngram in _iter_ngrams(words)}
        self._short_texts = {_join(words) for words in word_lists if len(words) < NGRAM_LENGTH}
        self._all_text = "\n".join(map(_join, word_lists))

    def has_overlap(self, text: str) -> bool:
        """Return whether `text` shares `NGRAM_LENGTH` consecutive words with an indexed text.

        If either text has fewer words than that, it must occur in the other in full.
        """
        words = _split_words(text)
        joined = _join(words)
        if any(short_text in joined for short_text in self._short_texts):
            return True
        if len(words) < NGRAM_LENGTH:
            return joined in self._all_text
        return not self._ngrams.isdisjoint(_iter_ngrams(words))


def _split_words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _join(words: list[str]) -> str:
    """Put a space on both sides of each word, so that substrings match at word boundaries."""
    return f" {' '.join(words)} "


def _iter_ngrams(words: list[str]) -> Iterator[str]:
    for start in range(len(words) - NGRAM_LENGTH + 1):
        yield " ".join(words[start : start + NGRAM_LENGTH])
