"""The encoder's output, and its storage in `Doc.user_data`."""

from typing import NamedTuple

import numpy as np
from spacy.parts_of_speech import ADJ, NOUN, PROPN, VERB
from spacy.tokens import Doc

from spacy_deci.doc.storage import SharedBlock, read_blocks, write_block

BLOCK_NAME = "deci_encoding"

ATTENTION_SCALE = 16
"""An attention weight w is quantized to one byte, as -ATTENTION_SCALE log w."""


class Encoding(NamedTuple):
    """The encoder's output for n tokens. Attention is stored only between event candidates.

    vectors: (n, layers, width) The mean of each token's word pieces in the stored layers.
    attention: (pairs, layers x heads) A row for each pair of candidates in one window.
    window: (n,) The token's window index, or -1 if its attention is not stored.
    row, column: (n,) The attention from token i to token j is `attention[row[i] + column[j]]`.
    """

    vectors: np.ndarray
    attention: np.ndarray
    window: np.ndarray
    row: np.ndarray
    column: np.ndarray

    @classmethod
    def from_vectors(cls, vectors: np.ndarray) -> Encoding:
        """Return an encoding with one layer of (n, width) `vectors` and no attention."""
        no_attention = np.zeros((0, 0), np.uint8), *np.full((3, len(vectors)), -1)
        return cls(vectors[:, None].astype(np.float16), *no_attention)

    def get_pair_attention(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the cells of the k pairs of `tokens` that have attention, and its values.

        The values are (k, 2 x layers x heads): the forward direction, then the backward one.
        """
        window = self.window[tokens]
        i, j = np.nonzero((window[:, None] == window) & (window >= 0))
        row, column = self.row[tokens], self.column[tokens]
        directions = [self.attention[row[i] + column[j]], self.attention[row[j] + column[i]]]
        return i * len(tokens) + j, np.hstack(directions)


def get_event_candidate_mask(doc: Doc) -> np.ndarray:
    """Return a mask of the tokens that can be an event's head: nouns, verbs and adjectives."""
    pos, is_space, is_url = doc.to_array(["POS", "IS_SPACE", "LIKE_URL"]).T
    return np.isin(pos, [NOUN, PROPN, VERB, ADJ]) & (is_space == 0) & (is_url == 0)


def get_encoding(doc: Doc) -> Encoding | None:
    """Return the stored encoding, or None if there is none or the tokenization has changed."""
    blocks = read_blocks(doc, BLOCK_NAME)
    if len(blocks) != 1 or len(blocks[0][1]["vectors"]) != len(doc):
        return None
    return Encoding(**blocks[0][1])


def set_encoding(doc: Doc, encoding: Encoding | None) -> None:
    write_block(doc, BLOCK_NAME, None if encoding is None else SharedBlock(encoding._asdict()))
