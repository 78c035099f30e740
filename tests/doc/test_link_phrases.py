"""Phrases on links, non-factual links and the flags of `Annotated`, through every round trip."""

import copy
import pickle
from dataclasses import FrozenInstanceError, replace

import pytest
import spacy
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_deci import Annotated, CausalLink, NonfactualLink
from spacy_deci.util.errors import DeciError

from ..helpers import ROOT, find_span, make_blank_doc, round_trip_bytes, round_trip_docbin

TEXT = "Worn rubber feet made the ladder slip, and he fell."
VOCAB = spacy.blank("en").vocab
TOKEN_COUNT = 16
ATTRIBUTES = {"causal_links": CausalLink, "nonfactual_links": NonfactualLink}


def make_link(doc):
    phrases = {"cause_phrase": doc[0:3], "effect_phrase": doc[4:7]}
    return CausalLink(doc[2:3], doc[6:7], 0.5, "stated", "hedged", doc[3:4], **phrases)


def describe_link(link, shift=0):
    spans = (*link.ends, link.signal, *link.explicit_phrases)
    extents = [s and (s.start_char + shift, s.end_char + shift, s.text) for s in spans]
    return type(link), link.score, link.kind, link.certainty, extents


@st.composite
def generate_docs(draw):
    """Generate a Doc with links of both classes, whose phrases overlap or are omitted."""
    words = [f"{draw(st.sampled_from(['w', 'é', '🌧']))}{i}" for i in range(TOKEN_COUNT)]
    spaces = draw(st.lists(st.booleans(), min_size=TOKEN_COUNT, max_size=TOKEN_COUNT))
    doc = Doc(VOCAB, words=words, spaces=spaces)

    def draw_phrase(index):
        start, end = draw(st.integers(0, index)), draw(st.integers(index + 1, TOKEN_COUNT))
        return draw(st.sampled_from([doc[start:end], doc[index : index + 1], None]))

    pair = st.lists(st.integers(0, TOKEN_COUNT - 1), min_size=2, max_size=2, unique=True)
    for name, link_class in ATTRIBUTES.items():
        links = [
            link_class(
                doc[a : a + 1],
                doc[b : b + 1],
                draw(st.floats(0, 1)),
                certainty=draw(st.sampled_from(link_class.certainties)),
                cause_phrase=draw_phrase(a),
                effect_phrase=draw_phrase(b),
            )
            for a, b in draw(st.lists(pair, min_size=1, max_size=4, unique_by=frozenset))
        ]
        doc._.set(name, links)
        assert {*doc._.get(name)} == {*links}
    return doc


@seed(1)
@settings(max_examples=30, deadline=None)
@given(generate_docs())
def test_serialization_and_copies_preserve_phrases(doc):
    copies = [round_trip_bytes(doc), round_trip_docbin(doc), doc.copy(), copy.deepcopy(doc)]
    for result in [*copies, pickle.loads(pickle.dumps(doc))]:
        for name in ATTRIBUTES:
            expected = list(map(describe_link, doc._.get(name)))
            assert list(map(describe_link, result._.get(name))) == expected


@seed(2)
@settings(max_examples=30, deadline=None)
@given(generate_docs(), generate_docs())
def test_from_docs_shifts_phrases(first, second):
    doc = Doc.from_docs([first, second])
    shift = len(doc.text) - len(second.text)
    for name in ATTRIBUTES:
        assert list(map(describe_link, doc._.get(name))) == [
            *map(describe_link, first._.get(name)),
            *(describe_link(link, shift) for link in second._.get(name)),
        ]


@seed(3)
@settings(max_examples=60, deadline=None)
@given(generate_docs(), st.integers(0, 6), st.integers(9, TOKEN_COUNT))
def test_slice_keeps_link_and_resets_cut_phrase_to_trigger(doc, start, end):
    def is_inside(part):
        return start <= part.start and part.end <= end

    sliced = doc[start:end].as_doc(copy_user_data=True)
    for name in ATTRIBUTES:
        expected = [
            (
                (link.cause_phrase if is_inside(link.cause_phrase) else link.cause).text,
                (link.effect_phrase if is_inside(link.effect_phrase) else link.effect).text,
            )
            for link in doc._.get(name)
            if all(map(is_inside, link.ends))
        ]
        actual = [(link.cause_phrase.text, link.effect_phrase.text) for link in sliced._.get(name)]
        assert actual == expected


@seed(4)
@settings(max_examples=60, deadline=None)
@given(generate_docs(), st.integers(0, TOKEN_COUNT - 2))
def test_merge_expands_phrases_to_token_boundaries(doc, index):
    link = doc._.causal_links[0]
    doc._.causal_links = [link]
    extents = [(s.start_char, s.end_char) for s in (link.cause_phrase, link.effect_phrase)]
    is_collapsed = {link.cause.start, link.effect.start} == {index, index + 1}
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[index : index + 2])
    expected = [doc.char_span(*extent, alignment_mode="expand") for extent in extents]
    actual = [[link.cause_phrase, link.effect_phrase] for link in doc._.causal_links]
    assert actual == ([] if is_collapsed else [expected])


