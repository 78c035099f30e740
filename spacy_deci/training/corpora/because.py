"""BECAUSE 2.1 (Dunietz et al. 2017): every construction that states a cause, a motive or a
purpose, in the 15 documents that come with their text."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...doc.storage import get_offsets
from ...formats.annotations.brat import read_brat
from ...formats.annotations.context import ReaderContext
from ...util.errors import DeciError
from .statements import Passage, RelationMention, build_doc


def read_because(corpora: Path, vocab: Vocab, counts: Counter[str]) -> Iterator[Doc]:
    paths, context = sorted((corpora / "BECAUSE").glob("*/*.ann")), ReaderContext()
    if not paths:
        raise DeciError(f"{corpora / 'BECAUSE'} holds no .ann files.")
    for builder in (builder for path in paths for builder in read_brat(path, context)):
        relations = [
            RelationMention(
                get_offsets(link.cause),
                get_offsets(link.effect),
                get_offsets(link.signal) if link.signal else None,
                phrases=(get_offsets(link.cause_phrase), get_offsets(link.effect_phrase)),
            )
            for link, _ in builder.causes.values()
        ]
        passage = Passage(builder.doc.text, relations)
        yield build_doc([passage], "because", builder.name, vocab, counts, is_exhaustive=True)
