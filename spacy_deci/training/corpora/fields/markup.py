"""Removal of Markdown and WikiText markup from source text.

The label files store offsets into the output of these functions. A change to that output
invalidates the labels, so the patterns must not be replaced by a full Markdown parser.
"""

import re

_FENCED_CODE = re.compile(r"```.*?```", re.DOTALL)
_MARKDOWN_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")

_UNKNOWN_TOKEN = "<unk>"
_SENTENCE_WITH_UNKNOWN_TOKEN = re.compile(r"(?:^|(?<= \. ))(?:(?! \. ).)*<unk>.*?(?: \. |$)")
_WIKITEXT_SUBSTITUTIONS = (
    (re.compile(r" @(.)@ "), r"\1"),
    (re.compile(r'" (.*?) "'), r'"\1"'),
    (re.compile(r" ([.,;:!?%)]|'s\b|' )"), r"\1"),
    (re.compile(r"([($]) "), r"\1"),
)


def strip_markdown(markdown: str) -> str:
    """Remove fenced code blocks, link targets, backticks and asterisks."""
    text = _MARKDOWN_LINK.sub(r"\1", _FENCED_CODE.sub("", markdown))
    return text.replace("`", "").replace("*", "")


def split_at_unknown_tokens(paragraph: str) -> list[str]:
    """Return the parts of a WikiText `paragraph` between the sentences that contain `<unk>`."""
    parts = _SENTENCE_WITH_UNKNOWN_TOKEN.split(paragraph)
    return [part for part in parts if _UNKNOWN_TOKEN not in part]


def detokenize_wikitext(text: str) -> str:
    """Remove the spaces and `@-@` escapes that WikiText's tokenizer put around punctuation."""
    for pattern, replacement in _WIKITEXT_SUBSTITUTIONS:
        text = pattern.sub(replacement, text)
    return text
