"""The `transformer` stage: one encoder pass, whose word states all the heads read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from spacy_transformers import Transformer, TransformerModel
from spacy_transformers.span_getters import get_doc_spans
from thinc.api import Optimizer
from transformers import AutoModel

from ..features.encoding import (
    EncodedWindow,
    Encoding,
    get_max_batch_size,
    group_by_length,
    set_encoding,
)
from ..features.pieces import MAX_WORD_PIECES, Pieces, PieceTokenizer
from ..features.windows import split_windows
from ..features.words import extract_words
from ..models.batch import PieceBatch
from ..models.encoder import PackedEncoder, encode_words
from ..models.encoder_weights import EncoderWeights
from ..models.int8 import supports_int8
from ..util.errors import DeciError
from .encoder_files import load_encoder
from .encoder_trainer import EncoderTrainer

MAX_WINDOW_SIZE = 510

SAMPLE_TEXT = """Heavy rain fell on Tuesday , and 12 roads were closed because the river had burst
its banks . " We did n't expect it , " the U.S. agency said . Shares fell 3.5 % after the news ."""
"""The input on which int8 arithmetic finds the features that must stay in floating point."""


class WordEncoder(Transformer):
    """Encodes a Doc's normalised words in overlapping windows.

    spacy-transformers holds and serializes the model. The Doc gets one vector for each word of each
    window in place of `trf_data`, which is many times larger.
    """

    model: TransformerModel

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        encoder: str,
        window: int,
        overlap: int,
        int8: bool,
        learn_rate_factor: float,
    ) -> None:
        if not 2 * MAX_WORD_PIECES <= window <= MAX_WINDOW_SIZE or not 0 <= overlap <= window // 2:
            raise DeciError(
                f"'{name}' expects a window of {2 * MAX_WORD_PIECES} to {MAX_WINDOW_SIZE} word "
                f"pieces and an overlap of at most half of it, but got {window} and {overlap}."
            )
        super().__init__(vocab, TransformerModel(encoder, get_doc_spans), name=name)
        self._shim.model_cls = EncoderWeights
        self.window, self.overlap, self.int8 = window, overlap, int8
        self.trainer = EncoderTrainer(learn_rate_factor)

    @property
    def _shim(self) -> Any:
        return self.model.layers[0].shims[0]

    @property
    def weights(self) -> Any:
        """The module that holds the parameters: `EncoderWeights` or a Hugging Face model."""
        if self.model.transformer is None:
            raise DeciError(f"'{self.name}' has no encoder yet. Call nlp.initialize() first.")
        return self.model.transformer

    @property
    def transformer(self) -> Any:
        """The Hugging Face model, for training. A deserialized stage builds it on first use."""
        if isinstance(weights := self.weights, EncoderWeights):
            transformer = AutoModel.from_config(weights.config, dtype=torch.float32)
            transformer.load_state_dict(weights.state_dict())
            self._shim._model = self._shim._hfmodel.transformer = transformer.to(weights.device)
            self.__dict__.pop("packed_encoder", None)
        return self.weights

    @cached_property
    def piece_tokenizer(self) -> PieceTokenizer:
        return PieceTokenizer(self.model.tokenizer)

    @cached_property
    def packed_encoder(self) -> PackedEncoder:
        if not (self.int8 and supports_int8(self.weights.device)):
            return PackedEncoder(self.weights)
        words = SAMPLE_TEXT.split()
        pieces = self.piece_tokenizer.encode_words(words, [True] * len(words))
        return PackedEncoder(self.weights, self.piece_tokenizer.collate([pieces]))

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in map(list, batched(stream, batch_size, strict=False)):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def predict(self, docs: Iterable[Doc]) -> list[Encoding]:  # type: ignore[override]
        return self._encode(docs, lambda pieces: self.packed_encoder(pieces).cpu().numpy())

    def set_annotations(self, docs: Iterable[Doc], encodings: Iterable[Encoding]) -> None:  # type: ignore[override]
        for doc, encoding in zip(docs, encodings, strict=True):
            set_encoding(doc, encoding)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Leave word states on the predicted Docs, in which the heads accumulate gradients.

        The encoder has no loss of its own, and its dropout rate is that of its own config. With a
        `learn_rate_factor` of 0 it is frozen.
        """
        validate_examples(examples, "WordEncoder.update")
        docs = [example.predicted for example in examples]
        self.trainer.backpropagate()
        if sgd is not None:
            self.finish_update(sgd)

        def encode_batch(pieces: PieceBatch) -> torch.Tensor:
            masked = self.trainer.mask_pieces(pieces, self.model.tokenizer.mask_token_id)
            with torch.autocast("cuda", torch.bfloat16, enabled=pieces.piece_ids.is_cuda):
                states = encode_words(self.transformer.train(), masked)
            return self.trainer.detach_states(states.float())

        is_frozen = not self.trainer.learn_rate_factor
        self.set_annotations(
            docs, self.predict(docs) if is_frozen else self._encode(docs, encode_batch)
        )
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self.trainer.learn_rate_factor:
            self.trainer.step(self.transformer, sgd.learn_rate)
            self.__dict__.pop("packed_encoder", None)

    def _encode(self, docs: Iterable[Doc], encode: Callable[[PieceBatch], Any]) -> list[Encoding]:
        encodings: list[Encoding] = []
        device = self.weights.device
        pieces: list[Pieces] = []
        for doc in docs:
            words = extract_words(doc)
            ids, counts = self.piece_tokenizer.encode_words(words.texts, words.spaces)
            offsets = np.append(0, counts.cumsum())
            boundaries = words.find_sentence_ends() + 1
            windows = split_windows(counts, boundaries, size=self.window, overlap=self.overlap)
            encodings.append(Encoding(words, [EncodedWindow(window, None) for window in windows]))
            pieces += [
                Pieces(ids[offsets[start] : offsets[end]], counts[start:end])
                for start, end, *_ in windows
            ]
        states = iter(self._encode_windows(pieces, encode, device))
        for encoding in encodings:
            encoding.windows[:] = [w._replace(states=next(states)) for w in encoding.windows]
        return encodings

    def _encode_windows(
        self, windows: Sequence[Pieces], encode: Callable[[PieceBatch], Any], device: torch.device
    ) -> list[Any]:
        states: list[Any] = [None] * len(windows)
        max_size = get_max_batch_size(device)
        for indices in group_by_length([len(window.ids) for window in windows], max_size):
            batch = self.piece_tokenizer.collate([windows[index] for index in indices])
            rows = encode(PieceBatch(*(tensor.to(device) for tensor in batch)))
            for index, row in zip(indices, rows, strict=True):
                states[index] = row[: len(windows[index].counts)]
        return states

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Load the encoder that the config names, unless one is loaded."""
        if self.model.transformer is None:
            self.model.attrs["set_transformer"](self.model, load_encoder(self.model.attrs["name"]))

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        super().from_bytes(bytes_data, exclude=exclude)
        return self._clear_caches()

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        super().from_disk(path, exclude=exclude)
        return self._clear_caches()

    def _clear_caches(self) -> Self:
        for name in ("piece_tokenizer", "packed_encoder"):
            self.__dict__.pop(name, None)
        self.trainer = EncoderTrainer(self.trainer.learn_rate_factor)
        return self
