import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_deci.components.event_order import remove_cycles
from spacy_deci.components.link_decoder import Calibration, decode_links
from spacy_deci.features.encoding import Encoding
from spacy_deci.features.words import extract_words

from ..helpers import get_causal_pairs

TEXT = "A power cut caused it, and a fire broke out."


def make_row(cause, effect, probability, denied=0.0):
    phrases = {1: (0, 2), 2: (0, 2), 8: (7, 10), 9: (7, 10)}
    ends = (*phrases[cause], *phrases[effect])
    return [cause, effect, *ends, 3, 3, probability, 1, 1 - denied, 0, 0, denied]


def decode(doc, *rows, threshold=0.5):
    encoding = Encoding(extract_words(doc), [])
    doc._.causal_links = decode_links(doc, encoding, np.array(rows), Calibration(), threshold)
    return doc._.causal_links


def test_heads_in_one_phrase_pool_their_scores_and_become_events(parser):
    doc = parser(TEXT)
    [link] = decode(doc, make_row(1, 9, 0.2), make_row(2, 9, 0.4))
    assert (link.score, link.signal.text) == (pytest.approx(0.6), "caused")
    assert (link.cause_phrase.text, link.effect_phrase.text) == ("A power cut", "a fire broke out")
    assert [event.text for event in doc.spans["events"]] == ["cut", "broke out"]


def test_likelier_direction_wins(parser):
    doc = parser(TEXT)
    decode(doc, make_row(2, 8, 0.6), make_row(8, 2, 0.7))
    assert get_causal_pairs(doc) == [("fire", "cut")]


def test_denied_link_is_dropped_at_any_threshold(parser):
    assert decode(parser(TEXT), make_row(2, 8, 1.0, denied=0.6), threshold=0) == []


def test_given_events_sum_their_words_and_given_chains_are_not_linked(parser):
    doc = parser(TEXT)
    doc.spans["events"] = events = [doc[1:3], doc[8:9]]
    [link] = decode(doc, make_row(1, 8, 0.3), make_row(2, 8, 0.3))
    assert (list(link.ends), link.score) == (events, pytest.approx(0.6))
    doc._.event_chains = [events]
    assert decode(doc, make_row(2, 8, 0.9)) == []


@given(st.dictionaries(st.tuples(st.integers(0, 12), st.integers(1, 4)), st.floats(-1, 1)))
def test_remove_cycles_drops_only_edges_that_close_a_cycle(scores):
    edges = [
        (node, node + step, score) if score > 0 else (node + step, node, -score)
        for (node, step), score in scores.items()
    ]
    kept = list(remove_cycles(edges, 4))
    graph = networkx.DiGraph(edge[:2] for edge in kept)
    assert networkx.is_directed_acyclic_graph(graph)
    assert all(networkx.has_path(graph, edge[1], edge[0]) for edge in set(edges) - set(kept))
