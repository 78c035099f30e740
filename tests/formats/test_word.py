import io

import docx
import pytest

from .samples import build_paragraph, build_run, build_word, read_sample

TEXT_BOX = f"<w:txbxContent>{build_paragraph('Box')}</w:txbxContent>"


def test_paragraphs_and_table_cells_are_read_once_in_order(tmp_path):
    source, file = docx.Document(), io.BytesIO()
    source.add_heading("Report")
    table = source.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Merged"
    table.cell(1, 0).text = "Left"
    table.cell(1, 1).add_table(1, 1).cell(0, 0).text = "Nested"
    source.add_paragraph("A\tb\nc")
    source.add_comment(source.paragraphs[0].runs, "Check this")
    source.save(file)
    [document], problems = read_sample(tmp_path, "a.docx", file.getvalue())
    assert document.text == "Report\n\nMerged\n\nLeft\n\nNested\n\nA\tb\nc"
    assert problems == ["warning: a.docx: skipped 1 comment"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"<w:del>{build_run('old')}</w:del><w:ins>{build_run('new')}</w:ins>", "new"),
        (f"<w:moveFrom>{build_run('a')}</w:moveFrom><w:moveTo>{build_run('b')}</w:moveTo>", "b"),
        (
            f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{build_run('a ')}</w:p><w:p>{build_run('b')}",
            "a b",
        ),
        (build_run("a", "<w:vanish/>") + build_run("b", '<w:strike w:val="0"/>'), "b"),
        (f"<w:sdt><w:sdtContent>{build_run('a')}</w:sdtContent></w:sdt>", "a"),
        (
            f"<w:r><w:instrText>REF</w:instrText></w:r><w:hyperlink>{build_run('a')}</w:hyperlink>",
            "a",
        ),
        ('<w:r><w:t>a</w:t><w:br w:type="page"/><w:t>b</w:t><w:noBreakHyphen/></w:r>', "a\nb-"),
        (
            f"{build_run('a ')}<w:r><mc:AlternateContent><mc:Choice>{TEXT_BOX}</mc:Choice>"
            f"<mc:Fallback>{TEXT_BOX}</mc:Fallback></mc:AlternateContent></w:r>{build_run('b')}",
            "a b\n\nBox",
        ),
    ],
    ids=["insertion", "move", "joined", "hidden", "control", "field", "break", "text box"],
)
def test_paragraph_is_read_with_changes_accepted(tmp_path, content, expected):
    [document], _ = read_sample(tmp_path, "a.docx", build_word(f"<w:p>{content}</w:p>"))
    assert document.text == expected


def test_footnotes_follow_body(tmp_path):
    footnote = f"<w:footnote>{build_paragraph(' Note')}</w:footnote>"
    [document], _ = read_sample(tmp_path, "a.docx", build_word(build_paragraph("Body"), footnote))
    assert document.text == "Body\n\nNote"


def test_password_protected_file_is_explained(tmp_path):
    _, [problem] = read_sample(tmp_path, "a.docx", b"\xd0\xcf\x11\xe0")
    assert "password" in problem
