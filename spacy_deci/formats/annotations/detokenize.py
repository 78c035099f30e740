"""Restoring the spaces between a corpus's tokens.

The corpora keep tokens but not spacing ("a 6 . 1 - magnitude quake"). The pipeline should learn
from text as people write it, so the readers restore the likely spacing.
"""

import re
from collections.abc import Sequence

NO_SPACE_BEFORE = re.compile(r"[,.;:!?)\]}%”’]+|''|['’](s|re|ve|ll|d|m)?|n['’]t", re.IGNORECASE)
NO_SPACE_AFTER = re.compile(r"[(\[{$£€#“‘]|``")
NO_SPACE_AROUND = re.compile(
    r"""
      \S*\d\ [.:]\ \d              # 6 . 1
    | \S*\d\ ,\ \d{3}(?!\d)        # 170 , 000
    | [A-Za-z]\ \.\ [A-Za-z]\ \.   # U . S .
    | \S*\w\ [-/]\ \w              # wide - ranging
    """,
    re.VERBOSE,
)


def guess_spaces(words: Sequence[str]) -> list[bool]:
    """Return whether a space follows each word of a sentence. The last word has none."""
    if words[0] in ("http", "https"):
        return [False] * len(words)
    spaces = [True] * len(words)
    in_quote = False
    for i, word in enumerate(words):
        is_unpaired = i > 0 and words[i - 1] in ",.!?" and '"' not in words[i + 1 :]
        ends_quote = word == '"' and (in_quote or is_unpaired)
        if i > 0 and (ends_quote or NO_SPACE_BEFORE.fullmatch(word)):
            spaces[i - 1] = False
        elif word == '"' or NO_SPACE_AFTER.fullmatch(word):
            spaces[i] = False
        if '"' in word:
            in_quote = not ends_quote and not in_quote
        if NO_SPACE_AROUND.match(" ".join(words[i : i + 4])):
            spaces[i : i + 2] = False, False
    spaces[-1] = False
    return spaces
