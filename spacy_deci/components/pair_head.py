"""The base class of the stages that classify pairs of events: coreference and temporal order."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc, Span
from torch.nn.functional import cross_entropy

from ..features.encoding import Encoding
from ..features.targets import slice_pairs, stack_tables
from ..models.batch import WordBatch
from ..models.word_heads import PairInputs
from .head import Head, Instance
from .requirements import check_requirements

STEM_LENGTH = 4


class ScoredPairs(NamedTuple):
    """events: A Doc's events by head word. pairs: (m, 2) Head words, the earlier first.
    probabilities: (m, classes)."""

    events: dict[int, Span]
    pairs: np.ndarray
    probabilities: np.ndarray


class PairHead(Head):
    loss_weight: ClassVar[float]

    def select_pairs(self, doc: Doc, encoding: Encoding, heads: np.ndarray) -> np.ndarray:
        """Return the pairs to score, (m, 2), of the events' sorted head words."""
        raise NotImplementedError

    def score_pairs(self, docs: Sequence[Doc]) -> list[ScoredPairs]:
        groups, events = [], []
        for doc in docs:
            check_requirements(doc, self.name, "pair_head")
            encoding = self.require_encoding(doc)
            located = {encoding.locate_word(event): event for event in doc.spans.get("events", ())}
            events.append({head: event for head, event in located.items() if head is not None})
            heads = np.array(sorted(events[-1]), dtype=np.int64)
            groups.append(
                list(self.make_instances(encoding, self.select_pairs(doc, encoding, heads)))
            )
        empty = np.zeros((0, self.module_settings["class_count"]))
        scored = []
        for doc_events, group, results in zip(
            events, groups, self.predict_instances(groups), strict=True
        ):
            pairs = [x.inputs[:, :2] + x.encoded.window.start for x in group]
            pairs.append(np.zeros((0, 2), dtype=np.int64))
            scored.append(
                ScoredPairs(doc_events, np.concatenate(pairs), np.concatenate([*results, empty]))
            )
        return scored

    def make_instances(self, encoding: Encoding, table: np.ndarray) -> Iterator[Instance]:
        """Give each window the pairs that it owns.

        table: (m, 2) Pairs of words, or in training (m, 3), with their classes.
        """
        table = table[np.argsort(table[:, 0], kind="stable")]
        firsts = np.ascontiguousarray(table[:, 0])
        for encoded in encoding.windows:
            window = encoded.window
            rows = slice_pairs(table[slice(*firsts.searchsorted(window[:2]))], window)
            rows = rows[window.owns(rows[:, 0], rows[:, 1])]
            if len(rows):
                same_stem = match_stems(encoding.words.texts[window.start : window.end], rows)
                yield Instance(encoded, np.column_stack([rows[:, :2], same_stem]), rows[:, 2:])

    def collate(
        self, instances: Sequence[Instance], words: WordBatch, dropout: float
    ) -> PairInputs:
        table = stack_tables([x.inputs for x in instances]).to(words.mask.device)
        return PairInputs(words, table[:, :3].long(), table[:, 3], dropout)

    def compute_loss(self, instances: Sequence[Instance], scores: torch.Tensor) -> torch.Tensor:
        classes = torch.from_numpy(np.concatenate([x.targets[:, 0] for x in instances]))
        return self.loss_weight * cross_entropy(scores, classes.to(scores.device), reduction="sum")

    def split_scores(self, instances: Sequence[Instance], scores: torch.Tensor) -> list[np.ndarray]:
        parts = scores.softmax(-1).cpu().split([len(x.inputs) for x in instances])
        return [part.numpy() for part in parts]


def match_stems(words: Sequence[str], pairs: np.ndarray) -> np.ndarray:
    """Return whether the words of each pair share a prefix, as "collapse" and "Collapsed" do."""
    stems = np.array([word[:STEM_LENGTH].lower() for word in words])
    return stems[pairs[:, 0]] == stems[pairs[:, 1]]


def pair_neighbours(heads: np.ndarray, max_distance: int) -> np.ndarray:
    """Pair each of the sorted `heads` with the next `max_distance` of them: (m, 2)."""
    first = np.repeat(np.arange(len(heads)), max_distance)
    second = first + np.tile(np.arange(1, max_distance + 1), len(heads))
    return heads[np.column_stack([first, second])[second < len(heads)]]
