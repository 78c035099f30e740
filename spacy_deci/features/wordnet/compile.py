"""Compiling WordNet, read through NLTK, into the tables that `Lexicon` loads."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
lazy import nltk
lazy from nltk.corpus import wordnet, wordnet_ic
lazy from nltk.corpus.reader.wordnet import information_content

from ...util.files import write_atomically

INFORMATION_CONTENT = "ic-brown-add1.dat"
"""Smoothed counts, so that senses that the Brown corpus lacks can still be compared."""

MAX_INFORMATION_CONTENT = 1e30
"""The value for a sense whose smoothed count is 0. NLTK's own 1e300 overflows a float32."""


def compile_wordnet(nltk_data: Path, output: Path) -> None:
    nltk.data.path.insert(0, str(nltk_data))
    counts = wordnet_ic.ic(INFORMATION_CONTENT)
    synsets = sorted(wordnet.all_synsets(), key=lambda synset: synset.name())
    index = {synset.name(): i for i, synset in enumerate(synsets)}
    lexnames = sorted({synset.lexname() for synset in synsets})
    parents = [synset.hypernyms() + synset.instance_hypernyms() for synset in synsets]
    content = [information_content(s, counts) if s.pos() in "nv" else 0.0 for s in synsets]
    first_senses = {
        f"{lemma}.{pos}": index[wordnet.synset(f"{lemma}.{pos}.01").name()]
        for pos in "nvar"
        for lemma in sorted(wordnet.all_lemma_names(pos))
    }
    tables: dict[str, Any] = {
        "names": _join_strings(index),
        "lexnames": np.array([lexnames.index(s.lexname()) for s in synsets], dtype=np.uint8),
        "content": np.minimum(content, MAX_INFORMATION_CONTENT).astype(np.float32),
        "parent_counts": np.array([len(group) for group in parents], dtype=np.uint8),
        "parents": np.array([index[s.name()] for group in parents for s in group], dtype=np.int32),
        "lemmas": _join_strings(first_senses),
        "first_senses": np.array(list(first_senses.values()), dtype=np.int32),
    }
    with write_atomically(output) as temporary_path:
        np.savez_compressed(temporary_path, **tables)


def _join_strings(strings: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(strings).encode(), dtype=np.uint8)
