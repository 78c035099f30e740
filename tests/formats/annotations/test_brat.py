"""The brat reader."""

import pytest

from spacy_deci.formats.annotations.context import ReaderContext

from ...helpers import get_causal_pairs, get_span_texts, get_temporal_pairs
from .helpers import BRAT, SPANS, TEXT, list_nonfactual_links, read_files

SIGNAL = "T5\tCausality 21 27\tcaused\n"
CAUSAL_EVENT = f"{SPANS}{SIGNAL}E1\tCausality:T5 Cause:T2 Effect:T3\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_byte_order_mark_and_line_ends_do_not_change_links(tmp_path, line_end):
    text, annotations = ("\ufeff" + x.replace("\n", line_end) for x in (TEXT, BRAT))
    [doc], problems = read_files(tmp_path, a_txt=text, a_ann=annotations)
    assert (get_causal_pairs(doc), problems) == ([("fell", "flood"), ("flood", "blackout")], [])
    assert doc._.causal_links[1].signal.text == "caused"
    assert doc._.causal_links[1].explicit_phrases == (None, None)
    assert not doc._.annotated.has_details
    assert (get_span_texts(doc._.event_chains), len(doc.spans["events"])) == (
        [["flood", "deluge"]],
        4,
    )


@pytest.mark.parametrize(
    "relation",
    [
        "Causal Effect:T3 Cause:T2",
        "Caused_by Effect:T3 Cause:T2",
        "Caused_by Cause:T2 Effect:T3",
        "Fuels RESULT:T3 reason:T2",
        "Cause Effect:T3 Arg:T2",
        "Cause arg2:T3 arg1:T2",
        "Cause Arg1:T3 Arg0:T2",
        "Cause Target:T3 Source:T2",
    ],
)
def test_roles_determine_direction(tmp_path, relation):
    [doc], problems = read_files(tmp_path, a_txt=TEXT, a_ann=f"{SPANS}R1\t{relation}")
    assert (get_causal_pairs(doc), problems) == ([("flood", "blackout")], [])


def test_suffixes_may_be_in_upper_case(tmp_path):
    [doc], problems = read_files(tmp_path, a_TXT=TEXT, a_ANN=CAUSAL_EVENT)
    assert (get_causal_pairs(doc), problems) == ([("flood", "blackout")], [])


def test_each_repeated_role_gives_a_link(tmp_path):
    event = "E1\tCausality:T5 Effect:T3 Cause:T1 Cause2:T2 Effect2:T4"
    [doc], _ = read_files(tmp_path, a_txt=TEXT, a_ann=SPANS + SIGNAL + event)
    expected = {(cause, effect) for cause in ("fell", "flood") for effect in ("blackout", "deluge")}
    assert set(get_causal_pairs(doc)) == expected


@pytest.mark.parametrize(
    ("attribute", "certainty"),
    [
        ("A1\tNegation E1", "denied"),
        ("M1\tNegation E1", "denied"),
        ("A1\tNegated T5", "denied"),
        ("A1\tPolarity E1 Negative", "denied"),
        ("A1\tSpeculation E1\nA2\tNegation E1", "denied"),
        ("A1\tHypothetical E1", "hypothetical"),
        ("A1\tSpeculation E1", "hedged"),
        ("A1\tNegation E1 false", "asserted"),
    ],
)
def test_attribute_sets_certainty(tmp_path, attribute, certainty):
    [doc], problems = read_files(tmp_path, a_txt=TEXT, a_ann=CAUSAL_EVENT + attribute)
    links = [*doc._.causal_links, *(doc._.nonfactual_links or ())]
    assert ([link.certainty for link in links], problems) == ([certainty], [])
    assert len(doc._.causal_links) == (certainty in ("asserted", "hedged"))


def test_negated_relations_are_not_asserted(tmp_path):
    relations = "R1\tCause Arg1:T2 Arg2:T3\nR2\tBefore Arg1:T1 Arg2:T2\nR3\tAfter Arg1:T4 Arg2:T3\n"
    attributes = "A1\tNegation R1\nA2\tNegation R2"
    [doc], problems = read_files(tmp_path, a_txt=TEXT, a_ann=SPANS + relations + attributes)
    assert (get_causal_pairs(doc), list_nonfactual_links(doc)) == (
        [],
        [("flood", "blackout", "denied")],
    )
    assert get_temporal_pairs(doc) == [("blackout", "deluge")]
    assert problems == ["a.ann, line 6: ignored 1 'Before' relation: negated"]


