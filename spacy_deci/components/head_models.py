"""The heads' registered architectures: PyTorch modules wrapped as Thinc models.

A module's input width is the encoder's, so it is built at initialisation, and saved with its sizes.
The dropout rate is an input and not the module's mode, since Thinc toggles that mode in `predict`,
which would switch dropout on in another thread's pass.
"""

from collections.abc import Callable, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper_v3, get_torch_default_device

from ..models.graph_network import EDGE_GROUPS
from ..models.link_scorer import LinkScorer
from ..models.word_heads import PairClassifier, WordClassifier
from ..util.errors import DeciError

FORMAT = 1


def build_link_scorer(
    word_width: int = 384,
    pair_width: int = 160,
    gcn_width: int = 128,
    gcn_depth: int = 2,
    without: Sequence[str] = (),
) -> Model:
    """without: For ablations, "gcn" or kinds of edge. It is not saved with the weights."""
    if unknown := sorted(set(without) - {"gcn", *EDGE_GROUPS}):
        raise DeciError(
            f"Expected `without` from gcn, {', '.join(EDGE_GROUPS)}, but got {unknown}."
        )
    sizes = {"word_width": word_width, "pair_width": pair_width, "gcn_width": gcn_width}
    return wrap_module(partial(LinkScorer, without=without), **sizes, gcn_depth=gcn_depth)


def build_word_classifier(width: int = 128) -> Model:
    return wrap_module(WordClassifier, width=width)


def build_pair_classifier(width: int = 192) -> Model:
    return wrap_module(PairClassifier, width=width)


class DeferredModule(torch.nn.Module):
    """Holds a module that is built when its remaining settings are known."""

    def __init__(self, module_type: Any, settings: dict[str, Any]) -> None:
        super().__init__()
        self.module_type = module_type
        self.settings = settings
        self.module: Any = None

    def build(self, settings: dict[str, Any]) -> None:
        self.settings = self.settings | settings
        self.module = self.module_type(**self.settings)

    def forward(self, call: SimpleNamespace) -> Any:
        if self.module is None:
            raise DeciError("This component is not trained. Call nlp.initialize(), or load one.")
        return self.module(call.inputs)


def wrap_module(module_type: Callable[..., torch.nn.Module], **settings: Any) -> Model:
    """Return a model whose `initialize(X=...)` takes the module's remaining settings."""
    model = PyTorchWrapper_v3(
        DeferredModule(module_type, settings),
        convert_inputs=_convert_inputs,
        convert_outputs=_convert_outputs,
        serialize_model=_serialize,
        deserialize_model=_deserialize,
    )
    model.init = _initialize
    return model


def get_deferred_module(model: Model) -> DeferredModule:
    return model.shims[0]._model


def _initialize(model: Model, X: dict[str, Any], Y: None = None) -> None:
    deferred = get_deferred_module(model)
    deferred.build(X)
    deferred.to(get_torch_default_device())


def _convert_inputs(model: Model, inputs: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    # In a namespace, because Thinc walks tuples in search of gradients for its earlier layers.
    return ArgsKwargs((SimpleNamespace(inputs=inputs),), {}), lambda gradients: None


def _convert_outputs(model: Model, inputs_and_outputs: Any, is_train: bool) -> tuple[Any, Callable]:
    """Leave the outputs as tensors. Their gradients are None where the loss does not use them."""
    _, outputs = inputs_and_outputs

    def convert_gradients(gradients: Sequence[torch.Tensor | None]) -> ArgsKwargs:
        tensors = outputs if isinstance(outputs, tuple) else (outputs,)
        used = [pair for pair in zip(tensors, gradients, strict=True) if pair[1] is not None]
        return ArgsKwargs(([t for t, _ in used],), {"grad_tensors": [g for _, g in used]})

    return outputs, convert_gradients


def _serialize(deferred: DeferredModule) -> bytes:
    weights = deferred.module and safetensors.torch.save(deferred.module.state_dict())
    return srsly.msgpack_dumps(
        {"format": FORMAT, "settings": deferred.settings, "weights": weights}
    )


def _deserialize(deferred: DeferredModule, data: bytes, device: torch.device) -> DeferredModule:
    saved = srsly.msgpack_loads(data)
    if saved["format"] > FORMAT:
        raise DeciError("These weights were saved by a newer spacy-deci. Upgrade to load them.")
    if saved["weights"] is not None:
        deferred.build(saved["settings"])
        deferred.module.load_state_dict(safetensors.torch.load(saved["weights"]))
    return deferred.to(device)
