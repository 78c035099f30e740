"""Alignment of a gold Doc with a predicted Doc by character offsets, since tokens may differ."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..util.errors import DeciError
from .annotated import Annotated
from .links import CausalLink, TemporalLink
from .mentions import collect_mentions
from .sentences import get_sentence_starts
from .storage import get_offsets

UNMATCHED = -1

PairLabeler = Callable[[Sequence[Span], np.ndarray], tuple[np.ndarray, np.ndarray]]
"""Maps n mentions and a candidate mask (n, n, ...) to a loss mask of the same shape, which selects
the k judged candidates, and their labels (k, 3) over NONE, FORWARD and BACKWARD."""


class GoldLinks(NamedTuple):
    """The gold links of one type, as pairs of event indices.

    links: An undirected link is present in both directions.
    scope: The judged pairs: "all", those within a "sentence", or a set with both directions.
    """

    links: set[tuple[int, int]]
    scope: str | set[tuple[int, int]]


def project_span(span: Span, doc: Doc) -> Span:
    """Return the tokens of `doc` that cover a span of another Doc with the same text."""
    projected = doc.char_span(*get_offsets(span), alignment_mode="expand")
    if not projected:
        raise DeciError(f"The gold span {span.text!r} at character {span.start_char} is empty.")
    return projected


class GoldAlignment:
    """An Example's gold events, and its chains and links as indices into them."""

    def __init__(self, example: Example) -> None:
        self.reference, self.predicted = example.reference, example.predicted
        if self.reference.text.rstrip() != self.predicted.text.rstrip():
            raise DeciError(f"An Example's two Docs differ in text: {self.reference.text[:40]!r}")
        self.annotated: Annotated = self.reference._.annotated
        self._links: list[CausalLink] = self.reference._.causal_links or []
        self._order: list[TemporalLink] = self.reference._.temporal_links or []
        self._chains: list[list[Span]] = self.reference._.event_chains or []
        self.events = collect_mentions(self.reference, [*self._links, *self._order])
        self._indices = {get_offsets(event): index for index, event in enumerate(self.events)}

    @cached_property
    def causes(self) -> GoldLinks:
        directed = self._index_pairs(link.ends for link in self._links)
        undirected = self._index_unordered_pairs(self.annotated.undirected)
        links = directed | {(effect, cause) for cause, effect in directed & undirected}
        return GoldLinks(links, self._index_scope(self.annotated.pairs))

    @cached_property
    def order(self) -> GoldLinks:
        return GoldLinks(
            self._index_pairs(x.ends for x in self._order),
            self._index_scope(self.annotated.ordered),
        )

    @cached_property
    def chains(self) -> list[list[int]]:
        return [
            [self._indices[get_offsets(mention)] for mention in chain] for chain in self._chains
        ]

    def match_events(self, spans: Sequence[Span]) -> np.ndarray:
        """Return each predicted span's gold event, or UNMATCHED. No event is matched twice.

        A span matches the event on the same tokens or, failing that, with the same head word.
        """
        projected = [project_span(event, self.predicted) for event in self.events]
        matches = np.full(len(spans), UNMATCHED)
        for key in (get_offsets, lambda span: span.root.i):
            matched = set(matches.tolist())
            unmatched = {
                key(span): n for n, span in reversed(list(enumerate(projected))) if n not in matched
            }
            for i in np.flatnonzero(matches == UNMATCHED).tolist():
                matches[i] = unmatched.pop(key(spans[i]), UNMATCHED)
        return matches

    def is_annotated(self, offsets: np.ndarray) -> np.ndarray:
        """Return a mask of the character `offsets` that lie in an annotated stretch."""
        if self.annotated.stretches is None:
            return np.ones(len(offsets), dtype=bool)
        starts = np.sort([stretch.start_char for stretch in self.annotated.stretches])
        ends = np.sort([stretch.end_char for stretch in self.annotated.stretches])
        return starts.searchsorted(offsets, "right") > ends.searchsorted(offsets, "right")

    def get_sentence_indices(self, offsets: np.ndarray) -> np.ndarray:
        """Map character `offsets` to sentence indices, by the gold boundaries if there are any."""
        doc = self.reference if self.reference.has_annotation("SENT_START") else self.predicted
        starts = doc.to_array("IDX").astype(np.int64)[get_sentence_starts(doc)[:-1]]
        return starts.searchsorted(offsets, "right")

    def is_judged(
        self, gold_links: GoldLinks, offsets: np.ndarray, events: np.ndarray
    ) -> np.ndarray:
        """Return a mask of the pairs of mentions that were judged for one type of link.

        offsets, events: (2, k) The start characters of the two mentions, and their gold events.
        """
        if not isinstance(gold_links.scope, str):
            return np.array([(a, b) in gold_links.scope for a, b in events.T.tolist()], dtype=bool)
        judged = self.is_annotated(offsets[0]) & self.is_annotated(offsets[1])
        if gold_links.scope == "sentence":
            judged &= self.get_sentence_indices(offsets[0]) == self.get_sentence_indices(offsets[1])
        return judged

    def make_pair_labeler(self, mentions: Iterable[Span], gold_links: GoldLinks) -> PairLabeler:
        """Match the pipeline's mentions once, and return a function that labels their pairs."""
        spans = list({get_offsets(span): span for span in mentions}.values())
        event_indices = dict(
            zip(map(get_offsets, spans), self.match_events(spans).tolist(), strict=True)
        )

        def label_pairs(
            window: Sequence[Span], candidate_mask: np.ndarray
        ) -> tuple[np.ndarray, np.ndarray]:
            events = np.array([event_indices[get_offsets(span)] for span in window])
            pairs = np.array(np.nonzero(candidate_mask)[:2])
            judged = self.is_judged(gold_links, get_start_offsets(window)[pairs], events[pairs])
            loss_mask = candidate_mask.copy()
            loss_mask[candidate_mask] = judged
            ends, links = events[pairs[:, judged]].T.tolist(), gold_links.links
            directions = np.array([((a, b) in links, (b, a) in links) for a, b in ends], dtype=bool)
            directions = directions.reshape(-1, 2)
            return loss_mask, np.column_stack([~directions.any(1), directions])

        return label_pairs

    def _index_scope(self, pairs: str | Iterable[tuple[Span, Span]]) -> str | set[tuple[int, int]]:
        return pairs if isinstance(pairs, str) else self._index_unordered_pairs(pairs)

    def _index_pairs(self, pairs: Iterable[tuple[Span, Span]]) -> set[tuple[int, int]]:
        indexed = (
            (self._indices.get(get_offsets(a)), self._indices.get(get_offsets(b))) for a, b in pairs
        )
        return {(a, b) for a, b in indexed if a is not None and b is not None}

    def _index_unordered_pairs(self, pairs: Iterable[tuple[Span, Span]]) -> set[tuple[int, int]]:
        return {pair for a, b in self._index_pairs(pairs) for pair in ((a, b), (b, a))}


def get_start_offsets(spans: Iterable[Span]) -> np.ndarray:
    return np.array([span.start_char for span in spans], dtype=np.int64)
