"""The GCN over the interaction graph: sections 2.2 and 2.3 of Tran Phu and Nguyen (2021)."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn

from spacy_deci.util.errors import DeciError

from .inputs import BINARY_EDGES, NODE_KINDS, GraphInputs

INITIAL_Q = {
    "sentence": 4.0,
    "coreference": 6.0,
    "span": 6.0,
    "dependency": 6.0,
    "context": 6.0,
    "wordnet": 3.0,
    "self": 8.0,
}
"""The initial weight of each edge type in equation 2.

That equation is a softmax over hundreds of nodes. With small weights it is almost uniform, and no
edge exceeds alpha. The self edge is in the authors' code, but not in the paper.
"""

GRAPHS = ("full", "sparse")
ABLATION_PARTS = (*INITIAL_Q, "combination", "entities", "events", *GRAPHS)
"""The valid values of `without`: the ablations of section 3.3."""


class GraphEncoding(NamedTuple):
    """The output of the GCN.

    nodes: (m, node width) The concatenation of H and H'.
    regularizer: L_reg.
    """

    nodes: Tensor
    regularizer: Tensor


class GraphEncoder(nn.Module):
    """Runs the GCN over the full graph and its thresholded, sparse copy.

    without: The parts to ablate. Without "combination", each edge type forms a separate graph.
        Without "full" and "sparse", the node states are the input vectors.
    """

    q_masks: Tensor
    is_ablated_kind: Tensor

    def __init__(
        self,
        *,
        vector_width: int,
        width: int,
        depth: int,
        alpha: float,
        without: Collection[str] = (),
        initial_q: Mapping[str, float] = INITIAL_Q,
    ) -> None:
        super().__init__()
        validate_ablation_parts(without)
        self.alpha = alpha
        self.keys = nn.Linear(vector_width, width // 2)
        self.queries = nn.Linear(vector_width, width // 2)
        self.q = nn.Parameter(torch.tensor([float(initial_q[kind]) for kind in INITIAL_Q]))
        widths = [vector_width] + [width] * (depth - 1)
        self.layers = nn.ModuleList(
            nn.Linear(input_width, width, bias=False) for input_width in widths
        )

        edge_kinds = {kind for kind in INITIAL_Q if kind not in without}
        separate_groups = [
            edge_kinds & {kind, "self"} for kind in INITIAL_Q if kind in edge_kinds - {"self"}
        ]
        groups = separate_groups if "combination" in without and separate_groups else [edge_kinds]
        masks = torch.tensor([[kind in group for kind in INITIAL_Q] for group in groups])
        self.register_buffer("q_masks", masks, persistent=False)
        is_ablated_kind = torch.tensor([kind in without for kind in NODE_KINDS])
        self.register_buffer("is_ablated_kind", is_ablated_kind, persistent=False)
        self.graphs = [graph for graph in GRAPHS if graph not in without]
        self.has_event_nodes = "events" not in without
        self.node_width = len(self.graphs) * len(groups) * width or vector_width
        self.event_width = self.node_width if self.has_event_nodes else vector_width

    def compute_context_edges(self, vectors: Tensor, ablated_nodes: Tensor) -> Tensor:
        """Return the (m, m) context edges of equation 1, as scaled dot-product attention."""
        keys = self.keys(vectors)
        return _normalize_rows(
            keys * keys.shape[1] ** -0.5 @ self.queries(vectors).T, ablated_nodes
        )

    def compute_adjacencies(self, graph: GraphInputs, vectors: Tensor) -> list[Tensor]:
        """Return the (m, m) adjacency matrix A, or one for each edge type without "combination"."""
        ablated_nodes = self.is_ablated_kind[graph.node_kinds].nonzero()[:, 0]
        context = self.compute_context_edges(vectors, ablated_nodes)
        return [
            combine_edges(graph, context, self.q * mask, ablated_nodes) for mask in self.q_masks
        ]

    def convolve_nodes(self, adjacency: Tensor, projected: Tensor) -> Tensor:
        """Return the last H_l = ReLU(A H_l-1 W_l), (m, width). `projected` is H_0 W_1."""
        states = (adjacency @ projected).relu()
        for layer in list(self.layers)[1:]:
            states = (adjacency @ layer(states)).relu()
        return states

    def forward(self, graph: GraphInputs, vectors: Tensor) -> GraphEncoding:
        """Encode `graph`, given the node `vectors` H_0, (m, encoder width)."""
        zero = 0 * self.q.sum()  # has a gradient, unlike a constant
        if not self.graphs:
            return GraphEncoding(vectors, zero)
        full = self.compute_adjacencies(graph, vectors)
        sparse = [nn.functional.threshold(adjacency, self.alpha, 0.0) for adjacency in full]
        projected = self.layers[0](vectors)
        states = [
            torch.cat([self.convolve_nodes(adjacency, projected) for adjacency in adjacencies], -1)
            for name, adjacencies in zip(GRAPHS, (full, sparse), strict=True)
            if name in self.graphs
        ]
        if len(states) == 1:
            return GraphEncoding(states[0], zero)
        is_present = ~self.is_ablated_kind[graph.node_kinds]
        return GraphEncoding(torch.cat(states, -1), compute_regularizer(*states)[is_present].mean())


def combine_edges(graph: GraphInputs, context: Tensor, q: Tensor, ablated_nodes: Tensor) -> Tensor:
    """Return the (m, m) matrix of equation 2: the row softmax of the edges weighted by `q`."""
    context_weight, wordnet_weight, self_weight = q[len(BINARY_EDGES) :]
    scores = (context_weight * context).addcmul_(wordnet_weight, graph.wordnet).flatten()
    diagonal = torch.arange(0, len(scores), len(context) + 1, device=scores.device)
    scores.index_add_(0, graph.edge_cells, q.index_select(0, graph.edge_kinds))
    scores.index_add_(0, diagonal, self_weight.expand(len(context)))
    return _normalize_rows(scores.view_as(context), ablated_nodes)


def compute_regularizer(full: Tensor, sparse: Tensor) -> Tensor:
    """Return the terms of L_reg in section 2.3: each node's squared distance from H to H', (m,)."""
    return (full - sparse).square().sum(-1)


def validate_ablation_parts(without: Collection[str]) -> None:
    if unknown := sorted(set(without) - set(ABLATION_PARTS)):
        raise DeciError(
            f"Unknown graph part {unknown[0]!r}. Expected one of {', '.join(ABLATION_PARTS)}."
        )


def _normalize_rows(scores: Tensor, ablated_nodes: Tensor) -> Tensor:
    """Apply a softmax to each row of `scores`, excluding the columns of `ablated_nodes`."""
    return (
        scores.index_fill(1, ablated_nodes, -torch.inf) if len(ablated_nodes) else scores
    ).softmax(-1)
