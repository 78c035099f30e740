"""`Fact`: all the links between the coreferent mentions of two events, merged into one."""

from typing import NamedTuple

from ..formats.records import CausalLinkRecord, Record


class Fact(NamedTuple):
    """A causal relation between two events.

    cause, effect: The index of each event's first mention.
    evidence: The link that shows the relation best.
    score: The highest score of the links in the direction of `evidence`.
    """

    cause: int
    effect: int
    evidence: CausalLinkRecord
    score: float


def find_first_mentions(record: Record) -> list[int]:
    """Return, for each of `record.events`, the index of the first mention in its chain."""
    first_mentions = list(range(len(record.events)))
    for chain in record.event_chains or ():
        earliest = min(chain, default=0)
        for mention in chain:
            first_mentions[mention] = earliest
    return first_mentions


def find_label_mentions(record: Record) -> dict[int, int]:
    """Map each event's first mention to the mention whose phrase labels the event: the earliest
    that is an end of a causal link, since links store phrases, or else the first."""
    first_mentions = find_first_mentions(record)
    ends = {end for link in record.causal_links or () for end in (link.cause, link.effect)}
    labels = {mention: mention for mention in first_mentions}
    return labels | {first_mentions[end]: end for end in sorted(ends, reverse=True)}


def find_facts(record: Record) -> list[Fact]:
    """Return one fact for each linked pair of events, in the text order of their evidence.

    The best evidence is stated, then within a sentence, then scored highest. It also decides the
    direction.
    """
    first_mentions, events = find_first_mentions(record), record.events
    links_by_pair: dict[frozenset[int], list[CausalLinkRecord]] = {}
    for link in record.causal_links or ():
        pair = frozenset((first_mentions[link.cause], first_mentions[link.effect]))
        links_by_pair.setdefault(pair, []).append(link)

    def rank_link(link: CausalLinkRecord) -> tuple[bool, bool, float]:
        is_intrasentential = events[link.cause].sentence == events[link.effect].sentence
        return link.kind == "stated", is_intrasentential, link.score

    facts = []
    for pair, links in links_by_pair.items():
        best = max(links, key=rank_link)
        cause, effect = first_mentions[best.cause], first_mentions[best.effect]
        score = max(link.score for link in links if first_mentions[link.cause] == cause)
        if len(pair) == 2:
            facts.append(Fact(cause, effect, best, score))
    return sorted(facts, key=lambda f: sorted((f.evidence.cause, f.evidence.effect), reverse=True))


def quote_sentences(record: Record, *event_indices: int) -> list[str]:
    """Return the distinct sentences that contain these events, in text order."""
    return list(dict.fromkeys(map(record.format_sentence, sorted(event_indices))))
