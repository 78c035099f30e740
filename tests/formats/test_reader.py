import gzip
import json
import random
import zlib

import pytest
import spacy
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_deci.features.tokenizer import make_doc
from spacy_deci.features.words import extract_words
from spacy_deci.formats import limits
from spacy_deci.formats.markdown import find_markup

from .samples import DOCUMENT_BUILDERS, RECORD_BUILDERS, build_paragraph, build_word, read_sample

BUILDERS = RECORD_BUILDERS | DOCUMENT_BUILDERS
MARKERS = ("rain", "café", "flood")
PARAGRAPHS = st.lists(
    st.lists(st.sampled_from([*MARKERS, "R&D", "5<6", '"no"', "it’s", "a,", "€5;"]), max_size=30)
    .map(" ".join)
    .map("Heavy {} rain.".format)
    .map(lambda text: " ".join(text.split())),
    min_size=1,
    max_size=4,
)


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


@pytest.mark.parametrize("suffix", BUILDERS)
@settings(max_examples=12)
@given(paragraphs=PARAGRAPHS)
def test_words_are_at_their_offsets_in_stored_text(tmp_path_factory, blank, suffix, paragraphs):
    content = BUILDERS[suffix](paragraphs)
    documents, problems = read_sample(tmp_path_factory.mktemp("file"), f"a{suffix}", content)
    assert not problems
    if suffix in RECORD_BUILDERS:
        assert [document.text for document in documents] == paragraphs
    elif suffix in (".txt", ".md"):
        assert documents[0].text == content.decode("utf-8-sig")
    else:
        assert documents[0].text.split() == " ".join(paragraphs).split()
    located = []
    for _, _, text, _, markup, *_ in documents:
        doc = make_doc(blank, text, find_markup(text) if markup else ())
        words = extract_words(doc)
        tokens = (doc[index] for index in words.token_indices.tolist())
        located += [
            text[token.idx : token.idx + len(token)]
            for word, token in zip(words.texts, tokens, strict=True)
            if word in MARKERS
        ]
    expected = [word.strip(".") for word in " ".join(paragraphs).split()]
    assert located == [word for word in expected if word in MARKERS]


@pytest.mark.parametrize("suffix", BUILDERS)
def test_corrupt_file_gives_problems_and_no_exception(tmp_path, suffix):
    generator, content = random.Random(0), BUILDERS[suffix](["Rain caused a flood."] * 2)
    problem_count = 0
    for _ in range(30):
        start = generator.randrange(len(content))
        ending = generator.choice([b"", content[start + 3 :]])
        corrupt = content[:start] + generator.randbytes(3) + ending
        documents, problems = read_sample(tmp_path, f"a{suffix}", corrupt)
        assert documents or problems
        problem_count += len(problems)
    assert problem_count


@pytest.mark.parametrize("suffix", [".csv", ".md", ".xlsx", ".parquet", ".pdf"])
def test_gzip_file_gives_same_text(tmp_path, suffix):
    content = BUILDERS[suffix](["Rain fell."])
    [expected], _ = read_sample(tmp_path, f"a{suffix}", content)
    [document], _ = read_sample(tmp_path, f"a{suffix}.GZ", gzip.compress(content))
    assert document.text == expected.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Café".encode("cp1252"), "--encoding"),
        ("a.txt", "Cafe".encode("utf-16-le"), "UTF-16"),
        ("a.csv", "id,text\n1,a".encode("utf-16"), "UTF-16"),
        ("a.jsonl", ('{"text": "a"}\n' * 3).encode("utf-16"), "UTF-16"),
        ("a.csv", "text,Site,site\na,b,c", "two columns"),
        ("a.txt", "a" * 1_000_001, "1,000,000 characters"),
        ("a.jsonl", json.dumps({"text": "a" * 1_000_001}), "1,000,000 characters"),
        ("a.txt.gz", "not gzip", "Can't read the gzip file"),
        ("a.spacy", "not a DocBin", "Can't read the DocBin"),
        ("a.spacy", zlib.compress(srsly.msgpack_dumps({"attrs": []})), "Can't read the DocBin"),
        ("a.spacy", zlib.compress(srsly.msgpack_dumps([1])), "Can't read the DocBin"),
    ],
    ids=range(11),
)
def test_bad_file_gives_one_error(tmp_path, name, content, message):
    documents, [problem] = read_sample(tmp_path, name, content)
    assert not documents and problem.startswith(f"error: {name}") and message in problem


