"""The participants in a phrase that is derived from the parse."""

import pytest

from spacy_deci.formats.phrases import find_phrase

from ..helpers import STORY, find_span


@pytest.mark.parametrize(
    ("text", "trigger", "expected"),
    [
        (STORY, "collapsed", "Hundreds of homes collapsed"),
        ("The backup pump did not start on Monday.", "start", "backup pump did not start"),
        ("It skidded because the road was icy.", "icy", "road was icy"),
        ("A wall fell, killing two people.", "killing", "killing two people"),
        ("They blamed a sudden loss of oil pressure.", "loss", "sudden loss of oil pressure"),
        ("The fire spread and destroyed the mill.", "destroyed", "destroyed the mill"),
        ("The pump in the cellar failed.", "failed", "pump in the cellar failed"),
        ("The pump, which was old, failed.", "failed", "failed"),
        ("No alarm, however, sounded.", "sounded", "No alarm, however, sounded"),
        ("He replaced the valve that leaked.", "leaked", "valve that leaked"),
        ("The crew failed to close the valve.", "failed", "crew failed to close the valve"),
    ],
)
def test_phrase_includes_participants(parser, text, trigger, expected):
    assert find_phrase(find_span(parser(text), trigger)).text == expected
