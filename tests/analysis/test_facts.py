"""Facts and the causal graph."""

from hypothesis import given
from hypothesis import strategies as st

import spacy_deci
from spacy_deci.analysis.facts import find_facts

from ..helpers import make_gold_docs
from ..records import make_flood_record, make_record


def test_fact_has_stated_evidence_and_highest_score():
    first, *rest = find_facts(make_flood_record())
    assert (first.cause, first.effect, first.score, first.evidence.kind) == (0, 1, 0.95, "stated")
    assert [(fact.cause, fact.effect) for fact in rest] == [(1, 3), (3, 4)]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=12))
def test_each_linked_pair_of_events_is_one_fact(links):
    facts = find_facts(make_record("[a] [b] [c]. [d] [e] [f].", links, [[0, 3], [1, 5]]))
    nodes = [0, 1, 2, 0, 4, 1]
    expected = {tuple(sorted((nodes[a], nodes[b]))) for a, b in links if nodes[a] != nodes[b]}
    assert sorted(tuple(sorted(fact[:2])) for fact in facts) == sorted(expected)


def test_causal_graph_merges_coreferent_mentions():
    graph = spacy_deci.causal_graph(make_gold_docs()[0])
    edges = [(graph.nodes[a]["label"], graph.nodes[b]["label"]) for a, b in graph.edges]
    assert edges == [("earthquake", "collapsed"), ("ordered", "evacuation")]
    assert [mention.text for mention in graph.nodes[0]["mentions"]] == ["earthquake", "quake"]
    assert len(graph) == 7
