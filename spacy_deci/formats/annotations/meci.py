"""MECI's .tsvx files (Lai et al. 2022): a line of text, and then its events and relations."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...doc.annotated import Annotated
from ...util.errors import DeciError
from ..problems import format_location
from ..streams import read_text
from .builder import GoldBuilder
from .context import ReaderContext
from .detokenize import guess_spaces


def read_meci(path: Path, context: ReaderContext) -> Iterator[GoldBuilder]:
    """Read one file. The chunks of one article share a topic, which keeps them in one split."""
    lines = re.split(r"\r\n?|\n", read_text(path, context.encoding))
    rows = [(number, line.split("\t")) for number, line in enumerate(lines, 1) if line.strip()]
    texts = ["\t".join(row[1:]) for _, row in rows if row[0] == "Text"]
    if len(texts) != 1:
        raise DeciError(f"expected one line that starts with Text, but found {len(texts)}")
    text, name = texts[0], path.name.split(".")[0]
    builder = GoldBuilder(_build_doc(text, context.blank.vocab), format_location(path), name)
    builder.annotated = Annotated(topic=name.partition("_chunk")[0].rpartition("-")[2])
    doc_offsets = [token.idx + index for token in builder.doc for index in range(len(token))]
    offset_map = dict(zip((m.start() for m in re.finditer(r"\S", text)), doc_offsets, strict=True))
    for line, row in rows:
        if row[0] == "Event" and len(row) >= 5 and row[4].strip().isdecimal():
            start, last = int(row[4]), int(row[4]) + len(row[2]) - 1
            if text[start : last + 1] == row[2] and start in offset_map and last in offset_map:
                span = builder.find_span(offset_map[start], offset_map[last] + 1, line=line)
                builder.add_event(row[1], span, line)
            else:
                builder.report_problem(f"{row[2]!r} is not at {start}", line)
        elif row[0] != "Text" and (row[0] != "Relation" or len(row) < 4):
            message = "expected an Event with its offset, or a Relation with its label"
            builder.report_problem(message, line)
    for line, row in rows:
        if row[0] == "Relation" and len(row) >= 4:
            builder.has_causes = True
            if row[3] in ("CauseEffect", "EffectCause"):
                builder.add_causal_link(row[1:3] if row[3] == "CauseEffect" else row[2:0:-1], line)
            elif row[3] != "NoRel":
                message = f"expected CauseEffect, EffectCause or NoRel, not {row[3]!r}"
                builder.report_problem(message, line)
    yield builder


def _build_doc(text: str, vocab: Vocab) -> Doc:
    """Detokenize `text`, which has a space between tokens and a tab between sentences."""
    sentences = [words for sentence in text.split("\t") if (words := sentence.split())]
    return Doc(
        vocab,
        words=[word for words in sentences for word in words],
        spaces=[space for words in sentences for space in [*guess_spaces(words)[:-1], True]],
        sent_starts=[index == 0 for words in sentences for index in range(len(words))],
    )
