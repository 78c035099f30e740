"""The causality model: a GCN, a pair scorer and a refinement pass."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .gcn import GraphEncoder
from .inputs import CausalityInputs
from .layers import FeatureSum, NeighborhoodPooling, NodeDropout, Standardize
from .pairs import PairEncoder
from .refinement import Refinement

NONE, FORWARD, BACKWARD = range(3)


class CausalityModule(nn.Module):
    """Classifies event pairs, with one output for each annotation scheme.

    sources: The indices of the schemes whose links the refinement pass reads. None selects all.
    """

    def __init__(
        self,
        *,
        schemes: int,
        width: int,
        gcn_depth: int,
        alpha: float,
        gamma: float,
        dropout: float,
        without: Sequence[str],
        reads_statements: bool = False,
        neighbourhood: bool = False,
        sources: Sequence[int] | None = None,
        **sizes: int,
    ) -> None:
        super().__init__()
        vector_width = sizes["vector_width"]
        self.gamma = gamma
        self.standardize = Standardize(vector_width)
        self.gcn = GraphEncoder(
            vector_width=vector_width, width=width, depth=gcn_depth, alpha=alpha, without=without
        )
        self.node_dropout = NodeDropout()
        self.paths = nn.Linear(self.gcn.node_width, width, bias=False)
        self.pairs = PairEncoder(
            **sizes, event_width=self.gcn.event_width, width=width, dropout=dropout
        )
        self.statements = FeatureSum(width) if reads_statements else None
        self.neighbourhood = NeighborhoodPooling(width) if neighbourhood else None
        self.scorer = nn.Linear(width, schemes)
        self.sources = list(sources or range(schemes))
        self.refinement = Refinement(width=width, schemes=schemes, sources=len(self.sources))
        nn.init.constant_(self.scorer.bias, -3)

    @staticmethod
    def infer_dimensions(sample: CausalityInputs) -> dict[str, Any]:
        schemes = {
            "schemes": len(sample.crosses_sentences),
            "sources": sample.crosses_sentences.nonzero()[:, 0].tolist(),
        }
        return {**PairEncoder.infer_dimensions(sample.pairs), **schemes}

    def fit(self, samples: Sequence[CausalityInputs]) -> None:
        self.standardize.fit(torch.cat([sample.graph.vectors for sample in samples]))
        self.pairs.fit([sample.pairs for sample in samples])

    def forward(self, inputs: CausalityInputs) -> tuple[Tensor, Tensor, Tensor]:
        """Return both passes' log-probabilities and the weighted regularizer, gamma L_reg.

        The log-probabilities are (n, n, schemes, 3), for NONE, FORWARD and BACKWARD.
        """
        graph, pairs, statements, coreference, candidates, _ = inputs
        event_count = len(coreference)
        vectors = self.standardize(graph.vectors)
        nodes, regularizer = self.gcn(graph, vectors)
        nodes = self.node_dropout(nodes)
        events = (
            nodes[:event_count]
            if self.gcn.has_event_nodes
            else self.node_dropout(vectors[:event_count])
        )

        path_nodes = torch.where(pairs.path_words < 0, -1, graph.token_nodes[pairs.path_words])
        padded = nn.functional.pad(self.paths(nodes), (0, 0, 1, 0))
        paths = nn.functional.embedding_bag(path_nodes + 1, padded, mode="mean", padding_idx=0)
        statement_states = self.statements and (
            statements.cells,
            self.statements(statements.features),
        )
        states = self.pairs(pairs, events, paths, statement_states)
        if self.neighbourhood:
            states = self.neighbourhood(states, candidates.any(2))
        first_pass = compute_direction_log_probs(self.scorer(states), candidates)

        within_sentence = (
            coreference.new_zeros(event_count * event_count)
            .index_fill_(0, pairs.path_cells, 1)
            .view(event_count, event_count)
        )
        links = first_pass[:, :, self.sources, FORWARD].detach().exp()
        second_pass = compute_direction_log_probs(
            self.refinement(states, links, coreference, within_sentence), candidates
        )
        return first_pass, second_pass, self.gamma * regularizer

    @staticmethod
    def compute_loss(outputs: tuple[Tensor, ...], loss_mask: Tensor, target_mask: Tensor) -> Tensor:
        """Return the sum of both passes' losses and the regularizer.

        loss_mask: (n, n, schemes) Selects k outputs.
        target_mask: (k, 3) Their correct classes.
        """
        first_pass, second_pass, penalty = outputs
        return (
            compute_link_loss(first_pass[loss_mask], target_mask)
            + compute_link_loss(second_pass[loss_mask], target_mask)
            + penalty
        )


def compute_direction_log_probs(link_logits: Tensor, candidates: Tensor) -> Tensor:
    """Convert (n, n, schemes) "row causes column" logits to log-probabilities of the 3 classes."""
    link_logits = link_logits.masked_fill(~candidates, -1e4)
    logits = torch.stack([torch.zeros_like(link_logits), link_logits, link_logits.transpose(0, 1)])
    return logits.log_softmax(0).permute(1, 2, 3, 0)


def compute_link_loss(log_probabilities: Tensor, target_mask: Tensor) -> Tensor:
    """Return L_pred of section 2.3, summed over k pairs. Both tensors are (k, 3).

    target_mask: The correct classes. An undirected link has two.
    """
    return -log_probabilities.masked_fill(~target_mask, -torch.inf).logsumexp(-1).sum()
