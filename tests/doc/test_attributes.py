import copy
import pickle
from itertools import pairwise

import networkx
import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_deci import Annotated, CausalLink
from spacy_deci.doc.chains import merge_groups

from ..helpers import (
    ROOT,
    annotate_doc,
    find_span,
    get_causal_pairs,
    get_span_texts,
    make_blank_doc,
    round_trip_bytes,
    round_trip_docbin,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

LINKS = [("storm", "broke down"), ("gale", "delays")]


def make_doc():
    doc = annotate_doc(
        make_blank_doc("In New York a storm hit. Trains broke down. The gale caused long delays."),
        ["storm", "broke down", "gale", "delays"],
        [("gale", "delays", 0.25), ("storm", "broke down", np.float32(0.75))],
        [["storm", "gale"]],
    )
    pair = (find_span(doc, "gale"), find_span(doc, "delays"))
    doc._.annotated = Annotated([list(doc.sents)[2]], [pair], "mine", [pair], "doc1", "weather")
    doc._.word_senses = ["storm.n.01" if token.text == "storm" else None for token in doc]
    return doc


def merge_tokens(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(find_span(doc, "New York"))
    return doc


def split_token(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[2], ["Yo", "rk"], heads=[(doc[2], 0), (doc[2], 0)])
    return doc


def prepend_doc(doc):
    return Doc.from_docs([Doc(doc.vocab, words=["Some", "other", "text"]), doc])


def load_format_1(doc):
    """Load the same Doc as serialized in format 1, which every later release must read."""
    return next(DocBin().from_disk(ROOT / "tests/fixtures/format1.spacy").get_docs(doc.vocab))


def round_trip_pickle(doc):
    return pickle.loads(pickle.dumps(doc))


@pytest.mark.parametrize(
    "transform",
    [
        round_trip_bytes,
        round_trip_docbin,
        round_trip_pickle,
        Doc.copy,
        copy.deepcopy,
        merge_tokens,
        split_token,
        prepend_doc,
        load_format_1,
    ],
)
def test_transform_preserves_attributes(transform):
    doc = transform(make_doc())
    assert get_causal_pairs(doc) == LINKS
    assert [(type(link.score), link.score) for link in doc._.causal_links] == [
        (float, 0.75),
        (float, 0.25),
    ]
    assert get_span_texts(doc._.event_chains) == [["storm", "gale"]]
    assert (
        find_span(doc, "delays")._.causes
        == find_span(doc, "gale")._.effects
        == doc._.causal_links[1:]
    )
    assert doc._.word_senses[find_span(doc, "storm").start] == "storm.n.01"
    annotated = doc._.annotated
    assert [stretch.text for stretch in annotated.stretches] == ["The gale caused long delays."]
    assert (
        get_span_texts(annotated.pairs)
        == get_span_texts(annotated.undirected)
        == [["gale", "delays"]]
    )
    assert (annotated.scheme, annotated.name, annotated.topic) == ("mine", "doc1", "weather")


@pytest.mark.parametrize(
    "transform", [round_trip_bytes, round_trip_docbin, round_trip_pickle, Doc.copy, prepend_doc]
)
@pytest.mark.parametrize("value", [None, []])
def test_unset_attribute_differs_from_empty_list(transform, value):
    doc = make_doc()
    doc._.causal_links = doc._.event_chains = value
    doc = transform(doc)
    assert doc._.causal_links == doc._.event_chains == value


def test_from_docs_preserves_each_part():
    first = make_doc()
    doc = Doc.from_docs([first, first.copy()])
    assert get_causal_pairs(doc) == LINKS * 2
    assert doc._.causal_links[2].cause == find_span(doc, "storm", 1)
    assert len(doc._.event_chains) == len(doc._.annotated.stretches) == 2


def test_annotated_getter_rejects_mixed_schemes():
    first = make_doc()
    second = first.copy()
    second._.annotated = Annotated(scheme="theirs")
    with pytest.raises(ValueError, match="differ in their annotated"):
        _ = Doc.from_docs([first, second])._.annotated


def test_slice_keeps_only_contained_links():
    first, _, last = (sentence.as_doc(copy_user_data=True) for sentence in make_doc().sents)
    assert (get_causal_pairs(first), get_causal_pairs(last)) == ([], [("gale", "delays")])
    assert last._.event_chains == first._.annotated.stretches == []
    assert get_causal_pairs(Doc.from_docs([last, first])) == [("gale", "delays")]


def test_merging_both_ends_drops_the_link():
    doc = make_doc()
    with doc.retokenize() as retokenizer:
        retokenizer.merge(find_span(doc, "gale caused long delays"))
    assert get_causal_pairs(doc) == LINKS[:1]


def test_link_ends_equal_labelled_events():
    doc = make_blank_doc("Rain caused floods")
    rain, floods = Span(doc, 0, 1, "WEATHER", span_id="e1"), Span(doc, 2, 3, "HARM", span_id="e2")
    doc.spans["events"] = [rain, floods]
    doc._.causal_links = [CausalLink(rain, floods)]
    doc = round_trip_docbin(doc)
    assert doc._.causal_links == [CausalLink(*doc.spans["events"])]


def test_doc_is_fully_annotated_by_default():
    assert make_blank_doc("Rain fell.")._.annotated == Annotated(None, "all", None, ())


@pytest.mark.parametrize(
    ("make_links", "message"),
    [
        (lambda d: [CausalLink(d[0:1], d[0:1])], "to itself"),
        (lambda d: [CausalLink(d[0:1], d[1:2]), CausalLink(d[1:2], d[0:1])], "the second between"),
        (lambda d: [CausalLink(d[0:1], d[1:2], 1.5)], "outside 0 to 1"),
        (lambda d: [CausalLink(d[0:1], d[1:2], float("nan"))], "outside 0 to 1"),
        (lambda d: [CausalLink(d[0:1], d.copy()[1:2])], "another Doc"),
        (lambda d: [CausalLink(d[0:1], d[1:1])], "is empty"),
        (lambda d: [CausalLink(d[0], d[1])], "Expected a Span"),
        (lambda d: [(d[0:1], d[1:2])], "Expected a CausalLink"),
    ],
)
def test_setter_rejects_invalid_links_and_keeps_previous_value(make_links, message):
    doc = make_doc()
    with pytest.raises(ValueError, match=message):
        doc._.causal_links = make_links(doc)
    assert get_causal_pairs(doc) == LINKS


def test_setter_rejects_mention_in_two_chains():
    doc = make_doc()
    with pytest.raises(ValueError, match="twice"):
        doc._.event_chains = [[doc[0:1], doc[1:2]], [doc[1:2], doc[2:3]]]


VOCAB = spacy.blank("en").vocab
PAIRS = st.lists(
    st.lists(st.integers(0, 29), min_size=2, max_size=2, unique=True), unique_by=frozenset
)


@given(PAIRS)
def test_causes_and_effects_agree_with_the_links(pairs):
    doc = Doc(VOCAB, words=[f"w{i}" for i in range(30)])
    doc._.causal_links = [CausalLink(doc[a : a + 1], doc[b : b + 1]) for a, b in pairs]
    links = doc._.causal_links
    assert [[link.cause.start, link.effect.start] for link in links] == sorted(pairs, key=sorted)
    for word in (doc[i : i + 1] for i in range(30)):
        assert word._.causes == [link for link in links if link.effect == word]
        assert word._.effects == [link for link in links if link.cause == word]


@given(st.lists(st.lists(st.integers(0, 20), max_size=4), max_size=12))
def test_merge_groups_equals_connected_components(groups):
    graph = networkx.Graph(edge for group in groups for edge in pairwise(group))
    expected = [group for group in networkx.connected_components(graph) if len(group) > 1]
    assert merge_groups(groups) == expected
