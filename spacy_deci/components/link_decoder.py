"""From scored pairs of words to `CausalLink`s."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from ..doc.links import CausalLink
from ..doc.storage import get_offsets
from ..features.encoding import Encoding
from ..models.link_table import Column
from .event_spans import add_events, has_given_events

MIN_FACTUAL_PROBABILITY = 0.5
"""A link that is more likely to be denied or hypothetical is dropped, whatever the threshold."""

type Row = Sequence[float]


class Calibration(NamedTuple):
    """Platt scaling: a linear map of the log odds. The default is the identity."""

    slope: float = 1.0
    intercept: float = 0.0

    def apply(self, probability: float) -> float:
        clipped = min(max(probability, 1e-6), 0.999)
        return 1 / (1 + math.exp(-self.slope * math.log(clipped / (1 - clipped)) - self.intercept))


@dataclass
class PooledLink:
    """Several pairs of words that stand for one link: the likeliest's row, and their total."""

    row: Row
    probability: float


def decode_links(
    doc: Doc, encoding: Encoding, table: np.ndarray, calibration: Calibration, threshold: float
) -> list[CausalLink]:
    """Return the factual links whose calibrated score reaches `threshold`.

    Unless the Doc's events were given, this adds the links' ends to them.
    """
    tokens = encoding.words.token_indices.tolist()
    pooled = _rank_factual_rows(table)
    if has_given_events(doc):
        ranked = _pool_by_event(pooled, doc.spans["events"], tokens)
    else:
        kept = [x for x in _pool_by_phrase(pooled) if calibration.apply(x.probability) >= threshold]
        heads = [[tokens[int(word)] for word in link.row[:2]] for link in kept]
        events = add_events(doc, [head for pair in heads for head in pair])
        ranked = [(events[c], events[e], link) for (c, e), link in zip(heads, kept, strict=True)]

    chain_ids = {
        get_offsets(m): i for i, chain in enumerate(doc._.event_chains or ()) for m in chain
    }
    phrases: dict[tuple[int, int], Span] = {}
    links: dict[frozenset[tuple[int, int]], CausalLink] = {}
    for cause, effect, link in sorted(ranked, key=lambda entry: -entry[2].probability):
        ends, score = (get_offsets(cause), get_offsets(effect)), calibration.apply(link.probability)
        is_one_event = len({chain_ids.get(end, end) for end in ends}) == 1
        if score >= threshold and not is_one_event and frozenset(ends) not in links:
            built = build_link(CausalLink, encoding, cause, effect, link.row, score)
            links[frozenset(ends)] = CausalLink(
                *(cause, effect, score, built.kind, built.certainty, built.signal),
                cause_phrase=phrases.setdefault(ends[0], built.cause_phrase),
                effect_phrase=phrases.setdefault(ends[1], built.effect_phrase),
            )
    return list(links.values())


def build_link[L](
    link_type: Callable[..., L],
    encoding: Encoding,
    cause: Span,
    effect: Span,
    row: Row,
    score: float,
) -> L:
    """Make a link with the row's phrases, signal and kind, and its type's likeliest certainty."""
    doc = cause.doc

    def make_span(column: int) -> Span:
        return encoding.make_span(doc, int(row[column]), int(row[column + 1]))

    def make_phrase(trigger: Span, column: int) -> Span:
        phrase = make_span(column)
        return doc[min(phrase.start, trigger.start) : max(phrase.end, trigger.end)]

    is_stated = row[Column.STATED] >= 0.5
    has_signal = is_stated and row[Column.SIGNAL_START] != row[Column.CAUSE]
    return link_type(
        cause,
        effect,
        score,
        kind="stated" if is_stated else "implied",
        certainty=max(link_type.certainties, key=lambda name: row[Column[name.upper()]]),  # type: ignore[attr-defined]
        signal=make_span(Column.SIGNAL_START) if has_signal else None,
        cause_phrase=make_phrase(cause, Column.CAUSE_START),
        effect_phrase=make_phrase(effect, Column.EFFECT_START),
    )


def _rank_factual_rows(table: np.ndarray) -> Iterator[PooledLink]:
    factual = table[:, Column.ASSERTED] + table[:, Column.HEDGED]
    probabilities = table[:, Column.LINK] * factual
    for index in np.argsort(-probabilities, kind="stable"):
        if factual[index] >= MIN_FACTUAL_PROBABILITY:
            yield PooledLink(table[index].tolist(), float(probabilities[index]))


def _pool_by_phrase(links: Iterable[PooledLink]) -> list[PooledLink]:
    """Merge links whose heads lie in each other's phrases: the model was unsure of the head."""
    by_cause: dict[int, list[PooledLink]] = defaultdict(list)
    for link in links:
        start, end = int(link.row[Column.CAUSE_START]), int(link.row[Column.CAUSE_END])
        nearby = [other for word in range(start, end + 1) for other in by_cause.get(word, ())]
        twins = [x for x in nearby if _covers(x.row, link.row) and _covers(link.row, x.row)]
        if twins:
            max(twins, key=lambda twin: twin.probability).probability += link.probability
        else:
            by_cause[int(link.row[Column.CAUSE])].append(link)
    return [link for group in by_cause.values() for link in group]


def _covers(outer: Row, inner: Row) -> bool:
    return (
        outer[Column.CAUSE_START] <= inner[Column.CAUSE] <= outer[Column.CAUSE_END]
        and outer[Column.EFFECT_START] <= inner[Column.EFFECT] <= outer[Column.EFFECT_END]
    )


def _pool_by_event(
    links: Iterable[PooledLink], events: Iterable[Span], tokens: Sequence[int]
) -> list[tuple[Span, Span, PooledLink]]:
    """Score each pair of given events by the total over the pairs of their words."""
    by_token: dict[int, list[Span]] = defaultdict(list)
    for event in {get_offsets(event): event for event in events}.values():
        for token in event:
            by_token[token.i].append(event)
    pooled: dict[object, tuple[Span, Span, PooledLink]] = {}
    for link in links:
        for cause, effect in product(*(by_token[tokens[int(word)]] for word in link.row[:2])):
            entry = (cause, effect, PooledLink(link.row, 0.0))
            total = pooled.setdefault((get_offsets(cause), get_offsets(effect)), entry)[2]
            total.probability += link.probability
    return list(pooled.values())
