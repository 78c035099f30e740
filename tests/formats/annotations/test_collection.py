"""Reading a collection: our own records, DocBins, unlabelled documents and splits."""

import json
import zlib

import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_deci import Annotated, CausalLink
from spacy_deci.formats.annotations.collection import is_unreviewed, read_collection
from spacy_deci.formats.annotations.splits import split_docs

from ...helpers import get_causal_pairs, get_temporal_pairs
from ...records import make_flood_record, make_record, run_deci
from .helpers import BRAT, CONTEXT, SPANS, TEXT, read_files


def test_record_keeps_details_order_and_scope(tmp_path):
    data = make_flood_record(id="a").model_dump() | {
        "annotated": {"pairs": "sentence", "topic": "t"}
    }
    [doc], problems = read_files(tmp_path, a_jsonl=data)
    assert (
        get_causal_pairs(doc)[0] == ("Rain", "flood")
        and doc._.causal_links[0].signal.text == "caused"
    )
    assert (get_temporal_pairs(doc), doc._.annotated.pairs) == ([("closed", "cut")], "sentence")
    assert not any("ignored" in problem for problem in problems)


def test_only_reviewed_records_are_gold(tmp_path):
    data = make_record(
        "[Rain] caused a [flood]. Shops [closed].", [(0, 1)], order=[(0, 2)]
    ).model_dump()
    records = [
        data | {"reviewed": True},
        data | {"reviewed": True, "causal_links": []},
        data | {"reviewed": False},
    ]
    docs, notes = read_files(tmp_path, a_jsonl="\n".join(map(json.dumps, records)))
    assert list(map(get_causal_pairs, docs[:2])) == [[("Rain", "flood")], []]
    assert (docs[0]._.temporal_links, docs[0]._.annotated.all_events) == (None, False)
    assert is_unreviewed(docs[2]) and docs[2]._.causal_links is None
    assert "ignored 2 temporal links: a review covers only causal links" in notes[1]


def test_added_selection_becomes_phrase_of_its_head_word(tmp_path):
    data = make_record(
        "The ladder [slipped] and he [fell]. It had tiny feet.", [(0, 1)]
    ).model_dump()
    for start, end in ((0, 18), (39, 48)):
        data["events"].append(
            {"start": start, "end": end, "phrase_start": start, "phrase_end": end}
        )
    data["causal_links"].append({"cause": 3, "effect": 2})
    [doc], problems = read_files(tmp_path, a_jsonl=data | {"reviewed": True})
    assert (get_causal_pairs(doc), problems) == ([("slipped", "fell"), ("feet", "slipped")], [])
    assert doc._.causal_links[1].effect_phrase.text == "The ladder slipped"
    assert not doc._.annotated.has_details


@pytest.mark.parametrize("markup", ["markdown", None])
def test_spans_are_not_widened_into_markdown(tmp_path, markup):
    text = "[Corrosion](https://example.org/a) **caused** the [leak](https://example.org/b)."
    corrosion, caused, leak = (
        {"start": text.index(word), "end": text.index(word) + len(word)}
        for word in ("Corrosion", "caused", "leak")
    )
    links = [{"cause": 0, "effect": 1, "signal": caused}]
    data = {"text": text, "markup": markup, "events": [corrosion, leak], "causal_links": links}
    [doc], problems = read_files(tmp_path, a_jsonl=data)
    assert (get_causal_pairs(doc), problems) == ([("Corrosion", "leak")], [])
    assert (doc._.causal_links[0].signal.text, doc.user_data.get("markup")) == ("caused", markup)


def test_unlabelled_files_are_not_read_as_having_no_links(tmp_path):
    files = {"a_txt": TEXT, "a_ann": SPANS, "b_txt": TEXT, "b_ann": "", "c_jsonl": {"text": "a"}}
    docs, _ = read_files(tmp_path, **files)
    assert [doc._.causal_links for doc in docs] == [None, None, None]
    assert "no causal labels" in run_deci("evaluate", tmp_path)
    assert run_deci("evaluate", tmp_path / "a.txt") != 0
    assert "None of the 3" in run_deci("convert", tmp_path, "-o", tmp_path / "out")
    docs, _ = read_files(tmp_path, d_txt=TEXT, d_ann=BRAT)
    assert [doc._.causal_links for doc in docs[:3]] == [[], None, None]


def test_record_with_replaced_text_is_not_read_as_having_no_links(tmp_path):
    [doc], problems = read_files(
        tmp_path, a_jsonl=make_flood_record().model_dump() | {"text": "Other"}
    )
    assert doc._.causal_links is None
    assert problems


def test_other_files_are_counted_in_a_directory_and_rejected_if_named(tmp_path):
    others = {"b_txt": TEXT, "c_txt": TEXT, "d_csv": "id,site\n1,York", "e_json": {"f1": 1}}
    docs, problems = read_files(tmp_path, a_txt=TEXT, a_ann=BRAT, f_png="", g_tsv="a\tb", **others)
    assert len(docs) == 1
    assert [problem.split(": ")[1] for problem in problems] == [
        "skipped 1 file (1 .png)",
        "ignored 2 .txt files",
        "ignored 1 .csv file",
        "ignored 1 .json file",
        "ignored 1 .tsv file",
    ]
    names = ("b.txt", "d.csv", "e.json", "f.png", "g.tsv")
    _, problems = read_collection([tmp_path / name for name in names], CONTEXT)
    assert [problem.is_error for problem in problems] == [True] * len(names)


def make_linked_doc():
    doc = CONTEXT.blank("Rain caused a flood")
    doc._.causal_links = [CausalLink(doc[0:1], doc[3:4])]
    return doc


@pytest.mark.parametrize(
    "content",
    [b"", b"text", zlib.compress(srsly.msgpack_dumps({})), DocBin().to_bytes()[:-5]],
)
def test_malformed_docbin_is_one_error(tmp_path, content):
    (tmp_path / "a.spacy").write_bytes(content)
    [doc], [problem] = read_files(tmp_path, b_txt=TEXT, b_ann=BRAT)
    assert doc.text == TEXT and problem.startswith("a.spacy: ")


def test_malformed_annotation_in_docbin_is_one_error(tmp_path):
    malformed = make_linked_doc()
    malformed.user_data["._.", CausalLink.block, 0, 0] = {"rows": [[1]]}
    DocBin(docs=[malformed, make_linked_doc()], store_user_data=True).to_disk(tmp_path / "a.spacy")
    [doc], [problem] = read_files(tmp_path)
    assert problem.startswith("a.spacy, document 1: ")
    assert [event.text for event in doc.spans["events"]] == ["Rain", "flood"]
    assert (doc._.annotated.name, doc._.annotated.all_events) == ("a#2", False)


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9)), min_size=1), st.integers(0, 5))
def test_splits_share_no_document_text_or_topic(keys, seed):
    docs = [CONTEXT.blank(f"Report {number}") for number, _ in keys]
    for doc, (_, topic) in zip(docs, keys, strict=True):
        doc._.annotated = Annotated(topic=str(topic))
    splits = split_docs(docs, {"dev": 0.2, "test": 0.1}, seed)
    assert sorted(id(doc) for split in splits.values() for doc in split) == sorted(map(id, docs))
    for get_key in (lambda doc: doc.text, lambda doc: doc._.annotated.topic):
        key_counts = [len(set(map(get_key, split))) for split in splits.values()]
        assert sum(key_counts) == len(set(map(get_key, docs)))
    assert splits["train"]
