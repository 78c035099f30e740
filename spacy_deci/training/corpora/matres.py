"""MATRES (Ning et al. 2018): which of two verbs begins first, over TempEval-3's TimeML files.

MATRES has only verbs, so the files' own links, which include nouns, are added to its pairs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from spacy.lang.en import English
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...doc.annotated import Annotated
from ...formats.annotations.timeml import (
    Relation,
    TimeMLFile,
    deduplicate_relations,
    read_timeml,
    set_temporal_links,
)
from ...util.errors import DeciError

DIRECTORY = "JointConstrainedLearning/MATRES"
PARTS = {
    "timebank": "TBAQ-cleaned/TimeBank",
    "aquaint": "TBAQ-cleaned/AQUAINT",
    "platinum": "te3-platinum",
}
TEST_PART = "platinum"
LABELS = ("BEFORE", "AFTER", "EQUAL", "VAGUE")

Row = tuple[str, str, str]


def read_matres(corpora: Path, vocab: Vocab, counts: Counter[str]) -> Iterator[Doc]:
    """Yield a gold Doc for each file, with its part as topic. TEST_PART has only MATRES's pairs."""
    tokenizer = English(vocab).tokenizer
    for part, directory in PARTS.items():
        rows = _read_rows(corpora / DIRECTORY / f"{part}.txt")
        for path in sorted((corpora / DIRECTORY / directory).glob("*.tml")):
            timeml = read_timeml(path, tokenizer, counts)
            relations = list(
                deduplicate_relations(
                    _resolve_relations(rows.pop(path.stem, []), timeml, counts), counts
                )
            )
            counts[f"MATRES pairs in {part}"] += len(relations)
            if part != TEST_PART:
                merged = list(deduplicate_relations([*relations, *timeml.relations], counts))
                counts["further pairs from TimeML"] += len(merged) - len(relations)
                relations = merged
            judged = set_temporal_links(timeml.doc, relations)
            timeml.doc._.annotated = Annotated(name=path.stem, topic=part, ordered=judged)
            yield timeml.doc
        counts["unused: pairs of missing documents"] += sum(map(len, rows.values()))


def _read_rows(path: Path) -> dict[str, list[Row]]:
    """Return each document's pairs: two event instances and a label."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise DeciError(f"Can't read {path}: {error}") from error
    rows = defaultdict(list)
    for line_number, fields in enumerate(map(str.split, lines), start=1):
        if fields and (len(fields) != 6 or fields[5] not in LABELS):
            raise DeciError(
                f"Can't read {path}, line {line_number}: expected a document, two verbs, two IDs "
                f"and one of {', '.join(LABELS)}, but got {' '.join(fields)!r}"
            )
        if fields:
            rows[fields[0]].append((f"ei{fields[3]}", f"ei{fields[4]}", fields[5]))
    return rows


def _resolve_relations(
    rows: list[Row], timeml: TimeMLFile, counts: Counter[str]
) -> Iterator[Relation]:
    for first, second, label in rows:
        if first in timeml.instances and second in timeml.instances:
            yield Relation(timeml.instances[first], timeml.instances[second], label)
        else:
            counts["unused: links to unknown events"] += 1
