"""Classification of line ends: paragraph breaks, line wraps and hyphenation."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

lazy from spacy.lang.en.stop_words import STOP_WORDS

from .wordnet.lexicon import load_lexicon

LINE_END = re.compile(r"\r\n|[\n\r\f\v\x85\u2028\u2029]")
LIST_ITEM = re.compile(r"[-*+•#]+ |\d{1,2}[.)] |\|")
SENTENCE_END = re.compile(r"""[.!?:]["')]{0,3}$""")

MIN_WRAP_WIDTH, MAX_WRAP_WIDTH = 40, 132
MIN_LINE_RATIO = 0.75
"""Text that was set in a proportional font has lines as short as this share of the longest."""

CLAUSE_OPENERS = frozenset({"a", "an", "the", "he", "she", "it", "we", "they", "i", "no"})
INFLECTION = re.compile(r"(?:ies|ied|es|s|ed|ing|ly|er|est)$")


def find_paragraph_starts(text: str) -> Iterator[int]:
    """Yield the offset of the first word of each paragraph, list item and headline."""
    offsets = [0, *(match.end() for match in LINE_END.finditer(text))]
    numbered = zip(offsets, map(str.rstrip, LINE_END.split(text)), strict=True)
    blocks = (
        list(group) for has_text, group in groupby(numbered, lambda x: x[1] != "") if has_text
    )
    for block_index, block in enumerate(blocks):
        breaks = _classify_line_ends([line for _, line in block], is_first_block=block_index == 0)
        for (offset, line), is_break in zip(block, [True, *breaks], strict=True):
            if is_break:
                yield offset + len(line) - len(line.lstrip())


def _classify_line_ends(lines: Sequence[str], *, is_first_block: bool) -> Iterator[bool]:
    """For each line but the last of a block without blank lines, yield whether it ends a paragraph.

    A line was wrapped if the next word would not have fitted on it.
    """
    width = max(map(len, lines))
    is_unpunctuated = not any(SENTENCE_END.search(line[-4:]) or ". " in line for line in lines)
    for index in range(len(lines) - 1):
        line, next_line = lines[index], lines[index + 1].lstrip()
        last_word, next_word = line.rsplit(maxsplit=1)[-1], next_line.split(maxsplit=1)[0]
        spare_width = width - len(line) - 1 - len(next_word)
        is_finished = bool(SENTENCE_END.search(line[-4:]))
        is_complete = last_word.lower() not in STOP_WORDS
        is_function_word = next_word.lower() in STOP_WORDS
        may_be_headline = is_first_block and index == 0
        if LIST_ITEM.match(next_line):
            yield is_finished or spare_width >= 0 or bool(LIST_ITEM.match(line.lstrip()))
        elif line.endswith((",", "-", "\u00ad")) or (not is_complete and not is_finished):
            yield False
        elif is_unpunctuated and (spare_width >= 0 or width < MIN_WRAP_WIDTH):
            yield not is_function_word or next_word.lower() in CLAUSE_OPENERS or next_word.istitle()
        elif next_word[0].islower():
            yield False
        else:
            tolerance = 0 if may_be_headline or is_finished else (1 - MIN_LINE_RATIO) * width
            opens_sentence = is_function_word and next_word.istitle() and next_word != "I"
            is_headline = may_be_headline and not is_finished and opens_sentence
            yield width > MAX_WRAP_WIDTH or spare_width >= tolerance or is_headline


def is_soft_hyphen(before: str, after: str) -> bool:
    """Return whether the hyphen that ends `before` splits one word ("be-", "cause") and is not
    part of a compound ("long-", "term")."""
    left, right = re.search(r"[^\W\d_]*$", before[:-1]), re.match(r"[^\W\d_]*", after)
    if before.endswith("\u00ad") or not (left and right and left[0] and right[0]):
        return before.endswith("\u00ad")
    return _is_word(left[0] + right[0]) or not (_is_word(left[0]) or _is_word(right[0]))


def _is_word(word: str) -> bool:
    word = word.lower()
    stem = INFLECTION.sub("", word)
    lemmas = {word} if stem == word else {word, stem, f"{stem}e", f"{stem}y", stem[:-1]}
    lexicon = load_lexicon()
    return word in STOP_WORDS or any(
        lexicon.get_first_sense(lemma, pos) for lemma in lemmas if len(lemma) > 2 for pos in "nvar"
    )
