"""The counts that the readers report about pairs and links."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import comb

from spacy.tokens import Span

from ...doc.links import CausalLink


def count_pairs(events: Sequence[Span]) -> tuple[int, int]:
    """Count the pairs of events within a sentence, and across sentences."""
    sizes = Counter(event.sent.start for event in events).values()
    within = sum(comb(size, 2) for size in sizes)
    return within, comb(len(events), 2) - within


def deduplicate_links(links: Iterable[CausalLink], counts: Counter[str]) -> list[CausalLink]:
    """Keep the first link between each two distinct mentions, and count them all."""
    kept = {}
    for link in links:
        if link.pair[0] == link.pair[1]:
            counts["unused: links from an event to itself"] += 1
        elif link.pair in kept:
            counts["unused: further links on one pair"] += 1
        else:
            kept[link.pair] = link
            within = link.cause.sent.start == link.effect.sent.start
            counts["links within a sentence" if within else "links across sentences"] += 1
    return list(kept.values())
