"""The heads for events, event coreference and temporal order."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batch import DISTANCE_BUCKETS, WordBatch, embed_distances


class WordInputs(NamedTuple):
    words: WordBatch
    dropout: float = 0.0


class PairInputs(NamedTuple):
    """pairs: (m, 3) A window, an earlier word and a later word. same_stem: (m,)."""

    words: WordBatch
    pairs: Tensor
    same_stem: Tensor
    dropout: float = 0.0


class WordClassifier(nn.Module):
    """Returns a logit for each word: (b, n)."""

    def __init__(self, *, input_width: int, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(input_width, width)
        self.output = nn.Linear(width, 1)
        nn.init.constant_(self.output.bias, -2)

    def forward(self, inputs: WordInputs) -> Tensor:
        states = functional.dropout(inputs.words.states, inputs.dropout, inputs.dropout > 0)
        return self.output(functional.gelu(self.hidden(states)))[..., 0].float()


class PairClassifier(nn.Module):
    """Returns logits for each pair of words: (m, classes). Class 0 means no relation."""

    def __init__(self, *, input_width: int, width: int, class_count: int) -> None:
        super().__init__()
        self.word = nn.Linear(input_width, width)
        self.ends = nn.Linear(width, 2 * width)
        self.product = nn.Linear(width, width, bias=False)
        self.distances = nn.Parameter(torch.zeros(DISTANCE_BUCKETS, width))
        self.same_stem = nn.Parameter(torch.randn(width) / 2)
        self.output = nn.Linear(width, class_count)

    def forward(self, inputs: PairInputs) -> Tensor:
        states = functional.dropout(inputs.words.states, inputs.dropout, inputs.dropout > 0)
        words = functional.gelu(self.word(states)).flatten(0, 1)
        as_first, as_second = self.ends(words).chunk(2, -1)
        first, second = inputs.pairs[:, 0] * states.shape[1] + inputs.pairs[:, 1:].T
        hidden = (
            as_first.index_select(0, first)
            + as_second.index_select(0, second)
            + self.product(words.index_select(0, first) * words.index_select(0, second))
            + embed_distances(second - first, self.distances)
            + inputs.same_stem[:, None] * self.same_stem
        )
        return self.output(functional.gelu(hidden)).float()
