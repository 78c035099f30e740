"""Fitting the causal head to corrections with the smallest change to its other predictions.

Only the linear layers that read word vectors change. Each step adds the loss on a batch of gold
windows to a distillation loss on a batch of replay windows, with noise added to their states as
data augmentation.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from random import Random
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

from ...components.head import Instance
from ...components.link_decoder import Calibration
from ...features.encoding import group_by_length
from ...features.targets import collate_links
from ...models.link_scorer import LinkScorer
from .losses import compute_correction_loss, compute_distillation_loss
from .optimization import collate_instances, cycle_batches, get_module, minimize_loss

BATCH_WORDS, REPLAY_BATCH_WORDS = 768, 512
LEARN_RATE = 1.5e-3
DISTILLATION_WEIGHT = 5.0

WEIGHT_DECAY = 8.0
"""It applies to the updates, so it pulls the weights towards their initial values."""

MAX_NOISE = 1.0
"""The largest standard deviation of the noise, relative to that of the word states."""

WHITENING_DAMPING = 0.1

HIDDEN_LAYERS = ("ends", "bilinear", "pointer_queries", "pointer_keys")
"""The trained layers of `LinkScorer` that read the output of its `word` layer."""


class WhitenedUpdate(nn.Module):
    """Parametrizes a weight as its initial value plus an update in whitened input coordinates.

    The optimizer then takes large steps along input directions that ordinary text hardly uses,
    where they change little else, and small steps along the dominant ones.
    """

    def __init__(self, weight: Tensor, whitening: Tensor) -> None:
        super().__init__()
        self.update = nn.Parameter(torch.zeros_like(weight))
        self.whitening = whitening

    def forward(self, weight: Tensor) -> Tensor:
        return weight + self.update @ self.whitening


def fit_link_head(
    head: Any, gold: Sequence[Instance], replay: Sequence[Instance], step_count: int, random: Random
) -> None:
    """Train `head`, an EventCausality, in place."""
    student = get_module(head)
    gold, replay = _apply_graph_network(head, gold), _apply_graph_network(head, replay)
    gold_batches = cycle_batches(gold, BATCH_WORDS, random)
    replay_batches = cycle_batches(replay, REPLAY_BATCH_WORDS, random)
    replay_states = torch.cat([instance.encoded.states for instance in replay])
    noise_scale = MAX_NOISE * replay_states.std(0)
    threshold = _compute_threshold_logit(head.threshold, Calibration(**head.cfg["calibration"]))
    teacher = deepcopy(student)
    teacher.uses_gcn = False

    def compute_loss() -> Tensor:
        batch = next(gold_batches)
        scores = student(collate_instances(head, batch))
        targets = collate_links([instance.targets for instance in batch], scores.links.device)
        inputs = collate_instances(head, next(replay_batches))
        states = inputs.words.states
        noise = noise_scale * torch.rand_like(states[:, :1, :1]) * torch.randn_like(states)
        inputs = inputs._replace(words=inputs.words._replace(states=states + noise))
        distillation = compute_distillation_loss(student, teacher, inputs)
        return (
            compute_correction_loss(scores, targets, threshold) + DISTILLATION_WEIGHT * distillation
        )

    with _prepare_for_training(student, replay_states) as parameters:
        minimize_loss(
            compute_loss,
            parameters,
            step_count=step_count,
            learn_rate=LEARN_RATE,
            weight_decay=WEIGHT_DECAY,
            description=f"Training {head.name}",
        )


@torch.no_grad()
def _apply_graph_network(head: Any, instances: Sequence[Instance]) -> list[Instance]:
    """Return the instances with the frozen graph network's residual added to their states."""
    module, results = get_module(head), []
    for indices in group_by_length([len(x.encoded.states) for x in instances], BATCH_WORDS):
        batch = [instances[index] for index in indices]
        inputs = collate_instances(head, batch)
        states = inputs.words.states
        if module.uses_gcn:
            states = states + module.gcn(inputs.words, inputs.features, 0.0)
        for instance, row in zip(batch, states, strict=True):
            encoded = instance.encoded._replace(states=row[: len(instance.encoded.states)])
            results.append(instance._replace(encoded=encoded))
    return results


@contextmanager
def _prepare_for_training(module: LinkScorer, states: Tensor) -> Iterator[list[nn.Parameter]]:
    """Bypass the graph network and yield the parameters to train. On exit, add them to the
    module's weights.

    states: (words, width) Typical inputs of the `word` layer.
    """
    with torch.no_grad():
        hidden_whitening = _compute_whitening(nn.functional.gelu(module.word(states)))
    updates = {module.word: WhitenedUpdate(module.word.weight, _compute_whitening(states))}
    for layer in (getattr(module, name) for name in HIDDEN_LAYERS):
        updates[layer] = WhitenedUpdate(layer.weight, hidden_whitening)
    for layer, update in updates.items():
        parametrize.register_parametrization(layer, "weight", update)
    uses_gcn, module.uses_gcn = module.uses_gcn, False
    try:
        yield [update.update for update in updates.values()]
    finally:
        module.uses_gcn = uses_gcn
        for layer in updates:
            parametrize.remove_parametrizations(layer, "weight")


def _compute_whitening(inputs: Tensor) -> Tensor:
    """Return the damped inverse square root of the inputs' second moment, scaled to mean 1."""
    values, vectors = torch.linalg.eigh(inputs.T @ inputs)
    return vectors * (values / values.mean() + WHITENING_DAMPING).rsqrt() @ vectors.T


def _compute_threshold_logit(threshold: float, calibration: Calibration) -> float:
    """Return the logit whose calibrated score is `threshold`."""
    clipped = min(max(threshold, 0.05), 0.95)
    return (math.log(clipped / (1 - clipped)) - calibration.intercept) / calibration.slope
