from spacy_deci.features.normalization import normalize_text

from .samples import SCANNED_PAGE, build_pdf, build_text_page, read_sample


def read_paragraphs(directory, *pages):
    content = build_pdf(*(build_text_page(*lines) for lines in pages))
    [document], problems = read_sample(directory, "a.pdf", content)
    assert not problems
    return normalize_text(document.text).text.split("\n\n")


def test_wrapped_and_hyphenated_lines_form_paragraphs(tmp_path):
    lines = [
        (72, 700, 16, "Findings"),
        (72, 684, 11, "The investigation established that the main pump failed be-"),
        (72, 670, 11, "cause of corrosion, which had not been noticed by anyone at"),
        (72, 656, 11, "Northern Engineering"),
        (72, 630, 11, "Rain caused a flood."),
    ]
    assert read_paragraphs(tmp_path, lines) == [
        "Findings",
        "The investigation established that the main pump failed because of corrosion, "
        "which had not been noticed by anyone at Northern Engineering",
        "Rain caused a flood.",
    ]


def test_sentence_continues_past_footnote_footer_and_header(tmp_path):
    header = (72, 800, 11, "Annual report")
    first_page = [
        header,
        (72, 200, 11, "The pump failed because of"),
        (72, 150, 8, "1 A footnote."),
        (290, 40, 11, "Page 1"),
    ]
    second_page = [header, (72, 700, 11, "corrosion."), (290, 40, 11, "Page 2")]
    assert read_paragraphs(tmp_path, first_page, second_page) == [
        *("1 A footnote.", "The pump failed because of corrosion."),
        *("Annual report", "Page 1", "Page 2"),
    ]


def test_table_cells_are_separate_paragraphs(tmp_path):
    cells = [(72, 700, "Event"), (300, 700, "Action"), (72, 686, "Rain fell"), (300, 686, "none")]
    lines = [(x, y, 11, text) for x, y, text in cells]
    assert read_paragraphs(tmp_path, lines) == ["Event", "Action", "Rain fell", "none"]


def test_footnote_reference_is_removed_from_word(tmp_path):
    page = (
        b"BT /F1 11 Tf 72 700 Td (Node12 leaked) Tj /F1 7 Tf 3 Ts (1) Tj /F1 11 Tf 0 Ts (.) Tj ET"
    )
    [document], _ = read_sample(tmp_path, "a.pdf", build_pdf(page))
    assert document.text == "Node12 leaked."


def test_scan_is_an_error_even_with_stamped_page_number(tmp_path):
    for page in (SCANNED_PAGE, SCANNED_PAGE + b"\n" + build_text_page((290, 40, 11, "1"))):
        _, [problem] = read_sample(tmp_path, "a.pdf", build_pdf(page))
        assert problem.startswith("error: a.pdf: the PDF has no text layer")


def test_scanned_page_among_text_pages_is_reported(tmp_path):
    content = build_pdf(build_text_page((72, 700, 11, "Rain")), SCANNED_PAGE, b"")
    [document], [problem] = read_sample(tmp_path, "a.pdf", content)
    assert document.text == "Rain"
    assert problem.startswith("warning: a.pdf: skipped 1 page") and "(page 2)" in problem