def test_encoding_error_does_not_suggest_failed_encoding(tmp_path):
    _, [problem] = read_sample(tmp_path, "a.txt", "Cafe".encode("utf-16"), encoding="cp1252")
    assert "UTF-16" in problem and "cp1252" not in problem


def test_doc_with_invalid_meta_is_one_bad_record(tmp_path, blank):
    docs = [blank("a"), blank("b"), blank("c")]
    docs[0].user_data["meta"], docs[1].user_data["meta"] = [1], {"raw": b"x"}
    content = DocBin(docs=docs, store_user_data=True).to_bytes()
    [document], problems = read_sample(tmp_path, "a.spacy", content)
    assert document.text == "c" and len(problems) == 2


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("MAX_UNPACKED_SIZE", "a.jsonl.gz", gzip.compress(b"\n" * 50_000)),
        ("MAX_UNPACKED_SIZE", "a.json", b" " * 50_000),
        ("MAX_UNPACKED_SIZE", "a.spacy", zlib.compress(b" " * 50_000)),
        ("MAX_UNPACKED_SIZE", "a.docx", build_word(build_paragraph("a" * 50_000))),
        ("MAX_UNPACKED_SIZE", "a.xlsx", BUILDERS[".xlsx"](["a" * 30_000])),
        ("MAX_UNPACKED_SIZE", "a.parquet", BUILDERS[".parquet"](["a" * 50_000])),
        ("MAX_RECORD_SIZE", "a.jsonl", b" " * 50_000),
        ("MAX_RECORD_SIZE", "a.csv", b'id,text\n1,"' + b"a\n" * 50_000),
        ("MAX_RECORD_SIZE", "a.html", b" " * 50_000),
    ],
    ids=range(9),
)
def test_input_over_limit_is_refused(tmp_path, monkeypatch, limit, name, content):
    monkeypatch.setattr(limits, limit, 20_000)
    documents, [problem] = read_sample(tmp_path, name, content)
    assert not documents and "over the limit of 0.02 MB" in problem


def test_encoding_and_field_options(tmp_path):
    content = "ref,body,title,id\nr,Café,Fire,7\ns,,Fog,8".encode("cp1252")
    options = {"encoding": "cp1252", "text_fields": ["Title", "body"], "id_field": "ref"}
    (first, second), _ = read_sample(tmp_path, "a.csv", content, **options)
    assert (first[1:4], second.text) == (("r", "Fire\n\nCafé", {"id": "7"}), "Fog")
    _, [problem] = read_sample(tmp_path, "a.csv", "a,b\nx,y", text_fields=["a", "typo"])
    assert problem.startswith("error: a.csv: no column is called 'typo'")


def test_optional_json_text_field_is_counted(tmp_path):
    content = '{"a": "x"}\n{"a": "x", "b": null}\n{"a": "x", "b": "y"}'
    documents, problems = read_sample(tmp_path, "a.jsonl", content, text_fields=["a", "b"])
    assert [document.text for document in documents] == ["x", "x", "x\n\ny"]
    assert problems == ["warning: a.jsonl: the text field 'b' is missing from 1 record"]


def test_only_extracted_record_loses_output_fields(tmp_path):
    own_fields = {"events": 3, "causal_links": ["ticket 4"], "threshold": 9}
    extracted = {"events": [], "causal_links": [], "meta": own_fields, "markup": "markdown"}
    content = json.dumps([{"text": "a", **own_fields}, {"text": "b", **extracted}])
    documents, _ = read_sample(tmp_path, "a.json", content)
    assert [(d.meta, d.markup) for d in documents] == [(own_fields, None), (own_fields, "markdown")]


def test_repeated_ids_and_empty_texts_are_counted(tmp_path):
    documents, problems = read_sample(tmp_path, "a.csv", "id,text\nr1,a\nr1, \nr2,\nr1,b")
    assert len(documents) == 4
    assert problems == [
        "warning: a.csv, line 3: the text is empty, as in 1 later record",
        "warning: 1 repeated ID: 'r1' (3 documents)",
    ]
