"""Extracting the text layer of a PDF with PDFium."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

lazy import pypdfium2
lazy from pypdfium2 import raw as pdfium

from ..util.errors import DeciError
from ..util.text import format_count
from .documents import FileContent, join_paragraphs
from .limits import check_text_length
from .pdf_layout import Line, arrange_paragraphs
from .problems import convert_parser_errors, format_examples

LINE_END_HYPHEN = "\x02"
"""PDFium returns this, and no line break, for a hyphen at the end of a line."""

WORD = re.compile(r"[^\s\x02]+\x02?")
NOTE_REFERENCE = re.compile(r"(?:(?<=[a-z]{3})|(?<=[.,;:)]))\d{1,3}(?=[.,;:]?$)")
SPACE_BEFORE_PUNCTUATION = re.compile(r" (?=[.,;:](?: |$))")
"""PDFium inserts white space after a superscript."""

MARGIN_RATIO = 0.12
"""Running headers and footers are within this fraction of the page's height from its edge."""

CELL_GAP_RATIO = 2.0
"""A gap between two words that is this multiple of their height separates table cells."""

SUPERSCRIPT_HEIGHT_RATIO = 0.85


class Word(NamedTuple):
    """The position is that of the font box, in points from the page's lower left corner."""

    text: str
    left: float
    right: float
    bottom: float
    height: float


def read_pdf(content: bytes) -> FileContent:
    """Return the text of all pages, with a blank line between paragraphs."""
    lines: list[Line] = []
    scanned_pages = []
    with convert_parser_errors("PDF"), closing(pypdfium2.PdfDocument(content)) as document:
        page_count, raw_text = len(document), ""
        for page_index in range(page_count):
            with closing(document[page_index]) as page:
                page_lines = _extract_lines(page, page_index)
                if all(line.is_in_margin for line in page_lines) and _has_page_image(page):
                    scanned_pages.append(str(page_index + 1))
            lines += page_lines
            raw_text += "".join(line.text for line in page_lines)
            check_text_length(raw_text)
    if not lines or len(scanned_pages) == page_count:
        raise DeciError("the PDF has no text layer. If it is a scan, run OCR on it first")
    warning = (
        f"skipped {format_count(len(scanned_pages), 'page')} with an image and no text layer "
        f"(page {format_examples(scanned_pages)}). A scan needs OCR"
    )
    text = join_paragraphs(arrange_paragraphs(lines, page_count))
    return FileContent(text, {}, [warning] if scanned_pages else [])


def _extract_lines(page: Any, page_index: int) -> list[Line]:
    """Return the lines of `page` in stored order. Each table cell on a line is a separate one."""
    groups: list[tuple[list[Word], bool]] = []
    previous = None
    for word in _extract_words(page.get_textpage()):
        if previous is None or not _is_same_line(previous, word):
            groups.append(([], False))
        elif word.left - previous.right > CELL_GAP_RATIO * word.height:
            groups.append(([], True))
        groups[-1][0].append(previous := word)
    _, page_bottom, _, page_top = page.get_bbox()
    margin = MARGIN_RATIO * (page_top - page_bottom)
    lines = []
    for words, starts_cell in groups:
        longest = max(words, key=lambda word: len(word.text))  # not a bullet or a superscript
        is_in_margin = not page_bottom + margin < longest.bottom < page_top - margin
        text = " ".join(word.text for word in words).replace(LINE_END_HYPHEN, "-")
        text = SPACE_BEFORE_PUNCTUATION.sub("", text)
        lines.append(
            Line(text, page_index, longest.bottom, longest.height, is_in_margin, starts_cell)
        )
    return lines


def _extract_words(text_page: Any) -> Iterator[Word]:
    """Yield the words of a page, without superscript references to footnotes."""
    code_points = (pdfium.FPDFText_GetUnicode(text_page, i) for i in range(text_page.count_chars()))
    for match in WORD.finditer("".join(map(chr, code_points))):
        text, start = match[0], match.start()
        left, bottom, _, top = text_page.get_charbox(start, loose=True)
        _, _, right, _ = text_page.get_charbox(match.end() - 1, loose=True)
        if reference := NOTE_REFERENCE.search(text):
            _, digit_bottom, _, digit_top = text_page.get_charbox(
                start + reference.start(), loose=True
            )
            if digit_top - digit_bottom < SUPERSCRIPT_HEIGHT_RATIO * (top - bottom):
                text = text[: reference.start()] + text[reference.end() :]
        # PDFium returns a character outside the BMP as a surrogate pair.
        text = (
            text.encode("utf-16", "surrogatepass")
            .decode("utf-16", "replace")
            .replace("\0", "\ufffd")
        )
        yield Word(text, left, right, bottom, top - bottom)


def _is_same_line(previous: Word, word: Word) -> bool:
    is_level = abs(word.bottom - previous.bottom) <= max(previous.height, word.height) / 2
    return is_level and not previous.text.endswith(LINE_END_HYPHEN)


def _has_page_image(page: Any) -> bool:
    """Return whether images cover over a third of `page`, as a scan does and a logo does not."""
    bounds = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return area > page.get_width() * page.get_height() / 3
