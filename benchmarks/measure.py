"""Timing, memory and input functions for the benchmarks."""

import resource
import sys
import time
from collections.abc import Callable
from itertools import cycle
from pathlib import Path

import spacy
from spacy.tokens import DocBin

WARM_UP_TEXT = "The storm closed the port, so its workers went home."


def measure_seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def get_peak_gigabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9


def read_texts(docbin: Path, words: int) -> list[str]:
    """Return a DocBin's first texts, repeated if necessary, up to a total of `words` words."""
    texts = []
    for doc in cycle(DocBin().from_disk(docbin).get_docs(spacy.blank("en").vocab)):
        texts.append(doc.text)
        words -= len(doc.text.split())
        if words <= 0:
            break
    return texts


def count_words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)
