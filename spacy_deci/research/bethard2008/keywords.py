"""The keyword scores of section 4, from the counts of patterns such as "because he took"."""

import gzip
import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from spacy_deci.util.errors import DeciError

KEYWORDS = ("before", "after", "because")
PRONOUNS = frozenset(["i", "you", "he", "she", "it", "we", "they"])

NLTK_TEXT_PATTERNS = (
    *("abc/*.txt", "gutenberg/*.txt", "movie_reviews/*/*.txt", "reuters/t*/*", "webtext/*.txt"),
)
UTF_8 = "utf-8-sig"
TOKEN_PATTERN = re.compile(r"\w+|[^\w\s]")


class KeywordScores:
    """For each of KEYWORDS, the score of every word that occurs after it and a pronoun."""

    def __init__(self, scores: Mapping[str, Mapping[str, float]]) -> None:
        self.scores = scores
        self._sorted_scores = {keyword: sorted(words.values()) for keyword, words in scores.items()}

    @classmethod
    def from_counts(
        cls, word_counts: Counter[str], pattern_counts: Counter[tuple[str, str]]
    ) -> KeywordScores:
        """Compute score(w) = log(N_keyword(w) / N(w)) for each keyword."""
        scores: dict[str, dict[str, float]] = {keyword: {} for keyword in KEYWORDS}
        for (keyword, word), count in sorted(pattern_counts.items()):
            if count and word_counts[word]:
                scores[keyword][word] = round(math.log(count / word_counts[word]), 3)
        if not any(scores.values()):
            raise DeciError('The keyword counts contain no pattern such as "because he took".')
        return cls(scores)

    def get_score(self, keyword: str, word: str) -> float | None:
        return self.scores[keyword].get(word.lower())

    def get_percentile(self, keyword: str, score: float) -> float:
        """Return the percentage of the scores of `keyword` that are below `score`."""
        return (
            100
            * bisect_left(self._sorted_scores[keyword], score)
            / len(self._sorted_scores[keyword])
        )


def count_text_files(paths: Iterable[Path], encoding: str = UTF_8) -> KeywordScores:
    """Compute the scores from plain text files."""
    word_counts: Counter[str] = Counter()
    pattern_counts: Counter[tuple[str, str]] = Counter()
    for path in paths:
        tokens: list[str] = []
        for line in _read_lines(path, encoding):
            line_tokens = TOKEN_PATTERN.findall(line.lower())
            word_counts.update(line_tokens)
            tokens = tokens[-2:] + line_tokens  # a pattern can span a line break
            pattern_counts.update(
                (keyword, word)
                for keyword, pronoun, word in zip(tokens, tokens[1:], tokens[2:], strict=False)
                if keyword in KEYWORDS and pronoun in PRONOUNS and word.isalpha()
            )
    return KeywordScores.from_counts(word_counts, pattern_counts)


def read_web1t(directory: Path) -> KeywordScores:
    """Compute the scores from Web 1T's 1gms/vocab.gz and 3gms/3gm-*.gz, compressed or not."""
    unigrams = [
        path for name in ("vocab.gz", "vocab") if (path := directory / "1gms" / name).exists()
    ]
    trigrams = {
        path.name.removesuffix(".gz"): path for path in sorted(directory.glob("3gms/3gm-*"))
    }
    if not unigrams or not trigrams:
        raise DeciError(f"Expected 1gms/vocab.gz and 3gms/3gm-*.gz in {directory}.")
    pattern_counts: Counter[tuple[str, str]] = Counter()
    for path in trigrams.values():
        for (keyword, pronoun, word), count in _read_ngrams(path, 3):
            if keyword in KEYWORDS and pronoun in PRONOUNS and word.isalpha():
                pattern_counts[keyword, word] += count
    pattern_words = {word for _, word in pattern_counts}
    word_counts: Counter[str] = Counter()
    for (word,), count in _read_ngrams(unigrams[0], 1):
        if word in pattern_words:
            word_counts[word] += count
    return KeywordScores.from_counts(word_counts, pattern_counts)


def count_nltk_corpora(nltk_data: Path) -> KeywordScores:
    paths = (
        path for name in NLTK_TEXT_PATTERNS for path in sorted(nltk_data.glob(f"corpora/{name}"))
    )
    return count_text_files(paths, "latin-1")


def _read_ngrams(path: Path, word_count: int) -> Iterator[tuple[list[str], int]]:
    for line_number, line in enumerate(_read_lines(path), start=1):
        if not line.strip():
            continue
        ngram, _, count = line.rstrip().rpartition("\t")
        words = ngram.lower().split(" ")
        if not ngram or len(words) != word_count or not count.isdecimal():
            raise DeciError(
                f"Can't read {path}, line {line_number}: expected {word_count} words, "
                f"a tab and a count, but got {line.strip()[:60]!r}"
            )
        yield words, int(count)


def _read_lines(path: Path, encoding: str = UTF_8) -> Iterator[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding=encoding) as file:
            yield from file
    except (OSError, EOFError, UnicodeError) as error:
        raise DeciError(f"Can't read {path}: {error}") from error
