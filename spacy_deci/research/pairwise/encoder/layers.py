"""The forward pass of a BERT-style encoder, yielding each layer's attention and output."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from spacy_deci.models.encoder import MODEL_TYPES, FusedLayers
from spacy_deci.util.errors import DeciError


class EncoderLayers(FusedLayers):
    """Runs a Hugging Face model on one window. With `sample` word piece IDs, it runs in int8."""

    def __init__(self, transformer: Any, sample: Tensor | None = None) -> None:
        if transformer.config.model_type not in MODEL_TYPES:
            raise DeciError(
                f"Expected an encoder of type {', '.join(MODEL_TYPES)}, "
                f"but got {transformer.config.model_type}."
            )
        super().__init__(transformer.eval(), sample)
        if sample is not None:
            list(self(sample))

    @torch.no_grad()
    def __call__(
        self, ids: Tensor, thin_pieces: Tensor | None = None, thin_layers: int = 0
    ) -> Iterator[tuple[Tensor | None, Tensor]]:
        """Yield each layer's attention, (heads, n, n), and output, (n, width), for n `ids`.

        The embeddings come first, with no attention. The top `thin_layers` update only the indices
        in `thin_pieces`, which still attend to every piece.
        """
        head_count = self.transformer.config.num_attention_heads
        states = self.transformer.embeddings(input_ids=ids[None])[0]
        yield None, states
        layers = self.transformer.encoder.layer
        for depth, layer in enumerate(layers):
            projected = self.project_states(layer, states)
            query, key, value = projected.unflatten(1, (3, head_count, -1)).permute(1, 2, 0, 3)
            attention = (query * query.shape[-1] ** -0.5 @ key.mT).softmax(-1)
            if thin_pieces is None or depth < len(layers) - thin_layers:
                states = self.update_states(layer, states, _merge_heads(attention @ value))
            elif len(thin_pieces):
                attended = _merge_heads(attention[:, thin_pieces] @ value)
                updated = self.update_states(layer, states[thin_pieces], attended)
                states = states.index_copy(0, thin_pieces, updated)
            yield attention, states


def _merge_heads(attended: Tensor) -> Tensor:
    """Reshape (heads, n, head width) to (n, width)."""
    return attended.transpose(0, 1).flatten(1)
