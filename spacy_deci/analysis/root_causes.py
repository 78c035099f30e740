"""`find_root_causes`: the starts of the chains that lead to an effect in one document."""

from collections.abc import Iterable
from dataclasses import dataclass

from .embedding import EmbeddingCache
from .event_graph import Chain, EventGraph
from .inputs import DocOrRecord, convert_to_record
from .query import Query
from .selection import Selection, get_phrase_offsets


@dataclass(frozen=True)
class RootCause:
    """An event that leads to the effect and has no cause in the document.

    text, start, end: Its phrase, and the phrase's character offsets.
    chain: The phrases on the shortest path from it to the effect, including both.
    score: The lowest score of a link on that path.
    """

    text: str
    start: int
    end: int
    chain: list[str]
    score: float

    def __str__(self) -> str:
        return self.text


def find_root_causes(doc_or_record: DocOrRecord, effect: str | Iterable[str]) -> list[RootCause]:
    """Return, in text order, the root causes of the events that match `effect` by meaning."""
    graph, embeddings = EventGraph(convert_to_record(doc_or_record)), EmbeddingCache()
    selection = Selection(Query(effect, embeddings), Query(None, embeddings), roots=True)
    selection.prefetch_embeddings([graph])
    roots = [_describe_root(graph, chain) for chain in selection.select_chains(graph) or ()]
    return sorted(roots, key=lambda root: root.start)


def _describe_root(graph: EventGraph, chain: Chain) -> RootCause:
    record, root = graph.record, graph.resolve_mention(chain.fact.evidence.cause)
    mentions = [root, *(fact.evidence.effect for fact in chain.iter_facts())]
    phrases = list(map(record.format_phrase, mentions))
    return RootCause(phrases[0], *get_phrase_offsets(record.events[root]), phrases, chain.score)
