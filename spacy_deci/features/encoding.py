"""The encoder's output: its storage in `Doc.user_data`, and its batching for the heads."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc, Span
from torch.nn.utils.rnn import pad_sequence

from ..doc.storage import SharedBlock, read_blocks, write_block
from ..models.batch import WordBatch
from .windows import Window
from .words import Words

ENCODING_BLOCK = "deci_word_states"


class EncodedWindow(NamedTuple):
    """states: (words, encoder width) An array, or in training a tensor that requires gradients."""

    window: Window
    states: Any


class Encoding(NamedTuple):
    words: Words
    windows: list[EncodedWindow]

    def locate_word(self, span: Span) -> int | None:
        """Return the index of the word that heads a span, or None if it holds no word."""
        indices = self.words.find_range(span.start, span.end)
        root = int(self.words.token_indices.searchsorted(span.root.i))
        return (root if root in indices else indices[0]) if indices else None

    def make_span(self, doc: Doc, first: int, last: int) -> Span:
        """Return the tokens from word `first` to word `last`, inclusive."""
        return doc[self.words.token_indices[first] : self.words.token_indices[last] + 1]


def set_encoding(doc: Doc, encoding: Encoding) -> None:
    windows = [(tuple(window), states) for window, states in encoding.windows]
    block = SharedBlock(words=tuple(encoding.words), windows=windows, token_count=len(doc))
    write_block(doc, ENCODING_BLOCK, block)


def get_encoding(doc: Doc) -> Encoding | None:
    """Return the encoder's output, or None if `doc` was not encoded or was retokenized since."""
    blocks = [block for _, block in read_blocks(doc, ENCODING_BLOCK)]
    if len(blocks) != 1 or blocks[0]["token_count"] != len(doc):
        return None
    windows = [EncodedWindow(Window(*bounds), states) for bounds, states in blocks[0]["windows"]]
    return Encoding(Words(*blocks[0]["words"]), windows)


def collate_words(windows: Sequence[EncodedWindow], device: torch.device) -> WordBatch:
    rows = [torch.as_tensor(window.states, device=device) for window in windows]
    lengths = torch.tensor([len(row) for row in rows], device=device)
    states = pad_sequence(rows, batch_first=True)
    return WordBatch(states, torch.arange(states.shape[1], device=device) < lengths[:, None])


def get_max_batch_size(device: torch.device) -> int:
    """Return a limit in words or word pieces. On a CPU, the temporary tensors of a larger batch
    leave the cache and cost page faults."""
    return 768 if device.type == "cpu" else 12_288


def group_by_length(lengths: Sequence[int], max_size: int) -> Iterator[list[int]]:
    """Yield batches of indices of similar length, each within `max_size` once it is padded."""
    batch: list[int] = []
    for index in np.argsort(lengths, kind="stable").tolist():
        is_full = (len(batch) + 1) * lengths[index] > max_size
        if batch and (is_full or lengths[index] > 1.25 * lengths[batch[0]] + 16):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
