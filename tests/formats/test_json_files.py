import json

import pytest

from .samples import read_sample


@pytest.mark.parametrize(
    "content",
    [
        '[{"text": "a"}, {"Text": "b"}]',
        '\ufeff[\r\n"a",\r\n"b"]',
        '{"data": [{"text": "a"}, {"text": "b"}]}',
        '{"text": "a"}\n{"text": "b"}\n',
    ],
)
def test_json_layouts_give_same_documents(tmp_path, content):
    documents, problems = read_sample(tmp_path, "a.json", content)
    assert ([document.text for document in documents], problems) == (["a", "b"], [])


def test_single_object_with_array_field_is_one_document(tmp_path):
    [document], _ = read_sample(tmp_path, "a.json", '{"text": "a",\n"tags": [{"text": "b"}]}')
    assert (document.text, document.meta) == ("a", {"tags": [{"text": "b"}]})


def test_keys_beside_records_are_reported(tmp_path):
    _, [problem] = read_sample(tmp_path, "a.json", '{"page": 1, "data": [{"text": "a"}]}')
    assert problem.startswith("warning") and "'page'" in problem


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text":', "expected one JSON object on each line"),
        ('{"body": "a"}', "no field is called 'text'"),
        ('{"text": null}', "expected text in 'text'"),
        ('{"text": "\\ud800"}', "half of a surrogate pair"),
        ('{"text": "a", "text": "b"}', "repeats the key 'text'"),
        ("[1]", "expected a JSON object"),
        ('{"text": "a", "x": ' + "[" * 220 + "]" * 220 + "}", "more than 100 levels"),
        ("[" * 200_000, "more than 100 levels"),
    ],
    ids=range(8),
)
def test_bad_line_is_reported_and_later_lines_are_read(tmp_path, line, message):
    content = f'{{"text": "ok"}}\n\n{line}\n{{"text": "ok"}}'
    documents, [problem] = read_sample(tmp_path, "a.jsonl", content)
    assert [document.id[-2:] for document in documents] == ["#1", "#3"]
    assert problem.startswith("error: a.jsonl, line 3") and message in problem


def test_bad_array_element_is_reported_by_number(tmp_path):
    documents, [problem] = read_sample(tmp_path, "a.json", '[{"text": "a"}, 5, {"text": "b"}]')
    assert len(documents) == 2 and problem.startswith("error: a.json, record 2")


def test_missing_text_field_is_one_error_for_file(tmp_path):
    _, [problem] = read_sample(tmp_path, "a.jsonl", '{"id": 1, "body": "abcd"}\n' * 500)
    assert "'body' (4), 'id' (1)" in problem


def test_array_in_jsonl_file_is_one_error(tmp_path):
    _, [problem] = read_sample(tmp_path, "a.jsonl", json.dumps([{"text": "a"}] * 9, indent=2))
    assert "this is a JSON array" in problem
