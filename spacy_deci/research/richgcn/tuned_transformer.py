"""The `tuned_transformer` component: an encoder that is fine-tuned through a listener."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from spacy_transformers import Transformer, TransformerModel
from spacy_transformers.data_classes import FullTransformerBatch
from spacy_transformers.layers import trfs2arrays
from thinc.api import Optimizer, reduce_mean, to_numpy

from spacy_deci.doc.sentences import get_sentence_starts, pack_sentences
from spacy_deci.research.pairwise.components.transformer import load_encoder
from spacy_deci.research.pairwise.encoder.encoding import Encoding, set_encoding
from spacy_deci.util.digests import compute_digest
from spacy_deci.util.errors import DeciError


class TunedTransformer(Transformer):
    """Stores each word's mean piece vector from the last layer, as in section 2.1 of the paper.

    window: The maximum number of word pieces in a segment.
    learn_rate: The rate of the encoder's own Adam optimizer. 0 freezes the encoder.
    frozen_steps: The number of initial steps during which the encoder is frozen.
    """

    model: TransformerModel

    def __init__(
        self,
        vocab: Vocab,
        name: str,
        *,
        encoder: str,
        window: int,
        learn_rate: float,
        frozen_steps: int,
    ) -> None:
        if not 16 <= window <= 512:
            raise DeciError(f"Expected a window of 16 to 512 word pieces, but got {window}.")
        super().__init__(vocab, TransformerModel(encoder, self.split_segments), name=name)
        self.window = window
        self.learn_rate = learn_rate
        self.frozen_steps = frozen_steps
        self.step_count = 0

    def split_segments(self, docs: Iterable[Doc]) -> list[list[Span]]:
        """Split each Doc at sentence boundaries into segments of at most `window` word pieces."""
        segments = []
        for doc in docs:
            pieces = self.model.tokenizer(
                doc.text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
            )
            starts = [start for start, _ in pieces["offset_mapping"]]
            token_indices = doc.to_array("IDX").astype(np.int64).searchsorted(starts, "right") - 1
            piece_counts = np.bincount(token_indices, minlength=len(doc))
            ranges = pack_sentences(get_sentence_starts(doc), piece_counts, self.window - 2)
            segments.append([doc[start:end] for start, end in ranges])
        return segments

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1) -> Iterator[Doc]:
        return super().pipe(stream, batch_size=1)  # padding costs more than a batch saves

    def set_annotations(self, docs: Iterable[Doc], predictions: FullTransformerBatch) -> None:
        average = trfs2arrays(reduce_mean(), 1.0)
        for doc, output in zip(docs, predictions.doc_data, strict=True):
            if len(doc):
                set_encoding(doc, Encoding.from_vectors(to_numpy(average.predict([output])[0])))

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        load_encoder(self.model)

    @property
    def is_learning(self) -> bool:
        return self.learn_rate > 0 and self.step_count >= self.frozen_steps

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **kwargs: Any
    ) -> dict[str, float]:
        """Run the forward pass for the listeners, unless the encoder is frozen."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        return super().update(examples, losses=losses, **kwargs) if self.is_learning else losses

    def finish_update(self, sgd: Optimizer) -> None:
        if self.is_learning:
            self.optimizer.step()
            self.optimizer.zero_grad()
        self.step_count += 1

    @cached_property
    def optimizer(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.model.transformer.parameters(), self.learn_rate, fused=True)

    def compute_fingerprint(self) -> object:
        """Return a cache key for the vectors: the settings and a sample of each weight tensor."""
        weights = self.model.transformer.parameters()
        sample = torch.cat([weight.detach().flatten()[-64:] for weight in weights])
        return [
            self.model.attrs["name"],
            self.window,
            compute_digest(sample.cpu().numpy().tobytes()),
        ]
