"""The tree of causes that lead to an event, or of consequences that follow from it."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from ..formats.records import Record
from ..util.text import sanitize_text
from .concepts import Phrase
from .event_graph import EventGraph
from .facts import Fact, quote_sentences
from .query import Query


def explain_events(record: Record, query: Query, forward: bool, max_depth: int) -> Iterator[str]:
    """Yield the lines of a tree for each event that matches `query`, or else contains its words.

    forward: Follow consequences instead of causes.
    """
    graph = EventGraph(record)
    query.prefetch_embeddings(graph.iter_phrases())
    mentions = _find_mentions(graph, query.match_phrase) or _find_mentions(graph, query.match_words)
    formatter = _TreeFormatter(graph, forward, max_depth)
    for event, mention in sorted(mentions.items()):
        label = sanitize_text(record.format_phrase(mention))
        if event in formatter.branches:
            yield label
            yield from formatter.format_branches(event, "", 1, set())
        else:
            yield f"{label}: no {'consequence' if forward else 'cause'} found"


def _find_mentions(graph: EventGraph, is_match: Callable[[Phrase], bool]) -> dict[int, int]:
    """Map each matching event to a matching mention: the earliest whose phrase a link stores, or
    else the earliest."""
    events, links = graph.record.events, graph.record.causal_links or ()
    ends = {end for link in links for end in (link.cause, link.effect)}
    preferred = {end for end in ends if events[end].phrase_start is not None}
    ranked = sorted(range(len(events)), key=lambda index: index not in preferred)
    return {graph.first_mentions[i]: i for i in reversed(ranked) if is_match(graph.get_phrase(i))}


class _TreeFormatter:
    def __init__(self, graph: EventGraph, forward: bool, max_depth: int) -> None:
        self.record, self.forward, self.max_depth = graph.record, forward, max_depth
        self.branches: dict[int, list[Fact]] = defaultdict(list)
        for fact in sorted(graph.facts, key=lambda fact: -fact.score):
            self.branches[fact.cause if forward else fact.effect].append(fact)

    def format_branches(
        self, event: int, indent: str, depth: int, visited: set[int]
    ) -> Iterator[str]:
        """Yield the lines under `event`. An event in `visited` is not expanded again."""
        visited.add(event)
        for fact in self.branches[event]:
            link, is_last = fact.evidence, fact is self.branches[event][-1]
            child, mention = (
                (fact.effect, link.effect) if self.forward else (fact.cause, link.cause)
            )
            notes = [f"{fact.score:.2f}", link.kind, *["hedged"] * (link.certainty == "hedged")]
            is_truncated = child in visited or depth == self.max_depth
            if child in self.branches and is_truncated:
                notes.append("see above" if child in visited else "goes on")
            phrase = sanitize_text(self.record.format_phrase(mention))
            step = f"{'led to' if self.forward else 'because'}: {phrase}"
            yield f"{indent}{'└──' if is_last else '├──'} {step} ({', '.join(notes)})"
            child_indent = indent + ("    " if is_last else "│   ")
            for sentence in quote_sentences(self.record, link.cause, link.effect):
                yield f'{child_indent}"{sanitize_text(sentence)}"'
            if child in self.branches and not is_truncated:
                yield from self.format_branches(child, child_indent, depth + 1, visited)
