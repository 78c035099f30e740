import hashlib
import json

import pytest

from spacy_deci.training.corpora.fields import FieldsRow, read_fields, write_rows, write_standoff
from spacy_deci.util.errors import DeciError

from .helpers import generate_ids, write_file

DOCUMENT = next(generate_ids("research", "train"))
CONCLUSION = "Rain fell.The café closed (twice)."
TEXT = "Rain fell. The café closed"
LINK = {
    "cause": {"start": 0, "end": 9, "head": [5, 9]},
    "effect": {"start": 11, "end": 26, "head": [20, 26]},
    "signal": None,
    "kind": "implied",
    "certainty": "denied",
}
ROW = {
    "id": "research-1",
    "field": "research",
    "source": "pubmedqa/pubmedqa",
    "document": DOCUMENT,
    "text": TEXT,
    "links": [LINK],
}
STANDOFF_ROW = [
    *("research-1", "research", "pubmedqa/pubmedqa", DOCUMENT),
    [[6, 16], [16, 31]],
    hashlib.sha256(TEXT.encode()).hexdigest()[:16],
    [[[0, 9, 5, 9], [11, 26, 20, 26], None, "implied", "denied"]],
    None,
]


def write_source(directory, conclusion=CONCLUSION, document=DOCUMENT):
    abstracts = {document: {"CONTEXTS": ["Aim."], "LONG_ANSWER": conclusion}}
    write_file(directory / "pubmedqa/data/ori_pqal.json", json.dumps(abstracts))


def format_jsonl(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


@pytest.fixture
def directory(tmp_path):
    """Both the labels directory and the assets directory, with one labelled passage."""
    write_source(tmp_path)
    write_file(tmp_path / "passages-train.jsonl", format_jsonl(STANDOFF_ROW))
    return tmp_path


def test_read_fields_rebuilds_text_and_links(directory):
    write_rows(read_fields(directory, directory, "passages-train"), directory / "out/rows.jsonl")
    assert (directory / "out/rows.jsonl").read_text("utf-8") == format_jsonl(ROW)


def test_write_standoff_stores_offsets_instead_of_text(directory):
    write_standoff([FieldsRow(**ROW)], directory / "new.jsonl", directory)
    assert json.loads((directory / "new.jsonl").read_text("utf-8")) == STANDOFF_ROW


@pytest.mark.parametrize("chains", [[], [[[5, 9], [20, 26]]]])
def test_chains_and_signal_survive_round_trip(directory, chains):
    link = {**LINK, "signal": [3, 4], "kind": "stated"}
    expected = {**ROW, "text": f"Aim.\n\n{CONCLUSION}", "links": [link], "chains": chains}
    write_standoff([FieldsRow(**expected)], directory / "documents-train.jsonl", directory)
    write_rows(read_fields(directory, directory, "documents-train"), directory / "out/rows.jsonl")
    assert json.loads((directory / "out/rows.jsonl").read_text("utf-8")) == expected


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"conclusion": CONCLUSION.replace("Rain", "Snow")}, "^Checksum mismatch for research-1"),
        ({"document": "other"}, f"pubmedqa/pubmedqa has no document '{DOCUMENT}'"),
    ],
)
def test_changed_source_raises_error_and_writes_nothing(directory, changes, message):
    write_source(directory, **changes)
    with pytest.raises(DeciError, match=message):
        write_rows(read_fields(directory, directory, "passages-train"), directory / "rows.jsonl")
    assert not (directory / "rows.jsonl").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"text": "Snow fell. The café closed"}, "its text is not in document"),
        ({"document": next(generate_ids("research", "reserved"))}, "is reserved"),
    ],
)
def test_write_standoff_rejects_row(directory, changes, message):
    with pytest.raises(DeciError, match=message):
        write_standoff([FieldsRow(**ROW | changes)], directory / "new.jsonl", directory)


def test_synthetic_reads_every_matching_file_without_assets(directory):
    write_file(directory / "synthetic-train.jsonl", format_jsonl(ROW | {"id": "b"}) + "\n")
    write_file(directory / "synthetic-denials.jsonl", format_jsonl(ROW | {"id": "a"}))
    rows = read_fields(directory, directory / "missing", "synthetic")
    assert [(row.id, row.text) for row in rows] == [("a", TEXT), ("b", TEXT)]
    rows = read_fields(directory, directory / "missing", "synthetic-train")
    assert [row.id for row in rows] == ["b"]


@pytest.mark.parametrize("name", ["passages", "synthetic"])
def test_unknown_name_error_lists_datasets(directory, name):
    with pytest.raises(DeciError, match=rf"no dataset '{name}'\. Available: passages-train\."):
        read_fields(directory, directory, name)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"text": "Rain fell."}, r"\(11, 26\) is not a span of research-1"),
        ({"chains": [[[5, 9], [30, 34]]]}, r"\(30, 34\) is not a span"),
        ({"links": [LINK | {"signal": [4, 4]}]}, r"\(4, 4\) is not a span"),
        ({"links": [LINK | {"certainty": "likely"}]}, r"links\.0\.certainty"),
        ({"links": [LINK | {"cause": {"start": 0, "end": 4, "head": [5, 9]}}]}, "not inside"),
        ({"chain": []}, "invalid chain"),
    ],
)
def test_invalid_row_error_names_file_and_line(directory, changes, message):
    write_file(directory / "synthetic-x.jsonl", format_jsonl(ROW, ROW | changes))
    with pytest.raises(DeciError, match=rf"synthetic-x\.jsonl, line 2: .*{message}"):
        list(read_fields(directory, directory, "synthetic"))


def test_truncated_label_file_error_names_file_and_line(directory):
    write_file(directory / "passages-train.jsonl", format_jsonl(STANDOFF_ROW, STANDOFF_ROW)[:-9])
    with pytest.raises(DeciError, match=r"passages-train\.jsonl, line 2: .*Invalid JSON"):
        list(read_fields(directory, directory, "passages-train"))
