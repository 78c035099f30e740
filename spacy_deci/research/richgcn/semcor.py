"""Reads SemCor 3.0 (Miller et al. 1993; mapped to WordNet 3.0 by Rada Mihalcea)."""

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_deci.formats.annotations.detokenize import guess_spaces
from spacy_deci.util.errors import DeciError

POS_BY_SYNSET_TYPE = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
"""The part of speech for the first digit of a sense key."""

QUOTES = {"``": '"', "''": '"'}


class TaggedWord(NamedTuple):
    """A sense-tagged token. `rank` is the 0-based index of its sense among those of `lemma`."""

    token_index: int
    lemma: str
    pos: str
    rank: int


def list_semcor_files(nltk_data: Path) -> list[Path]:
    """List the 186 documents in which every content word is tagged."""
    return sorted(nltk_data.glob("corpora/semcor/brown[12]/tagfiles/*.xml"))


def read_semcor(path: Path, vocab: Vocab) -> tuple[Doc, list[TaggedWord]]:
    """Return the Doc at `path`, and its single-token, single-sense words other than names."""
    try:
        sentences = [sentence for sentence in ElementTree.parse(path).iter("s") if len(sentence)]
    except (OSError, ElementTree.ParseError) as error:
        raise DeciError(f"Can't read {path}: {error}") from error
    words: list[str] = []
    spaces: list[bool] = []
    starts: list[bool | int | None] = []
    tagged_words = []
    for sentence in sentences:
        sentence_start = len(words)
        for element in sentence:
            parts = [QUOTES.get(part, part) for part in (element.text or "").split("_") if part]
            sense_number = element.get("wnsn", "")
            if (
                len(parts) == 1
                and sense_number.isdigit()
                and int(sense_number)
                and not element.get("pn")
            ):
                lemma, pos = element.attrib["lemma"], POS_BY_SYNSET_TYPE[element.attrib["lexsn"][0]]
                tagged_words.append(TaggedWord(len(words), lemma, pos, int(sense_number) - 1))
            words.extend(parts)
        spaces.extend([*guess_spaces(words[sentence_start:])[:-1], True])
        starts.extend(i == sentence_start for i in range(sentence_start, len(words)))
    return Doc(vocab, words=words, spaces=spaces, sent_starts=starts), tagged_words
