"""Phrases in annotated JSONL."""

import re

import pytest
import spacy
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_deci import CausalLink
from spacy_deci.formats.annotations.collection import read_collection
from spacy_deci.formats.annotations.context import ReaderContext
from spacy_deci.formats.describe import to_record
from spacy_deci.formats.docbins import read_docs

from ...phrase_example import CAUSE, TEXT, make_doc
from ...records import run_deci, write_lines

CONTEXT = ReaderContext()


def write_edited_record(directory, changes):
    """Write the record of `make_doc`, with `changes` to the effect's fields."""
    data = to_record(make_doc()).model_dump()
    data["events"][1].update(changes)
    return write_lines(directory / "links.jsonl", [data])


@seed(5)
@settings(max_examples=60, deadline=None)
@given(st.data())
def test_jsonl_round_trip_preserves_phrases(tmp_path_factory, data):
    """The pipeline's tokens differ from the reader's, which keeps "a_b" and "a\u200bb" whole."""
    words = []
    for _ in range(6):
        words.append(data.draw(st.sampled_from(["pump", "café", "🌧", "3", "=SUM"])))
        words.append(data.draw(st.sampled_from([" ", "\r\n> ", "_", "\u200b", "-\n", "\xa0", "."])))
    doc = Doc(CONTEXT.blank.vocab, words=words, spaces=[False] * len(words))
    cause, effect = data.draw(st.lists(st.integers(0, 5), min_size=2, max_size=2, unique=True))
    phrases = [
        doc[2 * data.draw(st.integers(0, index)) : 2 * data.draw(st.integers(index, 5)) + 1]
        for index in (cause, effect)
    ]
    triggers = [doc[2 * index : 2 * index + 1] for index in (cause, effect)]
    doc._.causal_links = [CausalLink(*triggers, 1.0, "implied", "asserted", None, *phrases)]
    path = write_lines(tmp_path_factory.mktemp("round_trip") / "links.jsonl", [to_record(doc)])
    [result], problems = read_collection([path], CONTEXT)
    assert (result.text, problems) == (doc.text, [])
    assert [(p.start_char, p.end_char) for p in result._.causal_links[0].explicit_phrases] == [
        (phrase.start_char, phrase.end_char) for phrase in phrases
    ]


NO_OFFSETS = {"phrase_start": None, "phrase_end": None}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "the ladder  slipped"),
        ({"phrase": "ladder slipped", **NO_OFFSETS}, "ladder  slipped"),
        ({"phrase": "ladder slipped", "lemma": None, **NO_OFFSETS}, "ladder  slipped"),
        ({"phrase": None, "phrase_start": TEXT.index("ladder")}, "ladder  slipped"),
    ],
)
def test_corrected_phrase_is_used(tmp_path, capsys, changes, expected):
    path = write_edited_record(tmp_path, changes)
    assert run_deci("why", path, "slipped") == 0
    assert f"{' '.join(expected.split())}\n└── because: {CAUSE} (" in capsys.readouterr().out
    assert run_deci("convert", path, "-o", tmp_path / "gold.spacy") == 0
    [doc] = read_docs(tmp_path / "gold.spacy", spacy.blank("en").vocab)
    assert doc._.causal_links[0].effect_phrase.text == expected


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"phrase": "ladder slipped"}, "phrase 'ladder slipped', but .* is 'the ladder +slipped'"),
        ({"phrase_start": 2}, "Delete either the phrase or its two offsets"),
        ({"phrase_end": None}, "needs both phrase_start and phrase_end"),
        ({"phrase": None, "phrase_end": 999}, "phrase_end 999, but the text ends at"),
        ({"phrase": None, "phrase_start": 2, "phrase_end": 6}, "outside its phrase 'Worn'"),
    ],
)
def test_inconsistent_phrase_is_reported(tmp_path, capsys, changes, message):
    path = write_edited_record(tmp_path, changes)
    for arguments in (["why", path, "slipped"], ["convert", path, "-o", tmp_path / "gold.spacy"]):
        assert run_deci(*arguments) == 1
        assert re.search(f"line 1: the event 'slipped' .*{message}", capsys.readouterr().err)


def test_released_discontinuous_phrase_is_displayed_but_not_converted(tmp_path, capsys):
    path = write_edited_record(tmp_path, {"phrase": "feet ladder slipped", **NO_OFFSETS})
    assert run_deci("why", path, "slipped") == 0
    assert "feet ladder slipped\n└──" in capsys.readouterr().out
    [doc], [problem] = read_collection([path], CONTEXT)
    assert doc._.causal_links[0].explicit_phrases[1] is None
    assert not problem.is_error and "'feet ladder slipped'" in str(problem)


@pytest.mark.parametrize(
    ("link_fields", "annotated", "expected"),
    [
        ({}, None, (True, False)),
        ({"kind": "implied"}, None, (True, True)),
        ({"kind": "implied"}, {"all_events": False, "has_details": False}, (False, False)),
    ],
)
def test_jsonl_sets_annotation_flags(tmp_path, link_fields, annotated, expected):
    data = to_record(make_doc()).model_dump()
    data.update(causal_links=[{"cause": 0, "effect": 1, **link_fields}], annotated=annotated)
    [doc], _ = read_collection([write_lines(tmp_path / "links.jsonl", [data])], CONTEXT)
    assert (doc._.annotated.all_events, doc._.annotated.has_details) == expected
