"""The table and JSONL outputs of `deci extract`."""

import csv
import io
import json

import openpyxl
import pytest
from pyarrow import parquet

from spacy_deci.formats.result import Result
from spacy_deci.views.writers import WRITERS

from ..records import make_flood_record


def write_output(suffix, *records):
    file = io.BytesIO()
    WRITERS[suffix]([Result(record.model_dump_json()) for record in records], file)
    return io.BytesIO(file.getvalue())


def read_rows(suffix, *records):
    file = write_output(suffix, *records)
    if suffix == ".parquet":
        return parquet.read_table(file).to_pylist()
    if suffix == ".csv":
        return list(csv.DictReader(io.TextIOWrapper(file, "utf-8-sig", newline="")))
    header, *rows = openpyxl.load_workbook(file, data_only=True).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_every_field_is_carried_through(suffix):
    nested = json.loads("[" * 90 + "]" * 90)
    meta = {"events": "3", "causal_links": "ticket 4", "cause": "x", "nested": nested, "n": 10**20}
    rows = read_rows(suffix, make_flood_record(id="a", meta=meta))
    assert [row["cause"] for row in rows] == ["heavy rain", "deluge", "deluge cut power"]
    values = [rows[0][name] for name in ("events", "causal_links", "meta.cause", "n")]
    assert values == ["3", "ticket 4", "x", str(10**20)]
    assert json.loads(rows[0]["nested"]) == nested


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "<r>a & b</r>", "http://example.com", "007"])
def test_workbook_keeps_text_as_text(text):
    assert read_rows(".xlsx", make_flood_record(meta={"note": text}))[0]["note"] == text


def test_workbook_refuses_to_truncate_a_cell():
    with pytest.raises(ValueError, match="32,767 characters"):
        write_output(".xlsx", make_flood_record(meta={"note": "x" * 32_768}))


def test_parquet_keeps_uniform_types_and_writes_mixed_ones_as_text():
    metas = [{"count": 1, "flag": True, "mixed": 1}, {"count": 2, "mixed": "b"}]
    rows = read_rows(".parquet", *(make_flood_record(meta=meta) for meta in metas))[::3]
    values = [(row["count"], row["flag"], row["mixed"], row["score"]) for row in rows]
    assert values == [(1, True, "1", 0.95), (2, None, "b", 0.95)]


def test_jsonl_escapes_controls_without_loss():
    note = "\x1b\x85\x9b\u2028\u202e\u2066"
    line = write_output(".jsonl", make_flood_record(meta={"note": note})).read().decode()
    assert not set(note) & set(line)
    assert json.loads(line)["meta"]["note"] == note
