"""Grouping the positioned lines of a PDF into paragraphs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

SENTENCE_END = re.compile(r"""[.!?]["'’”)]{0,3}$""")
NUMBER = re.compile(r"\d+")

PARAGRAPH_GAP_RATIO = 1.25
"""Lines that are further apart than this multiple of the usual spacing are separate paragraphs."""

DEFAULT_LINE_SPACING, MAX_LINE_SPACING = 1.2, 2.6
"""As multiples of a line's height. The maximum admits double spacing."""

FONT_CHANGE_RATIO = 1.1
MAX_INTERRUPTING_PARAGRAPHS = 8


class Line(NamedTuple):
    """bottom, height: The position and size of the line's font box, in points.
    starts_cell: Whether a wide gap separates it from other text on its left.
    """

    text: str
    page_index: int
    bottom: float
    height: float
    is_in_margin: bool
    starts_cell: bool

    @property
    def ends_sentence(self) -> bool:
        return bool(SENTENCE_END.search(self.text))


def arrange_paragraphs(lines: Sequence[Line], page_count: int) -> list[str]:
    """Return the paragraphs in `lines`, with their line breaks.

    Running headers and footers would interrupt sentences, so they come last, each of them once.
    """
    body, running_lines = _split_running_lines(lines, page_count)
    paragraphs = ("\n".join(line.text for line in group) for group in _group_lines(body))
    return [*paragraphs, *dict.fromkeys(line.text for line in running_lines)]


def _split_running_lines(lines: Sequence[Line], page_count: int) -> tuple[list[Line], list[Line]]:
    """Separate the body from lines that recur in the margins with only their numbers changed."""

    def get_key(line: Line) -> tuple[str, int]:
        return NUMBER.sub("0", line.text), round(line.bottom)

    counts = Counter(get_key(line) for line in lines if line.is_in_margin)
    min_count = max(2, page_count // 3)  # even and odd pages may differ
    body: list[Line] = []
    running_lines: list[Line] = []
    for line in lines:
        is_running = counts[get_key(line)] >= min_count and not line.ends_sentence
        (running_lines if is_running else body).append(line)
    return body, running_lines


def _group_lines(lines: Sequence[Line]) -> list[list[Line]]:
    spacing = _estimate_line_spacing(lines)
    paragraphs = [[line] for line in lines[:1]]
    for previous, line in pairwise(lines):
        if line.starts_cell and len(paragraphs[-1]) > 1:
            paragraphs.append([paragraphs[-1].pop()])  # `previous` is the first cell of a row
        if _starts_column(previous, line) and line.text[0].islower():
            _move_unfinished_paragraph_last(paragraphs, line)
        if _starts_paragraph(paragraphs[-1][-1], line, spacing):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _estimate_line_spacing(lines: Sequence[Line]) -> float:
    """Return the most common spacing of wrapped lines, as a multiple of their height."""
    spacings = Counter(
        round((previous.bottom - line.bottom) / line.height, 1)
        for previous, line in pairwise(lines)
        if line.text[0].islower()
        and line.height / 2 < previous.bottom - line.bottom < MAX_LINE_SPACING * line.height
    )
    return spacings.most_common(1)[0][0] if spacings else DEFAULT_LINE_SPACING


def _move_unfinished_paragraph_last(paragraphs: list[list[Line]], continuation: Line) -> None:
    """Move the paragraph that `continuation` continues past any footnotes or captions after it."""
    for distance, paragraph in enumerate(reversed(paragraphs[-MAX_INTERRUPTING_PARAGRAPHS:]), 1):
        if _has_same_font_size(paragraph[-1], continuation):
            if not paragraph[-1].ends_sentence:
                paragraphs.append(paragraphs.pop(-distance))
            return


def _starts_paragraph(previous: Line, line: Line, spacing: float) -> bool:
    if line.starts_cell:
        return True
    if line.text[0].islower() and not previous.ends_sentence:
        return False
    if not _has_same_font_size(previous, line):
        return True
    if _starts_column(previous, line):
        return previous.ends_sentence or previous.starts_cell
    gap = previous.bottom - line.bottom
    return previous.starts_cell or gap > PARAGRAPH_GAP_RATIO * spacing * line.height


def _starts_column(previous: Line, line: Line) -> bool:
    """Return whether `line` is on a new page, or above `previous` on the same one."""
    return line.page_index != previous.page_index or line.bottom > previous.bottom + line.height / 2


def _has_same_font_size(first: Line, second: Line) -> bool:
    return max(first.height, second.height) <= FONT_CHANGE_RATIO * min(first.height, second.height)
