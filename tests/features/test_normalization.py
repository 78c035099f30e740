import textwrap

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span, Token

from spacy_deci import CausalLink
from spacy_deci.components.text_normalizer import MAX_SENTENCE_LENGTH, normalize_doc, restore_doc
from spacy_deci.features.normalization import normalize_text
from spacy_deci.features.tokenizer import make_doc, make_tokenizer
from spacy_deci.features.words import extract_words
from spacy_deci.formats.markdown import find_markup

from ..helpers import ROOT

CLEAN = (ROOT / "examples/flood.txt").read_text().strip() + (
    '\n\n"It wasn\'t a once-in-a-century flood," the head of the Harwick Trust told The Times.'
)
FRAGMENTS = [
    *("Rain", "FELL", "be-", "cause", "ﬂood", "wasn´t", "’s", ".", " ", "\u00a0", "\n", "\r\n"),
    *("\t", "\ufeff", "\u00ad", "> ", "<em>", "</p>", "=====", "*", "# ", "🔥", "`", "İ", "ß"),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)


def wrap(text, width, prefix=""):
    paragraphs = (textwrap.fill(part, width) for part in text.split("\n\n"))
    return textwrap.indent("\n\n".join(paragraphs), prefix, lambda line: True)


@pytest.fixture(scope="module")
def blank():
    nlp = spacy.blank("en")
    nlp.tokenizer = make_tokenizer()(nlp)
    return nlp


@pytest.mark.parametrize(
    "saved",
    [
        *(wrap(CLEAN, width) for width in (30, 60, 66, 72, 80, 100)),
        *(wrap(CLEAN, 60, prefix) for prefix in ("> ", ">> ", "> > ", "    ")),
        "\ufeff" + wrap(CLEAN, 72, "> ").replace("\n", "\r\n") + "\r\n",
        wrap(CLEAN, 72).replace("\n\n", "\n", 1),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("fl", "ﬂ").replace("fi", "ﬁ").replace("'", "´"),
        "<p>" + CLEAN.replace("\n\n", '</p><p class="a">').replace("flood", "<b>flood</b>"),
        f"\x1b[1;32m{CLEAN}\x1b[0m\0\0",
        CLEAN.replace('"It', "“It").replace(',"', ",”").replace("'", "’").replace(". ", ".\u00a0 "),
    ],
    ids=lambda _: "",
)
def test_saved_text_normalizes_to_clean_text(saved):
    assert normalize_text(saved).text == CLEAN


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It failed be-\ncause of corro-\nsion.", "It failed because of corrosion."),
        ("A long-\nterm, 3-\nyear plan.", "A long-term, 3-year plan."),
        ("ENGINE DIDN'T QUIT. I SAW IT.", "Engine didn't quit. I saw it."),
        ("The FAA saw it.", "The FAA saw it."),
        ("The gap was\n>5 mm, so a<b and c>d.", "The gap was >5 mm, so a<b and c>d."),
        (
            "rain caused a flood\nfrost caused a crack",
            "rain caused a flood\n\nfrost caused a crack",
        ),
        ("The pump failed because\nof corrosion", "The pump failed because of corrosion"),
        ("a " + "=" * 8000 + " b", "a === b"),
    ],
    ids=lambda text: text[:20],
)
def test_normalized_text(text, expected):
    assert normalize_text(text).text == expected


def test_markdown_markup_and_code_are_removed():
    text = "# Outage\nThe **cache** [failed](http://a.b/c) in `snake_case`.\n\n"
    text += "```\nx = 1\n```\n- one\n- two"
    expected = "Outage\n\nThe cache failed in snake_case.\n\none\n\ntwo"
    assert normalize_text(text, find_markup(text)).text == expected


@given(TEXTS)
def test_origins_are_sorted_offsets_of_the_original(text):
    normalized, origins = normalize_text(text)
    assert len(origins) == len(normalized)
    assert (np.diff(origins) >= 0).all()
    for character, origin in zip(normalized, origins, strict=True):
        if character.isascii() and character.isalpha():
            assert character.casefold() in text[origin].casefold()


@given(TEXTS, st.booleans())
def test_words_are_tokens_of_normalized_text(blank, text, is_markdown):
    markup = list(find_markup(text)) if is_markdown else []
    doc = make_doc(blank, text, markup) if is_markdown else blank(text)
    assert doc.text == text
    words = extract_words(doc)
    assert Doc(doc.vocab, words.texts, words.spaces).text == normalize_text(text, markup).text


@given(TEXTS, st.booleans())
def test_restored_doc_has_parse_of_normalized_doc(parser, text, is_aligned):
    doc = make_doc(parser, text) if is_aligned else parser.make_doc(text)
    tokens = extract_words(doc).token_indices.tolist()
    normalized = parser(normalize_doc(doc))
    expected = [(word.dep_, word.lemma_, tokens[word.head.i]) for word in normalized]
    assert restore_doc(normalized) is doc
    assert [(doc[i].dep_, doc[i].lemma_, doc[i].head.i) for i in tokens] == expected
    assert doc.has_annotation("DEP", require_complete=True)


def test_restore_moves_links_entities_and_extensions(blank):
    Token.set_extension("test_flag", default=False, force=True)
    doc = blank("> The\u200b worn feet\n> slipped, and Ann fell.")
    doc.spans["events"] = [doc[-2:-1]]
    normalized = normalize_doc(doc)
    assert [event.text for event in normalized.spans["events"]] == ["fell"]
    normalized._.causal_links = [
        CausalLink(normalized[3:4], normalized[7:8], cause_phrase=normalized[0:4])
    ]
    normalized.ents = [Span(normalized, 6, 7, "PERSON")]
    normalized[2]._.test_flag = True
    restore_doc(normalized)
    cause_phrase, effect_phrase = doc._.causal_links[0].explicit_phrases
    assert (cause_phrase.text, effect_phrase) == ("The\u200b worn feet\n> slipped", None)
    assert [(entity.text, entity.label_) for entity in doc.ents] == [("Ann", "PERSON")]
    assert [token.text for token in doc if token._.test_flag] == ["feet"]


def test_unpunctuated_text_is_split_into_sentences(blank):
    doc = normalize_doc(blank("word " * (3 * MAX_SENTENCE_LENGTH + 1)))
    assert sum(bool(token.is_sent_start) for token in doc) == 4
