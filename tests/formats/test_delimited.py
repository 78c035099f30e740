import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from .samples import build_delimited, read_sample


@pytest.mark.parametrize(
    "content",
    [
        'id,text,site\na,"One, two;\nthree",X\n',
        '\ufeffID;Text;site\r\na;"One, two;\nthree";X\r\n',
        'id|text|site\ra|"One, two;\nthree"|X\r',
        'Incidents, 2026\n\nid\ttext\tsite\n\t\t\na\t"One, two;\nthree"\tX\n\n',
        'sep=;\nText\nid;text;site;\na;"One, two;\nthree";X;\n',
        'id, text, site\na, "One, two;\nthree", X',
        'Exported,2026-01-31\nBy,Ann\nid,text,site\na,"One, two;\nthree",X',
        'Incident,,Location\nid,text,site\na,"One, two;\nthree",X',
        'id,text,site\n\ufeffid,text,site\na,"One, two;\nthree",X',
    ],
)
def test_dialects_and_titles_give_same_document(tmp_path, content):
    [document], problems = read_sample(tmp_path, "a.CSV", content)
    assert document[1:4] == ("a", "One, two;\nthree", {"site": "X"})
    assert all(problem.endswith("above the header") for problem in problems)


def test_rows_above_header_are_counted(tmp_path):
    _, problems = read_sample(tmp_path, "a.csv", "Incidents\n2026\n\nid,text\n1,a")
    assert problems == ["warning: a.csv, line 4: skipped 2 rows above the header"]


@pytest.mark.parametrize(
    "content",
    [
        "id,channel,description\nr1,call,Rain fell.\nr2,Text,A fire broke out.\nr3,email,No",
        "id,channel,description\nr1,Text,Flood\nr2,email,Fire",
        ",channel,description\n0,Text,Flood\n1,email,Fire",
        "id,2023,channel,description\n\nr1,5,Text,Flood\nr2,6,email,Fire",
        'id,description\n1,"By call; text; or email"\n2,"Rain, wind"',
        "Log\n\nid;channel;description\nr1;call;Flood\nr2;TEXT;Fire",
        "description\nFlood\nText\nFire",
    ],
)
def test_data_cell_called_text_is_not_header(tmp_path, content):
    documents, [problem] = read_sample(tmp_path, "a.csv", content)
    assert not documents
    assert "no column is called 'text'" in problem and "'description' (" in problem


def test_missing_column_error_lists_mean_lengths_longest_first(tmp_path):
    content = "Log\n\nid,body,site\n1,abcdefgh,ab\n2,abcdefghijkl,abcd\n"
    _, [problem] = read_sample(tmp_path, "a.csv", content)
    assert "'body' (10), 'site' (3), 'id' (1). Select one with --text-field" in problem


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('text\nOne, two\n"A\nb"', ["One, two", "A\nb"]),
        ("text\nBy call, text, or email\nRain", ["By call, text, or email", "Rain"]),
        ('text\n"No," he said.\nRain', ['"No," he said.', "Rain"]),
        ("Log\ntext\nOne, two\nThree, four", ["One, two", "Three, four"]),
        ('id\ttext\n1\t"Open\n2\tb\n3\tc 3"', ['"Open', "b", 'c 3"']),
        ('id\ttext\n1\t"Open\n2\tb', ['"Open', "b"]),
        ('text\tid\n"Open\t1\n"Yes," she said\t2', ['"Open', '"Yes," she said']),
        (
            'id,text\n1,"Cost\nwas 1,200"\n2,"First\nthen, last"',
            ["Cost\nwas 1,200", "First\nthen, last"],
        ),
    ],
)
def test_quotes_and_delimiters_in_prose_are_kept(tmp_path, content, expected):
    documents, _ = read_sample(tmp_path, "a.csv", content)
    assert [document.text for document in documents] == expected


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (b"2,a,b,c", "this row has 4 cells, but the header has 3"),
        (b"2,a", "this row has 2 cells, but the header has 3"),
        (b'2,"a"b,c', "a quote mark is out of place"),
        (b'2,"never closed,c', "a quote mark is out of place"),
        (b"2,caf\xe9,c", "this is not UTF-8"),
    ],
)
def test_bad_row_is_reported_and_later_rows_are_read(tmp_path, row, message):
    content = b"id,text,site\n1,ok,x\n%s\n3,ok,x\n4,ok,x\n" % row
    documents, [problem] = read_sample(tmp_path, "a.csv", content)
    assert [document.id for document in documents] == ["1", "3", "4"]
    assert problem.startswith(f"error: a.csv, line 3: {message}")


def test_two_stray_quotes_do_not_merge_csv_rows(tmp_path):
    documents, [problem] = read_sample(tmp_path, "a.csv", 'id,text\nr1,"a\nr2,b\nr3,c 3"\n')
    assert [document.text for document in documents] == ["b", 'c 3"']
    assert problem.startswith("error: a.csv, line 2: a quote mark")


def test_ambiguous_quoted_cell_follows_rfc_4180_with_warning(tmp_path):
    [document], [problem] = read_sample(tmp_path, "a.csv", 'id,text\nr1,"a\nr2,b"\n')
    assert document.text == "a\nr2,b"
    assert problem.startswith("warning: a.csv, line 2: lines 2 to 3 were read as one row")


def test_long_cell_is_read_without_changing_csv_field_limit(tmp_path):
    limit = csv.field_size_limit()
    [document], _ = read_sample(tmp_path, "a.csv", f"id,text\n1,{'a' * 200_000}")
    assert len(document.text) == 200_000 > csv.field_size_limit() == limit


FRAGMENTS = ["Rain", "text", " ", ", ", "; ", '"', "\n", "\r\n", "é", "1,200", "."]
CELLS = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join)


@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_csv_writer_output_round_trips(tmp_path_factory, cells, delimiter, quoting):
    rows = [[f"r{index}", text, note] for index, (text, note) in enumerate(cells)]
    content = build_delimited([["id", "text", "note"], *rows], delimiter, quoting=quoting)
    documents, _ = read_sample(tmp_path_factory.mktemp("csv"), "a.csv", content)
    assert [[d.id, d.text, d.meta["note"]] for d in documents] == rows
