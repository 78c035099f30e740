from itertools import pairwise

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_deci.features.normalization import normalize_text
from spacy_deci.features.tokenizer import make_doc
from spacy_deci.features.words import extract_words
from spacy_deci.formats.markdown import find_markup
from spacy_deci.formats.records import Record

from .samples import read_sample

FRAGMENTS = [
    *(
        "Rain",
        "é🔥",
        " ",
        "  ",
        "\n",
        "\n\n",
        "\r",
        "\r\n",
        "\t",
        "    ",
        "*",
        "**",
        "_",
        "~~",
        "`",
    ),
    *("```", "# ", "- ", "1. ", "> ", "---", "| ", "|-|", "[", "](u)", "![", "[^1]", ": ", "\\"),
    *("<b>", "<div>", "<!--", "-->", "&amp;", "\0"),
]
SOURCES = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("A *b* [c](http://d) ![e](f) `g_h` \\*i", "A b c g_h *i"),
        ("A [b][1] c[^n].\n\n[1]: http://d\n[^n]: Note", "A b c.|Note"),
        ("Title\n===\nText\n\n- [x] one\n- two\n  > three", "Title|Text|one|two|three"),
        ("A\n\n    code\n\n1. B\n   ~~~\n   code\n   ~~~\n\nC", "A|B|C"),
        ("A\r\r```\rcode\r```\r\rB", "A|B"),
        ("`<!--` a\n\n<!-- hidden\n\nstill -->\n\nB <!-- c --> d", "<!-- a|B d"),
        ("| A | B |\n|-|-|\n| c d | e |", "A|B|c d|e"),
        ("<table><tr><td>A <b>b</b></td><td>C</td></tr></table>", "A b|C"),
        ("A\n\n<script>\nx()\n</script>\n\nB", "A|B"),
        ("🔥 caf&eacute; R&amp;D ~~old~~ new", "🔥 café R&D new"),
        ("> It failed because\n> of rust.", "It failed because of rust."),
        ("A\n\n---\nB: c.\n\n---\nD", "A|B: c.|D"),
        ("---\nIt failed.\n---\nB", "It failed.|B"),
        ("---\n\nCause: rust.\n\n---\nB", "Cause: rust.|B"),
    ],
)
def test_only_prose_is_read(blank, source, expected):
    words = extract_words(make_doc(blank, source, find_markup(source)))
    text = "".join(
        word + " " * space for word, space in zip(words.texts, words.spaces, strict=True)
    )
    assert text == expected.replace("|", "\n\n")
    assert all(word.isspace() or "\n" not in word for word in words.texts)


@given(SOURCES)
def test_replacements_are_sorted_and_words_point_at_source(source):
    replacements = list(find_markup(source))
    assert all(0 <= start < end <= len(source) for start, end, _ in replacements)
    assert all(first.end <= second.start for first, second in pairwise(replacements))
    text, origins = normalize_text(source, replacements)
    assert all(source[o] == c for c, o in zip(text, origins, strict=True) if c in "Ré🔥")


@pytest.mark.parametrize(
    "front_matter",
    [
        "---\r\nsite: no\r\ntags: [a, 007]\r\n---\r\n",
        "---\n\nsite: no\ntags:\n- a\n- 007\n...\n",
        '+++\nsite = "no"\ntags = ["a", "007"]\n+++\n',
    ],
)
def test_front_matter_becomes_meta(tmp_path, front_matter):
    [document], problems = read_sample(tmp_path, "a.md", f"{front_matter}Rain")
    assert (document.meta, problems) == ({"site": "no", "tags": ["a", "007"]}, [])
    assert normalize_text(document.text, find_markup(document.text)).text == "Rain"


def test_id_field_selects_front_matter_key(tmp_path):
    [document], _ = read_sample(tmp_path, "a.md.erb", "---\nuuid: x1\n---\nRain", id_field="UUID")
    assert (document.id, document.meta) == ("x1", {})


@pytest.mark.parametrize("value", ["a: b", "&a [*a]", "[" * 5000 + "]" * 5000], ids=range(3))
def test_invalid_front_matter_is_reported_and_read_as_text(tmp_path, value):
    [document], [problem] = read_sample(tmp_path, "a.md", f"---\ntitle: {value}\n---\nRain")
    assert not document.meta and problem.startswith("warning: a.md: the front matter is invalid")


def test_displayed_phrase_omits_markup():
    text = "The **[cache](http://a.b)** failed."
    event = {"start": 28, "end": 34, "phrase_start": 7, "phrase_end": 34, "sentence": (0, 35)}
    record = Record(text=text, events=[event], markup="markdown")
    assert record.format_phrase(0) == "cache failed"
    assert record.format_sentence(0) == "The cache failed."
