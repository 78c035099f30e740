"""The sentence embedding model, and where it is installed.

The forward pass is in NumPy. Importing PyTorch and transformers would take longer than most
summaries do, and half of the memory that a large one may use.
"""

import json
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from itertools import batched, groupby
from pathlib import Path
from threading import Lock

import numpy as np
lazy from safetensors.numpy import load_file
lazy from threadpoolctl import ThreadpoolController
lazy from tokenizers import Tokenizer

from ..util.errors import DeciError
from ..util.hub import fetch_model

MODEL_NAME = "sentence-transformers/all-MiniLM-L6-v2"
MODEL_FILES = ("config.json", "tokenizer.json", "model.safetensors")
MODEL_DIRECTORY_NAME = "sentence_encoder"
"""The model's directory in the installed en_deci pipeline."""

WIDTH = 384
MAX_PIECES = 32
PIECES_PER_BATCH = 512
MAX_THREADS = 8


class SentenceEncoder:
    """The mean of a BERT model's final states, scaled to unit length."""

    def __init__(self, directory: Path) -> None:
        self.config = json.loads((directory / "config.json").read_bytes())
        self.weights = load_file(directory / "model.safetensors")
        self.tokenizer = Tokenizer.from_file(str(directory / "tokenizer.json"))
        self.tokenizer.enable_truncation(MAX_PIECES)
        self.tokenizer.no_padding()
        self.blas, self.lock = ThreadpoolController().select(user_api="blas"), Lock()
        thread_counts = [library["num_threads"] for library in self.blas.info()]
        self.thread_count = min([*thread_counts, MAX_THREADS])

    def encode_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Return (len(texts), WIDTH). A batch holds texts of one length, so it needs no mask.

        Batches run in parallel, each on one thread. BLAS's own threads would wait for one another
        after every small product, which is several times slower on a busy machine.
        """
        piece_ids = [self.tokenizer.encode(text).ids for text in texts]
        order = sorted(range(len(texts)), key=lambda index: len(piece_ids[index]))
        batches = [
            list(batch)
            for length, indices in groupby(order, key=lambda index: len(piece_ids[index]))
            for batch in batched(indices, PIECES_PER_BATCH // length, strict=False)
        ]
        vectors = np.empty((len(texts), WIDTH), np.float32)

        def store_batch(batch: list[int]) -> None:
            vectors[batch] = self._encode_batch(np.array([piece_ids[i] for i in batch])).mean(1)

        with self.lock, self.blas.limit(limits=1), ThreadPoolExecutor(self.thread_count) as pool:
            list(pool.map(store_batch, batches))
        return normalize_rows(vectors)

    def _encode_batch(self, piece_ids: np.ndarray) -> np.ndarray:
        """Map (b, p) to (b, p, WIDTH)."""
        states = self.weights["embeddings.word_embeddings.weight"][piece_ids]
        states += self.weights["embeddings.position_embeddings.weight"][: piece_ids.shape[1]]
        states += self.weights["embeddings.token_type_embeddings.weight"][0]
        states = self._apply_layer_norm(states, "embeddings")
        for index in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{index}"
            attended = self._apply_attention(states, f"{layer}.attention.self")
            states += self._apply_linear(attended, f"{layer}.attention.output.dense")
            states = self._apply_layer_norm(states, f"{layer}.attention.output")
            inner = _apply_gelu(self._apply_linear(states, f"{layer}.intermediate.dense"))
            states += self._apply_linear(inner, f"{layer}.output.dense")
            states = self._apply_layer_norm(states, f"{layer}.output")
        return states

    def _apply_attention(self, states: np.ndarray, name: str) -> np.ndarray:
        shape = (*states.shape[:2], self.config["num_attention_heads"], -1)
        query, key, value = (
            self._apply_linear(states, f"{name}.{part}").reshape(shape).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.mT * query.shape[-1] ** -0.5
        scores = np.exp(scores - scores.max(-1, keepdims=True))
        scores /= scores.sum(-1, keepdims=True)
        return (scores @ value).swapaxes(1, 2).reshape(states.shape)

    def _apply_linear(self, inputs: np.ndarray, name: str) -> np.ndarray:
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ self.weights[f"{name}.weight"].T
        outputs += self.weights[f"{name}.bias"]
        return outputs.reshape(*inputs.shape[:-1], -1)

    def _apply_layer_norm(self, states: np.ndarray, name: str) -> np.ndarray:
        """Normalize `states` in place."""
        states -= states.mean(-1, keepdims=True)
        variance = np.vecdot(states, states)[..., None] / WIDTH
        states *= (variance + self.config["layer_norm_eps"]) ** -0.5
        states *= self.weights[f"{name}.LayerNorm.weight"]
        states += self.weights[f"{name}.LayerNorm.bias"]
        return states


def _apply_gelu(x: np.ndarray) -> np.ndarray:
    """Return the tanh approximation of Hendrycks and Gimpel (2016), with one temporary array."""
    y = x * x
    y *= 0.0356774081
    y += 0.7978845608
    y *= x
    np.tanh(y, out=y)
    y += 1
    y *= x
    y *= 0.5
    return y


def normalize_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to unit length."""
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def find_model_directory() -> Path:
    """Return the copy that `deci install` put in en_deci, or else the one in the hub's cache."""
    spec = find_spec("en_deci")
    for package in (spec and spec.submodule_search_locations) or ():
        for directory in Path(package).glob(f"*/{MODEL_DIRECTORY_NAME}"):
            return directory
    try:
        return Path(fetch_model(MODEL_NAME))
    except DeciError as error:
        raise DeciError(f"{error}. `deci install` needs to download it once.") from error


def copy_sentence_encoder(source: Path, pipeline_directory: Path) -> None:
    """Copy the model's files into a saved pipeline, readable by every user of the package."""
    (pipeline_directory / MODEL_DIRECTORY_NAME).mkdir()
    for filename in MODEL_FILES:
        shutil.copyfile(source / filename, pipeline_directory / MODEL_DIRECTORY_NAME / filename)


@cache
def load_sentence_encoder() -> SentenceEncoder:
    """Load the model, once in each process."""
    return SentenceEncoder(find_model_directory())
