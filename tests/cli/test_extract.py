"""`deci extract`, with the shipped weights."""

import csv
import io
import json
import os
import sys
import textwrap

import networkx
import pytest
import spacy

from spacy_deci.formats.docbins import read_docs, write_docs

from ..formats.samples import DOCUMENT_BUILDERS, RECORD_BUILDERS
from ..helpers import ROOT, STORY, annotate_doc, get_causal_pairs, make_blank_doc
from ..records import read_lines, run_deci, write_lines

pytestmark = pytest.mark.usefixtures("reuse_en_deci")

ARTICLE = (ROOT / "examples/flood.txt").read_text().strip()
LEAK = "The leak led to an explosion."


def list_scored_links(record):
    return [
        (*(record["text"][e["start"] : e["end"]] for e in ends), link["score"])
        for link in record["causal_links"]
        for ends in [(record["events"][link["cause"]], record["events"][link["effect"]])]
    ]


def test_wrapped_crlf_text_gives_pipeline_links_at_original_offsets(en_deci, tmp_path):
    paragraphs = (textwrap.fill(part, 70) for part in ARTICLE.split("\n\n"))
    wrapped = "\n\n".join(paragraphs).replace("\n\n", "\n", 1).replace("\n", "\r\n")
    (tmp_path / "a.txt").write_bytes(wrapped.encode("utf-8-sig"))
    assert run_deci("extract", tmp_path / "a.txt", "-o", tmp_path / "out.jsonl") == 0
    [record] = read_lines(tmp_path / "out.jsonl")
    expected = [
        (x.cause.text, x.effect.text, round(x.score, 3)) for x in en_deci(ARTICLE)._.causal_links
    ]
    assert (record["text"], list_scored_links(record)) == (wrapped, expected)
    assert list(record) == [
        "id",
        "text",
        "meta",
        "events",
        "causal_links",
        "temporal_links",
        "event_chains",
        "threshold",
    ]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "out.jsonl"]


def test_every_output_format_keeps_fields_and_escapes_them(tmp_path):
    fields = {"site": '=SUM(A1) <script> "x" \x1b[2J', "score": -3}
    source = write_lines(tmp_path / "in.jsonl", [{"id": 7, "text": LEAK, **fields}, {"text": ""}])
    for suffix in ("jsonl", "csv", "graphml", "spacy", "html"):
        assert run_deci("extract", source, "-o", tmp_path / f"out.{suffix}") == 0

    first, empty = read_lines(tmp_path / "out.jsonl")
    assert (first["id"], first["meta"], empty["causal_links"]) == (7, fields, [])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert (row["site"], row["meta.score"]) == ("'" + fields["site"], "-3")
    assert (row["cause"], row["signal"], row["effect_sentence"]) == ("The leak", "led to", LEAK)
    graph = networkx.read_graphml(tmp_path / "out.graphml")
    [(cause, effect)] = graph.edges
    assert graph.nodes[effect]["label"] == "an explosion"
    assert graph.nodes[cause]["site"] == fields["site"].replace("\x1b", "\ufffd")
    doc, _ = read_docs(tmp_path / "out.spacy", spacy.blank("en").vocab)
    assert (get_causal_pairs(doc), doc.user_data["meta"]) == ([("leak", "explosion")], fields)
    assert '<script> "x"' not in (tmp_path / "out.html").read_text()


def test_table_shows_phrases_without_interpreting_markup(tmp_path, capfd):
    source = write_lines(tmp_path / "in.jsonl", [{"id": "[red]\x1b[2J", "text": STORY}])
    assert run_deci("extract", source) == 0
    out = capfd.readouterr().out
    assert out.count("Hundreds of homes collapsed") == 1
    assert "[red]" in out and "\x1b" not in out


def test_kind_and_threshold(tmp_path):
    def extract_links(*options):
        assert run_deci("extract", tmp_path / "a.txt", "-o", tmp_path / "o.jsonl", *options) == 0
        return read_lines(tmp_path / "o.jsonl")[0]["causal_links"]

    (tmp_path / "a.txt").write_text(f"{ARTICLE}\n\nThe roofer lost his balance. He fell off.")
    all_links = extract_links()
    assert (
        extract_links("--kind", "stated")
        == [x for x in all_links if x["kind"] == "stated"]
        != all_links
    )
    high_scoring = extract_links(
        "--threshold", "0.9"
    )  # the indices of the events depend on the threshold
    assert [x["score"] for x in high_scoring] == [
        x["score"] for x in all_links if x["score"] >= 0.9
    ]
    assert 0 < len(high_scoring) < len(all_links)
    assert extract_links() == all_links


def test_docbin_events_are_kept(tmp_path):
    write_docs(
        [annotate_doc(make_blank_doc(f" {STORY}"), ["collapsed", "quake"])], tmp_path / "in.spacy"
    )
    assert run_deci("extract", tmp_path / "in.spacy", "-o", tmp_path / "o.jsonl") == 0
    [record] = read_lines(tmp_path / "o.jsonl")
    assert [event["text"] for event in record["events"]] == ["collapsed", "quake"]


def test_bad_record_sets_exit_status_and_others_are_written(tmp_path, capfd):
    source = write_lines(tmp_path / "in.jsonl", [{"text": LEAK}, {"text": 1}, {"text": LEAK}])
    assert run_deci("extract", source, "-o", tmp_path / "o.jsonl") == 1
    assert len(read_lines(tmp_path / "o.jsonl")) == 2
    assert "in.jsonl, line 2" in capfd.readouterr().err


