"""Word-piece tokenisation of a document's words, and padding of windows into a batch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer

from ..models.batch import PieceBatch

MAX_WORD_PIECES = 16
"""A URL or a run of symbols is read only this far, so that one word never fills a window."""

MAX_CACHED_WORDS = 100_000


class Pieces(NamedTuple):
    """ids: The word pieces of a run of words. counts: How many each word has, at least one."""

    ids: np.ndarray
    counts: np.ndarray


class PieceTokenizer:
    """Applies a Hugging Face tokenizer word by word. White space becomes the separator piece."""

    def __init__(self, tokenizer: Any) -> None:
        self.backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self.backend.no_padding()
        self.backend.no_truncation()
        self.start_id, self.end_id = tokenizer.cls_token_id, tokenizer.sep_token_id
        self.padding_id, self.unknown_id = tokenizer.pad_token_id, tokenizer.unk_token_id
        self.cache: dict[str, list[int]] = {}

    def encode_words(self, words: Sequence[str], spaces: Sequence[bool]) -> Pieces:
        """Tokenize `words` into word pieces. spaces: Whether a space follows each word."""
        ids, prefix = [], " "
        for word, has_space in zip(words, spaces, strict=True):
            is_break = word.isspace()
            ids.append([self.end_id] if is_break else self._encode_word(prefix + word))
            prefix = " " if has_space or is_break else ""
        flat = np.array([piece for pieces in ids for piece in pieces], dtype=np.int64)
        return Pieces(flat, np.fromiter(map(len, ids), np.int64, len(ids)))

    def _encode_word(self, word: str) -> list[int]:
        if (ids := self.cache.get(word)) is None:
            if len(self.cache) >= MAX_CACHED_WORDS:
                self.cache.clear()
            encoding = self.backend.encode(word, add_special_tokens=False)
            ids = self.cache[word] = encoding.ids[:MAX_WORD_PIECES] or [self.unknown_id]
        return ids

    def collate(self, windows: Sequence[Pieces]) -> PieceBatch:
        """Pad windows to one length, with the start and end pieces around each."""
        ids = [np.concatenate([[self.start_id], w.ids, [self.end_id]]) for w in windows]
        last_pieces = [window.counts.cumsum() for window in windows]
        first_pieces = [last - w.counts + 1 for last, w in zip(last_pieces, windows, strict=True)]
        return PieceBatch(
            piece_ids=pad_arrays(ids, self.padding_id),
            piece_mask=pad_arrays([np.ones(len(row), dtype=bool) for row in ids]),
            first_pieces=pad_arrays(first_pieces),
            last_pieces=pad_arrays(last_pieces),
        )


def pad_arrays(arrays: Sequence[np.ndarray], value: int = 0) -> torch.Tensor:
    """Stack arrays of different shapes, padding each axis at its end with `value`."""
    shape = np.max([array.shape for array in arrays], axis=0)
    padded = np.full((len(arrays), *shape), value, dtype=arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded)
