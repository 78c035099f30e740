"""Scores for events, chains and links, micro-averaged over what the gold data annotates."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from spacy.scorer import PRFScore
from spacy.tokens import Span
from spacy.training import Example

from ..doc.annotated import Pair
from ..doc.gold import UNMATCHED, GoldAlignment, GoldLinks, get_start_offsets
from ..doc.links import Link
from ..doc.storage import get_offsets

Scores = dict[str, Any]


class Outcome(NamedTuple):
    """A pair of mentions that has a gold link, a predicted link, or both."""

    within_sentence: bool
    is_gold: bool
    score: float | None
    has_correct_direction: bool


def score_events(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """Score event detection. A predicted event is correct if a gold one has its head word."""
    return get_prf_scores("events", sum(map(count_events, examples), PRFScore()))


def count_events(example: Example) -> PRFScore:
    if "events" not in example.reference.spans or not example.reference._.annotated.all_events:
        return PRFScore()
    gold = GoldAlignment(example)
    events = list(example.predicted.spans.get("events", []))
    is_matched = gold.match_events(events) != UNMATCHED
    is_false_positive = ~is_matched & gold.is_annotated(get_start_offsets(events))
    correct_count = int(is_matched.sum())
    return PRFScore(
        tp=correct_count, fp=int(is_false_positive.sum()), fn=len(gold.events) - correct_count
    )


def score_chains(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """Score the pairs of mentions that share a chain."""
    return get_prf_scores("event_coref", sum(map(count_chains, examples), PRFScore()))


def count_chains(example: Example) -> PRFScore:
    counts = PRFScore()
    if example.reference._.event_chains is None:
        return counts
    gold = GoldAlignment(example)
    chains = example.predicted._.event_chains or []
    mention_indices = _index_mentions(gold, [mention for chain in chains for mention in chain])
    judged = [
        sorted(
            mention_indices[get_offsets(mention)]
            for mention, is_annotated in zip(chain, flags, strict=True)
            if is_annotated
        )
        for chain in chains
        for flags in [gold.is_annotated(get_start_offsets(chain))]
    ]
    if not gold.annotated.all_events:  # chains were judged only among the gold events
        judged = [[n for n in chain if n < len(gold.events)] for chain in judged]
    counts.score_set(
        {pair for chain in judged for pair in combinations(chain, 2)},
        {pair for chain in gold.chains for pair in combinations(sorted(chain), 2)},
    )
    return counts


def score_links(
    examples: Iterable[Example], *, ignore_labels: Collection[str] = (), **kwargs: Any
) -> Scores:
    """Score links with and without their direction: all, within a sentence and across.

    A gold link is a false negative even if its events were not detected. Pairs with a gold event
    whose label is in `ignore_labels` are excluded.
    """
    return summarize_outcomes(
        o for example in examples for o in iter_link_outcomes(example, ignore_labels)
    )


def summarize_outcomes(outcomes: Iterable[Outcome]) -> Scores:
    counts: dict[str, PRFScore] = defaultdict(PRFScore)
    for within, is_gold, score, is_directed_match in outcomes:
        predicted = score is not None
        for match, is_correct in (
            ("causal", is_gold and predicted),
            ("causal_directed", is_directed_match),
        ):
            for key in (match, f"{match}_{'within' if within else 'across'}"):
                counts[key].tp += is_correct
                counts[key].fp += predicted and not is_correct
                counts[key].fn += is_gold and not is_correct
    scores = {}
    for match in ("causal", "causal_directed"):
        for key in (match, f"{match}_within", f"{match}_across"):
            scores.update(get_prf_scores(key, counts[key]))
    return scores


def iter_link_outcomes(example: Example, ignore_labels: Collection[str] = ()) -> Iterator[Outcome]:
    return (outcome for _, outcome in judge_links(example, ignore_labels))


def judge_links(
    example: Example, ignore_labels: Collection[str] = ()
) -> Iterator[tuple[Pair, Outcome]]:
    """Yield each outcome with the predicted link's ends or, if there is none, the gold link's."""
    if example.reference._.causal_links is not None:
        gold, links = GoldAlignment(example), example.predicted._.causal_links or []
        yield from _compare_links(gold, gold.causes, links, ignore_labels)


def score_order(examples: Iterable[Example], **kwargs: Any) -> Scores:
    """Score temporal links with their direction, over the pairs that were judged."""
    scores = summarize_outcomes(o for example in examples for o in iter_order_outcomes(example))
    return {f"temporal_{measure}": scores[f"causal_directed_{measure}"] for measure in "prf"}


def iter_order_outcomes(example: Example) -> Iterator[Outcome]:
    if example.reference._.temporal_links is not None:
        gold, links = GoldAlignment(example), example.predicted._.temporal_links or []
        yield from (outcome for _, outcome in _compare_links(gold, gold.order, links, ()))


def _compare_links(
    gold: GoldAlignment,
    gold_links: GoldLinks,
    links: Sequence[Link],
    ignore_labels: Collection[str],
) -> Iterator[tuple[Pair, Outcome]]:
    mention_indices = _index_mentions(gold, [end for link in links for end in link.ends])
    predicted = {
        (mention_indices[get_offsets(start)], mention_indices[get_offsets(end)]): link
        for link in links
        for start, end in [link.ends]
    }
    start = {n: key[0] for key, n in mention_indices.items()}
    start.update({n: event.start_char for n, event in enumerate(gold.events)})
    ignored = {n for n, event in enumerate(gold.events) if event.label_ in ignore_labels}

    unordered_pairs = {(min(pair), max(pair)) for pair in [*gold_links.links, *predicted]}
    pairs = sorted(pair for pair in unordered_pairs if ignored.isdisjoint(pair))
    if not pairs:
        return
    offsets = np.array([(start[a], start[b]) for a, b in pairs]).T
    judged = gold.is_judged(gold_links, offsets, np.array(pairs).T)
    within = gold.get_sentence_indices(offsets[0]) == gold.get_sentence_indices(offsets[1])
    for i in np.flatnonzero(judged):
        directions = {pairs[i], pairs[i][::-1]}
        predicted_pairs = [pair for pair in directions if pair in predicted]
        outcome = Outcome(
            within_sentence=bool(within[i]),
            is_gold=not directions.isdisjoint(gold_links.links),
            score=predicted[predicted_pairs[0]].score if predicted_pairs else None,
            has_correct_direction=not gold_links.links.isdisjoint(predicted_pairs),
        )
        if predicted_pairs:
            yield predicted[predicted_pairs[0]].ends, outcome
        else:
            cause, effect = min(directions & gold_links.links)
            yield (gold.events[cause], gold.events[effect]), outcome


def _index_mentions(gold: GoldAlignment, mentions: Sequence[Span]) -> dict[tuple[int, int], int]:
    """Map each predicted mention's offsets to its gold event's index, or else to a new index."""
    distinct = {
        get_offsets(span): span for span in [*gold.predicted.spans.get("events", []), *mentions]
    }
    matches = gold.match_events(list(distinct.values())).tolist()
    return {
        key: len(gold.events) + i if match == UNMATCHED else match
        for i, (key, match) in enumerate(zip(distinct, matches, strict=True))
    }


def get_prf_scores(prefix: str, counts: PRFScore) -> Scores:
    """Return precision, recall and F1 under keys with `prefix`. Empty counts give None."""
    values = {"p": counts.precision, "r": counts.recall, "f": counts.fscore}
    return {f"{prefix}_{key}": value if len(counts) else None for key, value in values.items()}


def make_event_scorer() -> Callable[..., Scores]:
    return score_events


def make_chain_scorer() -> Callable[..., Scores]:
    return score_chains


def make_order_scorer() -> Callable[..., Scores]:
    return score_order


def make_link_scorer(ignore_labels: Sequence[str] = ()) -> Callable[..., Scores]:
    return partial(score_links, ignore_labels=tuple(ignore_labels))