def test_unused_annotations_are_counted(tmp_path):
    unused = (
        "T6\tLocation 0 4\tRain\nE2\tMove:T4 Agent:T6\nE3\tNonCausal:T5 Cause:T1 Effect:T4\n"
        "E4\tCausality:T5 Cause:T1 Effect:T3 Means:T2\nA1\tSeverity T3 High\n"
        "N1\tReference T6 Wikipedia:1\tRain\n#1\tAnnotatorNotes T1\tsure\n"
        "R1\tFuels Arg1:T1 Arg2:T2\nR2\tFuels Arg1:T3 Arg2:T4"
    )
    [doc], problems = read_files(tmp_path, a_txt=TEXT, a_ann=CAUSAL_EVENT + unused)
    assert get_causal_pairs(doc) == [("fell", "blackout"), ("flood", "blackout")]
    assert sorted(problem.partition(": ignored ")[2] for problem in problems) == [
        "1 'Location' span: not an event or a signal",
        "1 'Means' role",
        "1 'Move' event: a link needs a Cause role and an Effect or Theme",
        "1 'NonCausal' event: not causal",
        "1 'Severity' attribute",
        "1 comment",
        "1 normalization",
        "2 'Fuels' relations: if causal, pass --cause-label 'Fuels'",
    ]
    [doc], _ = read_files(tmp_path, ReaderContext(cause_labels=("fuels",)))
    assert ("fell", "flood") in get_causal_pairs(doc)


def test_clause_becomes_phrase_of_its_head_word(tmp_path):
    clauses = "T1\tArgument 0 21\tThe old bridge closed\nT2\tArgument 30 49\tthe river had risen\n"
    text = "The old bridge closed because the river had risen."
    nested = (
        "T3\tArgument 4 21\told bridge closed\nT4\tArgument 0 29\tThe old bridge closed because"
    )
    relations = "\nR1\tCause Arg1:T2 Arg2:T1\nR2\tCause Arg1:T4 Arg2:T1"
    [doc], [note] = read_files(tmp_path, a_txt=text, a_ann=clauses + nested + relations)
    assert get_causal_pairs(doc) == [("risen", "closed")]
    [link] = doc._.causal_links
    assert link.cause_phrase.text == "the river had risen"
    assert link.effect_phrase.text == "The old bridge closed"
    assert note == "a.ann, line 6: ignored 1 link: both phrases have the same head word"


def test_quoted_text_may_continue_on_next_line(tmp_path):
    annotations = "T1\tEvent 5 14\tfell.\nThe\nT2\tEvent 15 20\tflood\nR1\tCause Arg1:T1 Arg2:T2"
    [doc], problems = read_files(tmp_path, a_txt=TEXT, a_ann=annotations)
    assert (get_causal_pairs(doc), problems) == ([("fell.\nThe", "flood")], [])


def test_invalid_annotations_are_reported_with_their_lines(tmp_path):
    invalid = "T6\tEvent 51 54\tend\nT7\tEvent 0 4\tSnow\nT8\tEvent 0 4;5 9\tSnow fell\n"
    invalid += "R2\tCause Arg1:T1 Arg2:T9\nR3\tCause Arg1:T2 Arg2:T1\nR4\tCause Arg1:T1\nwhat\n"
    [doc], problems = read_files(tmp_path, a_txt=TEXT, a_ann=BRAT + invalid)
    assert problems == [
        "a.ann, line 9: 'end' at 51 to 54 misses token boundaries, and became 'ended'",
        "a.ann, line 10: the text at 0 to 4 is 'Rain', not 'Snow'",
        "a.ann, line 11: the text at 0 to 9 is 'Rain fell', not 'Snow fell'",
        "a.ann, line 12: this link is dangling: there is no event T9",
        "a.ann, line 13: 'flood' -> 'fell' contradicts the reverse link on line 6",
        "a.ann, line 14: this relation has 1 arguments, not 2",
        "a.ann, line 15: this is not a brat annotation: 'what'",
    ]
    assert get_span_texts(doc._.annotated.undirected) == [["flood", "fell"]]
