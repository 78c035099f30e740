"""Which phrases share a row, and what the row is named."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_deci import summarize
from spacy_deci.analysis.phrase_parser import parse_phrase

from .helpers import get_ids_by_name, make_collection

PARAPHRASES = [
    ("the ladder [slipped]", "ladder [slid] out"),
    ("the extension ladder [slipped] on ice", "the base of the ladder [slid] sideways"),
    ("a pump [failure]", "the pump [failed]", "[failure] of the pump", "the pump [broke] down"),
    ("Employee #1 [lost] his balance", "a painter [lost] her footing"),
    ("a power [cut]", "a power [outage]", "[loss] of power"),
    ("he was [killed]", "she [died]", "his [death]"),
    ("the roof [collapsed]", "the roof [gave] way", "the roof [caved] in"),
    ("the valve did not [close]", "the valve didn\u2019t [close]", "a valve [failed] to close"),
    ("an expired [certificate]", "the certificate [expired]"),
    ("a traffic [spike]", "a [surge] in traffic"),
    ("a broken [leg]", "[fractured] his left leg"),
    ("the cable [broke]", "THE CABLE [SNAPPED]"),
    ("a staff [shortage]", "a [shortage] of staff"),
    ("heavy [rain]", "heavy [rainfall]"),
    ("a fire [started]", "a [fire]"),
]
CONTRASTS = [
    ("a power [cut]", "a budget [cut]"),
    ("a pump [failure]", "a brake [failure]"),
    ("the valve [closed]", "the valve did not [close]"),
    ("the valve [closed]", "the valve [opened]"),
    ("the alarm [sounded]", "no alarm [sounded]"),
    ("the pump did not [start]", "the fire [started]"),
    ("pressure [increased]", "pressure [decreased]"),
    ("prices [rose]", "prices [fell]"),
    ("high oil [pressure]", "low oil [pressure]"),
    ("an icy [floor]", "an uneven [floor]"),
    ("hot [weather]", "cold [weather]"),
    ("[testing]", "insufficient [testing]"),
    ("logging was [enabled]", "logging was [disabled]"),
    ("the database was [upgraded]", "the database was [downgraded]"),
    ("the cluster [scaled] up", "the cluster [scaled] down"),
    ("[turned] on the pump", "[turned] off the pump"),
    ("the load was [secured]", "the load was improperly [secured]"),
    ("he [fell]", "he nearly [fell]"),
    ("he [fell] off the ladder", "the ladder [fell]"),
    ("the ladder [slipped]", "the ladder [broke]"),
    ("a broken [leg]", "a broken [arm]"),
    ("a gas [leak]", "a water [leak]"),
    ("was [struck] by a truck", "was [struck] by lightning"),
    ("a MySQL [crash]", "a Postgres [crash]"),
    ("an [increase] in traffic", "an [increase] in latency"),
]


def group_causes(*phrases):
    return summarize(make_collection(*(f"{phrase} > a [delay]" for phrase in phrases))).causes


@pytest.mark.parametrize("phrases", PARAPHRASES, ids=lambda phrases: phrases[0])
def test_paraphrases_share_a_row(phrases):
    assert [row.documents for row in group_causes(*phrases)] == [len(phrases)]


@pytest.mark.parametrize("phrases", CONTRASTS, ids=" / ".join)
def test_different_meanings_have_separate_rows(phrases):
    assert [row.documents for row in group_causes(*phrases)] == [1, 1]


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        (["the backup pump [failed]"] * 2 + ["the cooling pump [failed]"], "pump failed"),
        (["the backup pump [failed]", "a backup pump [failed] at noon"], "backup pump failed"),
        (["he [fell] 20 ft"] * 2 + ["she [fell] 3 m"], "fell"),
        (["he was [killed]"] * 2 + ["she [died]"], "died"),
        (["he was [pulled]"] * 2 + ["she [pulled]"], "pulled"),
        (["he [slipped] on ice"] * 2 + ["she [slipped] on oil"], "slipped"),
        (["he [slipped] on ice", "she [slipped] on the ice"], "slipped on ice"),
    ],
)
def test_name_has_only_what_every_phrase_says(phrases, expected):
    assert [row.name for row in group_causes(*phrases)] == [expected]


def test_frequent_bare_failure_absorbs_no_specific_one():
    rows = group_causes(*["the [failure]"] * 3, "a pump [failure]", "a brake [failure]")
    assert [row.name for row in rows] == ["failure", "pump failure", "brake failure"]


def test_rows_do_not_depend_on_document_order():
    phrases = [phrase for group in PARAPHRASES + CONTRASTS for phrase in group]
    records = make_collection(*(f"{phrase} > a [delay]" for phrase in phrases))
    expected = get_ids_by_name(summarize(records).causes)
    random.Random(0).shuffle(records)
    actual = get_ids_by_name(summarize(records).causes)
    assert {name: set(ids) for name, ids in actual.items()} == {
        name: set(ids) for name, ids in expected.items()
    }


VOCABULARY = (
    "failed to not no of out off by the 's it was fell pump broken fire caught on 20 ft , 🔥"
)
WORDS = st.sampled_from(VOCABULARY.split())


@given(st.lists(WORDS, max_size=8), st.integers(0, 8), st.sampled_from([None, True, False]))
def test_any_word_sequence_has_a_core(words, index, is_nominal):
    prefix, trigger = " ".join(words[:index]), "".join(words[index : index + 1])
    phrase = parse_phrase(" ".join(words), prefix, trigger, is_nominal)
    assert phrase.core
    assert all(0 <= index < len(phrase.tokens) for index, _ in phrase.core)
