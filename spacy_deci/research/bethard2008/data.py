"""Builds labelled verb pairs from the treebank, from PropBank and from corpora with links."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Token
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_deci.doc.conjunctions import NO_RELATION
from spacy_deci.doc.gold import UNMATCHED, GoldAlignment

from .corpus import StandoffPair
from .pairs import find_conjoined_verbs
from .profile import PairProfile, profile_parsed_pair
from .propbank import PropBank, Proposition, get_propositions, profile_standoff_pair

INDEX_TOLERANCE = 8
"""The maximum difference between a leaf index and a token index, due to traces and tokenization."""


class Instance(NamedTuple):
    """A verb pair. `labels` has the gold label of each task that the pair is annotated for."""

    document: str
    first: Token
    second: Token
    labels: dict[str, str]
    profile: PairProfile

    @classmethod
    def from_tokens(
        cls, document: str, first: Token, second: Token, labels: dict[str, str]
    ) -> Instance:
        return cls(document, first, second, labels, profile_parsed_pair(first, second))

    @classmethod
    def from_profile(
        cls, document: str, profile: PairProfile, labels: dict[str, str], vocab: Vocab
    ) -> Instance:
        """Return an instance whose tokens are the two lemmas of `profile`, with no context."""
        lemmas = [profile.first.lemma, profile.second.lemma]
        doc = Doc(vocab, words=lemmas, lemmas=lemmas)
        return cls(document, doc[0], doc[1], labels, profile)


def filter_by_task(pairs: Iterable[Instance], task: str) -> list[Instance]:
    return [pair for pair in pairs if task in pair.labels]


def extract_treebank_instances(docs: Iterable[Doc]) -> Iterator[Instance]:
    """Yield the labelled pairs of parsed Docs from `read_treebank`."""
    for doc in docs:
        for pair in doc._.conjoined_events:
            labels = {"temporal": pair.temporal, "causal": pair.causal}
            yield Instance.from_tokens(doc._.annotated.name, pair.first[0], pair.second[0], labels)


def extract_propbank_instances(
    pairs: Sequence[StandoffPair], propbank: PropBank, vocab: Vocab
) -> Iterator[Instance]:
    """Yield the `pairs` that have both verbs in `propbank`."""
    for pair in pairs:
        if profile := profile_standoff_pair(pair, propbank):
            yield Instance.from_profile(pair.file, profile, _get_labels(pair), vocab)


def extract_link_instances(example: Example) -> Iterator[Instance]:
    """Yield the conjoined verbs of a parsed Doc, labelled from the links of its gold Doc."""
    gold, doc = GoldAlignment(example), example.predicted
    tasks = {
        "temporal": (example.reference._.temporal_links, gold.order, "BEFORE", "AFTER"),
        "causal": (example.reference._.causal_links, gold.causes, "CAUSAL", NO_RELATION),
    }
    for first, second in find_conjoined_verbs(doc):
        events = gold.match_events([doc[verb.i : verb.i + 1] for verb in (first, second)])
        indices, offsets = tuple(events.tolist()), np.array([[first.idx], [second.idx]])
        labels = {}
        for task, (links, gold_links, forward_label, backward_label) in tasks.items():
            if links is not None and gold.is_judged(gold_links, offsets, events[:, None])[0]:
                label = backward_label if indices[::-1] in gold_links.links else NO_RELATION
                labels[task] = forward_label if indices in gold_links.links else label
        if labels and UNMATCHED not in indices:
            yield Instance.from_tokens(gold.annotated.name or "", first, second, labels)


def align_pair(pair: StandoffPair, doc: Doc, propbank: PropBank) -> Instance | None:
    """Locate `pair` in another copy of its text. Return None unless there is exactly one match.

    A match has both lemmas with "and" between them, at about the distance of their leaves.
    """
    propositions, distance = get_propositions(pair, propbank), pair.second - pair.first
    if not any(propositions):
        return None
    min_distance, max_distance = max(distance - INDEX_TOLERANCE, 2), distance + INDEX_TOLERANCE // 2
    matches = [
        (first, second)
        for first in doc
        if _is_verb_match(first, propositions[0])
        for second in doc[first.i + min_distance : first.i + max_distance + 1]
        if _is_verb_match(second, propositions[1])
        and any(token.lower_ == "and" for token in doc[first.i : second.i])
    ]
    if len(matches) > 1:
        matches = [
            (first, second)
            for first, second in matches
            if second in first.sent
            and abs(first.i - first.sent.start - pair.first) <= INDEX_TOLERANCE
        ]
    if len(matches) != 1:
        return None
    return Instance.from_tokens(pair.file, *matches[0], _get_labels(pair))


def _is_verb_match(token: Token, proposition: Proposition | None) -> bool:
    if proposition is None:  # PropBank omits "be" and "have"
        return token.lemma_ in ("be", "have") and token.dep_ not in ("aux", "auxpass")
    return proposition.verb.lemma in (token.lemma_.lower(), token.lower_)


def _get_labels(pair: StandoffPair) -> dict[str, str]:
    return {"temporal": pair.temporal, "causal": pair.causal}
