"""Extracting the visible text of an HTML page with the Lexbor parser."""

import re
from collections.abc import Iterator

lazy from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..util.errors import DeciError
from .documents import FileContent, join_paragraphs
from .limits import MAX_HTML_DEPTH
from .streams import decode_text

UNREAD_SELECTOR = (
    "script, style, template, noscript, iframe, svg, nav, button, select, del, s, strike, "
    'pre > code, [hidden]:not([hidden="until-found"]), [aria-hidden="true"], [role="navigation"]'
)
HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
NOTE_REFERENCE_SELECTOR = 'sup > a[href^="#"], a[href^="#"] > sup'
BLOCK_TAGS = frozenset(
    "address article aside blockquote caption center dd details dialog div dl dt fieldset "  # noqa: SIM905
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu ol p "
    "pre section summary table td textarea th tr ul".split()
)
NESTING_TAG = re.compile(
    rb"<(?P<slash>/?)(?!(?:a|area|br|col|d[dt]|hr|img|input|li|link|meta|option|p|t[dhr]|wbr)\b)"
    rb"[a-z][^<>]*+(?<!/)>",
    re.IGNORECASE,
)
"""A tag that is not empty and whose end tag is not commonly omitted."""
WHITE_SPACE = re.compile(r"[ \t\n\r\f]+")
LINE_BREAK = "\0"
"""Stands for <br> until white space is collapsed. The parser leaves no NUL in text."""


def read_html(content: bytes, encoding: str) -> FileContent:
    """Return a page's text, and its title as a field.

    encoding: Used if the page is not valid in the charset that it declares, by default UTF-8.
    """
    _check_depth(content)
    page = LexborHTMLParser(content, encoding=True, scripting=True)
    if not _is_valid_text(page.raw_html):
        page = LexborHTMLParser(decode_text(content, encoding), scripting=True)
    title = page.css_first("head > title")
    meta = {"title": " ".join(title.text().split())} if title else {}
    return FileContent(_extract_page_text(page), meta)


def convert_html_to_text(source: str) -> str:
    """Return the visible text of `source`, with a blank line between blocks."""
    _check_depth(source.encode())
    return _extract_page_text(LexborHTMLParser(source, scripting=True))


def _check_depth(content: bytes) -> None:
    """Estimate the nesting before parsing, since HTML's tree construction is quadratic in it."""
    if content.count(b"<") <= MAX_HTML_DEPTH:
        return
    depth = 0
    for tag in NESTING_TAG.finditer(content.replace(b"\0", b"")):  # UTF-16 has NULs
        depth = max(depth - 1, 0) if tag["slash"] else depth + 1
        if depth > MAX_HTML_DEPTH:
            raise DeciError(f"HTML elements are nested more than {MAX_HTML_DEPTH:,} levels deep")


def _is_valid_text(content: bytes) -> bool:
    try:
        decode_text(content, "utf-8")
    except DeciError:
        return False
    return True


def _extract_page_text(page: LexborHTMLParser) -> str:
    """Read only <main> if the page has one, since the rest is then the site's boilerplate."""
    unread_nodes = page.css(f"{UNREAD_SELECTOR}, {NOTE_REFERENCE_SELECTOR}")
    unread_nodes += [n for n in page.css("[style]") if HIDDEN_STYLE.search(n.attrs["style"] or "")]
    unread_ids = {node.mem_id for node in unread_nodes if node.tag != "body"}
    for root in filter(None, (*page.css('main, [role="main"]')[:1], page.body)):
        if text := join_paragraphs(_extract_paragraphs(root, unread_ids)):
            return text
    return ""


def _extract_paragraphs(root: LexborNode, unread_ids: set[int]) -> Iterator[str]:
    parts: list[str] = []
    for part in _walk_text(root, unread_ids):
        if part is not None:
            parts.append(part)
        elif parts:
            yield "\n".join(line.strip(" ") for line in "".join(parts).split(LINE_BREAK))
            parts = []


def _walk_text(root: LexborNode, unread_ids: set[int]) -> Iterator[str | None]:
    """Yield the text below `root` in document order, and None at each block boundary."""
    stack: list[tuple[LexborNode | None, bool]] = [(None, False), (root, False)]
    follows_space = False
    while stack:
        node, is_preformatted = stack.pop()
        if node is None:
            yield None
        elif node.is_text_node:
            text = node.text_content or ""
            if not is_preformatted:
                text = WHITE_SPACE.sub(" ", text).removeprefix(" " * follows_space)
            follows_space = text.endswith(" ") if text else follows_space
            yield text
        elif node.tag == "br":
            yield LINE_BREAK
        elif node.is_element_node and node.mem_id not in unread_ids:
            if node.tag in BLOCK_TAGS:
                yield None
                stack.append((None, False))
            is_preformatted = is_preformatted or node.tag in ("pre", "textarea")
            children = list(node.iter(include_text=True))
            stack += [(child, is_preformatted) for child in reversed(children)]