def test_failed_run_preserves_earlier_output_and_inputs(tmp_path):
    source, output = write_lines(tmp_path / "in.jsonl", [{"text": LEAK}]), tmp_path / "o.csv"
    output.write_text("earlier")
    (tmp_path / "link.jsonl").symlink_to(source)
    assert run_deci("extract", source, "-o", output, "--text-field", "body") == 1
    assert "Can't load" in run_deci("extract", source, "-o", output, "--model", tmp_path / "none")
    assert "one of the inputs" in run_deci("extract", source, "-o", tmp_path / "link.jsonl")
    assert "one of the inputs" in run_deci("extract", tmp_path, "-o", output)
    assert (output.read_text(), read_lines(source)) == ("earlier", [{"text": LEAK}])
    assert not list(tmp_path.glob(".*"))


def test_output_keeps_mode_and_symlink_and_is_never_a_pipe(tmp_path):
    source, private = write_lines(tmp_path / "in.jsonl", [{"text": LEAK}]), tmp_path / "real.csv"
    private.touch(mode=0o600)
    (tmp_path / "link.csv").symlink_to(private)
    assert run_deci("extract", source, "-o", tmp_path / "link.csv") == 0
    assert LEAK in private.read_text() and private.stat().st_mode & 0o777 == 0o600
    os.mkfifo(tmp_path / "pipe.csv")
    assert "not an ordinary file" in run_deci("extract", source, "-o", tmp_path / "pipe.csv")


@pytest.mark.parametrize("content", ["id,text\n", ""])
def test_input_without_records_preserves_earlier_output(tmp_path, capfd, content):
    (tmp_path / "a.csv").write_text(content)
    (tmp_path / "o.jsonl").write_text("earlier")
    assert run_deci("extract", tmp_path / "a.csv", "-o", tmp_path / "o.jsonl") == 1
    assert (tmp_path / "o.jsonl").read_text() == "earlier"
    assert "a.csv: the file has no records" in capfd.readouterr().err


def test_directory_of_every_format_gives_same_link(tmp_path, capfd):
    builders = RECORD_BUILDERS | DOCUMENT_BUILDERS
    (tmp_path / "in").mkdir()
    (tmp_path / "in/photo.png").touch()
    for suffix, build in builders.items():
        (tmp_path / f"in/a{suffix}").write_bytes(build(["The café leak led to an explosion."]))
    assert run_deci("extract", tmp_path / "in", "-o", tmp_path / "o.jsonl") == 0
    links = [[x[:2] for x in list_scored_links(r)] for r in read_lines(tmp_path / "o.jsonl")]
    assert links == [[("leak", "explosion")]] * len(builders)
    assert "skipped 1 file (1 .png)" in capfd.readouterr().err


@pytest.mark.parametrize("suffix", [".jsonl", ".spacy"])
def test_markdown_output_is_markdown_when_read_again(tmp_path, suffix):
    (tmp_path / "a.md").write_text(f"Log:\n\n```\n{LEAK}\n```\n")
    assert run_deci("extract", tmp_path / "a.md", "-o", tmp_path / f"first{suffix}") == 0
    assert run_deci("extract", tmp_path / f"first{suffix}", "-o", tmp_path / "second.jsonl") == 0
    [record] = read_lines(tmp_path / "second.jsonl")
    assert (record["markup"], record["meta"], record["causal_links"]) == ("markdown", {}, [])


def test_repeated_options_accumulate_or_are_refused(tmp_path, capfd):
    source = write_lines(tmp_path / "in.jsonl", [{"title": "Leak", "body": LEAK}])
    options = ["--text-field", "title", "--text-field", "body", "-o", tmp_path / "o.jsonl"]
    assert run_deci("extract", source, *options) == 0
    assert read_lines(tmp_path / "o.jsonl")[0]["text"] == f"Leak\n\n{LEAK}"
    assert run_deci("extract", source, *options, "--output", tmp_path / "p.jsonl") == 2
    assert "given 2 times" in capfd.readouterr().err


def test_error_messages_have_no_control_characters(tmp_path, capfd):
    source = write_lines(tmp_path / "\x1b[2J\u202e.jsonl", [{"text": 1}])
    assert run_deci("extract", source) == 1
    messages = capfd.readouterr().err + run_deci("extract", f"{source}.missing")
    assert messages.count("\ufffd[2J\ufffd.jsonl") == 2


@pytest.mark.parametrize("output_format", ["table", "jsonl", "csv", "graphml"])
def test_terminal_receives_no_control_characters(tmp_path, monkeypatch, output_format):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    controls = "\x1b[2J\x9b\u202e"
    source = write_lines(tmp_path / "in.jsonl", [{"id": controls, "text": LEAK}])
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(terminal := Terminal()))
    assert run_deci("extract", source, "--format", output_format) == 0
    output = terminal.getvalue().decode()
    assert "explosion" in output
    assert not any(control in output for control in ("\x1b[2J", "\x9b", "\u202e"))


def test_standard_output_has_only_records(tmp_path, monkeypatch, capfd):
    (tmp_path / "a.txt").write_text(LEAK)
    with (tmp_path / "a.txt").open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        assert run_deci("extract", "--format", "jsonl") == 0
    record = json.loads(capfd.readouterr().out)
    assert (record["id"], record["text"]) == ("standard input", LEAK)
