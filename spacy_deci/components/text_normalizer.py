"""The `normalizer` and `restorer` stages, between which the tagger and parser read normalised text.

spaCy lets a component return another Doc. `normalizer` returns a Doc of normalised words, and
`restorer` copies its annotations to the user's Doc and returns that.
"""

from itertools import pairwise

from spacy.tokens import Doc

from ..features.normalization import normalize_text
from ..features.normalized_doc import build_normalized_doc, is_normalized, restore_annotations
from ..features.words import extract_words, get_normalized_text, set_normalized_text

ORIGINAL_KEY = "deci_original_doc"

MAX_SENTENCE_LENGTH = 250
"""The parser is quadratic in a sentence's length, so a run of this many tokens without final
punctuation ends a sentence."""


def normalize_doc(doc: Doc) -> Doc:
    if get_normalized_text(doc) is None:
        set_normalized_text(doc, normalize_text(doc.text))
    words = extract_words(doc)
    normalized = doc
    if not is_normalized(doc, words):
        normalized = build_normalized_doc(doc, words)
        normalized.user_data[ORIGINAL_KEY] = doc, words.token_indices
    if not normalized.has_annotation("DEP"):
        _limit_sentence_length(normalized, words.find_sentence_ends().tolist())
    return normalized


def restore_doc(normalized: Doc) -> Doc:
    if ORIGINAL_KEY not in normalized.user_data:
        return normalized
    doc, token_indices = normalized.user_data.pop(ORIGINAL_KEY)
    restore_annotations(normalized, doc, token_indices)
    return doc


def _limit_sentence_length(doc: Doc, ends: list[int]) -> None:
    for start, end in pairwise([0, *ends, len(doc)]):
        for index in range(start + MAX_SENTENCE_LENGTH, end, MAX_SENTENCE_LENGTH):
            doc[index].is_sent_start = True
