from datetime import date, datetime

from openpyxl.chart import BarChart

from .samples import build_workbook, read_sample

TABLE = [["id", "text"], [1, "Rain"]]


def hide_old_sheet(workbook):
    workbook["Old"].sheet_state = "hidden"


def test_cells_become_json_values_below_title(tmp_path):
    rows = [
        [],
        [None, "Incident log"],
        [None, "ID", "Text", "day", "time", "cost", "open", "error", None],
        [None, 7, "Rain", date(2024, 1, 5), datetime(2024, 1, 5, 9), 1.5, True, "#N/A", "x"],
        [],
        [None, 8, 404],
    ]
    (first, second), problems = read_sample(tmp_path, "a.xlsx", build_workbook(Log=rows))
    assert first.meta == {
        **{"day": "2024-01-05", "time": "2024-01-05T09:00:00", "cost": 1.5, "open": True},
        **{"error": "#N/A", "column 8": "x"},
    }
    assert (repr(first.id), second.text, second.meta["day"]) == ("7", "404", "")
    assert second.location.endswith("sheet 'Log', row 6")
    assert problems == ["warning: a.xlsx, sheet 'Log', row 3: skipped 1 row above the header"]


def test_every_visible_sheet_with_text_column_is_read(tmp_path):
    def edit(workbook):
        hide_old_sheet(workbook)
        workbook.create_chartsheet("Chart").add_chart(BarChart())

    sheets = {"Notes": [["About"]], "A": TABLE, "Empty": [], "B": [["text"], ["Fog"]], "Old": TABLE}
    documents, [problem] = read_sample(tmp_path, "a.xlsx", build_workbook(edit, **sheets))
    assert [(d.text, d.meta["sheet"]) for d in documents] == [("Rain", "A"), ("Fog", "B")]
    assert problem.endswith("'Old' (hidden), 'Notes' (no column called 'text')")


def test_sheet_option_selects_by_name(tmp_path):
    content = build_workbook(hide_old_sheet, New=TABLE, Old=[["text"], ["Fog"]])
    [document], problems = read_sample(tmp_path, "a.xlsx", content, sheets=["old"])
    assert (document.text, document.meta, problems) == ("Fog", {}, [])
    _, [problem] = read_sample(tmp_path, "a.xlsx", content, sheets=["Odl"])
    assert problem.endswith("no sheet is called 'Odl', only 'New', 'Old'")


def test_merged_field_applies_to_each_row_and_merged_text_is_read_once(tmp_path):
    def merge_cells(workbook):
        workbook["Log"].merge_cells("A2:A4")
        workbook["Log"].merge_cells("B3:B4")

    rows = [["site", "text"], ["York", "Rain"], [None, "Fog"], [], ["Hull", "Hail"]]
    documents, _ = read_sample(tmp_path, "a.xlsx", build_workbook(merge_cells, Log=rows))
    expected = [("York", "Rain"), ("York", "Fog"), ("Hull", "Hail")]
    assert [(document.meta["site"], document.text) for document in documents] == expected


def test_formula_without_cached_value_is_reported_as_empty(tmp_path):
    content = build_workbook(Log=[["id", "text"], [1, '="Rain"']])
    _, problems = read_sample(tmp_path, "a.xlsx", content)
    assert problems == ["warning: a.xlsx, sheet 'Log', row 2: the text is empty"]


def test_sheet_with_too_many_cells_is_refused(tmp_path):
    content = build_workbook(lambda book: book["Log"].cell(1_000_000, 16_000, "x"), Log=TABLE)
    _, [problem] = read_sample(tmp_path, "a.xlsx", content)
    assert problem.startswith("error") and "100000000" in problem


def test_osha_workbook_is_read_completely(corpora, tmp_path):
    [path] = (corpora / "OSHA_Acc").glob("*.xlsx")
    documents, problems = read_sample(
        tmp_path, "a.xlsx", path.read_bytes(), text_fields=["Summary2"]
    )
    assert len(documents) == 4470
    assert not [problem for problem in problems if problem.startswith("error")]
