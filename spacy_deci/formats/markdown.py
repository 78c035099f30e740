"""Finding the ranges of a Markdown file that are markup or code, with a CommonMark parser."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyromark

from ..features.normalization import INLINE_TAGS, PARAGRAPH_BREAK, Replacement
from .front_matter import parse_front_matter

EXTENSIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
INLINE_ELEMENTS = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
UNREAD_ELEMENTS = frozenset({"CodeBlock", "Strikethrough", "Image", "HtmlBlock"})

BARE_CARRIAGE_RETURN = re.compile(r"\r(?!\n)")
BREAK_TAG = re.compile(r"</?(?:br|p|li)\b", re.IGNORECASE)
HTML_BLOCK_MARKUP = re.compile(
    r"<!--.*?(?:-->|\Z) | <(script|style|pre)\b.*?(?:</\1>|\Z) | <[a-z/!?][^<>]*>",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
"""The parts of a raw HTML block that have no prose."""
INLINE_TAG = re.compile(rf"</?(?:{INLINE_TAGS})\b", re.IGNORECASE)


def find_markup(text: str) -> Iterator[Replacement]:
    """Yield replacements that remove front matter, markup, code blocks and struck-out text.

    Blocks, such as list items and table cells, are separated by paragraph breaks.
    """
    position, separator = 0, ""
    for start, end, content in _find_prose(text):
        if start == end:
            separator = content if separator != PARAGRAPH_BREAK else separator
            continue
        if position < start:
            yield from _replace_markup(text, position, start, separator)
        if content != text[start:end]:
            yield from _replace_reference(text, start, end, content)
        position, separator = end, ""
    if position < len(text):
        yield Replacement(position, len(text), "")


def _find_prose(text: str) -> Iterator[Replacement]:
    """Yield each range of prose with its rendered content, and an empty range for a separator."""
    unread_depth = 0
    for kind, value, start, end in _parse_events(text):
        if kind in ("Start", "End"):
            element = value if isinstance(value, str) else next(iter(value))
            if element not in INLINE_ELEMENTS:
                yield Replacement(start, start, PARAGRAPH_BREAK)
            if element == "HtmlBlock" and kind == "Start":
                yield from _find_html_prose(text, start, end)
            if element in UNREAD_ELEMENTS:
                unread_depth += 1 if kind == "Start" else -1
        elif unread_depth:
            continue
        elif kind == "Text":
            yield Replacement(start, end, value)
        elif kind == "Code":
            fence_length = end - start - len(text[start:end].lstrip("`"))
            start, end = start + fence_length, end - fence_length
            yield Replacement(start, end, text[start:end])
        elif kind in ("SoftBreak", "HardBreak") or (
            kind == "InlineHtml" and BREAK_TAG.match(value)
        ):
            yield Replacement(start, start, "\n")


def _parse_events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """Yield the kind, value and character range of each parser event after the front matter."""
    body_start = parse_front_matter(text).end
    body = BARE_CARRIAGE_RETURN.sub("\n", text[body_start:])
    is_first_byte = np.frombuffer(body.encode() + b"\0", np.uint8) & 0xC0 != 0x80
    offsets = (is_first_byte.cumsum() + body_start - 1).tolist()  # from bytes to characters
    events: Iterator[tuple[Any, Any]] = pyromark.events_with_range(body, options=EXTENSIONS)
    for event, byte_range in events:
        [(kind, value)] = [(event, None)] if isinstance(event, str) else event.items()
        yield kind, value, offsets[byte_range["start"]], offsets[byte_range["end"]]


def _find_html_prose(text: str, start: int, end: int) -> Iterator[Replacement]:
    """Yield the ranges between the tags of a raw HTML block, which CommonMark leaves unparsed."""
    for match in HTML_BLOCK_MARKUP.finditer(text, start, end):
        if start < match.start():
            yield Replacement(start, match.start(), text[start : match.start()])
        is_inline = INLINE_TAG.match(match[0])
        yield Replacement(match.start(), match.start(), "" if is_inline else PARAGRAPH_BREAK)
        start = match.end()
    if start < end:
        yield Replacement(start, end, text[start:end])


def _replace_markup(text: str, start: int, end: int, separator: str) -> Iterator[Replacement]:
    """Replace markup with `separator`, which must not take the position of a leading space: spaCy
    stores that space in the previous token, so the separator would become part of that word."""
    if text[start] == " " and end - start > 1:
        yield Replacement(start, start + 1, "")
        start += 1
    yield Replacement(start, end, separator)


def _replace_reference(text: str, start: int, end: int, content: str) -> Iterator[Replacement]:
    """Replace a character reference such as &eacute;, so that a word it ends includes all of it."""
    if end - start > 1 and text[start - 1 : start].isalnum():
        yield Replacement(start, end - 1, "")
        start = end - 1
    yield Replacement(start, end, content)
