"""Phrases in JSONL, in the readers of annotations and in each output."""

from spacy_deci import CausalLink
from spacy_deci.formats.describe import to_record
from spacy_deci.formats.phrases import MAX_WORDS, find_phrase
from spacy_deci.formats.records import Record

from ..helpers import ROOT, find_span


def test_event_takes_phrase_of_highest_scored_link_that_stores_one(parser):
    doc = parser("The worn belt snapped and the big fan stopped. The old motor burned.")
    snapped, stopped, burned = (find_span(doc, word) for word in ("snapped", "stopped", "burned"))
    doc._.causal_links = [
        CausalLink(snapped, stopped, 0.6, cause_phrase=snapped, effect_phrase=doc[5:9]),
        CausalLink(snapped, burned, 0.9),
        CausalLink(stopped, burned, 0.8, cause_phrase=doc[7:9]),
    ]
    events = to_record(doc).events
    expected = ["snapped", "fan stopped", "old motor burned"]
    assert [event.phrase for event in events] == expected
    assert [doc.text[event.phrase_start : event.phrase_end] for event in events] == expected


def test_parse_phrase_contains_trigger_within_word_limit(parser):
    doc = parser((ROOT / "examples/flood.txt").read_text() + " The " + "big " * 40 + "pump broke.")
    phrases = {token.i: find_phrase(doc[token.i : token.i + 1]) for token in doc}
    assert all(phrase.start <= index < phrase.end for index, phrase in phrases.items())
    assert 5 < max(len(phrase.text.split()) for phrase in phrases.values()) <= MAX_WORDS


def test_greater_than_sign_outside_quoted_text_is_displayed():
    text = "Pressure\n> 5 bar"
    event = {"start": 0, "end": 8, "phrase_start": 0, "phrase_end": len(text)}
    assert Record(text=text, events=[event]).format_phrase(0) == "Pressure > 5 bar"
