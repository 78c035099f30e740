"""The training loss of the causal head. Targets are probabilities, so they can be a teacher's."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from .link_scorer import MASKED, LinkScores

UNKNOWN = -1
"""In place of a word index, or of the `stated` target, that the corpus does not annotate."""

ROLE_WEIGHT, RANKING_WEIGHT, BOUNDARY_WEIGHT, KIND_WEIGHT, CERTAINTY_WEIGHT = (
    0.5,
    0.5,
    0.25,
    0.3,
    1.5,
)


class LinkTargets(NamedTuple):
    """The m gold links of a batch of b windows with n words.

    judged: (b, n, n) The pairs that were annotated.
    complete: (b, n) The words whose links were all annotated.
    ends: (m, 3) Window, cause, effect.
    boundaries: (m, 6) First and last word of the cause's phrase, the effect's and the signal.
    weights, stated: (m,) The probability of the link, and that it is stated.
    certainties: (m, len(CERTAINTIES)).
    """

    judged: Tensor
    complete: Tensor
    ends: Tensor
    boundaries: Tensor
    weights: Tensor
    stated: Tensor
    certainties: Tensor


def find_link_ends(targets: LinkTargets) -> Tensor:
    """Return each word's highest target as a cause and as an effect: (b, n, 2)."""
    window, cause, effect = targets.ends.T
    roles = torch.zeros((*targets.complete.shape, 2), device=window.device)
    indices = 2 * (window * roles.shape[1] + torch.stack([cause, effect]))
    indices[1] += 1
    roles.view(-1).scatter_reduce_(0, indices.flatten(), targets.weights.repeat(2), "amax")
    return roles


def compute_link_loss(scores: LinkScores, targets: LinkTargets) -> Tensor:
    """Return the loss, summed over the batch."""
    batch_size, candidate_count = scores.candidates.shape
    device = scores.candidates.device
    slots = torch.full(targets.complete.shape, UNKNOWN, device=device)
    slots.scatter_(
        1, scores.candidates, torch.arange(candidate_count, device=device).expand(batch_size, -1)
    )
    window = targets.ends[:, 0]
    cause, effect = slots[window[:, None], targets.ends[:, 1:]].T
    is_scored = (cause >= 0) & (effect >= 0) & (scores.links[window, cause, effect] > MASKED)
    weights, pair = targets.weights * is_scored, (window, cause, effect)

    rows = torch.arange(batch_size, device=device)[:, None, None]
    judged = targets.judged[rows, scores.candidates[:, :, None], scores.candidates[:, None]]
    expected = torch.zeros_like(scores.links).index_put_(pair, weights, accumulate=True)
    loss = _sum_cross_entropy(scores.links, expected.clamp(max=1), judged)
    roles = find_link_ends(targets)
    is_known = targets.complete[..., None] | (roles > 0)
    loss = loss + ROLE_WEIGHT * _sum_cross_entropy(scores.roles, roles, is_known)

    competitors = scores.links.masked_fill(~judged, MASKED)
    ranking = competitors.log_softmax(2)[pair] + competitors.log_softmax(1)[pair]
    signals = scores.signals[window, cause, 0] + scores.signals[window, effect, 1]
    pointers = torch.cat(
        [scores.phrases[window, cause], scores.phrases[window, effect], signals], 1
    )
    boundaries = pointers.log_softmax(-1).gather(2, targets.boundaries.clamp(min=0)[..., None])
    boundaries = (boundaries[..., 0].clamp(min=-30) * (targets.boundaries != UNKNOWN)).sum(1)
    certainty = (scores.certainties[pair].log_softmax(-1) * targets.certainties).sum(1)
    likelihood = (
        RANKING_WEIGHT * ranking.clamp(min=-60)
        + BOUNDARY_WEIGHT * boundaries
        + CERTAINTY_WEIGHT * certainty
    )
    kind_weights = KIND_WEIGHT * weights * (targets.stated != UNKNOWN)
    kind_loss = _sum_cross_entropy(scores.stated[pair], targets.stated.clamp(min=0), kind_weights)
    return loss + kind_loss - (weights * likelihood).sum()


def _sum_cross_entropy(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, targets, weights.float(), reduction="sum")
