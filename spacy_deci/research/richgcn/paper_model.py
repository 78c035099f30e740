"""RichGCN as published: a GCN and a binary classifier, with no pair features."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from spacy_deci.research.pairwise.models.causality import BACKWARD, FORWARD, compute_link_loss
from spacy_deci.research.pairwise.models.gcn import GraphEncoder
from spacy_deci.research.pairwise.models.inputs import GraphOnlyInputs

MASKED_LOG_PROBABILITY = -1e4


class PaperModule(nn.Module):
    """Classifies event pairs as causal or not, from the GCN states of the two events."""

    def __init__(
        self,
        *,
        vector_width: int,
        schemes: int,
        width: int,
        gcn_depth: int,
        alpha: float,
        gamma: float,
        dropout: float,
        without: Sequence[str],
        initial_q: Mapping[str, float],
    ) -> None:
        super().__init__()
        self.gamma = gamma
        self.dropout = nn.Dropout(dropout)
        self.gcn = GraphEncoder(
            vector_width=vector_width,
            width=width,
            depth=gcn_depth,
            alpha=alpha,
            without=without,
            initial_q=initial_q,
        )
        self.earlier = nn.Linear(self.gcn.event_width, width)
        self.later = nn.Linear(self.gcn.event_width, width, bias=False)
        self.output = nn.Linear(width, 2 * schemes)

    @staticmethod
    def infer_dimensions(sample: GraphOnlyInputs) -> dict[str, int]:
        return {
            "vector_width": sample.graph.vectors.shape[1],
            "schemes": sample.candidates.shape[2],
        }

    def fit(self, samples: Sequence[GraphOnlyInputs]) -> None:
        """Do nothing, because this model does not standardize its inputs."""

    def classify_pairs(self, events: Tensor) -> Tensor:
        """Return log P(.|D, e_s, e_t) of section 2.3, (n, n, schemes, 2), given each [h, h'].

        The first layer's product with V = [h_s, h_t, h'_s, h'_t] is a sum of one term for each
        of the two events, so V itself is never built.
        """
        hidden = (self.earlier(events)[:, None] + self.later(events)).relu()
        return self.output(hidden).unflatten(-1, (-1, 2)).log_softmax(-1)

    def forward(self, inputs: GraphOnlyInputs) -> tuple[Tensor, Tensor]:
        """Return the (n, n, schemes, 3) log-probabilities and the regularizer, gamma L_reg.

        The model is undirected, so every link has the class FORWARD.
        """
        graph, candidates = inputs
        vectors = self.dropout(graph.vectors)
        nodes, regularizer = self.gcn(graph, vectors)
        events = (nodes if self.gcn.has_event_nodes else vectors)[: len(candidates)]
        no_link, link = self.classify_pairs(events).unbind(-1)
        link = link.masked_fill(~candidates, MASKED_LOG_PROBABILITY)
        log_probabilities = torch.stack(
            [no_link, link, torch.full_like(no_link, MASKED_LOG_PROBABILITY)], -1
        )
        return log_probabilities, self.gamma * regularizer

    @staticmethod
    def compute_loss(outputs: tuple[Tensor, ...], loss_mask: Tensor, target_mask: Tensor) -> Tensor:
        """Return L = L_pred + gamma L_reg for one document. L_pred is summed over its pairs."""
        log_probabilities, penalty = outputs
        undirected_targets = target_mask.clone()
        undirected_targets[:, FORWARD] |= target_mask[:, BACKWARD]
        return compute_link_loss(log_probabilities[loss_mask], undirected_targets) + penalty
