"""The attribute `doc._.word_senses`: a WordNet 3.0 synset name, or None, for each token."""

from collections.abc import Sequence

from spacy.tokens import Doc

from ..util.errors import DeciError
from .storage import read_blocks, write_block

BLOCK = "deci_word_senses"


def get_senses(doc: Doc) -> list[str | None] | None:
    blocks = read_blocks(doc, BLOCK)
    if not blocks:
        return None
    sense_by_position = {
        (origin + start, length): sense
        for origin, block in blocks
        for start, length, sense in zip(*block, strict=True)
    }
    return [sense_by_position.get((start, length)) for start, length in _get_token_positions(doc)]


def set_senses(doc: Doc, senses: Sequence[str | None] | None) -> None:
    if senses is None:
        write_block(doc, BLOCK, None)
        return
    if len(senses) != len(doc):
        raise DeciError(f"Expected a sense or None for {len(doc)} tokens, but got {len(senses)}.")
    rows = [
        (*position, sense)
        for position, sense in zip(_get_token_positions(doc), senses, strict=True)
        if sense
    ]
    write_block(doc, BLOCK, list(zip(*rows, strict=True)))


def _get_token_positions(doc: Doc) -> list[list[int]]:
    """Return the character offset and the length of each token."""
    return doc.to_array(["IDX", "LENGTH"]).tolist()


Doc.set_extension("word_senses", getter=get_senses, setter=set_senses, force=True)
