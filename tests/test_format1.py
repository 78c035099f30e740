"""Files and pipelines that release 0.1.0 wrote still open, and give the same results."""

import json
import re
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_deci.formats.extracted import read_records

from .helpers import ROOT
from .records import read_lines, run_deci, write_lines

FIXTURES = ROOT / "tests/fixtures/format1"
EXPECTED = read_lines(FIXTURES / "expected.jsonl")
PARSER_DIRECTORIES = (
    "vocab",
    "tok2vec",
    "tagger",
    "parser",
    "attribute_ruler",
    "lemmatizer",
    "ner",
)
TOLERANCE = 0.01
"""Scores vary slightly between processors. Every stored score is further from its threshold."""

CAUSAL_FIELDS = ("cause", "effect", "kind", "certainty", "signal", "score")
TEMPORAL_FIELDS = ("before", "after", "score")


@pytest.fixture(scope="module")
def pipeline_path(parser, tmp_path_factory):
    path = tmp_path_factory.mktemp("format1") / "pipeline"
    shutil.copytree(FIXTURES / "pipeline", path)
    shutil.copy(parser.path / "tokenizer", path)
    for name in PARSER_DIRECTORIES:
        shutil.copytree(parser.path / name, path / name)
    return path


@pytest.fixture(scope="module")
def nlp(pipeline_path):
    return spacy.load(pipeline_path)


def get_offsets(span):
    return span and [span.start_char, span.end_char]


def describe_doc(doc):
    def describe_link(link, fields):
        values = {name: getattr(link, name) for name in fields}
        return {
            name: value if isinstance(value, str | float) else get_offsets(value)
            for name, value in values.items()
        }

    return {
        "text": doc.text,
        "events": list(map(get_offsets, doc.spans["events"])),
        "causal_links": [describe_link(link, CAUSAL_FIELDS) for link in doc._.causal_links],
        "temporal_links": [describe_link(link, TEMPORAL_FIELDS) for link in doc._.temporal_links],
        "event_chains": [list(map(get_offsets, chain)) for chain in doc._.event_chains],
        "entity_chains": [list(map(get_offsets, chain)) for chain in doc._.entity_chains],
    }


def describe_record(record):
    events = [[event.start, event.end] for event in record.events]
    return {
        "text": record.text,
        "events": events,
        "causal_links": [
            {
                "cause": events[link.cause],
                "effect": events[link.effect],
                "kind": link.kind,
                "certainty": link.certainty,
                "signal": link.signal and [link.signal.start, link.signal.end],
                "score": link.score,
            }
            for link in record.causal_links
        ],
        "temporal_links": [
            {"before": events[link.before], "after": events[link.after], "score": link.score}
            for link in record.temporal_links
        ],
        "event_chains": [[events[index] for index in chain] for chain in record.event_chains],
    }


def assert_expected_results(descriptions):
    for actual, expected in zip(descriptions, EXPECTED, strict=True):
        for name, value in actual.items():
            if name.endswith("_links"):
                assert value == [
                    {**link, "score": pytest.approx(link["score"], abs=TOLERANCE)}
                    for link in expected[name]
                ]
            else:
                assert value == expected[name]


def test_trained_pipeline_predicts_stored_results(nlp):
    assert_expected_results(describe_doc(nlp(row["text"])) for row in EXPECTED)


def test_trained_pipeline_predicts_stored_scores_below_threshold(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("event_causality"), "threshold", 0.0)
    for row in EXPECTED:
        links = nlp(row["text"])._.causal_links
        actual = {(link.cause.start_char, link.effect.start_char): link.score for link in links}
        expected = {(cause, effect): score for cause, effect, score in row["pair_scores"]}
        # The direction of a pair whose score is near 0 can depend on rounding.
        zeros = dict.fromkeys(actual | expected, 0.0)
        assert zeros | actual == pytest.approx(zeros | expected, abs=TOLERANCE)


def test_extract_with_trained_pipeline_writes_stored_results(pipeline_path, tmp_path):
    texts = write_lines(tmp_path / "texts.jsonl", [{"text": row["text"]} for row in EXPECTED])
    output = tmp_path / "links.jsonl"
    assert run_deci("extract", texts, "--model", pipeline_path, "-o", output) == 0
    assert_expected_results(map(describe_record, read_records(output, "utf-8", None)))


def test_stored_docbin_opens():
    docs = DocBin().from_disk(FIXTURES / "extracted.spacy").get_docs(spacy.blank("en").vocab)
    assert_expected_results(map(describe_doc, docs))


def test_stored_jsonl_opens():
    records = read_records(FIXTURES / "extracted.jsonl", "utf-8", None)
    assert_expected_results(map(describe_record, records))


def test_documented_multiprocessing_script_runs_under_forkserver(pipeline_path, nlp, tmp_path):
    [code] = re.findall(r"```py\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing\nmultiprocessing.set_start_method('forkserver', force=True)\n"
        + code.replace('"en_deci"', repr(str(pipeline_path)))
    )
    output = subprocess.check_output([sys.executable, script], text=True, timeout=240)
    texts = json.loads(re.search(r"texts = (.*)", code)[1])
    link_counts = [len(nlp(text)._.causal_links) for text in texts]
    assert any(link_counts)
    assert list(map(int, output.split())) == link_counts
