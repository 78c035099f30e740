"""The `event_coref` stage: `doc._.event_chains`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..doc.storage import get_offsets
from ..features.encoding import Encoding
from ..features.targets import GoldWords
from .event_spans import has_given_events
from .head import Instance
from .pair_head import PairHead, ScoredPairs, pair_neighbours

MAX_EVENT_DISTANCE = 64


class EventCoref(PairHead):
    """Groups the mentions of one event. A Doc that arrives with chains keeps them.

    The corpus has chains among the ends of causal links, so one of each scored pair is such an end,
    unless the Doc's events were given.
    """

    module_settings: ClassVar[dict[str, Any]] = {"class_count": 2}
    loss_weight = 1.0

    def predict(self, docs: Iterable[Doc]) -> list[list[list[Span]]]:
        docs = list(docs)
        given = [doc._.event_chains for doc in docs]
        pending = [doc for doc, chains in zip(docs, given, strict=True) if chains is None]
        found = map(self._cluster, pending, self.score_pairs(pending), strict=True)
        return [next(found) if chains is None else chains for chains in given]

    def set_annotations(self, docs: Iterable[Doc], found: Iterable[list[list[Span]]]) -> None:
        for doc, chains in zip(docs, found, strict=True):
            doc._.event_chains = chains

    def select_pairs(self, doc: Doc, encoding: Encoding, heads: np.ndarray) -> np.ndarray:
        pairs = pair_neighbours(heads, MAX_EVENT_DISTANCE)
        if has_given_events(doc) or (links := doc._.causal_links) is None:
            return pairs
        ends = [encoding.locate_word(end) for link in links for end in link.ends]
        return pairs[np.isin(pairs, np.array(ends, dtype=np.int64)).any(1)]

    def _cluster(self, doc: Doc, scored: ScoredPairs) -> list[list[Span]]:
        """In text order, add each mention to the chain with the highest mean probability, if that
        reaches the threshold. A cause and its effect never share a chain."""
        probabilities = scored.probabilities[:, 1]
        is_likely = np.isin(scored.pairs[:, 1], scored.pairs[probabilities >= self.threshold, 1])
        antecedents: dict[int, list[tuple[int, float]]] = defaultdict(list)
        for (first, second), probability in zip(
            scored.pairs[is_likely].tolist(), probabilities[is_likely].tolist(), strict=True
        ):
            antecedents[second].append((first, probability))
        heads = {get_offsets(event): head for head, event in scored.events.items()}
        linked: dict[int | None, list[int]] = defaultdict(list)
        for link in (doc._.causal_links or ()) if antecedents else ():
            linked[heads.get(link.pair[1])].append(heads.get(link.pair[0], -1))
        chain_starts: dict[int, int] = {}
        for head in sorted(antecedents):
            by_chain: dict[int, list[float]] = defaultdict(list)
            for first, probability in antecedents[head]:
                by_chain[chain_starts.get(first, first)].append(probability)
            excluded = {chain_starts.get(other, other) for other in linked[head]}
            means = [(np.mean(p), start) for start, p in by_chain.items() if start not in excluded]
            if means and max(means)[0] >= self.threshold:
                chain_starts[head] = max(means)[1]
        chains: dict[int, list[Span]] = {}
        for head, start in chain_starts.items():
            chains.setdefault(start, [scored.events[start]]).append(scored.events[head])
        return [chain for _, chain in sorted(chains.items())]

    def make_training_instances(self, example: Example) -> Iterator[Instance]:
        if (chains := example.reference._.event_chains) is not None:
            gold = GoldWords(example, self.require_encoding(example.predicted))
            chain_ids = np.arange(len(gold.offsets) + 1)  # the last is for mentions with no word
            for chain_id, chain in enumerate(chains, start=len(chain_ids)):
                chain_ids[[gold.locate_head(mention) for mention in chain]] = chain_id
            pairs = pair_neighbours(gold.events[gold.is_annotated[gold.events]], MAX_EVENT_DISTANCE)
            classes = chain_ids[pairs[:, 0]] == chain_ids[pairs[:, 1]]
            yield from self.make_instances(gold.encoding, np.column_stack([pairs, classes]))
