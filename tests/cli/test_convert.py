"""`deci convert`."""

import pytest

from spacy_deci.formats.docbins import read_docs

from ..formats.annotations.helpers import CONTEXT, SAMPLES
from ..helpers import get_causal_pairs
from ..records import make_record, run_deci, write_lines

EXPECTED_LINKS = {
    "label-studio.json": [[("snapped", "stopped")], [("fog", "diverted")]],
    "doccano.jsonl": [
        [("blockage", "overflow")],
        [("lightning", "postponed"), ("hail", "postponed")],
    ],
    "prodigy.jsonl": [[("Corrosion", "rupture")], [("expired", "failed")]],
    "webanno.tsv": [[("leaked", "flooded")]],
    "tagged-spans.csv": [[("high winds", "The ferry waited")], [("A gas leak", "an evacuation")]],
    "repeated-role.ann": [[("Overloading", "collapse"), ("rot", "collapse")]],
    "theme-role.ann": [[("Cooling", "fermentation"), ("Contamination", "spoilage")]],
    "empty-trigger.ann": [[("seized", "overheated")]],
    "carriage-return.ann": [[("power\r\nsurge", "tripped")]],
}
EXPECTED_SIGNALS = {
    "tagged-spans.csv": ["because of", "prompted"],
    "repeated-role.ann": ["caused", "caused"],
    "theme-role.ann": ["inhibits"],
}


@pytest.mark.parametrize("name", EXPECTED_LINKS)
def test_sample_converts_to_expected_links(tmp_path, name):
    assert run_deci("convert", SAMPLES / name, "-o", tmp_path / "out.spacy") == 0
    docs = read_docs(tmp_path / "out.spacy", CONTEXT.blank.vocab)
    assert list(map(get_causal_pairs, docs)) == EXPECTED_LINKS[name]
    signals = [link.signal.text for doc in docs for link in doc._.causal_links if link.signal]
    assert signals == EXPECTED_SIGNALS.get(name, [])


def write_reports(path, numbers, **fields):
    return write_lines(
        path, [make_record(f"[Rain] [flooded] {i}.", [(0, 1)], **fields) for i in numbers]
    )


def read_directory(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def test_superseded_splits_are_removed(tmp_path, capsys):
    path, output = write_reports(tmp_path / "a.jsonl", range(10)), tmp_path / "data"
    assert run_deci("convert", path, "-o", output, "--test", 0.2) == 0
    assert run_deci("convert", path, "-o", output, "--dev", 0) == 0
    assert list(read_directory(output)) == ["train.spacy"]
    assert "test.spacy: removed" in capsys.readouterr().out


def test_test_split_with_other_documents_is_never_removed(tmp_path):
    output, test_data = tmp_path / "data", write_reports(tmp_path / "test.jsonl", range(10, 14))
    assert run_deci("convert", test_data, "-o", output / "test.spacy") == 0
    assert run_deci("convert", write_reports(tmp_path / "a.jsonl", range(10)), "-o", output) == 0
    before = read_directory(output)
    error = run_deci("convert", write_reports(tmp_path / "a.jsonl", range(11)), "-o", output)
    assert "1 of its 4 documents overlap" in error
    assert read_directory(output) == before and "test.spacy" in before


def test_output_that_is_an_input_is_refused(tmp_path):
    path = tmp_path / "data/test.spacy"
    assert run_deci("convert", write_reports(tmp_path / "a.jsonl", range(3)), "-o", path) == 0
    for output in (path, path.parent):
        assert "one of the inputs" in run_deci("convert", path, "-o", output)
    assert "is neither" in run_deci("convert", path, "-o", tmp_path / "a.jsonl")


def test_unreviewed_documents_are_left_out(tmp_path, capsys):
    reviewed = write_reports(tmp_path / "a.jsonl", range(2), reviewed=True)
    unreviewed = write_reports(tmp_path / "b.jsonl", range(2, 5), reviewed=False)
    assert run_deci("convert", reviewed, unreviewed, "-o", tmp_path / "out.spacy") == 0
    output = capsys.readouterr()
    assert "2 documents" in output.out and "left out 3 documents that nobody" in output.err
