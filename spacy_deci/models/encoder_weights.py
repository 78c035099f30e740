"""The parameters of a BERT-style encoder, without Hugging Face's model classes.

Importing those classes takes seconds, and prediction needs only their parameters.
"""

import pickle
from multiprocessing.reduction import ForkingPickler
from typing import Any, Self

import torch
from torch import nn
lazy from transformers.activations import ACT2FN  # takes a second to import


class _Linear(nn.Linear):
    def reset_parameters(self) -> None:
        """Skip the random initialization, since a state dict is loaded next."""


class _Embedding(nn.Embedding):
    def reset_parameters(self) -> None:
        """Skip the random initialization, as `_Linear` does."""


class EncoderWeights(nn.Module):
    """Has the submodules and state dict of `BertModel` or `RobertaModel`, but no forward pass."""

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config = config
        self.embeddings = _build_embeddings(config)
        layers = nn.ModuleList(_build_layer(config) for _ in range(config.num_hidden_layers))
        self.encoder = nn.ModuleDict({"layer": layers})
        self.pooler = nn.ModuleDict({"dense": _Linear(config.hidden_size, config.hidden_size)})

    @classmethod
    def from_config(cls, config: Any) -> Self:
        """Mirror `AutoModel.from_config`, which spacy-transformers calls to deserialize a model."""
        return cls(config)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


def _reduce_by_value(weights: EncoderWeights) -> tuple[Any, ...]:
    """Send the parameters to a worker as bytes. PyTorch would pass a file descriptor for each
    tensor, and the forkserver start method accepts at most 256."""
    return pickle.loads, (pickle.dumps(weights),)


ForkingPickler.register(EncoderWeights, _reduce_by_value)


def _build_embeddings(config: Any) -> nn.Module:
    width = config.hidden_size
    embeddings: Any = nn.ModuleDict(
        {
            "word_embeddings": _Embedding(config.vocab_size, width),
            "position_embeddings": _Embedding(config.max_position_embeddings, width),
            "token_type_embeddings": _Embedding(config.type_vocab_size, width),
            "LayerNorm": nn.LayerNorm(width, config.layer_norm_eps),
        }
    )
    if config.model_type != "bert":
        embeddings.padding_idx = config.pad_token_id
    return embeddings


def _build_layer(config: Any) -> nn.Module:
    width, intermediate_width = config.hidden_size, config.intermediate_size

    def build_output(input_width: int) -> nn.Module:
        norm = nn.LayerNorm(width, config.layer_norm_eps)
        return nn.ModuleDict({"dense": _Linear(input_width, width), "LayerNorm": norm})

    projections = {name: _Linear(width, width) for name in ("query", "key", "value")}
    attention = {"self": nn.ModuleDict(projections), "output": build_output(width)}
    intermediate = {
        "dense": _Linear(width, intermediate_width),
        "intermediate_act_fn": nn.GELU()
        if config.hidden_act == "gelu"
        else ACT2FN[config.hidden_act],
    }
    return nn.ModuleDict(
        {
            "attention": nn.ModuleDict(attention),
            "intermediate": nn.ModuleDict(intermediate),
            "output": build_output(intermediate_width),
        }
    )
