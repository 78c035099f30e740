"""The registered architectures: PyTorch modules wrapped as Thinc models.

A module's input dimensions depend on the encoder and the data, so it is built at initialization.
The dimensions are serialized with the weights.
"""

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

import torch
from thinc.api import ArgsKwargs, Model, get_torch_default_device

from spacy_deci.components.head_models import get_deferred_module, wrap_module

from ..models.causality import CausalityModule
from ..models.coref import CorefModule
from ..models.detector import DetectorModule
from ..models.gcn import validate_ablation_parts
from ..models.order import OrderModule


def build_event_detector(width: int = 128, dropout: float = 0.2) -> Model:
    return wrap_pairwise_module(DetectorModule, width=width, dropout=dropout)


def build_event_coref(width: int = 64, dropout: float = 0.4) -> Model:
    return wrap_pairwise_module(CorefModule, width=width, dropout=dropout)


def build_event_order(width: int = 64, dropout: float = 0.3) -> Model:
    return wrap_pairwise_module(OrderModule, width=width, dropout=dropout)


def build_rich_gcn(
    width: int = 64,
    gcn_depth: int = 2,
    alpha: float = 0.5,
    gamma: float = 0.2,
    dropout: float = 0.4,
    without: Sequence[str] = (),
    reads_order: bool = False,
    reads_statements: bool = False,
    neighbourhood: bool = False,
) -> Model:
    validate_ablation_parts(without)
    graph = {"gcn_depth": gcn_depth, "alpha": alpha, "gamma": gamma, "without": list(without)}
    pairs = {"reads_statements": reads_statements, "neighbourhood": neighbourhood}
    model = wrap_pairwise_module(CausalityModule, width=width, dropout=dropout, **graph, **pairs)
    model.attrs.update(
        compute_loss=CausalityModule.compute_loss, graph_only=False, reads_order=reads_order
    )
    return model


def wrap_pairwise_module(module_type: type[torch.nn.Module], **settings: Any) -> Model:
    """Return a Thinc model that builds a `module_type` from `settings` and a sample of inputs."""
    model = wrap_module(module_type, **settings)
    model.init = _initialize_module
    model.attrs["convert_inputs"] = _convert_inputs
    return model


def _initialize_module(model: Model, X: Sequence[Any], Y: None = None) -> None:
    """Build the module, and fit its input standardization to the sample `X`."""
    deferred = get_deferred_module(model)
    deferred.build(deferred.module_type.infer_dimensions(X[0]))
    deferred.module.fit(X)
    deferred.to(get_torch_default_device())


def _move_to_device(inputs: Any, device: torch.device) -> Any:
    if isinstance(inputs, torch.Tensor):
        return inputs.to(device)
    return type(inputs)(*(_move_to_device(field, device) for field in inputs))


def _convert_inputs(model: Model, inputs: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    # Thinc searches tuples for tensors that need gradients, so the inputs go in a namespace.
    moved = _move_to_device(inputs, model.shims[0].device)  # type: ignore[attr-defined]
    return ArgsKwargs((SimpleNamespace(inputs=moved),), {}), lambda gradients: None
