"""A GCN over the interaction graph: sections 2.2 and 2.3 of Tran Phu and Nguyen (2021).

The nodes are words. The paper learns one adjacency matrix; this learns several, so that a word can
read its syntactic head apart from its dependents.
"""

from collections.abc import Collection

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batch import Feature, WordBatch

EDGE_KINDS = ("self", "head", "dependent", "sentence", "coreference", "wordnet")
EDGE_GROUPS = {
    "dependency": ("head", "dependent"),
    "sentence": ("sentence",),
    "coreference": ("coreference",),
    "wordnet": ("wordnet",),
}
"""The kinds of edge that an ablation can remove. "dependency" includes the labels."""

DEPENDENCY_LABEL_COUNT = 64

INITIAL_Q = (
    (4.0, 8.0, 0.0, 0.0, 0.0, 0.0),
    (4.0, 0.0, 8.0, 0.0, 0.0, 0.0),
    (4.0, 0.0, 0.0, 0.0, 8.0, 6.0),
    (0.0, 0.0, 0.0, 4.0, 0.0, 0.0),
)
"""Each adjacency matrix's initial weight for each of EDGE_KINDS."""


def build_edges(features: Tensor) -> Tensor:
    """Return which of EDGE_KINDS join each pair of words: (b, kinds, n, n)."""

    def match(first: Feature, second: Feature) -> Tensor:
        values = features[:, :, None, first]
        return (values == features[:, None, :, second]) & (values != 0)

    positions = torch.arange(features.shape[1], device=features.device)
    offsets = positions - positions[:, None]
    is_self = (offsets == 0).expand(len(features), -1, -1)
    is_head = (offsets == features[:, :, None, Feature.HEAD_OFFSET]) & ~is_self
    is_hyponym = match(Feature.HYPERNYM, Feature.SENSE)
    is_sibling = match(Feature.SENSE, Feature.SENSE) | match(Feature.HYPERNYM, Feature.HYPERNYM)
    edges = (
        is_self,
        is_head,
        is_head.mT,
        match(Feature.SENTENCE, Feature.SENTENCE),
        match(Feature.ENTITY_CHAIN, Feature.ENTITY_CHAIN) & ~is_self,
        (is_sibling | is_hyponym | is_hyponym.mT) & ~is_self,
    )
    return torch.stack(edges, 1)


class GraphNetwork(nn.Module):
    """Computes a residual for the word states, which is zero before training."""

    edge_mask: Tensor

    def __init__(
        self, *, input_width: int, width: int, depth: int, without: Collection[str] = ()
    ) -> None:
        super().__init__()
        self.input = nn.Linear(input_width, width)
        self.labels = nn.Embedding(DEPENDENCY_LABEL_COUNT, width)
        self.context = nn.Linear(width, 2 * width)
        self.q = nn.Parameter(torch.tensor(INITIAL_Q))
        self.layers = nn.ModuleList(nn.Linear(width, width) for _ in range(depth))
        self.output = nn.Linear(width, input_width)
        nn.init.normal_(self.labels.weight, std=0.2)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)
        removed = {kind for group in without for kind in EDGE_GROUPS.get(group, ())}
        edge_mask = torch.tensor([kind not in removed for kind in EDGE_KINDS])
        self.register_buffer("edge_mask", edge_mask, persistent=False)

    def forward(self, words: WordBatch, features: Tensor, dropout: float) -> Tensor:
        """Return (b, n, input width). `dropout` removes whole kinds of edge from a window."""
        kept = self.edge_mask.expand(len(words.states), -1)
        if dropout:
            kept = kept & (torch.rand(kept.shape, device=kept.device) >= dropout)
        has_labels = kept[:, None, EDGE_KINDS.index("head")]
        labels = self.labels(features[..., Feature.DEPENDENCY] * has_labels)
        nodes = self.input(words.states) + labels
        adjacency = self.compute_adjacency(nodes, build_edges(features), kept, words.mask)
        for layer in self.layers:
            nodes = nodes + self.convolve(adjacency, layer(nodes))
        return self.output(nodes)

    def compute_adjacency(self, nodes: Tensor, edges: Tensor, kept: Tensor, mask: Tensor) -> Tensor:
        """Equations 1 and 2: add the context edges to the others, weighted by q, and normalise
        each row. Returns (b, matrices, n, n)."""
        keys, queries = (
            self.context(nodes).unflatten(-1, (2, len(self.q), -1)).permute(2, 0, 3, 1, 4)
        )
        context = (keys * keys.shape[-1] ** -0.5) @ queries.mT
        weighted = (self.q * kept[:, None]) @ edges.flatten(2).to(context.dtype)
        scores = context + weighted.view_as(context)
        return scores.masked_fill(~mask[:, None, None], -torch.inf).softmax(-1)

    def convolve(self, adjacency: Tensor, projected: Tensor) -> Tensor:
        """Section 2.3: ReLU(A H W), where each matrix mixes its own share of the columns."""
        column_groups = projected.unflatten(-1, (len(self.q), -1)).transpose(1, 2)
        return functional.relu(adjacency @ column_groups).transpose(1, 2).flatten(2)
