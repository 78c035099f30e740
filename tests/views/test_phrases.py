"""Phrases in each output format."""

import csv
import io
import re

import networkx

import spacy_deci
from spacy_deci import CausalLink
from spacy_deci.formats.describe import to_record
from spacy_deci.formats.result import Result
from spacy_deci.views.writers import WRITERS

from ..helpers import find_span, make_blank_doc
from ..phrase_example import CAUSE, EFFECT, TEXT, make_doc
from ..records import run_deci, write_lines


def write_output(suffix, doc):
    file = io.BytesIO()
    WRITERS[suffix]([Result(to_record(doc).model_dump_json())], file)
    return file.getvalue().decode("utf-8-sig")


def write_edited_record(directory, changes):
    """Write the record of `make_doc`, with `changes` to the effect's fields."""
    data = to_record(make_doc()).model_dump()
    data["events"][1].update(changes)
    return write_lines(directory / "links.jsonl", [data])


def test_table_shows_phrases():
    assert re.search(f"{CAUSE} +{EFFECT} +0.90", write_output(".table", make_doc()))


def test_csv_has_phrases_and_appends_their_offsets():
    doc = make_doc()
    doc.user_data["meta"] = {"site": "York", "cause_phrase_end": "x"}
    [row] = csv.DictReader(io.StringIO(write_output(".csv", doc), newline=""))

    def get_text(prefix):
        return TEXT[int(row[f"{prefix}_start"]) : int(row[f"{prefix}_end"])]

    assert (row["cause"], row["effect"], get_text("cause")) == (CAUSE, EFFECT, "feet")
    assert get_text("cause_phrase") == "Worn rubber\n> feet"
    assert get_text("effect_phrase") == "the ladder  slipped"
    assert list(row)[12:15] == ["effect_end", "site", "meta.cause_phrase_end"]


def test_graphs_label_nodes_and_edges_with_link_phrases():
    doc = make_doc()
    doc._.event_chains = [[find_span(doc, "that"), find_span(doc, "slipped")]]
    graphml = networkx.parse_graphml(write_output(".graphml", doc))
    for graph in (spacy_deci.causal_graph(doc), graphml):
        [(cause, effect, data)] = graph.edges(data=True)
        assert (graph.nodes[cause]["label"], graph.nodes[effect]["label"]) == (CAUSE, EFFECT)
        assert (data["cause_phrase"], data["effect_phrase"]) == (CAUSE, EFFECT)


def test_why_labels_event_with_its_linked_mention(tmp_path, capsys):
    doc = make_blank_doc("A leak began. Rust caused the oil leak.")
    doc._.event_chains = [[doc[1:2], doc[8:9]]]
    doc._.causal_links = [CausalLink(doc[4:5], doc[8:9], effect_phrase=doc[6:9])]
    assert run_deci("why", write_lines(tmp_path / "links.jsonl", [to_record(doc)]), "leak") == 0
    assert "the oil leak\n└── because: Rust" in capsys.readouterr().out


def test_summary_wordings_are_phrases(tmp_path):
    assert (
        run_deci("summary", write_edited_record(tmp_path, {}), "-o", tmp_path / "summary.csv") == 0
    )
    assert "worn rubber feet → ladder slipped" in (tmp_path / "summary.csv").read_text("utf-8-sig")
