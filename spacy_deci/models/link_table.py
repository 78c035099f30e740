"""The causal head's likely pairs as a table: the format of predictions and of targets."""

from enum import IntEnum

import torch
from torch import Tensor

from .link_scorer import LinkScores

MIN_LINK_PROBABILITY = 0.02
MAX_SIGNAL_LENGTH = 8


class Column(IntEnum):
    """Word indices, with inclusive ends, and from LINK on probabilities. A signal that starts at
    the cause means none."""

    CAUSE = 0
    EFFECT = 1
    CAUSE_START = 2
    CAUSE_END = 3
    EFFECT_START = 4
    EFFECT_END = 5
    SIGNAL_START = 6
    SIGNAL_END = 7
    LINK = 8
    STATED = 9
    ASSERTED = 10
    HEDGED = 11
    HYPOTHETICAL = 12
    DENIED = 13


def tabulate_links(scores: LinkScores) -> tuple[Tensor, Tensor]:
    """Return each likely pair's window, (m,), in order, and its row, (m, len(Column))."""
    probabilities = scores.links.sigmoid()
    pair = window, cause, effect = (probabilities >= MIN_LINK_PROBABILITY).nonzero(as_tuple=True)
    signals = scores.signals[window, cause, 0] + scores.signals[window, effect, 1]
    signal_start = signals[:, 0].argmax(1, keepdim=True)
    lengths = torch.arange(signals.shape[-1], device=window.device) - signal_start
    is_invalid = (lengths < 0) | (lengths >= MAX_SIGNAL_LENGTH)
    columns = (
        scores.candidates[window, cause],
        scores.candidates[window, effect],
        scores.phrases[window, cause].argmax(-1),
        scores.phrases[window, effect].argmax(-1),
        signal_start,
        signals[:, 1].masked_fill(is_invalid, -torch.inf).argmax(1),
        probabilities[pair],
        scores.stated[pair].sigmoid(),
        scores.certainties[pair].softmax(-1),
    )
    return window, torch.column_stack([column.float() for column in columns])
