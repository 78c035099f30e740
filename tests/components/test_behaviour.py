"""What the shipped weights find in short cases, none of which is in their training data."""

import re
import textwrap

import pytest

from spacy_deci import CausalLink
from spacy_deci.training.corpora.fields import read_fields, read_rows
from spacy_deci.training.evaluation.behaviour import (
    read_cases,
    read_phrase_cases,
    tabulate_behaviour,
)
from spacy_deci.training.evaluation.phrases import match_links
from spacy_deci.training.evaluation.review import predict_examples
from spacy_deci.training.gold_docs import convert_row

from ..helpers import ROOT, find_span, get_causal_pairs, make_blank_doc

BENCHMARKS = ROOT / "benchmarks"
ARTICLE = (ROOT / "examples/flood.txt").read_text().strip()


@pytest.mark.parametrize("name", ["cases.txt", "fresh_cases.txt"])
def test_pass_rates_of_positive_and_negative_cases(en_deci, name):
    cases = list(read_cases(BENCHMARKS / name))
    docs = en_deci.pipe(case.text for case in cases)
    table = tabulate_behaviour((x, x.check(doc)) for x, doc in zip(cases, docs, strict=True))
    links, no_links = table.data[-2:]
    assert links["share"] >= 0.9
    assert no_links["share"] >= 0.85


def test_reported_cases_pass(en_deci):
    cases = list(read_phrase_cases(BENCHMARKS / "reported.tsv"))
    assert sum(all(case.check(en_deci(case.text))) for case in cases) >= 0.85 * len(cases) > 30


def test_neighbouring_causal_sentences_are_rarely_cross_linked(en_deci):
    references = [convert_row(en_deci, row) for row in read_rows(BENCHMARKS / "paragraphs.jsonl")]
    matches = [
        m for example in predict_examples(en_deci, references, "text") for m in match_links(example)
    ]
    across = [m for m in matches if m.predicted.cause.sent != m.predicted.effect.sent]
    false_count = sum(match.gold is None for match in across)
    assert false_count <= 0.07 * len(matches)
    assert len(across) - false_count >= 25


def test_article_with_a_cause_in_each_sentence_has_no_cross_sentence_link(en_deci):
    links = en_deci(ARTICLE)._.causal_links
    assert len(links) >= 10
    assert [link for link in links if link.cause.sent != link.effect.sent] == []


def test_no_case_is_in_the_model_written_training_data():
    def simplify(text):
        return tuple(re.findall(r"\w+", text.lower()))

    cases = [
        *read_cases(BENCHMARKS / "cases.txt"),
        *read_cases(BENCHMARKS / "fresh_cases.txt"),
        *read_phrase_cases(BENCHMARKS / "reported.tsv"),
    ]
    training = {
        simplify(row.text) for row in read_fields(ROOT / "corpus/fields", ROOT, "synthetic")
    }
    assert [case.text for case in cases if simplify(case.text) in training] == []


def test_a_case_fails_on_a_reversed_link_and_on_any_unexpected_one(tmp_path):
    (tmp_path / "cases").write_text("## a\n[Floods] followed {heavy rain}.\nFloods and rain.\n")
    linked, silent = read_cases(tmp_path / "cases")
    doc = make_blank_doc(linked.text)
    for ends, expected in ((["rain", "Floods"], [True]), (["Floods", "rain"], [False])):
        doc._.causal_links = [CausalLink(*(find_span(doc, end) for end in ends))]
        assert (linked.check(doc), silent.check(doc)) == (expected, [False])


@pytest.mark.parametrize(
    ("text", "cause", "effect", "signal", "certainty"),
    [
        ("Homes collapsed because of the quake.", "quake", "collapsed", "because of", "asserted"),
        ("The leak led to an explosion.", "leak", "explosion", "led to", "asserted"),
        ("The car skidded because the road was icy.", "icy", "skidded", "because", "asserted"),
        ("The delay was probably due to fog.", "fog", "delay", "due to", "hedged"),
        ("The storm destroyed the bridge.", "storm", "destroyed", None, "asserted"),
    ],
)
def test_stated_link_has_its_signal(en_deci, text, cause, effect, signal, certainty):
    [link] = en_deci(text)._.causal_links
    assert (link.cause.text, link.effect.text, link.kind) == (cause, effect, "stated")
    assert (link.signal and link.signal.text, link.certainty) == (signal, certainty)


@pytest.mark.parametrize(
    "text",
    [
        "INVESTIGATORS FOUND NO EVIDENCE THAT VIBRATION CAUSED THE FAILURE.",
        "> Investigators found no evidence that\n> vibration caused the failure.\n",
        "The leak wasn´t caused by corrosion.",
    ],
)
def test_denial_gives_no_link_in_any_format(en_deci, text):
    assert en_deci(text)._.causal_links == []


@pytest.mark.parametrize("separator", ["\n", "\n\n", " "])
def test_separate_facts_give_only_their_own_links(en_deci, separator):
    facts = [
        *("Frost caused a crack.", "Wind caused the collapse.", "A fire caused the outage."),
        *("Vibration led to a leak.", "Rain caused a flood."),
    ]
    assert get_causal_pairs(en_deci(separator.join(facts))) == [
        *(("Frost", "crack"), ("Wind", "collapse"), ("fire", "outage")),
        *(("Vibration", "leak"), ("Rain", "flood")),
    ]


@pytest.mark.parametrize(
    "text",
    [
        ARTICLE.upper(),
        "\n>\n".join(
            textwrap.indent(textwrap.fill(part, 60), "> ") for part in ARTICLE.split("\n\n")
        ),
        ARTICLE.replace("fl", "ﬂ").replace(" a", "\u00a0a").replace("because", "be-\ncause"),
    ],
    ids=["capitals", "quoted", "typeset"],
)
def test_format_does_not_change_links(en_deci, text):
    def describe(doc):
        return [(x.cause[0].norm_, x.effect[0].norm_) for x in doc._.causal_links]

    doc = en_deci(text)
    assert doc.text == text
    assert describe(doc) == describe(en_deci(ARTICLE))
