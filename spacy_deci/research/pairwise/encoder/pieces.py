"""Splits a Doc's tokens into word pieces."""

from typing import Any

from spacy.tokens import Doc

MAX_PIECES = 8
"""A token is truncated to this many word pieces, so that a URL cannot fill a window."""

MAX_CHARACTERS = 16 * MAX_PIECES
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def split_word_pieces(doc: Doc, tokenizer: Any) -> list[list[int]]:
    """Return each token's word piece IDs, with whitespace reduced to a space or a newline."""
    piece_cache: dict[str, list[int]] = {"": []}
    pieces = []
    prefix = " "
    for token in doc:
        if token.is_space:
            text = "\n" if token.text.count("\n") > 1 else ""
        else:
            text = prefix + token.text[:MAX_CHARACTERS].translate(STRAIGHT_QUOTES)
        if text not in piece_cache:
            encoded = tokenizer.backend_tokenizer.encode(text, add_special_tokens=False)
            piece_cache[text] = encoded.ids[:MAX_PIECES]
        pieces.append(piece_cache[text])
        prefix = " " if token.whitespace_ or token.is_space else ""
    return pieces
