"""`Phrase`: the words of a cause or an effect, and the `Concept` that they express."""

import re
import unicodedata
from collections.abc import Container, Iterable
from typing import NamedTuple

from . import word_classes

TOKEN = re.compile(r"n't|'s\b|\w+?(?=n't)|\w+(?:[-.]\w+)*|[,;:()/]")
APOSTROPHES = str.maketrans(dict.fromkeys("\u2019\u2018\u02bc\u00b4", "'"))


class Concept(NamedTuple):
    """What a phrase says, in root words. An unused field is "".

    polarity: "not", "almost", "attempt" or "badly", once for each word that says so.
    theme: The thing that the event happens to: "pump" in "the pump failed" and "pump failure".
    agent: The thing that acts: "truck" in "a truck hit him" and "was hit by a truck".
    quality: The adjective of a noun predicate: "low" in "low oil pressure".
    preposition, oblique: "from" and "ladder" in "fell off the ladder".

    People are not participants, so that "he fell" and "Employee #1 fell" are one concept.
    """

    predicate: str
    polarity: str = ""
    theme: str = ""
    agent: str = ""
    quality: str = ""
    preposition: str = ""
    oblique: str = ""


class Phrase(NamedTuple):
    """A phrase and its analysis.

    text: The phrase in lower case, without a leading article.
    core: In text order, the index of each token that expresses `concept`, with its field's name.
        A passive's auxiliary has the name "voice".
    trigger: The lemma of the word that gives the predicate.
    """

    text: str
    tokens: tuple[str, ...]
    concept: Concept
    core: tuple[tuple[int, str], ...]
    trigger: str
    is_nominal: bool

    def format_core(self, omitted_fields: Container[str] = ()) -> str:
        """Return only the words that express `concept`, such as "ladder slipped"."""
        return join_tokens(self.tokens[i] for i, field in self.core if field not in omitted_fields)

    @property
    def is_nonfinite(self) -> bool:
        """Whether the predicate is an infinitive with "to", or a verb in "-ing"."""
        indices = [index for index, field_name in self.core if field_name == "predicate"]
        return not self.is_nominal and any(
            self.tokens[i].endswith("ing") or self.tokens[i - 1 : i] == ("to",) for i in indices
        )

    @property
    def is_placeholder(self) -> bool:
        """Whether the phrase only refers to an event, as "the incident" does."""
        is_bare_noun = self.is_nominal and not self.concept.theme
        return is_bare_noun and self.trigger in word_classes.PLACEHOLDERS


def tokenize_phrase(text: str) -> list[str]:
    """Return the words and separators of `text`, in lower case."""
    return TOKEN.findall(unicodedata.normalize("NFKC", text.translate(APOSTROPHES)).lower())


def join_tokens(tokens: Iterable[str]) -> str:
    """Join tokens with spaces, except before a clitic."""
    return " ".join(tokens).replace(" n't", "n't").replace(" 's", "'s")


def is_content_word(token: str) -> bool:
    """Return whether `token` is neither a function word, a number nor a separator."""
    return token not in word_classes.FUNCTION_WORDS and any(map(str.isalpha, token))
