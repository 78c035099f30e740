"""`deci train`."""

import json
import subprocess
import sys
import zipfile

import pytest
import spacy

from ..helpers import get_causal_pairs
from ..records import make_record, run_deci, write_lines

AUDIT = "Unit {} [logged] the reading. The team [audited] it."
UNSEEN_AUDIT = "Unit 99 logged the reading. The team audited it."


def test_added_deleted_and_reversed_links_are_learned(en_deci, tmp_path, capsys):
    corrections = [
        *(make_record(AUDIT.format(number), [(0, 1)], reviewed=True) for number in range(4)),
        make_record("The Zyxxor [alarm] caused a [restart].", [], reviewed=True),
        make_record("[Wear] caused the [vibration].", [(1, 0)], reviewed=True),
    ]
    unreviewed = make_record("The pump [failed] because of [corrosion].", [(0, 1)], reviewed=False)
    texts = [UNSEEN_AUDIT, corrections[-2].text, corrections[-1].text, unreviewed.text]
    path, output = write_lines(tmp_path / "a.jsonl", [*corrections, unreviewed]), tmp_path / "plant"
    assert run_deci("train", path, "-o", output, "--steps", 60, "--holdout", 0) == 0
    assert [get_causal_pairs(en_deci(text)) for text in texts] == [
        [],
        [("alarm", "restart")],
        [("Wear", "vibration")],
        [("corrosion", "failed")],
    ]
    assert list(map(get_causal_pairs, spacy.load(output).pipe(texts))) == [
        [("logged", "audited")],
        [],
        [("vibration", "Wear")],
        [("corrosion", "failed")],
    ]
    printed = capsys.readouterr().out
    assert "Trained on: 6 documents, 5 links" in printed and "were held out" in printed
    assert "Zyxxor" not in (output / "vocab/strings.json").read_text()


def test_output_must_be_a_new_directory(tmp_path):
    (tmp_path / "labels").mkdir()
    path = write_lines(tmp_path / "labels/a.jsonl", [make_record(AUDIT.format(1), [(0, 1)])])
    assert "contains the input" in run_deci("train", path, "-o", path.parent)
    assert "not empty" in run_deci("train", __file__, "-o", path.parent)


def test_pairwise_pipeline_is_trained_and_packaged(tiny_path, tmp_path):
    """The base is a pairwise pipeline, such as users trained with release 0.1.0."""
    options = ["-o", tmp_path / "plant", "--package", "plant", "--model", tiny_path]
    path = write_lines(
        tmp_path / "a.jsonl", [make_record(AUDIT.format(i), [(0, 1)]) for i in range(8)]
    )
    assert run_deci("train", path, *options, "--steps", 20, "--holdout", 0) == 0
    with zipfile.ZipFile(next(tmp_path.glob("en_plant-*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    script = """
import en_plant, sys
nlp = en_plant.load(config={"components.event_causality.threshold": 0})
print([round(link.score, 2) for link in nlp(sys.argv[1])._.causal_links])
"""
    command = [sys.executable, "-c", script, UNSEEN_AUDIT]
    packaged = json.loads(subprocess.check_output(command, cwd=tmp_path / "site"))
    saved = spacy.load(tmp_path / "plant", config={"components.event_causality.threshold": 0})
    assert packaged
    assert packaged == pytest.approx(
        [x.score for x in saved(UNSEEN_AUDIT)._.causal_links], abs=0.01
    )
