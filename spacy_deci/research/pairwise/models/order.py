"""The temporal order model."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .causality import compute_direction_log_probs
from .inputs import OrderInputs
from .layers import Standardize
from .pairs import PairEncoder

INITIAL_CUE_WEIGHTS = (4.0, 3.0)
"""The initial logit weights of the connective cue and the tense cue."""


class OrderModule(nn.Module):
    """Scores which of two events starts first.

    It has no NodeDropout, because the event vectors encode tense and aspect.
    """

    def __init__(self, *, width: int, dropout: float, **sizes: int) -> None:
        super().__init__()
        self.standardize = Standardize(sizes["vector_width"])
        self.words = nn.Sequential(nn.Dropout(dropout), nn.Linear(sizes["vector_width"], width))
        self.dropout = nn.Dropout(dropout)
        self.paths = nn.Linear(width, width, bias=False)
        self.pairs = PairEncoder(**sizes, event_width=width, width=width, dropout=dropout)
        self.output = nn.Linear(width, 1)
        self.cue_weights = nn.Parameter(torch.tensor(INITIAL_CUE_WEIGHTS))

    @staticmethod
    def infer_dimensions(sample: OrderInputs) -> dict[str, int]:
        return PairEncoder.infer_dimensions(sample.pairs)

    def fit(self, samples: Sequence[OrderInputs]) -> None:
        self.standardize.fit(torch.cat([sample.words for sample in samples]))
        self.pairs.fit([sample.pairs for sample in samples])

    def forward(self, inputs: OrderInputs) -> tuple[Tensor]:
        """Return the log-probabilities of NONE, FORWARD and BACKWARD, (n, n, 3)."""
        pairs, words, heads, cues, candidates = inputs
        words = self.words(self.standardize(words))
        padded = nn.functional.pad(self.paths(words), (0, 0, 1, 0))
        paths = nn.functional.embedding_bag(
            pairs.path_words + 1, padded, mode="mean", padding_idx=0
        )
        states = self.pairs(pairs, self.dropout(words[heads]), paths)
        logits = self.output(states) + (cues @ self.cue_weights)[..., None]
        return (compute_direction_log_probs(logits, candidates[..., None])[:, :, 0],)
