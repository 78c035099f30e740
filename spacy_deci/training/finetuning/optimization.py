"""The batching and the optimizer loop that all heads share."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import trange

from ...components.head import Head, Instance
from ...components.head_models import get_deferred_module
from ...features.encoding import collate_words, group_by_length

WARMUP_SHARE = 0.07
MAX_GRADIENT_NORM = 10.0
LENGTH_JITTER = 0.15


def get_module(head: Head) -> Any:
    return get_deferred_module(head.model).module


def collate_instances(head: Head, instances: Sequence[Instance]) -> Any:
    """Return the input of the head's module, without dropout."""
    device = next(get_module(head).parameters()).device
    return head.collate(instances, collate_words([x.encoded for x in instances], device), 0.0)


def cycle_batches(
    instances: Sequence[Instance], word_count: int, random: Random
) -> Iterator[list[Instance]]:
    """Yield batches of about `word_count` words, in a new grouping and order in each epoch."""
    while instances:
        lengths = [
            round(len(x.encoded.states) * (1 + random.uniform(-LENGTH_JITTER, LENGTH_JITTER)))
            for x in instances
        ]
        batches = list(group_by_length(lengths, word_count))
        random.shuffle(batches)
        yield from ([instances[index] for index in batch] for batch in batches)


def minimize_loss(
    compute_loss: Callable[[], Tensor],
    parameters: Sequence[nn.Parameter],
    *,
    step_count: int,
    learn_rate: float,
    description: str,
    weight_decay: float = 0.0,
) -> None:
    """Run AdamW, with a learning rate that rises to `learn_rate` and then falls linearly to 0."""
    optimizer = torch.optim.AdamW(
        parameters, betas=(0.9, 0.98), weight_decay=weight_decay, fused=True
    )
    for step in trange(step_count, desc=description, unit=" steps", leave=False, disable=None):
        factor = min((step + 1) / (WARMUP_SHARE * step_count), 1 - step / step_count)
        optimizer.param_groups[0]["lr"] = learn_rate * factor
        compute_loss().backward(inputs=parameters)
        nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT_NORM)
        optimizer.step()
        optimizer.zero_grad()
