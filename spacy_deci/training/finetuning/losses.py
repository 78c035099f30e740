"""The two losses of the causal head: one fits the corrections, the other the previous weights.

Shapes are those of `LinkScores`: b windows, n words and k candidate words.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from ...doc.links import CausalLink
from ...models import link_loss
from ...models.link_loss import LinkTargets, compute_link_loss
from ...models.link_scorer import (
    CERTAINTIES,
    MASKED,
    MIN_ROLE_PROBABILITY,
    LinkInputs,
    LinkScorer,
    LinkScores,
)

MARGIN = 1.5
"""A pair has no loss once its logit is this far on the correct side of the threshold."""

MIN_ROLE_LOGIT = math.log(MIN_ROLE_PROBABILITY / (1 - MIN_ROLE_PROBABILITY))
"""In prediction, a word below this is not scored as a link end at all."""

DETAIL_WEIGHT = 0.03
FACTUAL_INDICES = [CERTAINTIES.index(name) for name in CausalLink.certainties]


def compute_correction_loss(scores: LinkScores, targets: LinkTargets, threshold: float) -> Tensor:
    """Return a hinge loss on the links, plus cross-entropy on their phrases, signal, kind and
    certainty. Unlike cross-entropy, a hinge does not move the weights for a correct prediction.

    threshold: The logit above which the decoder returns a link.
    """
    is_link = torch.zeros_like(targets.judged)
    window, cause, effect = targets.ends[targets.certainties[:, FACTUAL_INDICES].sum(1) > 0].T
    is_link[window, cause, effect] = True
    windows = torch.arange(len(is_link), device=is_link.device)[:, None, None]
    pairs = windows, scores.candidates[:, :, None], scores.candidates[:, None]
    logits = scores.links + scores.certainties.log_softmax(-1)[..., FACTUAL_INDICES].logsumexp(-1)
    is_judged = targets.judged[pairs] & (scores.links > MASKED)
    margins = torch.where(is_link[pairs], logits - threshold, threshold - logits)[is_judged]
    roles = torch.cat([scores.roles[window, cause, 0], scores.roles[window, effect, 1]])
    violations = (MARGIN - torch.cat([margins, roles - MIN_ROLE_LOGIT])).relu()
    hinge = functional.smooth_l1_loss(violations, torch.zeros_like(violations), reduction="sum")
    details = scores._replace(links=scores.links.detach(), roles=scores.roles.detach())
    return hinge + DETAIL_WEIGHT * compute_link_loss(details, targets)


def compute_distillation_loss(
    student: LinkScorer, teacher: LinkScorer, inputs: LinkInputs
) -> Tensor:
    """Return the cross-entropy of the student's outputs under the teacher's probabilities. Its
    gradient is zero where the two agree."""
    actual = student(inputs)
    with torch.no_grad():
        # Priorities that are further apart than any two probabilities fix the candidates' order.
        ranks = 2.0 * torch.arange(actual.candidates.shape[1], 0, -1, device=actual.links.device)
        required = torch.zeros_like(inputs.required)
        required.scatter_(1, actual.candidates, ranks.expand_as(actual.candidates))
        expected = teacher(inputs._replace(required=required))
    link_weights = expected.links.sigmoid()
    end_weights = torch.maximum(link_weights.amax(1), link_weights.amax(2))
    roles = _compare_binary(actual.roles, expected.roles) * inputs.words.mask[..., None]
    pairs = _compare_binary(actual.links, expected.links) * (expected.links > MASKED)
    details = link_loss.KIND_WEIGHT * _compare_binary(actual.stated, expected.stated)
    certainties = _compare_categorical(actual.certainties, expected.certainties)
    details = details + link_loss.CERTAINTY_WEIGHT * certainties
    boundaries = _compare_categorical(actual.phrases, expected.phrases).sum(2)
    boundaries = boundaries + _compare_categorical(actual.signals, expected.signals).sum((2, 3))
    return (
        (pairs + link_weights * details).sum()
        + link_loss.ROLE_WEIGHT * roles.sum()
        + link_loss.BOUNDARY_WEIGHT * (end_weights * boundaries).sum()
    )


def _compare_binary(logits: Tensor, expected: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, expected.sigmoid(), reduction="none")


def _compare_categorical(logits: Tensor, expected: Tensor) -> Tensor:
    return -(expected.softmax(-1) * logits.log_softmax(-1)).sum(-1)
