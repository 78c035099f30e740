"""The tensors that the encoder and the heads read.

Shapes use b windows, p word pieces and n words, padded to the longest window of the batch.
"""

from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional


class PieceBatch(NamedTuple):
    """piece_ids, piece_mask: (b, p). first_pieces, last_pieces: (b, n) Indices into p."""

    piece_ids: Tensor
    piece_mask: Tensor
    first_pieces: Tensor
    last_pieces: Tensor


class Feature(IntEnum):
    """The columns of the graph features, (b, n, len(Feature)). In each, 0 means none or padding."""

    HEAD_OFFSET = 0
    DEPENDENCY = 1
    SENTENCE = 2
    ENTITY_CHAIN = 3
    SENSE = 4
    HYPERNYM = 5


class WordBatch(NamedTuple):
    """states: (b, n, encoder width). mask: (b, n)."""

    states: Tensor
    mask: Tensor


def pool_words(piece_states: Tensor, pieces: PieceBatch) -> Tensor:
    """Average each word's first and last piece: (b, p, width) to (b, n, width)."""
    first = gather_words(piece_states, pieces.first_pieces)
    return (first + gather_words(piece_states, pieces.last_pieces)) / 2


def gather_words(states: Tensor, indices: Tensor) -> Tensor:
    """Select k positions in each window: (b, n, width) and (b, k) to (b, k, width)."""
    return states.gather(1, indices[..., None].expand(-1, -1, states.shape[-1]))


DISTANCE_BUCKETS = 33


def bucket_distances(offsets: Tensor) -> Tensor:
    """Map signed distances in words to logarithmic buckets, from 0 to DISTANCE_BUCKETS - 1."""
    magnitude = (2.2 * torch.log2(offsets.abs().float() + 1)).long().clamp(max=16)
    return offsets.sign() * magnitude + 16


def embed_distances(offsets: Tensor, table: Tensor) -> Tensor:
    """Look distances up in a (DISTANCE_BUCKETS, width) table.

    In training this is a matrix product, whose backward pass is far cheaper than that of an index
    with so many repeats.
    """
    if not torch.is_grad_enabled():
        return functional.embedding(bucket_distances(offsets), table)
    buckets = torch.arange(DISTANCE_BUCKETS, device=offsets.device)
    return (bucket_distances(offsets)[..., None] == buckets).to(table.dtype) @ table
