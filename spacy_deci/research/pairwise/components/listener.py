"""Backpropagation to a fine-tuned encoder through a spacy-transformers listener."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from spacy.tokens import Doc
from thinc.api import Model, to_numpy


@contextmanager
def track_encoder_gradients(
    model: Model, docs: Sequence[Doc]
) -> Iterator[Sequence[torch.Tensor | None]]:
    """Yield each Doc's word vectors, and backpropagate their gradients to the encoder on exit.

    Each item is None if `model` has no listener or the encoder is frozen.
    """
    layer = model.get_ref("tok2vec") if model.has_ref("tok2vec") else None
    if layer is None or layer.get_ref("listener")._batch_id is None:  # type: ignore[attr-defined]
        yield [None] * len(docs)
        return
    arrays, backprop = layer.begin_update(list(docs))
    vectors = [torch.tensor(to_numpy(array), requires_grad=True) for array in arrays]
    yield vectors
    gradients = [
        torch.zeros_like(vector) if vector.grad is None else vector.grad for vector in vectors
    ]
    backprop([layer.ops.xp.asarray(gradient.numpy()) for gradient in gradients])
