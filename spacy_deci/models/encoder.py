"""The forward pass of a BERT-style encoder for prediction, over windows packed without padding."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batch import PieceBatch, pool_words
from .int8 import Int8Linear

MODEL_TYPES = ("bert", "roberta", "xlm-roberta")
"""The Hugging Face architectures that have BERT's layer structure."""


def encode_words(transformer: Any, pieces: PieceBatch) -> Tensor:
    """Run a Hugging Face model on a padded batch. Returns (b, n, width)."""
    output = transformer(input_ids=pieces.piece_ids, attention_mask=pieces.piece_mask)
    return pool_words(output.last_hidden_state, pieces)


class FusedLayers:
    """The linear layers of a BERT-style encoder for prediction, with query, key and value fused.

    With `sample`, a typical input, they run in int8. Subclasses implement the self-attention.
    """

    def __init__(self, transformer: Any, sample: Any = None) -> None:
        self.transformer, self.sample = transformer, sample
        self.linears: dict[tuple[nn.Linear, ...], Callable[[Tensor], Tensor]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.transformer, self.sample)  # packed weights can't be pickled

    def project_states(self, layer: Any, states: Tensor) -> Tensor:
        """Return the queries, keys and values of (pieces, width) states, (pieces, 3 width)."""
        attention = layer.attention.self
        return self._apply(states, attention.query, attention.key, attention.value)

    def update_states(self, layer: Any, states: Tensor, attended: Tensor) -> Tensor:
        """Apply the part of `layer` after self-attention. All tensors are (pieces, width)."""
        mixer, intermediate = layer.attention.output, layer.intermediate
        states = mixer.LayerNorm(self._apply(attended, mixer.dense).add_(states))
        inner = intermediate.intermediate_act_fn(self._apply(states, intermediate.dense))
        return layer.output.LayerNorm(self._apply(inner, layer.output.dense).add_(states))

    def _apply(self, inputs: Tensor, *modules: nn.Linear) -> Tensor:
        """Apply linear modules as one, which is prepared on first use."""
        if modules not in self.linears:
            weight = torch.cat([module.weight for module in modules])
            bias = torch.cat([module.bias for module in modules])
            self.linears[modules] = (
                partial(functional.linear, weight=weight, bias=bias)
                if self.sample is None
                else Int8Linear(weight, bias, sample=inputs)
            )
        return self.linears[modules](inputs)


class PackedEncoder(FusedLayers):
    """Computes what `encode_words` does in evaluation mode, from the same weights.

    It has no dropout and no state that a call changes, so threads can share it.
    """

    def __init__(self, transformer: Any, sample: PieceBatch | None = None) -> None:
        super().__init__(transformer, sample)
        if sample is not None:
            self(sample)

    @torch.no_grad()
    def __call__(self, pieces: PieceBatch) -> Tensor:
        mask = pieces.piece_mask
        lengths = mask.sum(1).tolist()
        states = self._embed(pieces)
        for layer in self.transformer.encoder.layer:
            attended = self._attend(self.project_states(layer, states), lengths)
            states = self.update_states(layer, states, attended)
        padded = states.new_zeros((*mask.shape, states.shape[1]))
        padded[mask] = states
        return pool_words(padded, pieces)

    def _embed(self, pieces: PieceBatch) -> Tensor:
        """Return (pieces, width). RoBERTa numbers positions from after its padding ID."""
        embeddings = self.transformer.embeddings
        positions = pieces.piece_mask.nonzero()[:, 1] + getattr(embeddings, "padding_idx", -1) + 1
        states = embeddings.word_embeddings(pieces.piece_ids[pieces.piece_mask])
        states += embeddings.position_embeddings(positions)
        return embeddings.LayerNorm(states + embeddings.token_type_embeddings.weight[0])

    def _attend(self, projected: Tensor, lengths: Sequence[int]) -> Tensor:
        """Apply self-attention within each window: (pieces, 3 width) to (pieces, width)."""
        head_count = self.transformer.config.num_attention_heads
        heads = projected.view(1, len(projected), 3, head_count, -1).permute(2, 0, 3, 1, 4)
        attended = [
            functional.scaled_dot_product_attention(*window.unbind())[0].transpose(0, 1)
            for window in heads.split(list(lengths), dim=3)
        ]
        return torch.cat(attended).flatten(1)
