"""Decodes pair scores to acyclic temporal links, and converts such links to pair features."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from spacy.tokens import Span

from spacy_deci.doc.links import TemporalLink
from spacy_deci.doc.storage import get_offsets

from ..models.inputs import PairInputs
from .events import EventWindow


class TimelineBuilder:
    """Adds each window's links by descending score, and skips those that would create a cycle.

    The transitive closure is kept only for the events of the current window, so the time is linear.
    """

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold
        self.links: list[TemporalLink] = []
        self.mentions: list[tuple[int, int]] = []
        self.precedes = np.zeros((0, 0), dtype=bool)

    def add_window(self, window: EventWindow, scores: np.ndarray) -> None:
        """Add the links of `window`.

        scores: (n, n) The probability that the row's event starts first. 0 excludes a link.
        """
        mentions = list(map(get_offsets, window.spans))
        overlap_count = len(set(mentions) & set(self.mentions))
        precedes = np.eye(len(mentions), dtype=bool)
        if overlap_count:
            precedes[:overlap_count, :overlap_count] = self.precedes[
                -overlap_count:, -overlap_count:
            ]
        above_threshold = (
            (window.assigned_mask | window.assigned_mask.T)
            & (scores >= self.threshold)
            & (scores > 0)
        )
        pairs = np.argwhere(above_threshold)[np.argsort(-scores[above_threshold], kind="stable")]
        for i, j in pairs.tolist():
            if not precedes[j, i]:
                if not precedes[i, j]:
                    precedes[precedes[:, i]] |= precedes[j]
                score = min(float(scores[i, j]), 1.0)
                self.links.append(TemporalLink(window.spans[i], window.spans[j], score))
        self.mentions, self.precedes = mentions, precedes


class TemporalLinkIndex:
    """An index of temporal link scores by mention."""

    def __init__(self, links: Iterable[TemporalLink]) -> None:
        self.successors: dict[tuple[int, int], dict[tuple[int, int], float]] = defaultdict(dict)
        for link in links:
            self.successors[get_offsets(link.before)][get_offsets(link.after)] = link.score

    def get_score_matrix(self, spans: Sequence[Span]) -> np.ndarray:
        """Return the (n, n) scores of the links from each row's event to each column's."""
        event_indices = {get_offsets(span): index for index, span in enumerate(spans)}
        scores = np.zeros((len(spans), len(spans)), dtype=np.float32)
        for before, index in event_indices.items():
            for after in self.successors[before].keys() & event_indices.keys():
                scores[index, event_indices[after]] = self.successors[before][after]
        return scores


def add_order_features(pairs: PairInputs, scores: np.ndarray) -> PairInputs:
    """Return `pairs` with the "before" and "after" scores appended to its similarities."""
    order_features = torch.from_numpy(2 * np.stack([scores, scores.T], -1))
    return pairs._replace(similarities=torch.cat([pairs.similarities, order_features], -1))
