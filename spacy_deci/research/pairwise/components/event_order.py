"""The `event_order` component, which sets `doc._.temporal_links`."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_deci.doc.gold import GoldAlignment, project_span
from spacy_deci.doc.links import TemporalLink
from spacy_deci.doc.storage import read_blocks

from ..graph.cues import compute_order_cues
from ..graph.events import ChainIndex, EventWindow, make_event_windows
from ..graph.pairs import PairFeaturizer
from ..graph.timeline import TimelineBuilder
from ..models.causality import FORWARD, compute_link_loss
from ..models.inputs import OrderInputs
from .trainable import EventPipe, Outputs

Labels = tuple[torch.Tensor, torch.Tensor]
"""The loss mask, (n, n), and the correct classes of its k pairs, (k, 3)."""


class EventOrder(EventPipe):
    """Orders the events of the same or adjacent sentences by start time.

    Existing temporal links are not overwritten.
    """

    factory = "event_order"

    def predict(self, docs: Iterable[Doc]) -> list[list[TemporalLink] | None]:
        return [
            None if read_blocks(doc, TemporalLink.block) else self._predict_links(doc)
            for doc in docs
        ]

    def _predict_links(self, doc: Doc) -> list[TemporalLink]:
        self.check_requirements(doc)
        timeline, chains = TimelineBuilder(self.threshold), ChainIndex(doc._.event_chains or [])
        for window, inputs in _make_window_inputs(doc, list(doc.spans.get("events", []))):
            scores = self.model.predict(inputs)[0][..., FORWARD].exp().cpu().numpy()
            timeline.add_window(window, scores * ~chains.get_coreference_mask(window.spans))
        return timeline.links

    def set_annotations(
        self, docs: Iterable[Doc], predictions: Iterable[list[TemporalLink] | None]
    ) -> None:
        for doc, links in zip(docs, predictions, strict=True):
            if links is not None:
                doc._.temporal_links = links

    def make_training_instances(self, example: Example) -> Iterator[tuple[OrderInputs, Labels]]:
        """Yield the inputs and labels of each window, using the predicted events, if any."""
        doc = example.predicted
        if not read_blocks(example.reference, TemporalLink.block):
            return
        self.check_requirements(doc, ignore=["doc.spans"])
        gold = GoldAlignment(example)
        events = list(doc.spans.get("events", [project_span(event, doc) for event in gold.events]))
        make_targets = gold.make_pair_labeler(events, gold.order)
        for window, inputs in _make_window_inputs(doc, events):
            loss_mask, target_mask = make_targets(
                window.spans, window.assigned_mask & inputs.candidates.numpy()
            )
            if loss_mask.any():
                yield inputs, (torch.from_numpy(loss_mask), torch.from_numpy(target_mask))

    def compute_loss(self, outputs: Outputs, labels: Labels) -> torch.Tensor:
        loss_mask, target_mask = labels
        return compute_link_loss(outputs[0][loss_mask], target_mask)


def _make_window_inputs(doc: Doc, events: list[Span]) -> Iterator[tuple[EventWindow, OrderInputs]]:
    if len(events) < 2:
        return
    featurizer = PairFeaturizer(doc)
    words = featurizer.words
    for window in make_event_windows(events, words.sentence):
        sentence_ids = words.sentence[window.heads]
        candidates = window.candidate_mask & (np.abs(sentence_ids[:, None] - sentence_ids) <= 1)
        inputs = OrderInputs(
            pairs=featurizer.extract_features(window, **words.get_tense_features(window.heads)),
            words=torch.from_numpy(words.encoding.vectors[window.tokens, -1].astype(np.float32)),
            heads=torch.from_numpy(window.heads - window.tokens.start),
            cues=torch.from_numpy(compute_order_cues(window)),
            candidates=torch.from_numpy(candidates),
        )
        yield window, inputs
