"""A tokenizer that splits the original text where spaCy splits its normalised form."""

import re
from collections.abc import Callable, Iterable

import numpy as np
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import registry

from .normalization import NormalizedText, Replacement, normalize_text
from .words import set_normalized_text

GAP_TOKEN = re.compile(r"\s+|\S+")


class NormalizingTokenizer(Tokenizer):
    """Keeps the text unchanged. A word with a ligature, an odd apostrophe or a hyphen at a line end
    gets the tokens of its plain form, and a tag or a quote marker is a token of its own."""

    def __call__(self, text: str) -> Doc:
        return align_tokens(super().__call__, text, normalize_text(text))


def make_tokenizer() -> Callable[[Language], Tokenizer]:
    def create_tokenizer(nlp: Language) -> Tokenizer:
        standard = registry.tokenizers.get("spacy.Tokenizer.v1")()(nlp)
        _, arguments, *_ = standard.__reduce__()
        return NormalizingTokenizer(*arguments)

    return create_tokenizer


def make_doc(nlp: Language, text: str, markup: Iterable[Replacement] = ()) -> Doc:
    """Tokenise as NormalizingTokenizer does, whichever tokenizer `nlp` has. The pipeline will not
    read the `markup`."""
    if len(text) > nlp.max_length:
        return nlp.make_doc(text)  # raises spaCy's error
    normalized = normalize_text(text, markup)
    doc = align_tokens(nlp.tokenizer, text, normalized)
    set_normalized_text(doc, normalized)
    return doc


def align_tokens(tokenize: Callable[[str], Doc], original: str, normalized: NormalizedText) -> Doc:
    """Tokenise the normalised text, and return a Doc of the original text with those tokens."""
    source = tokenize(normalized.text)
    if normalized.text == original:
        return source
    words: list[str] = []
    spaces: list[bool] = []
    norms: list[int] = []

    def append_gap(gap: str) -> None:
        for part in GAP_TOKEN.findall(gap):
            if words and part.startswith(" "):
                spaces[-1], part = True, part[1:]
            if part:
                words.append(part)
                spaces.append(False)
                norms.append(0)

    origins, end = normalized.origins.tolist(), 0
    columns = source.to_array(["IDX", "LENGTH", "IS_SPACE", "NORM"]).tolist()
    for offset, length, is_space, norm in columns:
        start, stop = max(origins[offset], end), origins[offset + length - 1] + 1
        if not is_space and start < stop:
            append_gap(original[end:start])
            words.append(original[start:stop])
            spaces.append(False)
            norms.append(norm)
            end = stop
    append_gap(original[end:])
    doc = Doc(source.vocab, words=words, spaces=spaces)
    return doc.from_array(["NORM"], np.array(norms, dtype=np.uint64)) if words else doc  # type: ignore[arg-type]
