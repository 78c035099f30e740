"""Two baselines that take gold events and predict undirected links."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_deci.doc.annotated import Pair
from spacy_deci.doc.links import CausalLink
from spacy_deci.doc.storage import get_offsets
from spacy_deci.research.pairwise.training.reader import filter_by_scheme
from spacy_deci.training.corpora.splits import Split
from spacy_deci.training.evaluation.examples import Given

from .runner import Predictor


class EveryPairBaseline:
    """Predicts that every pair is causal. The RichGCN paper calls it OP."""

    def get_settings(self) -> object:
        return "every pair"

    def train(self, split: Split, corpus: str) -> Predictor:
        return partial(_predict_links, lambda pair: 1.0)


class LookupBaseline:
    """Scores a pair by the fraction of training pairs with the same triggers that are linked."""

    def get_settings(self) -> object:
        return "lookup"

    def train(self, split: Split, corpus: str) -> Predictor:
        pair_counts: Counter[frozenset[str]] = Counter()
        link_counts: Counter[frozenset[str]] = Counter()
        for doc in filter_by_scheme(split.train, corpus):
            gold_pairs = {link.pair for link in doc._.causal_links}
            for pair in _iter_candidate_pairs(doc):
                pair_counts[_get_trigger_key(pair)] += 1
                link_counts[_get_trigger_key(pair)] += tuple(map(get_offsets, pair)) in gold_pairs
        return partial(
            _predict_links,
            lambda pair: (
                link_counts[_get_trigger_key(pair)] / max(pair_counts[_get_trigger_key(pair)], 1)
            ),
        )


def _get_trigger_key(pair: Pair) -> frozenset[str]:
    return frozenset(event.text.lower() for event in pair)


def _iter_candidate_pairs(doc: Doc) -> Iterator[tuple[Span, Span]]:
    """Yield the pairs of events that the corpus annotates, in text order."""
    within_only = doc._.annotated.pairs == "sentence"
    events = [(event, event.sent.start) for event in sorted(doc.spans["events"], key=get_offsets)]
    for (first, sentence), (second, other_sentence) in combinations(events, 2):
        if sentence == other_sentence or not within_only:
            yield first, second


def _predict_links(
    score_pair: Callable[[Pair], float], references: Sequence[Doc]
) -> dict[Given, list[Example]]:
    examples = []
    for reference in references:
        doc = reference.copy()
        doc._.event_chains = None
        doc._.causal_links = [
            CausalLink(*pair, score)
            for pair in _iter_candidate_pairs(doc)
            if (score := score_pair(pair))
        ]
        examples.append(Example(doc, reference))
    return {"events": examples}