def test_split_preserves_phrases():
    doc = make_blank_doc(TEXT)
    doc._.causal_links = [make_link(doc)]
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[0], ["Wo", "rn"], heads=[(doc[0], 1), doc[2]])
    [link] = doc._.causal_links
    assert (link.cause_phrase, link.effect_phrase) == (doc[0:4], doc[5:8])


@Language.component("set_link_with_phrases")
def set_link_with_phrases(doc):
    doc._.causal_links = [make_link(doc)]
    return doc


def test_multiprocessing_preserves_phrases():
    nlp = spacy.blank("en")
    nlp.add_pipe("set_link_with_phrases")
    docs = nlp.pipe([TEXT] * 2, n_process=2, batch_size=1)
    phrases = [link.cause_phrase.text for doc in docs for link in doc._.causal_links]
    assert phrases == ["Worn rubber feet"] * 2


def test_format_1_has_default_phrases_and_flags():
    [doc] = DocBin().from_disk(ROOT / "tests/fixtures/format1.spacy").get_docs(VOCAB)
    link = doc._.causal_links[0]
    assert (link.cause_phrase.text, link.effect_phrase.text) == ("storm", "broke down")
    assert link.explicit_phrases == (None, None)
    assert doc._.nonfactual_links is None
    assert doc._.annotated.all_events and doc._.annotated.has_details


def test_replace_trigger_moves_default_phrase():
    doc = make_blank_doc(TEXT)
    doc._.causal_links = [CausalLink(doc[1:3], doc[6:7])]
    for cause in (find_span(doc, "fell"), find_span(doc, "feet")):
        doc._.causal_links = [replace(doc._.causal_links[0], cause=cause)]
        [link] = doc._.causal_links
        assert (link.cause_phrase, link.explicit_phrases) == (cause, (None, None))


def test_replace_keeps_phrase_only_while_it_contains_trigger():
    doc = make_blank_doc(TEXT)
    link, fell = make_link(doc), find_span(doc, "fell")
    assert replace(link, score=0.9).explicit_phrases == (doc[0:3], doc[4:7])
    assert replace(link, cause=doc[0:1]).explicit_phrases == (doc[0:3], doc[4:7])
    assert replace(link, effect=fell).explicit_phrases == (doc[0:3], None)
    assert replace(link, effect=fell, effect_phrase=doc[9:11]).effect_phrase.text == "he fell"
    assert replace(link, cause_phrase=None).cause_phrase == link.cause


def test_links_are_frozen_and_compare_phrases():
    doc = make_blank_doc(TEXT)
    link = make_link(doc)
    assert link == make_link(doc) != replace(link, cause_phrase=doc[1:3])
    with pytest.raises(FrozenInstanceError):
        link.cause_phrase = doc[1:3]


@pytest.mark.parametrize(
    ("make_changes", "message"),
    [
        (lambda doc: {"cause_phrase": doc[0:2]}, "cause_phrase 'Worn rubber' .* trigger.*'feet'"),
        (lambda doc: {"effect_phrase": doc[7:9]}, "effect_phrase .* must contain its trigger"),
        (lambda doc: {"cause_phrase": doc.copy()[0:3]}, "another Doc"),
        (lambda doc: {"cause_phrase": doc[2:2]}, "is empty"),
        (lambda doc: {"cause_phrase": "Worn rubber feet"}, "Expected a Span"),
        (lambda doc: {"certainty": "denied"}, "'asserted' or 'hedged'"),
    ],
)
def test_setter_rejects_invalid_field(make_changes, message):
    doc = make_blank_doc(TEXT)
    link = replace(make_link(doc), **make_changes(doc))
    with pytest.raises(DeciError, match=message):
        doc._.causal_links = [link]


def test_nonfactual_links_are_separate_from_causal_links():
    doc = make_blank_doc(TEXT)
    doc._.nonfactual_links = [link := NonfactualLink(doc[2:3], doc[6:7])]
    assert doc._.causal_links is None
    assert doc._.nonfactual_links[0].certainty == "hypothetical"
    with pytest.raises(DeciError, match="Expected a CausalLink"):
        doc._.causal_links = [link]
    with pytest.raises(DeciError, match="'hypothetical' or 'denied'"):
        doc._.nonfactual_links = [replace(link, certainty="hedged")]


@pytest.mark.parametrize("flag", ["all_events", "has_details"])
def test_annotated_flag_is_stored_and_false_if_false_in_any_part(flag):
    complete = make_blank_doc(TEXT)
    partial = complete.copy()
    complete._.annotated, partial._.annotated = Annotated(), Annotated(**{flag: False})
    assert getattr(round_trip_docbin(complete)._.annotated, flag) is True
    assert getattr(round_trip_docbin(partial)._.annotated, flag) is False
    assert getattr(Doc.from_docs([complete, partial])._.annotated, flag) is False
