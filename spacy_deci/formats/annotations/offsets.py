"""Converting the offsets of annotation tools, which count different units, to code points."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .context import is_inside_word

type OffsetUnit = Callable[[str], Sequence[int]]
"""Maps a text to the code point offset at which each of its units starts, and then its length."""


class QuotedRange(NamedTuple):
    """quote: The text from `start` to `end`, if the file repeats it."""

    start: int
    end: int
    quote: str | None = None


def index_code_points(text: str) -> Sequence[int]:
    return range(len(text) + 1)


def index_utf16_units(text: str) -> Sequence[int]:
    """Count as Java and JavaScript do: a character above U+FFFF, such as an emoji, is two units."""
    starts = (i for i, character in enumerate(text) for _ in range(1 + (character > "\uffff")))
    return [*starts, len(text)]


def index_graphemes(text: str) -> Sequence[int]:
    return [*(grapheme.start for grapheme in unicodedata.iter_graphemes(text)), len(text)]  # type: ignore[attr-defined]


def index_with_unix_line_ends(text: str) -> Sequence[int]:
    """Count code points, with CRLF as one."""
    return [*(match.start() for match in re.finditer(r"\r\n|.", text, re.DOTALL)), len(text)]


def convert_ranges(
    text: str, ranges: Sequence[QuotedRange], units: Sequence[OffsetUnit]
) -> list[QuotedRange]:
    """Return `ranges` in code points, from whichever of `units` aligns most of them with `text`.
    The first unit wins a tie. An offset outside the text stays outside it."""

    def convert_from(unit: OffsetUnit) -> list[QuotedRange]:
        starts = unit(text)
        return [
            QuotedRange(starts[start], starts[end], quote)
            if 0 <= start <= end < len(starts)
            else QuotedRange(start, max(end, len(text) + 1), quote)
            for start, end, quote in ranges
        ]

    return max(map(convert_from, units), key=lambda converted: count_aligned(text, converted))


def count_aligned(text: str, ranges: Sequence[QuotedRange]) -> int:
    """Count the ranges that match their quote or, without one, start and end with whole words."""
    count = 0
    for start, end, quote in ranges:
        marked = text[start:end] if 0 <= start < end <= len(text) else ""
        if quote is not None:
            count += matches_quote(marked, quote)
        elif marked and marked == marked.strip():
            count += not is_inside_word(text, start) and not is_inside_word(text, end)
    return count


def matches_quote(text: str, quote: str) -> bool:
    """Compare without white space, which tools alter when they quote a span."""
    return "".join(text.split()) == "".join(quote.split())
