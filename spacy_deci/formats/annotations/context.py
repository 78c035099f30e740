"""`ReaderContext`: the options and the lazily loaded pipelines that all readers share."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ...features.normalization import Replacement, normalize_text
from ...features.tokenizer import align_tokens
from ...util.errors import DeciError
from ...util.parser import load_parser
from ..limits import check_text_length


class UnrecognizedFormatError(DeciError):
    """The file is in none of the annotation formats that its suffix allows."""


@dataclass
class ReaderContext:
    """cause_labels: Additional labels of relations that lead from a cause to its effect."""

    encoding: str = "utf-8"
    cause_labels: tuple[str, ...] = ()

    @cached_property
    def blank(self) -> Language:
        return spacy.blank("en")

    @cached_property
    def parser(self) -> Language:
        return load_parser()

    def tokenize(
        self, text: str, boundaries: Iterable[int] = (), markup: Iterable[Replacement] = ()
    ) -> Doc:
        """Tokenize `text` as the pipeline does, and split tokens at each of the `boundaries` that
        is not inside a word, so that an annotated span is not widened into adjacent markup."""
        check_text_length(text)
        doc = align_tokens(self.blank.tokenizer, text, normalize_text(text, markup))
        offsets = {offset for offset in boundaries if not is_inside_word(text, offset)}
        words, spaces = list[str](), list[bool]()
        for token in doc if offsets else ():
            start, end = token.idx, token.idx + len(token)
            splits = [start, *sorted(offsets.intersection(range(start + 1, end))), end]
            words += [text[left:right] for left, right in pairwise(splits)]
            spaces += [split == end and bool(token.whitespace_) for split in splits[1:]]
        return Doc(doc.vocab, words=words, spaces=spaces) if len(words) > len(doc) else doc


def get_document_name(path: Path) -> str:
    """Return a file's name without its suffix, and without a .gz after that."""
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def is_inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalnum()
