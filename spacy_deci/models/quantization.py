"""Compact storage of weights: large matrices in int8, with one scale for each group of values."""

from collections.abc import Mapping

import torch
from torch import Tensor

GROUP_SIZE = 64
MIN_QUANTIZED_SIZE = 100_000
SCALE_SUFFIX = ":scale"


def quantize_weights(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Return a state dict of about a quarter of the size. Small tensors stay in fp32."""
    stored = {}
    for name, weight in weights.items():
        is_large = weight.ndim == 2 and weight.numel() >= MIN_QUANTIZED_SIZE
        if is_large and weight.shape[1] % GROUP_SIZE == 0:
            groups = weight.float().unflatten(1, (-1, GROUP_SIZE))
            scales = (groups.abs().amax(-1, keepdim=True) / 127).clamp(min=1e-6).half()
            stored[name] = (groups / scales).round().clamp(-127, 127).to(torch.int8)
            stored[name + SCALE_SUFFIX] = scales
        else:
            stored[name] = weight.contiguous()
    return stored


def dequantize_weights(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Invert `quantize_weights`, up to its rounding."""
    return {
        name: (weight * stored[name + SCALE_SUFFIX].float()).flatten(1)
        if name + SCALE_SUFFIX in stored
        else weight
        for name, weight in stored.items()
        if not name.endswith(SCALE_SUFFIX)
    }
