"""Scores for links by their phrases, the measure of the Fields corpus.

A link is correct if its cause's trigger lies in a gold link's cause phrase and its effect's trigger
in that link's effect phrase. Each gold link matches one prediction. A correct link is usable if
each of its phrases shares at least half of its words with the gold one (intersection over union).
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Span
from spacy.training import Example

from ...doc.links import CausalLink
from .table import Table

MIN_USABLE_OVERLAP = 0.5


class Match(NamedTuple):
    """A predicted link, and the gold link that it matches or None."""

    predicted: CausalLink
    gold: CausalLink | None


def match_links(example: Example) -> Iterator[Match]:
    """Match the predicted links from the highest score down."""
    unmatched = list(example.reference._.causal_links or ())
    for link in sorted(example.predicted._.causal_links, key=lambda link: -link.score):
        candidates = [
            gold
            for gold in unmatched
            if _intersect(link.cause, gold.cause_phrase)
            and _intersect(link.effect, gold.effect_phrase)
        ]
        best = max(candidates, key=lambda gold: measure_overlap(link, gold), default=None)
        if best is not None:
            unmatched.remove(best)
        yield Match(link, best)


def measure_overlap(link: CausalLink, gold: CausalLink) -> float:
    """Return the lower of the two phrases' intersections over union, in words."""
    pairs = ((link.cause_phrase, gold.cause_phrase), (link.effect_phrase, gold.effect_phrase))
    sets = [(_get_word_offsets(first), _get_word_offsets(second)) for first, second in pairs]
    return min(len(first & second) / max(len(first | second), 1) for first, second in sets)


def count_links(example: Example) -> Counter[str]:
    counts = Counter(f"gold {link.kind}" for link in example.reference._.causal_links or ())
    counts["gold"] = counts.total()
    for link, gold in match_links(example):
        counts["predicted"] += 1
        if gold is not None:
            is_usable = measure_overlap(link, gold) >= MIN_USABLE_OVERLAP
            counts.update({"correct": 1, f"correct {gold.kind}": 1, "usable": int(is_usable)})
    return counts


def compute_scores(counts: Counter[str]) -> dict[str, float]:
    total = counts["predicted"] + counts["gold"]
    fractions = {
        "P": (counts["correct"], counts["predicted"]),
        "R": (counts["correct"], counts["gold"]),
        "F1": (2 * counts["correct"], total),
        "Usable F1": (2 * counts["usable"], total),
        "R, stated": (counts["correct stated"], counts["gold stated"]),
        "R, implied": (counts["correct implied"], counts["gold implied"]),
    }
    return {name: part / max(whole, 1) for name, (part, whole) in fractions.items()}


def tabulate_fields(examples: Iterable[Example]) -> Table:
    """Return a row of percentages for each topic of the gold Docs, and one for all of them."""
    by_field: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        by_field[example.reference._.annotated.topic or "none"] += count_links(example)
    rows = dict(sorted(by_field.items())) | {"**all**": sum(by_field.values(), Counter())}
    table = Table(["Field", "Gold links", *compute_scores(Counter())])
    for field, counts in rows.items():
        scores = compute_scores(counts)
        percentages = (f"{100 * score:.1f}" for score in scores.values())
        table.add([field, str(counts["gold"]), *percentages], **scores)
    return table


def _intersect(first: Span, second: Span) -> bool:
    return first.start_char < second.end_char and second.start_char < first.end_char


def _get_word_offsets(span: Span) -> set[int]:
    return {span.start_char + word.start() for word in re.finditer(r"\w+", span.text)}
