"""A Doc's words: its tokens in normalised form, less those that normalisation removes."""

from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..doc.storage import SharedBlock, read_blocks, write_block
from .normalization import NormalizedText, normalize_text

NORMALIZED_BLOCK = "deci_normalized_text"


class Words(NamedTuple):
    """A Doc's normalized words. A paragraph break is a word of white space."""

    texts: list[str]
    spaces: list[bool]
    token_indices: np.ndarray

    def find_range(self, start: int, end: int) -> range:
        """Return the indices of the words among the tokens from `start` to `end`."""
        return range(*self.token_indices.searchsorted([start, end]).tolist())

    def get_lexical_mask(self) -> np.ndarray:
        """Return which words have a letter or a digit. No other word can be a trigger."""
        return np.array([any(map(str.isalnum, text)) for text in self.texts], dtype=bool)

    def find_sentence_ends(self) -> np.ndarray:
        """Return the indices of final punctuation and paragraph breaks, whatever the parse."""
        return np.flatnonzero([text in (".", "!", "?") or text.isspace() for text in self.texts])


def get_normalized_text(doc: Doc) -> NormalizedText | None:
    """Return the stored normalized text, or None if `doc` was sliced or concatenated since."""
    blocks = read_blocks(doc, NORMALIZED_BLOCK)
    if len(blocks) != 1 or blocks[0][1]["length"] != _count_characters(doc):
        return None
    return NormalizedText(blocks[0][1]["text"], blocks[0][1]["origins"])


def set_normalized_text(doc: Doc, normalized: NormalizedText) -> None:
    block = SharedBlock(normalized._asdict(), length=_count_characters(doc))
    write_block(doc, NORMALIZED_BLOCK, block)


def extract_words(doc: Doc) -> Words:
    """Group the normalized text's characters into words by their original tokens."""
    text, origins = get_normalized_text(doc) or normalize_text(doc.text)
    if not text:
        return Words([], [], np.zeros(0, dtype=np.int64))
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)
    offsets = np.flatnonzero(codes != ord(" "))
    character_tokens = (
        doc.to_array("IDX").astype(np.int64).searchsorted(origins[offsets], "right") - 1
    )
    firsts = np.flatnonzero(np.diff(character_tokens, prepend=-1))
    starts, ends = offsets[firsts], offsets[np.append(firsts[1:], len(offsets)) - 1] + 1
    return Words(
        texts=[text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)],
        spaces=[*(starts[1:] > ends[:-1]).tolist(), False],
        token_indices=character_tokens[firsts],
    )


def _count_characters(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1].text_with_ws) if len(doc) else 0
