"""Conversion of the corpora's files to DocBins."""

import tempfile
from collections import Counter
from pathlib import Path

import spacy
from spacy.tokens import Doc

from ...formats.docbins import read_docs, write_docs
from .because import read_because
from .cnc import read_cnc
from .ctb import read_ctb
from .ecb import read_ecb
from .esl import read_esl
from .fetch import SOURCES, fetch_source
from .matres import read_matres
from .semeval import read_semeval

READERS = {
    **{"esl": read_esl, "ecb": read_ecb, "ctb": read_ctb, "matres": read_matres},
    **{"cnc": read_cnc, "semeval": read_semeval, "because": read_because},
}

Corpora = dict[str, list[Doc]]


def convert_corpora(assets: Path, output: Path) -> Corpora:
    """Write a DocBin for each corpus and print its counts. Write none unless all can be read."""
    vocab = spacy.blank("en").vocab
    corpora = {}
    for name, read in READERS.items():
        counts: Counter[str] = Counter()
        corpora[name] = list(read(assets, vocab, counts))
        print(name)
        for label in sorted(counts, key=lambda label: label.startswith("unused")):
            print(f"  {counts[label]:>7,}  {label}")
    for name, docs in corpora.items():
        write_docs(docs, output / f"{name}.spacy")
    return corpora


def ensure_corpora(directory: Path) -> Corpora:
    """Read the corpora's DocBins from `directory`, creating them if any is missing."""
    paths = {name: directory / f"{name}.spacy" for name in READERS}
    if not all(path.exists() for path in paths.values()):
        with tempfile.TemporaryDirectory() as assets:
            for source in SOURCES:
                fetch_source(source, Path(assets))
            convert_corpora(Path(assets), directory)
    vocab = spacy.blank("en").vocab
    return {name: read_docs(path, vocab) for name, path in paths.items()}
