"""Selecting the device that Thinc and PyTorch run on."""

import sys
from importlib.util import find_spec

lazy from thinc.api import require_gpu

from .errors import DeciError


def activate_gpu(gpu_id: int) -> None:
    """Run subsequently loaded models on GPU `gpu_id`, or on the CPU if it is negative."""
    if gpu_id < 0:
        return
    if sys.platform != "darwin" and find_spec("cupy") is None:
        raise DeciError(
            f"Can't use GPU {gpu_id}: CuPy is not installed. Install the `gpu` extra "
            "(uv pip install '.[gpu]'), or omit --gpu to run on the CPU."
        )
    try:
        require_gpu(gpu_id)
    except (ValueError, RuntimeError) as error:
        raise DeciError(f"Can't use GPU {gpu_id}: {error}") from error
