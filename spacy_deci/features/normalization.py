"""Text normalisation, with a map from each normalised character to the original text."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from .line_breaks import LINE_END, find_paragraph_starts, is_soft_hyphen

PARAGRAPH_BREAK = "\n\n"

MAX_WORD_LENGTH = 300
"""A longer run without white space is split, since spaCy's tokenizer is quadratic in its length."""

INLINE_TAGS = "a|abbr|b|cite|code|del|em|font|i|ins|kbd|mark|q|s|small|span|strong|sub|sup|tt|u"
BLOCK_TAGS = "blockquote|body|br|dd|div|dl|dt|h[1-6]|hr|html|li|ol|p|pre|table|td|th|tr|ul"
ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<]{0,2000}"|'[^'<]{0,2000}'|[^\s<>"']{1,2000})){0,20}\s*/?"""

BLOCK_TAG = re.compile(rf"</?(?:{BLOCK_TAGS}){ATTRIBUTES}>", re.IGNORECASE)
IGNORED = re.compile(
    rf"""
      [\ufeff\u200b\u2060\0] | \u00ad(?![\n\r])   # invisible characters
    | \x1b\[[\d;]*m                               # terminal colour codes
    | </?(?:{INLINE_TAGS}){ATTRIBUTES}>
    | (?:^|(?<=[\r\ufeff]))[ \t]{{0,8}}(?:>[ ]?)+(?<!>(?=[\d=]))   # quote markers, but not ">5"
    | (?<=([-=_*#~.+]))(?<=\1\1\1)\1+             # a ruled line, after its third character
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)

CHARACTER_MAP = {
    **dict.fromkeys(map(ord, "‘’‛ʼ´′＇"), "'"),
    **dict.fromkeys(map(ord, "“”„‟"), '"'),
    **dict.fromkeys(map(ord, "\u2010\u2011"), "-"),
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
    **dict(zip(range(0xFB00, 0xFB07), ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
}
BACKTICK_APOSTROPHE = re.compile(r"(?<=\w)`(?=(?:t|s|d|m|ll|re|ve)\b)", re.IGNORECASE)

WORD = re.compile(rf"\S{{1,{MAX_WORD_LENGTH}}}")
UPPERCASE_PARAGRAPH = re.compile(r"^[^a-z\n ]*+ [^a-z\n]*+$", re.MULTILINE)
SENTENCE_INITIAL = re.compile(r"""(?:^|[.!?]["')]? )["'(]?[a-z]|\bi\b(?!\.)""")


class Replacement(NamedTuple):
    """The characters from `start` to `end` are read as `text`."""

    start: int
    end: int
    text: str


class NormalizedText(NamedTuple):
    """origins: For each character of `text`, its offset in the original. They never decrease."""

    text: str
    origins: np.ndarray


def normalize_text(original: str, markup: Iterable[Replacement] = ()) -> NormalizedText:
    """Return the text as the model reads it, whatever its typography and line wrapping.

    Words are separated by one space and paragraphs by PARAGRAPH_BREAK.

    markup: Further replacements, for the markup of a file format.
    """
    visible, origins = _replace_characters(original, markup)
    paragraph_starts = set(find_paragraph_starts(visible))
    parts: list[str] = []
    positions: list[int] = []
    previous_end = 0
    for word in WORD.finditer(visible):
        start, end = word.span()
        if parts:
            separator = " "
            if start in paragraph_starts:
                separator = PARAGRAPH_BREAK
            elif _is_hyphenated(parts[-1]) and LINE_END.search(visible, previous_end, start):
                separator = ""
                if is_soft_hyphen(parts[-1], word[0]):
                    parts[-1] = parts[-1][:-1]
                    positions.pop()
            parts.append(separator)
            positions += [start - 1] * len(separator)
        parts.append(word[0])
        positions += range(start, end)
        previous_end = end
    text = UPPERCASE_PARAGRAPH.sub(_to_sentence_case, "".join(parts))
    return NormalizedText(text, origins[positions])


def _replace_characters(original: str, markup: Iterable[Replacement]) -> NormalizedText:
    """Drop or replace characters, and keep the white space. A block tag becomes a blank line."""
    characters = list(BACKTICK_APOSTROPHE.sub("'", original))
    if not original.isascii():
        characters = [CHARACTER_MAP.get(ord(character), character) for character in characters]
    for start, end, text in chain(
        (Replacement(*match.span(), "") for match in IGNORED.finditer(original)),
        (Replacement(*match.span(), PARAGRAPH_BREAK) for match in BLOCK_TAG.finditer(original)),
        markup,
    ):
        characters[start:end] = [text] + [""] * (end - start - 1)
    lengths = np.fromiter(map(len, characters), np.int64, len(characters))
    return NormalizedText("".join(characters), np.repeat(np.arange(len(original)), lengths))


def _is_hyphenated(word: str) -> bool:
    return word[-1] in "-\u00ad" and word[-2:-1].isalnum()


def _to_sentence_case(paragraph: re.Match[str]) -> str:
    """Convert an all-uppercase paragraph, which the tagger and parser misread. Keep its length."""
    lowercase = paragraph[0].replace("İ", "I").lower()
    if not paragraph[0].isupper() or len(lowercase) != len(paragraph[0]):
        return paragraph[0]
    return SENTENCE_INITIAL.sub(lambda initial: initial[0].upper(), lowercase)
