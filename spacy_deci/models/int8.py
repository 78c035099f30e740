"""A linear layer that multiplies in 8-bit integers and loses almost nothing."""

import platform

import torch
from torch import Tensor

OUTLIERS = 16


def supports_int8(device: torch.device) -> bool:
    is_x86 = platform.machine().lower() in ("x86_64", "amd64")
    return device.type == "cpu" and is_x86 and torch.backends.mkldnn.is_available()


class Int8Linear:
    """Maps (n, inputs) to (n, outputs).

    A few of a transformer's features are far larger than the rest, and would leave them no
    precision. Those are found on a sample input, and stay in floating point. The rest are scaled
    token by token, so no token's result depends on its neighbours. Weights get seven bits,
    because with eight the sums of a processor without VNNI saturate.
    """

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        self.outliers = sample.abs().amax(0).topk(OUTLIERS).indices
        self.exact_weight = torch.cat([weight[:, self.outliers].T, bias[None]])
        weight = weight.index_fill(1, self.outliers, 0)
        self.scales = weight.abs().amax(1).clamp_min(1e-12) / 63
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        integers = (weight / self.scales[:, None]).round().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(integers, None)

    def __call__(self, x: Tensor) -> Tensor:
        exact = torch.nn.functional.pad(x.index_select(1, self.outliers), (0, 1), value=1.0)
        x = x.index_fill(1, self.outliers, 0)
        scale = torch.maximum(x.amax(1), -x.amin(1)).clamp_min_(1e-12).div_(127)[:, None]
        integers = x.div_(scale).add_(128.5).int().byte()  # faster than in one step
        product = torch.ops.onednn.qlinear_pointwise(
            *(integers, 1.0, 128),
            *(self.packed, self.scales, self.zero_points, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        return product.mul_(scale).addmm_(exact, self.exact_weight)
