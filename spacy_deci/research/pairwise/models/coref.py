"""The event coreference model."""

from collections.abc import Sequence

from torch import Tensor, nn

from .inputs import PairInputs
from .layers import NodeDropout
from .pairs import PairEncoder


class CorefModule(nn.Module):
    """Scores whether two mentions refer to the same event."""

    def __init__(self, *, width: int, dropout: float, **sizes: int) -> None:
        super().__init__()
        self.events = nn.Sequential(nn.Linear(sizes["vector_width"], width), NodeDropout())
        self.pairs = PairEncoder(**sizes, event_width=width, width=width, dropout=dropout)
        self.output = nn.Linear(width, 1)
        nn.init.constant_(self.output.bias, -1.5)

    infer_dimensions = staticmethod(PairEncoder.infer_dimensions)

    def fit(self, samples: Sequence[PairInputs]) -> None:
        self.pairs.fit(samples)

    def forward(self, pairs: PairInputs) -> tuple[Tensor]:
        """Return a symmetric matrix of logits, (n, n)."""
        events = self.events(self.pairs.standardize_event_vectors(pairs)[:, -1])
        logits = self.output(self.pairs(pairs, events))[..., 0]
        return (logits + logits.T,)
