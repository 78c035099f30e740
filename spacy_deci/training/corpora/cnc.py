"""The Causal News Corpus V2 (Tan et al. 2022): the causes, effects and signals in sentences of
news about protests. Purposes count as causes."""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...formats.annotations.cnc import locate_tags, parse_tagged_copies
from ...formats.annotations.detokenize import guess_spaces
from ...util.errors import DeciError
from .statements import Passage, RelationMention, pack_passages

FILES = [f"CausalNewsCorpus/data/V2/{part}_subtask2_grouped.csv" for part in ("train", "dev")]


def read_cnc(corpora: Path, vocab: Vocab, counts: Counter[str]) -> Iterator[Doc]:
    passages = []
    for name in FILES:
        try:
            with open(corpora / name, encoding="utf-8-sig", newline="") as file:
                passages += [_parse_row(row) for row in csv.DictReader(file)]
        except (OSError, KeyError, ValueError) as error:
            raise DeciError(f"Can't read {corpora / name}: {error!r}") from error
    return pack_passages(passages, "cnc", vocab, counts, is_exhaustive=True)


def _parse_row(row: dict[str, str]) -> Passage:
    """Parse a CSV row, in which each relation is a copy of the tokens with inline tags."""
    words = row["text"].split()
    spaces = guess_spaces(words)
    text = "".join(word + " " * space for word, space in zip(words, spaces, strict=True))
    relations = []
    for tagged in parse_tagged_copies(row["causal_text_w_pairs"]):
        offsets_by_tag = locate_tags(tagged, text)
        clauses = offsets_by_tag["ARG0"], offsets_by_tag["ARG1"]
        relations.append(RelationMention(*clauses, offsets_by_tag.get("SIG0"), phrases=clauses))
    return Passage(text, relations)
