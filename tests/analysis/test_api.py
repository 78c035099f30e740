"""`read_records`, `to_dataframe`, `to_json` and `add_causality`."""

import json
import subprocess
import sys

import pytest
import spacy

import spacy_deci
from spacy_deci.util.parser import load_parser

from ..helpers import make_gold_docs
from ..records import make_flood_record, write_lines

TEXT = "The pump failed because of corrosion."


def test_reading_and_tabulating_records_loads_no_model(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [make_flood_record()])
    code = (
        "import sys, spacy_deci as deci\n"
        "rows = len(deci.to_dataframe(deci.read_records(sys.argv[1])))\n"
        "print(rows, {'spacy', 'torch', 'tokenizers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "3 set()\n"


def test_read_records_names_the_invalid_line(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [make_flood_record(), {"text": "No links."}])
    with pytest.raises(ValueError, match="line 2"):
        spacy_deci.read_records(str(path))


def test_read_records_warns_of_threshold_under_that_of_extraction(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [make_flood_record(threshold=0.5)])
    with pytest.warns(UserWarning, match="under 0.5"):
        assert len(spacy_deci.read_records(path, threshold=0.2)[0].causal_links) == 4
    assert len(spacy_deci.read_records(path, threshold=0.85)[0].causal_links) == 2


def test_dataframe_has_a_row_for_each_fact_and_every_field():
    meta = {"events": 3, "score": "high", "meta.score": "low"}
    frame = spacy_deci.to_dataframe(
        [make_flood_record(id="a", meta=meta), make_flood_record(meta={"site": "York"})]
    )
    assert frame["id"].tolist() == ["a"] * 3 + [1] * 3
    assert frame.loc[0, ["cause", "score", "events"]].tolist() == ["heavy rain", 0.95, 3]
    assert frame.loc[0, ["meta.score", "meta.meta.score"]].tolist() == ["high", "low"]
    assert list(spacy_deci.to_dataframe([]).columns[:3]) == ["id", "cause", "effect"]


def test_json_of_a_doc_gives_the_same_table():
    doc = make_gold_docs()[0]
    data = json.loads(json.dumps(spacy_deci.to_json(doc)))
    assert len(data["causal_links"]) == len(doc._.causal_links) > 0
    assert spacy_deci.to_dataframe(data).equals(spacy_deci.to_dataframe(doc))


def test_text_in_place_of_records_is_rejected():
    with pytest.raises(ValueError, match="got str"):
        spacy_deci.summarize("links.jsonl")


@pytest.mark.parametrize("has_parser", [True, False])
def test_add_causality_finds_links_and_keeps_existing_stages(en_deci, monkeypatch, has_parser):
    nlp = load_parser() if has_parser else spacy.blank("en")
    nlp.add_pipe("entity_ruler", "transformer").add_patterns([{"label": "X", "pattern": "pump"}])
    original_names = nlp.pipe_names
    monkeypatch.setattr(spacy, "load", lambda name: en_deci)
    doc = spacy_deci.add_causality(nlp)(TEXT)
    assert [(x.cause.text, x.effect.text) for x in doc._.causal_links] == [("corrosion", "failed")]
    assert [entity.label_ for entity in doc.ents] == ["X"]
    assert nlp.pipe_names[: len(original_names)] == original_names
    with pytest.raises(ValueError, match="already has"):
        spacy_deci.add_causality(nlp)
