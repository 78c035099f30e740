"""The causal graph of one document, in networkx."""

lazy import networkx
lazy from spacy.tokens import Doc

from ..formats.records import Record
from .facts import find_facts, find_first_mentions, find_label_mentions, quote_sentences
lazy from ..doc.mentions import collect_mentions
lazy from ..formats.describe import to_record


def build_fact_graph(record: Record) -> networkx.DiGraph:
    """Return a node for each event, keyed by its first mention's index, and an edge per fact."""
    graph, labels = networkx.DiGraph(), find_label_mentions(record)
    for mention, first in enumerate(find_first_mentions(record)):
        if mention == first:
            event, label = record.events[first], record.format_phrase(labels[first])
            graph.add_node(first, label=label, text=event.text, start=event.start, end=event.end)
            graph.nodes[first]["mentions"] = []
        graph.nodes[first]["mentions"].append(mention)
    for cause, effect, link, score in find_facts(record):
        graph.add_edge(
            cause,
            effect,
            cause_phrase=record.format_phrase(link.cause),
            effect_phrase=record.format_phrase(link.effect),
            score=score,
            kind=link.kind,
            certainty=link.certainty,
            signal=link.signal and link.signal.text,
            evidence=" … ".join(quote_sentences(record, link.cause, link.effect)),
        )
    return graph


def causal_graph(doc: Doc) -> networkx.DiGraph:
    """Return a graph with one node for each event, its coreferent mentions merged.

    A node is the index of the event's first mention, in text order. It has a `label`, that
    mention's `text`, `start` and `end`, and the Spans of its `mentions`. An edge leads from cause
    to effect, and has a `cause_phrase`, `effect_phrase`, `score`, `kind`, `certainty`, `signal` and
    `evidence`.
    """
    graph = build_fact_graph(to_record(doc))
    spans = collect_mentions(doc, [*doc._.causal_links, *(doc._.temporal_links or ())])
    for _, node in graph.nodes(data=True):
        node["mentions"] = [spans[index] for index in node["mentions"]]
    return graph
