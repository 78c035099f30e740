"""The `event_causality` stage: `doc._.causal_links`."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import torch
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..doc.links import CausalLink
from ..doc.storage import read_blocks
from ..features.encoding import Encoding
from ..features.graph import extract_features
from ..features.pieces import pad_arrays
from ..features.targets import GoldWords, collate_links
from ..models.batch import WordBatch
from ..models.link_loss import compute_link_loss
from ..models.link_scorer import LinkInputs, LinkScores
from ..models.link_table import Column, tabulate_links
from .event_spans import has_given_events
from .head import Head, Instance
from .link_decoder import Calibration, decode_links
from .requirements import check_requirements


class EventCausality(Head):
    """Links causes to effects by scoring pairs of words.

    The links' ends join `doc.spans["events"]`. If the Doc arrived with events, only the words of
    those are scored.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        threshold: float,
        use_gold_scores: bool,
        scorer: Callable | None,
    ) -> None:
        """use_gold_scores: Train towards each gold link's score and not 1, as in distillation."""
        super().__init__(vocab, model, name, threshold=threshold, scorer=scorer)
        self.use_gold_scores = use_gold_scores
        self.cfg["calibration"] = Calibration()._asdict()

    def predict(self, docs: Iterable[Doc]) -> list[np.ndarray]:
        """Return each Doc's likely pairs of words, as a table of `Column`s."""
        groups = [list(self._make_instances(doc, self.require_encoding(doc))) for doc in docs]
        tables = []
        for instances, results in zip(groups, self.predict_instances(groups), strict=True):
            parts = [np.zeros((0, len(Column)))]
            for instance, table in zip(instances, results, strict=True):
                window = instance.encoded.window
                parts.append(table[window.owns(table[:, Column.CAUSE], table[:, Column.EFFECT])])
                parts[-1][:, : Column.LINK] += window.start
            tables.append(np.concatenate(parts))
        return tables

    def set_annotations(self, docs: Iterable[Doc], tables: Iterable[np.ndarray]) -> None:
        calibration = Calibration(**self.cfg["calibration"])
        for doc, table in zip(docs, tables, strict=True):
            encoding = self.require_encoding(doc)
            doc._.causal_links = decode_links(doc, encoding, table, calibration, self.threshold)

    def _make_instances(self, doc: Doc, encoding: Encoding) -> Iterator[Instance]:
        check_requirements(doc, self.name, "event_causality")
        features = extract_features(doc, encoding.words)
        allowed = encoding.words.get_lexical_mask()
        if has_given_events(doc):
            in_event = np.zeros(len(doc), dtype=bool)
            for event in doc.spans["events"]:
                in_event[event.start : event.end] = True
            allowed &= in_event[encoding.words.token_indices]
        for encoded in encoding.windows:
            words = slice(encoded.window.start, encoded.window.end)
            yield Instance(encoded, (features[words], allowed[words]))

    def make_training_instances(self, example: Example) -> Iterator[Instance]:
        if read_blocks(example.reference, CausalLink.block):
            encoding = self.require_encoding(example.predicted)
            gold = GoldWords(example, encoding, use_scores=self.use_gold_scores)
            for instance in self._make_instances(example.predicted, encoding):
                yield instance._replace(targets=gold.slice_links(instance.encoded.window))

    def collate(
        self, instances: Sequence[Instance], words: WordBatch, dropout: float
    ) -> LinkInputs:
        device = words.mask.device
        features, allowed = (
            pad_arrays(arrays).to(device)
            for arrays in zip(*(x.inputs for x in instances), strict=True)
        )
        is_training = instances[0].targets is not None
        required = np.zeros(words.mask.shape, dtype=np.float32)
        for row, instance in zip(required, instances if is_training else (), strict=False):
            links = instance.targets.links
            np.maximum.at(row, links[:, :2].astype(int), links[:, Column.LINK, None])
        priorities = torch.from_numpy(required).to(device)
        return LinkInputs(words, features, allowed, priorities, is_training, dropout)

    def compute_loss(self, instances: Sequence[Instance], scores: LinkScores) -> torch.Tensor:
        targets = collate_links([x.targets for x in instances], scores.links.device)
        return compute_link_loss(scores, targets)

    def split_scores(self, instances: Sequence[Instance], scores: LinkScores) -> list[np.ndarray]:
        windows, table = (tensor.cpu().numpy() for tensor in tabulate_links(scores))
        return np.split(table, windows.searchsorted(range(1, len(instances))))
