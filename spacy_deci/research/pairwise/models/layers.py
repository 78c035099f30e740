"""Small layers that the modules share."""

import torch
from torch import Tensor, nn

from .inputs import FEATURE_TABLE_SIZE


class Standardize(nn.Module):
    """Scales each feature of the last dimension to mean 0 and standard deviation 1."""

    mean: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def fit(self, sample: Tensor) -> None:
        """Estimate the mean and the scale from an (n, width) `sample`."""
        if len(sample) > 1:
            self.mean = sample.float().mean(0)
            self.scale = 1 / sample.float().std(0).clamp_min(0.05)

    def forward(self, inputs: Tensor) -> Tensor:
        return (inputs - self.mean).mul_(self.scale)


class FeatureSum(nn.Module):
    """Embeds feature IDs, (..., f), and sums the embeddings, (..., width)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(FEATURE_TABLE_SIZE, width, mode="sum")
        nn.init.zeros_(self.table.weight)  # features unseen in training contribute 0

    def forward(self, ids: Tensor) -> Tensor:
        return self.table(ids.flatten(0, -2)).unflatten(0, ids.shape[:-1])


class NodeDropout(nn.Module):
    """Zeroes half the features and half the rows in training, to limit lexical overfitting."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training:
            return inputs
        return nn.functional.dropout(inputs, 0.5) * (
            torch.rand(len(inputs), 1, device=inputs.device) < 0.5
        )


class NeighborhoodPooling(nn.Module):
    """Adds to each pair's state the mean states of the other pairs of its two events."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mix = nn.Linear(2 * width, 2 * width)

    def forward(self, states: Tensor, candidate_mask: Tensor) -> Tensor:
        """Update the (n, n, width) `states`, given a symmetric (n, n) `candidate_mask`."""
        masked = states * candidate_mask[..., None]
        means = torch.cat([masked.sum(1), masked.sum(0)], -1) / candidate_mask.sum(
            1, True
        ).clamp_min(1)
        as_first, as_second = self.mix(means).chunk(2, -1)
        return states + nn.functional.gelu(as_first[:, None] + as_second)
