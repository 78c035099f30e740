"""A bi-encoder for word sense disambiguation, after Blevins and Zettlemoyer (2020)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from spacy_deci.research.pairwise.models.layers import Standardize

RANK_COUNT = 8
"""The number of sense ranks with a prior. Lower-ranked senses share the last one."""


class SenseInputs(NamedTuple):
    """The input for n words with g distinct candidate senses.

    words: (n, encoder width)
    glosses: (g, gloss width)
    candidates: (n, c) Each word's row indices in `glosses`, in WordNet order, padded with -1.
    """

    words: Tensor
    glosses: Tensor
    candidates: Tensor


class SenseModule(nn.Module):
    """Learns a projection from word vectors to gloss vectors, and a prior for each sense rank."""

    def __init__(self, *, vector_width: int, gloss_width: int) -> None:
        super().__init__()
        self.widths = (vector_width, gloss_width)
        self.standardize = Standardize(vector_width)
        self.project = nn.Sequential(nn.Dropout(0.3), nn.Linear(vector_width, gloss_width))
        self.prior = nn.Parameter(-1.5 * torch.arange(1, RANK_COUNT + 1).log())

    def forward(self, inputs: SenseInputs) -> Tensor:
        """Return each candidate's logit, (n, c)."""
        words, glosses, candidates = inputs
        similarity = (glosses[candidates] @ self.project(self.standardize(words))[..., None])[
            ..., 0
        ]
        prior = self.prior[torch.arange(candidates.shape[1]).clamp_max(RANK_COUNT - 1)]
        return (similarity + prior).masked_fill(candidates < 0, -torch.inf)
