"""`deci summary`."""

import csv

import openpyxl
import pytest
from pyarrow import parquet

import spacy_deci

from ..analysis.helpers import get_ids_by_name, make_chain_record
from ..records import run_deci, write_lines


@pytest.fixture
def links(tmp_path):
    rows = [
        ("York", "[Rain] > a [flood]"),
        ("york", "[rainfall] > [flooding]"),
        ("=A1", "a burst [pipe] > a [flood]"),
        ("=A1", "a [flood] > a [delay]"),
    ]
    records = [
        make_chain_record(chain, id=f"r{index}", meta={"site": site}, threshold=0.4)
        for index, (site, chain) in enumerate(rows, 1)
    ]
    return write_lines(tmp_path / "links.jsonl", records)


def read_summary_csv(links, *options):
    assert run_deci("summary", links, "-o", links.with_suffix(".csv"), *options) == 0
    with links.with_suffix(".csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_terminal_states_coverage_matches_and_cut_rows(links, capsys):
    assert run_deci("summary", links, "--effect", "flood", "--effect", "fire", "--top", 1) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == '4 documents, 4 mentioning "flood" or "fire", 3 with a cause for it.'
    assert lines[1] == '"flood" or "fire" matched: flood'
    assert "1 more row not shown" in lines[3]
    assert any(line.split()[:3] == ["rain", "2", "(50%)"] for line in lines)


def test_csv_lists_ids_for_the_collection_and_each_group(links):
    rows = read_summary_csv(links, "--effect", "flood", "--by", "site")
    assert ",".join(list(rows[0])[:8]) == (
        "group,section,name,documents,share,wordings,example,example_id"
    )
    assert [(row["group"], row["name"], row["share"], row["ids"]) for row in rows] == [
        ("", "rain", "0.5", "r1; r2"),
        ("", "burst pipe", "0.25", "r3"),
        ("York", "rain", "1.0", "r1; r2"),
        ("'=A1", "burst pipe", "0.5", "r3"),
    ]


def test_csv_reports_rows_cut_by_top(links, capsys):
    rows = read_summary_csv(links, "--top", 1)
    assert [row["section"] for row in rows] == ["cause", "effect", "pair"]
    assert "without 5 rows past --top" in capsys.readouterr().err


def test_workbook_and_parquet_list_every_document(links):
    for suffix in (".xlsx", ".parquet"):
        assert run_deci("summary", links, "--cause", "rain", "-o", links.with_suffix(suffix)) == 0
    workbook = openpyxl.load_workbook(links.with_suffix(".xlsx"))
    assert [row[2:4] for row in workbook["documents"].values][1:] == [
        ("flood", "r1"),
        ("flood", "r2"),
    ]
    assert list(workbook["coverage"].values)[1] == (None, 4, 2, 2)
    [row] = parquet.read_table(links.with_suffix(".parquet")).to_pylist()
    assert (row["section"], row["documents"], row["ids"]) == ("effect", 2, "r1; r2")


def test_output_may_not_replace_the_categories(links):
    categories = links.with_name("types.csv")
    categories.write_text(content := "category,example\nweather,rain\n")
    assert "types.csv" in run_deci("summary", links, "--categories", categories, "-o", categories)
    assert categories.read_text() == content
    assert read_summary_csv(links, "--categories", categories)[0]["name"] == "weather"


def test_empty_input_keeps_an_existing_output(links):
    links.write_text("")
    links.with_suffix(".csv").write_text("kept")
    assert run_deci("summary", links, "-o", links.with_suffix(".csv")) == 1
    assert links.with_suffix(".csv").read_text() == "kept"


def test_low_threshold_and_repeated_ids_give_warnings(links, capsys):
    links.write_text(links.read_text().replace('"r2"', '"r1"'))
    assert run_deci("summary", links, "--threshold", 0.1) == 0
    errors = capsys.readouterr().err
    assert "--threshold 0.1 is under 0.4" in errors
    assert "repeated ID: 'r1'" in errors


@pytest.mark.parametrize("arguments", [["summary", "--by", "site"], ["why", "flood"]])
def test_control_characters_do_not_reach_the_terminal(tmp_path, capsys, arguments):
    controls = "\x1b]0;x\x07\u202e"
    record = make_chain_record(
        "[rain] \x1bc\u202e > a [flood]", id=controls, meta={"site": controls}
    )
    assert run_deci(arguments[0], write_lines(tmp_path / "a.jsonl", [record]), *arguments[1:]) == 0
    output = capsys.readouterr().out
    assert "rain \ufffdc\ufffd" in output
    assert not {"\x1b", "\x07", "\u202e"} & set(output)


def test_extracted_phrases_that_share_a_trigger_have_separate_rows(en_deci):
    texts = [
        "The pump did not start because of a fault.",
        "The pump did not start because of the frost.",
        "The fan started because of a spark.",
        "A pump failure caused the shutdown.",
        "A pump failure caused a delay.",
        "A brake failure caused the crash.",
    ]
    summary = spacy_deci.summarize(en_deci.pipe(texts))
    causes, effects = get_ids_by_name(summary.causes), get_ids_by_name(summary.effects)
    assert (effects["pump did not start"], effects["fan started"]) == ([0, 1], [2])
    assert (causes["pump failure"], causes["brake failure"]) == ([3, 4], [5])
