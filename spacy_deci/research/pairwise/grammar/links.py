"""Merges the links that the rules extract with those that the model predicts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from spacy.tokens import Doc, Span, Token

from spacy_deci.doc.links import CausalLink, Certainty
from spacy_deci.doc.storage import get_offsets
from spacy_deci.features.syntax import words
from spacy_deci.features.syntax.strengths import HIGH, MEDIUM
from spacy_deci.features.syntax.tree import VERBS, find_child, get_lemma

from ..graph.events import MAX_TOKEN_DISTANCE, ChainIndex
from .alignment import align_statements
from .calibration import LinkEvidence
from .modality import classify_factuality
from .statement import Statement

NON_EVENT_LEMMAS = words.REPORTING_VERBS | words.make_word_set(
    "cause result reason lead trigger happen occur blame be"
)
"""Reporting and relational words, which cannot be an endpoint of an implied link."""

STATED_LINK_THRESHOLD = 0.5
"""The probability in a within-sentence scheme at which a link with a signal counts as stated."""


def merge_evidence(
    doc: Doc, predictions: Sequence[LinkEvidence], statements: Sequence[Statement]
) -> list[LinkEvidence]:
    """Return the evidence for each stated link, and for each compatible predicted link.

    A prediction is dropped if a statement denies it, reverses it or marks it as only temporal.
    """
    chains, aligned = ChainIndex(doc._.event_chains), list(align_statements(doc, statements))

    def get_pair_key(cause: Span, effect: Span) -> tuple[object, ...]:
        return tuple(
            chains.chain_indices.get(key, key) for key in map(get_offsets, (cause, effect))
        )

    evidence_by_pair = _collect_stated_links(
        [
            (statement, cause, effect)
            for statement, cause, effect in aligned
            if len(set(get_pair_key(cause, effect))) == 2
        ],
        predictions,
    )
    excluded = {get_pair_key(effect, cause) for _, cause, effect in aligned}
    excluded |= {
        get_pair_key(cause, effect)
        for statement, cause, effect in aligned
        if not statement.is_factual
    }
    hedged_pairs = {
        get_pair_key(*evidence.link.ends)
        for evidence in evidence_by_pair.values()
        if evidence.link.certainty == "hedged"
    }
    stated_index = _StatedLinkIndex(
        chains,
        [evidence.link for evidence in evidence_by_pair.values() if evidence.strength >= MEDIUM],
    )
    duplicates, is_linkable = _find_duplicate_pairs(statements), _make_event_filter(statements)
    for prediction in predictions:
        link = prediction.link
        is_duplicate = (link.cause.root.i, link.effect.root.i) in duplicates
        if link.pair in evidence_by_pair or is_duplicate or get_pair_key(*link.ends) in excluded:
            continue
        if all(is_linkable(endpoint.root) for endpoint in link.ends):
            if get_pair_key(*link.ends) in hedged_pairs:
                link = replace(link, certainty="hedged")
            if prediction.stating >= STATED_LINK_THRESHOLD and (signal := _find_signal(link)):
                link = replace(link, kind="stated", signal=signal)
            known_cause, repeats = stated_index.find_support(link)
            evidence_by_pair[link.pair] = prediction._replace(
                link=link, known_cause=known_cause, repeats=repeats
            )
    return list(evidence_by_pair.values())


class _StatedLinkIndex:
    """An index of the stated links by cause. Mentions match if they share a chain or a lemma."""

    def __init__(self, chains: ChainIndex, stated_links: Iterable[CausalLink]) -> None:
        self.chains = chains
        self.effects: dict[tuple[object, int], set[object]] = defaultdict(set)
        for link in stated_links:
            bucket = link.cause.start // MAX_TOKEN_DISTANCE
            for key in product(self._get_keys(link.cause), (bucket - 1, bucket, bucket + 1)):
                self.effects[key] |= self._get_keys(link.effect)

    def _get_keys(self, event: Span) -> set[object]:
        return {
            get_lemma(event.root),
            self.chains.chain_indices.get(get_offsets(event), get_offsets(event)),
        }

    def find_support(self, link: CausalLink) -> tuple[bool, bool]:
        """Return whether a nearby stated link has the cause of `link`, and whether it has both
        ends."""
        effect_sets = [
            self.effects[key, link.cause.start // MAX_TOKEN_DISTANCE]
            for key in self._get_keys(link.cause)
        ]
        return any(effect_sets), any(
            effects & self._get_keys(link.effect) for effects in effect_sets
        )


def _collect_stated_links(
    aligned: Iterable[tuple[Statement, Span, Span]], predictions: Iterable[LinkEvidence]
) -> dict[object, LinkEvidence]:
    """Return the evidence for each factual statement's pair. The strongest statement wins."""
    predictions_by_pair = {
        tuple(map(get_offsets, prediction.link.ends)): prediction for prediction in predictions
    }
    evidence_by_pair: dict[object, LinkEvidence] = {}
    for statement, cause, effect in sorted(aligned, key=lambda row: row[0].strength):
        default = LinkEvidence(CausalLink(cause, effect, 0.0))
        prediction = predictions_by_pair.get((get_offsets(cause), get_offsets(effect)), default)
        certainty: Certainty = "hedged" if statement.factuality == "hedged" else "asserted"
        link = replace(prediction.link, kind="stated", certainty=certainty, signal=statement.signal)
        if statement.is_factual:
            evidence_by_pair[link.pair] = prediction._replace(
                link=link, strength=statement.strength
            )
    return evidence_by_pair


def _find_signal(link: CausalLink) -> Span | None:
    """Return the preposition or conjunction that attaches the cause of `link` to its effect."""
    cause, effect = link.cause.root, link.effect.root
    is_object = cause.dep_ in ("pobj", "pcomp") and cause.head.head == effect
    word = cause.head if is_object else find_child(cause, "mark") if cause.head == effect else None
    return None if word is None else word.doc[word.i : word.i + 1]


def _find_duplicate_pairs(statements: Iterable[Statement]) -> set[tuple[int, int]]:
    """Return the token pairs that equal a statement's, with one end replaced by its dependent."""

    def get_dependents(word: Token) -> list[int]:
        return [child.i for child in word.children if child.dep_ not in ("conj", "advcl", "ccomp")]

    return {
        pair
        for statement in statements
        if statement.is_factual and statement.strength >= HIGH
        for pair in [
            *product(get_dependents(statement.cause), [statement.effect.i]),
            *product([statement.cause.i], get_dependents(statement.effect)),
        ]
    }


def _make_event_filter(statements: Sequence[Statement]) -> Callable[[Token], bool]:
    """Return a predicate for the endpoints of an implied link: factual events, not signals."""
    excluded_indices = {
        word.i
        for statement in statements
        if statement.signal and statement.strength >= HIGH
        for word in statement.signal
    }
    excluded_indices |= {
        statement.effect.i
        for statement in statements
        if statement.strength >= MEDIUM and statement.factuality == "unreal"
    }
    return cache(lambda event: event.i not in excluded_indices and _is_factual_event(event))


def _is_factual_event(event: Token) -> bool:
    if get_lemma(event) in NON_EVENT_LEMMAS and (
        event.pos_ in VERBS or get_lemma(event) not in words.REPORTING_VERBS
    ):
        return False
    return classify_factuality(event, is_signal=True) != "unreal"
