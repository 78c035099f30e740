"""The pair encoder that the coreference, order and causality models share."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .inputs import PairInputs
from .layers import FeatureSum, Standardize


class PairEncoder(nn.Module):
    """Computes a hidden state for each ordered pair of events."""

    def __init__(
        self,
        *,
        vector_layers: int,
        vector_width: int,
        attention_width: int,
        similarity_width: int,
        event_width: int,
        width: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.standardize_vectors = Standardize(vector_layers * vector_width)
        self.standardize_attention = Standardize(attention_width)
        self.attention = nn.Sequential(nn.Dropout(dropout), nn.Linear(attention_width, width))
        self.similarities = nn.Linear(similarity_width + vector_layers, width)
        self.features = FeatureSum(width)
        self.event_features = FeatureSum(2 * width)
        self.events = nn.Linear(event_width, 4 * width, bias=False)
        self.output = nn.Sequential(nn.GELU(), nn.Linear(width, width), nn.GELU())

    @staticmethod
    def infer_dimensions(sample: PairInputs) -> dict[str, int]:
        return {
            "vector_layers": sample.events.vectors.shape[1],
            "vector_width": sample.events.vectors.shape[2],
            "attention_width": sample.attention.shape[1],
            "similarity_width": sample.similarities.shape[2],
        }

    def fit(self, samples: Sequence[PairInputs]) -> None:
        self.standardize_vectors.fit(
            torch.cat([sample.events.vectors.flatten(1) for sample in samples])
        )
        self.standardize_attention.fit(torch.cat([sample.attention for sample in samples]))

    def standardize_event_vectors(self, pairs: PairInputs) -> Tensor:
        """Return the events' standardised encoder vectors, (n, layers, encoder width)."""
        vectors = pairs.events.vectors
        return self.standardize_vectors(vectors.flatten(1)).view_as(vectors)

    def forward(
        self,
        pairs: PairInputs,
        events: Tensor,
        paths: Tensor | None = None,
        extra_states: tuple[Tensor, Tensor] | None = None,
    ) -> Tensor:
        """Return the pair states, (n, n, width).

        events: (n, event width) The event representations.
        paths: (r, width) The dependency path representations.
        extra_states: (k,) and (k, width) Cells, and the vectors to add to their states.
        """
        unit_vectors = nn.functional.normalize(
            self.standardize_event_vectors(pairs), dim=-1
        ).transpose(0, 1)
        cosines = (unit_vectors @ unit_vectors.mT).permute(1, 2, 0)
        state = self.similarities(torch.cat([pairs.similarities, 4 * cosines], -1))
        state = state + self.features(pairs.distances)

        first, second, left, right = self.events(events).chunk(4, -1)
        as_first, as_second = self.event_features(pairs.events.features).chunk(2, -1)
        state = state + (first + as_first)[:, None] + (second + as_second)
        state = state.addcmul(left[:, None], right)

        attention = self.attention(self.standardize_attention(pairs.attention))
        syntax = self.features(pairs.paths) + (0 if paths is None else paths)
        flat_state = state.flatten(0, 1).index_add_(0, pairs.attention_cells, attention)
        if extra_states is not None:
            flat_state.index_add_(0, *extra_states)
        return self.output(flat_state.index_add_(0, pairs.path_cells, syntax)).view_as(state)
