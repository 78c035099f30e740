"""The causal head: scores pairs of words as cause and effect, and points at their phrases.

Shapes use b windows, n words and k candidate words.
"""

from collections.abc import Collection
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batch import DISTANCE_BUCKETS, Feature, WordBatch, embed_distances, gather_words
from .graph_network import GraphNetwork

CERTAINTIES = ("asserted", "hedged", "hypothetical", "denied")
MASKED = -1e4

MIN_ROLE_PROBABILITY = 0.02
"""A word that is less likely to be a cause or an effect is not paired with any other."""

BILINEAR_COUNT, POINTER_COUNT, KEY_WIDTH = 8, 6, 32


class LinkInputs(NamedTuple):
    """features: (b, n, len(Feature)). allowed: (b, n) The words that may end a link.
    required: (b, n) Candidates whatever their probability. In training, the gold link ends.
    """

    words: WordBatch
    features: Tensor
    allowed: Tensor
    required: Tensor
    is_training: bool = False
    dropout: float = 0.0


class LinkScores(NamedTuple):
    """All but `candidates` are logits. In a pair, the row is the cause and the column the effect.

    candidates: (b, k) Word indices. roles: (b, n, 2) Cause, effect. links, stated: (b, k, k).
    certainties: (b, k, k, len(CERTAINTIES)). phrases: (b, k, 2, n) First and last word, in
        prediction within the candidate's sentence.
    signals: (b, k, 2, 2, n) From the cause and from the effect, the first and last word. The two
        are added, and a signal that starts at the cause means none.
    """

    candidates: Tensor
    roles: Tensor
    links: Tensor
    stated: Tensor
    certainties: Tensor
    phrases: Tensor
    signals: Tensor


class LinkScorer(nn.Module):
    def __init__(
        self,
        *,
        input_width: int,
        word_width: int,
        pair_width: int,
        gcn_width: int,
        gcn_depth: int,
        without: Collection[str] = (),
    ) -> None:
        """without: Keys of EDGE_GROUPS to remove, or "gcn" to skip the graph network."""
        super().__init__()
        self.uses_gcn = gcn_depth > 0 and "gcn" not in without
        self.gcn = GraphNetwork(
            input_width=input_width, width=gcn_width, depth=gcn_depth, without=without
        )
        self.word = nn.Linear(input_width, word_width)
        self.roles = nn.Linear(word_width, 2)
        self.ends = nn.Linear(word_width, 2 * pair_width)
        self.bilinear = nn.Linear(word_width, 2 * BILINEAR_COUNT * KEY_WIDTH)
        self.mix = nn.Linear(BILINEAR_COUNT, pair_width)
        self.distances = nn.Parameter(torch.zeros(DISTANCE_BUCKETS, pair_width))
        self.hidden = nn.Linear(pair_width, pair_width)
        self.output = nn.Linear(pair_width, 8)  # link, stated, certainties; padded for alignment
        self.pointer_queries = nn.Linear(word_width, POINTER_COUNT * KEY_WIDTH)
        self.pointer_keys = nn.Linear(word_width, POINTER_COUNT * KEY_WIDTH)
        self.pointer_distances = nn.Parameter(torch.zeros(DISTANCE_BUCKETS, POINTER_COUNT))
        nn.init.constant_(self.roles.bias, -3)
        nn.init.constant_(self.output.bias[:1], -2)

    def forward(self, inputs: LinkInputs) -> LinkScores:
        states, dropout = inputs.words.states, inputs.dropout
        if self.uses_gcn:
            residual = self.gcn(inputs.words, inputs.features, dropout)
            if dropout:  # in whole windows, so that a wrong parse does little harm
                residual = residual * (torch.rand_like(residual[:, :1, :1]) >= dropout)
            states = states + residual
        words = functional.gelu(self.word(functional.dropout(states, dropout, dropout > 0)))
        roles = self.roles(words).float()
        candidates, is_candidate = select_candidates(roles.detach(), inputs)
        pairs = self.score_pairs(gather_words(words, candidates), candidates).float()
        priors = functional.logsigmoid(gather_words(roles, candidates))
        links = pairs[..., 0] + priors[:, :, None, 0] + priors[:, None, :, 1]
        is_pair = is_candidate[:, :, None] & is_candidate[:, None]
        is_pair = is_pair & (candidates[:, :, None] != candidates[:, None])
        phrases, signals = self.score_boundaries(words, candidates, inputs.words.mask)
        if not inputs.is_training:  # in training the parser's sentences would mask some targets
            sentences = inputs.features[..., Feature.SENTENCE]
            is_outside = sentences.gather(1, candidates)[..., None] != sentences[:, None]
            phrases = phrases.masked_fill(is_outside[:, :, None], MASKED)
        return LinkScores(
            candidates=candidates,
            roles=roles,
            links=links.masked_fill(~is_pair, MASKED),
            stated=pairs[..., 1],
            certainties=pairs[..., 2 : 2 + len(CERTAINTIES)],
            phrases=phrases,
            signals=signals,
        )

    def score_pairs(self, words: Tensor, candidates: Tensor) -> Tensor:
        """Map the candidates' states, (b, k, word width), to logits, (b, k, k, outputs)."""
        queries, keys = self.bilinear(words).unflatten(-1, (2, BILINEAR_COUNT, -1)).unbind(2)
        products = torch.einsum("bihd,bjhd->bijh", queries, keys) / 3
        causes, effects = self.ends(words).chunk(2, -1)
        distances = embed_distances(candidates[:, None] - candidates[:, :, None], self.distances)
        pairs = functional.gelu(
            self.mix(products) + distances + causes[:, :, None] + effects[:, None]
        )
        return self.output(pairs + functional.gelu(self.hidden(pairs)))

    def score_boundaries(
        self, words: Tensor, candidates: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Return `LinkScores.phrases` and `LinkScores.signals`. A phrase contains its trigger."""
        queries = self.pointer_queries(gather_words(words, candidates))
        queries, keys = (
            vectors.unflatten(-1, (POINTER_COUNT, -1))
            for vectors in (queries, self.pointer_keys(words))
        )
        offsets = torch.arange(words.shape[1], device=words.device) - candidates[..., None]
        logits = torch.einsum("bihd,bjhd->bihj", queries, keys) / 3
        logits = (logits + embed_distances(offsets, self.pointer_distances).mT).float()
        logits = logits.masked_fill(~mask[:, None, None], MASKED)
        phrases = logits[:, :, :2].masked_fill(torch.stack([offsets > 0, offsets < 0], 2), MASKED)
        return phrases, logits[:, :, 2:].unflatten(2, (2, 2))


def select_candidates(roles: Tensor, inputs: LinkInputs) -> tuple[Tensor, Tensor]:
    """Return the indices of the words to pair, (b, k), and which of those are not padding.

    Prediction takes the likely words, so a window's result does not depend on its batch. Training
    fills a quarter of the window with the required words, the likely ones and a random few.
    """
    probabilities = roles.amax(-1).sigmoid()
    priorities = (probabilities + inputs.required).masked_fill(~inputs.allowed, -1)
    if inputs.is_training:
        priorities = priorities + MIN_ROLE_PROBABILITY * torch.rand_like(priorities) ** 8
        minimum, count = 0.0, min(roles.shape[1], roles.shape[1] // 4 + 12)
    else:
        minimum = MIN_ROLE_PROBABILITY
        count = max(int((priorities >= minimum).sum(1).max()), 1)
    values, candidates = priorities.topk(count, dim=1)
    return candidates, values >= minimum
