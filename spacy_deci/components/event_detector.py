"""The `event_detector` stage: `doc.spans["events"]`."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.training import Example
from torch.nn.functional import binary_cross_entropy_with_logits

from ..features.pieces import pad_arrays
from ..features.targets import GoldWords
from ..models.batch import WordBatch
from ..models.word_heads import WordInputs
from .event_spans import add_events, has_given_events
from .head import Head, Instance

LOSS_WEIGHT = 0.2


class EventDetector(Head):
    """Finds each event's head word. A Doc that arrives with events keeps them."""

    def predict(self, docs: Iterable[Doc]) -> list[list[int] | None]:
        """Return the indices of each Doc's head tokens, or None if its events were given."""
        encodings = [None if has_given_events(d) else self.require_encoding(d) for d in docs]
        groups = [list(map(Instance, e.windows)) if e else [] for e in encodings]
        heads: list[list[int] | None] = []
        for encoding, results in zip(encodings, self.predict_instances(groups), strict=True):
            if encoding is None:
                heads.append(None)
                continue
            is_event = np.zeros(len(encoding.words.texts), dtype=bool)
            for (window, _), probabilities in zip(encoding.windows, results, strict=True):
                words = np.flatnonzero(probabilities >= self.threshold)
                is_event[window.start + words[window.owns(words, words)]] = True
            is_event &= encoding.words.get_lexical_mask()
            heads.append(encoding.words.token_indices[is_event].tolist())
        return heads

    def set_annotations(self, docs: Iterable[Doc], predictions: Iterable[list[int] | None]) -> None:
        for doc, heads in zip(docs, predictions, strict=True):
            if heads is not None:
                add_events(doc, heads)

    def make_training_instances(self, example: Example) -> Iterator[Instance]:
        """Words outside the annotated stretches have no loss."""
        reference = example.reference
        if "events" in reference.spans and reference._.annotated.all_events:
            gold = GoldWords(example, self.require_encoding(example.predicted))
            targets = np.zeros((len(gold.offsets), 2), dtype=np.float32)
            targets[gold.events, 0], targets[:, 1] = 1, gold.is_annotated
            for encoded in gold.encoding.windows:
                yield Instance(encoded, targets=targets[encoded.window.start : encoded.window.end])

    def collate(
        self, instances: Sequence[Instance], words: WordBatch, dropout: float
    ) -> WordInputs:
        return WordInputs(words, dropout)

    def compute_loss(self, instances: Sequence[Instance], scores: torch.Tensor) -> torch.Tensor:
        targets, mask = pad_arrays([x.targets for x in instances]).to(scores.device).unbind(-1)
        loss = binary_cross_entropy_with_logits(scores, targets, mask, reduction="sum")
        return LOSS_WEIGHT * loss

    def split_scores(self, instances: Sequence[Instance], scores: torch.Tensor) -> list[np.ndarray]:
        rows = zip(instances, scores.sigmoid().cpu().numpy(), strict=True)
        return [row[: len(instance.encoded.states)] for instance, row in rows]
