"""The `event_coref` component, which sets `doc._.event_chains`."""

from collections.abc import Iterable, Iterator

import torch
from spacy.tokens import Doc
from spacy.training import Example
from torch.nn.functional import binary_cross_entropy_with_logits

from spacy_deci.doc.gold import GoldAlignment, get_start_offsets, project_span

from ..graph.coreference import MentionClusterer, set_coreference_scores
from ..graph.events import ChainIndex, make_event_windows
from ..graph.pairs import PairFeaturizer
from ..models.inputs import PairInputs
from .trainable import EventPipe, Outputs

Labels = tuple[torch.Tensor, torch.Tensor]
"""The loss mask, (n, n), and whether each pair corefers, (n, n)."""


class EventCoref(EventPipe):
    """Clusters coreferent event mentions. Existing chains are not overwritten."""

    factory = "event_coref"

    def predict(self, docs: Iterable[Doc]) -> list[MentionClusterer | None]:
        return [self._cluster_mentions(doc) if doc._.event_chains is None else None for doc in docs]

    def _cluster_mentions(self, doc: Doc) -> MentionClusterer:
        self.check_requirements(doc)
        clusterer = MentionClusterer(self.threshold)
        if len(doc.spans.get("events", [])) > 1:
            featurizer = PairFeaturizer(doc)
            for window in make_event_windows(doc.spans["events"], featurizer.words.sentence):
                logits = self.model.predict(featurizer.extract_features(window))[0]
                clusterer.add_window(window, logits.sigmoid().cpu().numpy())
        return clusterer

    def set_annotations(
        self, docs: Iterable[Doc], predictions: Iterable[MentionClusterer | None]
    ) -> None:
        for doc, clusterer in zip(docs, predictions, strict=True):
            if clusterer is not None:
                doc._.event_chains = clusterer.get_chains()
                set_coreference_scores(doc, clusterer.scores)

    def make_training_instances(self, example: Example) -> Iterator[tuple[PairInputs, Labels]]:
        """Yield the inputs and labels of each window, using the predicted events if there are any.

        Predicted events are denser than annotated ones, so they match the distribution at
        inference.
        """
        doc = example.predicted
        if example.reference._.event_chains is None or not len(doc):
            return
        self.check_requirements(doc, ignore=["doc.spans"])
        gold, featurizer = GoldAlignment(example), PairFeaturizer(doc)
        events = list(doc.spans.get("events", [project_span(event, doc) for event in gold.events]))
        matched_events = dict(zip(gold.match_events(events).tolist(), events, strict=True))
        chains = ChainIndex(
            [matched_events[index] for index in chain if index in matched_events]
            for chain in gold.chains
        )
        for window in make_event_windows(events, featurizer.words.sentence):
            is_annotated = gold.is_annotated(get_start_offsets(window.spans))
            loss_mask = window.assigned_mask & is_annotated & is_annotated[:, None]
            if loss_mask.any():
                targets = torch.from_numpy(chains.get_coreference_mask(window.spans)).float()
                yield featurizer.extract_features(window), (torch.from_numpy(loss_mask), targets)

    def compute_loss(self, outputs: Outputs, labels: Labels) -> torch.Tensor:
        loss_mask, targets = labels
        return binary_cross_entropy_with_logits(
            outputs[0][loss_mask], targets[loss_mask], reduction="sum"
        )
