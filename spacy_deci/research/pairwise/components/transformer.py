"""The `frozen_transformer` component: one encoder pass, which all later components read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Self

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy_transformers import TransformerModel
from spacy_transformers.span_getters import get_doc_spans
from transformers import AutoConfig
from transformers.initialization import no_init_weights
from transformers.utils import logging

from spacy_deci.models.int8 import supports_int8
from spacy_deci.util.errors import DeciError
from spacy_deci.util.hub import fetch_model

from ..encoder.encode import EncoderSettings, encode_doc
from ..encoder.encoding import set_encoding
from ..encoder.layers import EncoderLayers
from .requirements import check_factory_requirements
from .serialization import SingleFilePipe

INT8_SAMPLE_TEXT = (
    "Heavy rain fell on Tuesday, and 12 roads were closed because the river had burst its banks. "
    '"We didn\'t expect it," Ms. Okafor of the U.S. agency said. Shares fell 3.5% after the news.'
)


class FrozenTransformer(SingleFilePipe):
    """Stores a compact `Encoding` on each Doc. Full attention would take 151 MB per 512 pieces.

    The encoder is loaded and serialized through spacy-transformers.
    """

    def __init__(
        self,
        name: str,
        *,
        encoder: str,
        depth: int,
        window: int,
        vector_layers: Sequence[int],
        thin_layers: int,
        int8: bool,
    ) -> None:
        if not vector_layers or not all(0 <= layer <= depth for layer in vector_layers):
            raise DeciError(f"Expected vector_layers from 0 to {depth}, but got {vector_layers}.")
        if not 16 <= window <= 512:
            raise DeciError(f"Expected a window of 16 to 512 word pieces, but got {window}.")
        if not 0 <= thin_layers <= depth:
            raise DeciError(f"Expected 0 to {depth} thin_layers, but got {thin_layers}.")
        self.name = name
        self.depth = depth
        self.settings = EncoderSettings(window, sorted(set(vector_layers)), thin_layers)
        self.int8 = int8
        self.encoder = TransformerModel(encoder, get_doc_spans, {}, {"num_hidden_layers": depth})

    def __call__(self, doc: Doc) -> Doc:
        check_factory_requirements(doc, self.name, "frozen_transformer")
        layers = self.layers
        set_encoding(doc, encode_doc(doc, self.encoder.tokenizer, layers, self.settings))
        return doc

    @cached_property
    def layers(self) -> EncoderLayers:
        model = self.encoder.transformer
        if model is None:
            raise DeciError(f"'{self.name}' has no encoder. Call nlp.initialize() first.")
        if self.int8 and supports_int8(model.device):
            return EncoderLayers(
                model, torch.tensor(self.encoder.tokenizer.encode(INT8_SAMPLE_TEXT))
            )
        return EncoderLayers(model)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        load_encoder(self.encoder, self.depth)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.encoder.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with no_init_weights():
            self.encoder.from_bytes(data)
        vars(self).pop("layers", None)
        return self


def load_encoder(encoder: TransformerModel, depth: int = 0) -> None:
    """Load the weights of `encoder` from the model hub or a directory, unless it has them."""
    if encoder.transformer is not None:
        return
    source = encoder.attrs["name"]
    try:
        # spacy-transformers passes no revision to the weights' loader, so it is given a directory.
        encoder.attrs["name"] = fetch_model(source)
        layer_count = AutoConfig.from_pretrained(encoder.attrs["name"]).num_hidden_layers
        if depth > layer_count:
            raise DeciError(f"Expected a depth of at most {layer_count}, but got {depth}.")
        with _suppress_transformers_warnings():  # about the weights of the unused layers
            encoder.initialize()
        model: Any = encoder.transformer
        model.config.name_or_path = source
    except OSError as error:
        raise DeciError(f"Can't load the encoder {source}: {error}") from error
    finally:
        encoder.attrs["name"] = source


@contextmanager
def _suppress_transformers_warnings() -> Iterator[None]:
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
