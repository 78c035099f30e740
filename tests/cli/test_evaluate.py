"""`deci evaluate`."""

import json
import shutil

import pytest
from spacy.training import Example

from spacy_deci import CausalLink
from spacy_deci.batch import worker
from spacy_deci.training.evaluation.review import classify_links

from ..formats.annotations.helpers import SAMPLES
from ..helpers import annotate_doc, make_blank_doc
from ..records import make_record, run_deci, write_lines

DOCUMENTS = {
    "wrapped.txt": "The pump failed be-\r\ncause of\r\nrust.\r\n\r\n> Frost caused\n> a crack.",
    "capitals.txt": "🌧 THE ROAD WAS CLOSED BECAUSE OF A ﬂOOD.",
    "links.md": "# Report\n[Corrosion](https://example.org/a) caused the **leak**.\n\n"
    "```\nRain caused a flood.\n```\n",
    "page.html": "<p>The <b>storm</b> caused a delay.</p><p>Shops closed.</p>",
    "mail.eml": "Subject: Delay\n\nThe flight was diverted\nbecause of fog.\n",
    "rows.csv": 'id,text\nr1,"The belt snapped,\nso the conveyor stopped."\nr2,Nothing happened.\n',
    "array.json": json.dumps([{"text": "A gas leak\u200b led to an evacuation."}]),
}


@pytest.fixture
def shared_pipeline(en_deci, monkeypatch):
    """Make the commands use the session's pipeline."""
    monkeypatch.setattr(worker, "read_pipeline", lambda model: en_deci)
    worker.load_pipeline.cache_clear()
    yield
    worker.load_pipeline.cache_clear()


def run_evaluate(path, *options):
    output = path.with_name("scores.json")
    assert run_deci("evaluate", path, "--output", output, *options) == 0
    return json.loads(output.read_text())


@pytest.mark.parametrize("suffix", [".jsonl", ".spacy"])
def test_unedited_output_scores_100(shared_pipeline, tmp_path, capsys, suffix):
    (tmp_path / "in").mkdir()
    for name, text in DOCUMENTS.items():
        (tmp_path / "in" / name).write_bytes(text.encode())
    extracted, converted = tmp_path / f"links{suffix}", tmp_path / "gold.spacy"
    assert run_deci("extract", tmp_path / "in", "-o", extracted) == 0
    capsys.readouterr()
    assert run_deci("convert", extracted, "-o", converted) == 0
    for path in (extracted, converted):
        scores = run_evaluate(path)["pipeline"]
        assert scores["causal_directed_f"] == scores["events_f"] == 1
        assert set(scores.values()) <= {1, None}
    assert capsys.readouterr().err == ""


def test_scores_are_compared_with_baseline(shared_pipeline, tmp_path, capsys):
    text = "The [leak] led to an [explosion]. [Frost] caused a [crack]."
    records = [
        make_record(text, [(0, 1), (3, 2)], threshold=0.99),
        make_record(text, [], reviewed=False),
    ]
    path, errors = write_lines(tmp_path / "a.jsonl", records), tmp_path / "errors.html"
    scores = run_evaluate(path, "--events", "gold", "--errors", errors)
    assert scores["baseline"]["causal_f"] == 1
    assert scores["baseline"]["causal_directed_f"] == scores["pipeline"]["causal_directed_f"] == 0.5
    output = capsys.readouterr()
    assert "on 1 document" in output.out and "Baseline" in output.out
    assert "1 document that nobody reviewed" in output.err and "threshold 0.99" in output.err
    assert errors.read_text().lower().startswith("<!doctype html>")


def test_each_link_gets_a_verdict():
    words = ["a", "b", "c", "d", "e", "f"]
    gold = annotate_doc(make_blank_doc(" ".join(words)), words, ["ab", "dc", "ae"])
    doc = annotate_doc(make_blank_doc(gold.text), words)
    doc._.causal_links = [CausalLink(doc[i : i + 1], doc[i + 1 : i + 2]) for i in (0, 2, 4)]
    assert classify_links(Example(doc, gold))[1] == ["right", "missed", "reversed", "wrong"]


def test_outputs_never_overwrite_inputs_or_each_other(tmp_path):
    labels = shutil.copytree(SAMPLES, tmp_path / "labels")
    text_path, output = labels / "theme-role.txt", tmp_path / "out"
    for source in (labels, labels / "theme-role.ann"):
        for option in ("--output", "--errors"):
            assert "one of the inputs" in run_deci("evaluate", source, option, text_path)
    assert "two outputs" in run_deci("evaluate", labels, "--errors", output, "--output", output)
    assert text_path.read_bytes() == (SAMPLES / text_path.name).read_bytes()
