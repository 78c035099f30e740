"""The `event_order` stage: `doc._.temporal_links`."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, ClassVar

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..doc.links import TemporalLink
from ..doc.sentences import get_sentence_starts
from ..doc.storage import get_offsets, read_blocks
from ..features.encoding import Encoding
from ..features.targets import GoldWords
from .head import Instance
from .pair_head import PairHead, ScoredPairs, pair_neighbours

UNORDERED, FORWARD, BACKWARD = range(3)
MAX_EVENT_DISTANCE = 20


class EventOrder(PairHead):
    """Orders events in the same or adjacent sentences by when they began. A Doc that arrives with
    temporal links keeps them."""

    module_settings: ClassVar[dict[str, Any]] = {"class_count": 3}
    loss_weight = 0.4

    def predict(self, docs: Iterable[Doc]) -> list[list[TemporalLink] | None]:
        """Return each Doc's links, or None if they were given."""
        docs = list(docs)
        is_given = [bool(read_blocks(doc, TemporalLink.block)) for doc in docs]
        pending = [doc for doc, given in zip(docs, is_given, strict=True) if not given]
        predictions = map(self._decode, pending, self.score_pairs(pending), strict=True)
        return [None if given else next(predictions) for given in is_given]

    def set_annotations(
        self, docs: Iterable[Doc], predictions: Iterable[list[TemporalLink] | None]
    ) -> None:
        for doc, links in zip(docs, predictions, strict=True):
            if links is not None:
                doc._.temporal_links = links

    def select_pairs(self, doc: Doc, encoding: Encoding, heads: np.ndarray) -> np.ndarray:
        pairs = pair_neighbours(heads, MAX_EVENT_DISTANCE)
        sentences = get_sentence_starts(doc).searchsorted(
            encoding.words.token_indices[pairs], "right"
        )
        return pairs[sentences[:, 1] - sentences[:, 0] <= 1]

    def _decode(self, doc: Doc, scored: ScoredPairs) -> list[TemporalLink]:
        chain_ids = {get_offsets(m): i for i, c in enumerate(doc._.event_chains or ()) for m in c}
        heads = sorted(scored.events)
        events = [scored.events[head] for head in heads]
        identities = [chain_ids.get(key, key) for key in map(get_offsets, events)]
        scores = scored.probabilities[:, FORWARD:].max(1, initial=0)
        is_forward = scored.probabilities[:, FORWARD] >= scored.probabilities[:, BACKWARD]
        pairs = np.searchsorted(heads, scored.pairs)
        directed = np.where(is_forward[:, None], pairs, pairs[:, ::-1])
        edges = [
            (before, after, score)
            for (before, after), score in zip(directed.tolist(), scores.tolist(), strict=True)
            if score >= self.threshold and identities[before] != identities[after]
        ]
        return [
            TemporalLink(events[before], events[after], score)
            for before, after, score in remove_cycles(edges, MAX_EVENT_DISTANCE)
        ]

    def make_training_instances(self, example: Example) -> Iterator[Instance]:
        if (links := example.reference._.temporal_links) is None:
            return
        gold = GoldWords(example, self.require_encoding(example.predicted))
        if isinstance(judged := gold.gold.annotated.ordered, str):
            heads = gold.events[gold.is_annotated[gold.events]]
            pairs = self.select_pairs(example.predicted, gold.encoding, heads)
        else:
            pairs = np.sort(gold.locate_pairs(judged), axis=1)
        ordered = set(map(tuple, gold.locate_pairs(link.ends for link in links).tolist()))
        classes = [
            FORWARD if (i, j) in ordered else BACKWARD if (j, i) in ordered else UNORDERED
            for i, j in pairs.tolist()
        ]
        table = np.column_stack([pairs, classes]).astype(np.int64)
        yield from self.make_instances(gold.encoding, table)


def remove_cycles(
    edges: Iterable[tuple[int, int, float]], max_distance: int
) -> Iterator[tuple[int, int, float]]:
    """Yield an acyclic subset of (before, after, score) edges, in linear time.

    Nodes are added in order, each with its edges to earlier nodes from the highest score down. An
    edge joins nodes at most `max_distance` apart, so reachability is kept only among that many.
    """
    ancestors: dict[int, set[int]] = {}
    ranked = sorted(edges, key=lambda edge: (max(edge[:2]), -edge[2]))
    for node, group in groupby(ranked, key=lambda edge: max(edge[:2])):
        recent = set(range(node - max_distance, node))
        ancestors = {other: ancestors.get(other, set()) & recent for other in recent}
        earlier: set[int] = set()
        later: set[int] = set()
        for before, after, score in group:
            if after == node and before not in later:
                earlier |= ancestors[before] | {before}
            elif before == node and after not in earlier:
                later |= {other for other in recent if other == after or after in ancestors[other]}
            else:
                continue
            yield before, after, score
        for other in later:
            ancestors[other] |= earlier | {node}
        ancestors[node] = earlier
