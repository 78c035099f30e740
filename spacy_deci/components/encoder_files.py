"""Loading an encoder from the hub or a directory, and saving one in compact form."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import get_torch_default_device
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ..models.encoder import MODEL_TYPES
from ..models.quantization import dequantize_weights, quantize_weights
from ..util.errors import DeciError
from ..util.hub import fetch_model

SHIPPED_NAME = "shipped"
SHIPPED_DIRECTORY = Path(__file__).parents[1] / "weights"
QUANTIZED_FILE = "model.int8.safetensors"


def load_encoder(name: str) -> HFObjects:
    """Load a Hugging Face model and its tokenizer.

    name: SHIPPED_NAME, a model on the hub, or a directory in the hub's format or `save_encoder`'s.
    """
    source = str(SHIPPED_DIRECTORY / "transformer") if name == SHIPPED_NAME else fetch_model(name)
    try:
        config = AutoConfig.from_pretrained(source)
        if config.model_type not in MODEL_TYPES:
            raise DeciError(
                f"Expected an encoder of type {', '.join(MODEL_TYPES)}, but {name} is of type "
                f"{config.model_type}."
            )
        if not Path(source, QUANTIZED_FILE).is_file():
            return huggingface_from_pretrained(source, {}, {})
        transformer = AutoModel.from_config(config, dtype=torch.float32)
        weights = dequantize_weights(load_file(Path(source, QUANTIZED_FILE)))
        pooler = transformer.pooler.state_dict(prefix="pooler.")
        transformer.load_state_dict(weights | {key: 0 * value for key, value in pooler.items()})
        tokenizer = AutoTokenizer.from_pretrained(source)
    except OSError as error:
        raise DeciError(f"Can't load the encoder {name}: {error}") from error
    return HFObjects(tokenizer, transformer.to(get_torch_default_device()), None)


def save_encoder(transformer: Any, tokenizer: Any, directory: Path) -> None:
    """Write the weights in int8, without the pooler, which nothing reads."""
    transformer.config.save_pretrained(directory)
    tokenizer.save_pretrained(directory)
    weights = {k: v.cpu() for k, v in transformer.state_dict().items() if "pooler" not in k}
    save_file(quantize_weights(weights), directory / QUANTIZED_FILE)
