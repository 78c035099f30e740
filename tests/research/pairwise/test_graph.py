from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_deci.research.pairwise.graph.coreference import MentionClusterer
from spacy_deci.research.pairwise.graph.events import (
    DENSE_EVENT_DISTANCE,
    DENSE_TOKEN_COUNT,
    MAX_EVENT_DISTANCE,
    MAX_TOKEN_DISTANCE,
    ChainIndex,
    make_event_windows,
)
from spacy_deci.research.pairwise.graph.interaction import GraphBuilder
from spacy_deci.research.pairwise.graph.paths import featurize_paths
from spacy_deci.research.pairwise.graph.words import TokenArrays
from spacy_deci.research.pairwise.models.inputs import BINARY_EDGES

from ...helpers import annotate_doc, find_span

LONG_DOC = Doc(spacy.blank("en").vocab, words=["w"] * 3000)


def make_windows(heads):
    return list(
        make_event_windows([LONG_DOC[i : i + 1] for i in heads], np.arange(len(LONG_DOC)) // 25)
    )


@given(st.lists(st.sampled_from([1, 1, 1, 2, 7, 150, 400, 401]), max_size=40), st.integers(0, 200))
def test_each_candidate_pair_is_assigned_to_one_window(gaps, dense_count):
    heads = [
        i for i in np.cumsum([*gaps, *[1] * dense_count], dtype=int).tolist() if i < len(LONG_DOC)
    ]
    assignment_counts = Counter()
    for window in make_windows(heads):
        assert len(window.heads) <= 2 * MAX_EVENT_DISTANCE + 1
        assert window.tokens.start <= window.heads[0] <= window.heads[-1] < window.tokens.stop
        assignment_counts.update(
            map(tuple, window.heads[np.argwhere(window.assigned_mask)].tolist())
        )

    def get_candidate_pairs(max_distance):
        pairs = combinations(enumerate(heads), 2)
        return {
            (a, b)
            for (i, a), (j, b) in pairs
            if b - a <= MAX_TOKEN_DISTANCE and j - i <= max_distance
        }

    is_dense = any(
        b - a <= DENSE_TOKEN_COUNT for a, b in zip(heads, heads[MAX_EVENT_DISTANCE:], strict=False)
    )
    assert set(assignment_counts.values()) <= {1}
    assert get_candidate_pairs(DENSE_EVENT_DISTANCE if is_dense else MAX_EVENT_DISTANCE) <= set(
        assignment_counts
    )
    assert set(assignment_counts) <= get_candidate_pairs(MAX_EVENT_DISTANCE)


@pytest.mark.parametrize(
    ("gap", "max_distance"), [(3, MAX_EVENT_DISTANCE), (1, DENSE_EVENT_DISTANCE)]
)
def test_only_dense_events_have_reduced_distance_limit(gap, max_distance):
    windows = make_windows(range(0, 600, gap))
    assert max(window.assigned_mask.sum(1).max() for window in windows) == max_distance


def test_chains_continue_across_windows():
    heads = list(range(0, 3000, 20))
    clusterer = MentionClusterer(threshold=0.5)
    for window in make_windows(heads):
        kind = window.heads % 60
        clusterer.add_window(window, np.where((kind[:, None] == kind) & (kind > 0), 0.9, 0.1))
    assert [[mention.start for mention in chain] for chain in clusterer.get_chains()] == [
        heads[1::3],
        heads[2::3],
    ]


def build_graph(doc):
    words = TokenArrays(doc)
    [window] = make_event_windows(doc.spans["events"], words.sentence)
    builder = GraphBuilder(words, doc._.entity_chains)
    names = [f"event:{event}" for event in window.spans] + [
        f"entity:{entity}" for entity in builder.entities
    ]
    names += [token.text for token in doc[window.tokens] if not token.is_punct]
    return builder.build(
        window, ChainIndex(doc._.event_chains).get_coreference_mask(window.spans)
    ), names


def test_graph_has_expected_nodes_and_edges(tiny):
    doc = tiny.make_doc("Mary watched the storm. She survived the gale.")
    annotate_doc(doc, ["watched", "storm", "gale"], chains=[["storm", "gale"]])
    graph, names = build_graph(tiny(doc, disable=["event_causality"]))
    assert len(graph.vectors) == len(names) == 3 + 2 + 8
    edges = {kind: set() for kind in BINARY_EDGES}
    for cell, kind in zip(graph.edge_cells.tolist(), graph.edge_kinds.tolist(), strict=True):
        edges[BINARY_EDGES[kind]].add(tuple(names[i] for i in divmod(cell, len(names))))

    def parse_undirected_edges(text):
        return {tuple(pair.split()[::step]) for pair in text.split(",") for step in (1, -1)}

    assert edges == {
        "sentence": parse_undirected_edges(
            "event:watched event:storm, entity:Mary event:watched, entity:Mary event:storm,"
            "entity:She event:gale"
        ),
        "coreference": parse_undirected_edges("event:storm event:gale, entity:Mary entity:She"),
        "span": parse_undirected_edges(
            "event:watched watched, event:storm storm, event:gale gale, "
            "entity:Mary Mary, entity:She She"
        ),
        "dependency": parse_undirected_edges(
            "Mary watched, watched storm, the storm, She survived, survived gale, the gale"
        ),
    }
    storm, gale, watched = map(names.index, ["storm", "gale", "watched"])
    assert graph.wordnet[storm, gale] > 0.5
    assert graph.wordnet[storm, watched] == 0


def test_dependency_paths_include_connectives(tiny):
    for text, ends, expected in [
        ("The road closed because snow fell.", ("closed", "fell"), {"because"}),
        ("The fire led to an inquiry.", ("fire", "inquiry"), {"led", "to"}),
        ("The fire destroyed it.", ("fire", "destroyed"), set()),
    ]:
        doc = tiny(text, disable=["event_causality"])
        heads = np.array([find_span(doc, end).start for end in ends])
        for path_tokens in featurize_paths(TokenArrays(doc), heads, heads[::-1])[1]:
            assert {doc[i].text for i in path_tokens.tolist() if i >= 0} == expected
