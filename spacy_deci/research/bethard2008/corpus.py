"""Reads the 1,000 pairs of Bethard and Martin (2008): standoff labels on the Penn Treebank."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from nltk import Tree
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_deci.doc.annotated import Annotated
from spacy_deci.doc.conjunctions import NO_RELATION, ConjoinedEvents
from spacy_deci.util.errors import DeciError

LABELS_PATH = "data-archive/treebank-verb-conj-anns.xml"
LABEL_MAPPING = {
    "temporal": {"BEFORE": "BEFORE", "AFTER": "AFTER", "OVERLAP": NO_RELATION},
    "causal": {"CAUSAL": "CAUSAL", "UNRELATED": NO_RELATION},
}
TRAINING_FILES = range(416, 760)

TRACE_TAG = "-NONE-"
ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "``": '"', "''": '"'}


class StandoffPair(NamedTuple):
    """A labelled pair of leaves. The indices are 0-based, and traces count as leaves."""

    file: str
    sentence: int
    first: int
    second: int
    temporal: str
    causal: str


def read_standoff_pairs(path: Path) -> list[StandoffPair]:
    try:
        links = ElementTree.parse(path).findall("link")
    except (OSError, ElementTree.ParseError) as error:
        raise DeciError(f"Can't read {path}: {error}") from error
    if not links:
        raise DeciError(f"Can't read {path}: it has no <link> elements")
    pairs = []
    for link in links:
        try:
            labels = {
                label.attrib["type"]: (label.text or "").strip() for label in link.iter("label")
            }
            first, second = (word.attrib for word in link.iter("annotation"))
            (file, sentence), *other_sentences = {
                (word["file"], int(word["sentence"])) for word in (first, second)
            }
            leaves = int(first["leaf"]), int(second["leaf"])
            if other_sentences or not 0 <= leaves[0] < leaves[1] or sentence < 0:
                raise ValueError("its words are not in order in one sentence")
            task_labels = (LABEL_MAPPING[task][labels[task]] for task in LABEL_MAPPING)
            pairs.append(StandoffPair(file, sentence, *leaves, *task_labels))
        except (KeyError, ValueError) as error:
            reason = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
            raise DeciError(f"Can't read {path}, link {link.get('id')}: {reason}") from error
    return sorted(pairs)


def is_training_file(name: str) -> bool:
    """Return whether `name` is in the paper's training split, wsj_0416 to wsj_0759."""
    return int(name.removeprefix("wsj_")) in TRAINING_FILES


def read_treebank(pairs: Iterable[StandoffPair], treebank: Path, vocab: Vocab) -> Iterator[Doc]:
    """Yield an unparsed Doc for each labelled sentence, from the .mrg files under `treebank`."""
    paths = {p.stem.lower(): p for p in sorted(treebank.rglob("*")) if p.suffix.lower() == ".mrg"}
    for file, file_pairs in groupby(pairs, lambda pair: pair.file):
        if file not in paths:
            raise DeciError(f"There is no {file}.mrg under {treebank}.")
        trees = _read_trees(paths[file])
        for sentence, group in groupby(file_pairs, lambda pair: pair.sentence):
            leaves = trees[sentence].pos() if sentence < len(trees) else []
            yield _make_sentence_doc(vocab, leaves, list(group), paths[file])


def _read_trees(path: Path) -> Tree:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        body = "\n".join(line for line in lines if not line.startswith("*x*"))  # a copyright header
        return Tree.fromstring(f"(FILE {body})")
    except (OSError, ValueError) as error:
        raise DeciError(f"Can't read {path}: {str(error).splitlines()[0]}") from error


def _make_sentence_doc(
    vocab: Vocab, leaves: list[tuple[str, str]], pairs: list[StandoffPair], path: Path
) -> Doc:
    """Return the Doc of a sentence's `leaves` without its traces, labelled with `pairs`."""
    word_leaves = [leaf for leaf, (_, tag) in enumerate(leaves) if tag != TRACE_TAG]
    for leaf in (leaf for pair in pairs for leaf in (pair.first, pair.second)):
        if leaf not in word_leaves:
            raise DeciError(
                f"{path} has no word at sentence {pairs[0].sentence}, leaf {leaf}. "
                "The labels need the merged files of Treebank-2 or 3, with their traces."
            )
    words = [re.sub(r"\\(.)", r"\1", ESCAPES.get(leaves[i][0], leaves[i][0])) for i in word_leaves]
    doc = Doc(vocab, words=words, sent_starts=[i == 0 for i in range(len(words))])
    spans = {leaf: doc[i : i + 1] for i, leaf in enumerate(word_leaves)}
    doc._.conjoined_events = [
        ConjoinedEvents(spans[pair.first], spans[pair.second], pair.temporal, pair.causal)
        for pair in pairs
    ]
    doc._.annotated = Annotated(name=pairs[0].file)
    return doc
