"""Measure how far the links change with a text's format and context, and whether scores are
calibrated.

python benchmarks/robustness.py corpus/deci/documents-test.spacy corpus/deci/passages-test.spacy
"""

import re
import textwrap
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import numpy as np
import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_deci.formats.docbins import read_docs
from spacy_deci.training.evaluation.phrases import match_links
from spacy_deci.training.evaluation.review import predict_examples


def wrap_lines(text: str, prefix: str = "") -> str:
    lines = [line for part in text.split("\n") for line in textwrap.wrap(part, 72) or [""]]
    return "\n".join(prefix + line for line in lines)


FORMATS: dict[str, Callable[[str], str]] = {
    "Capitals": str.upper,
    "Wrapped at 72 columns": wrap_lines,
    "Wrapped and quoted with >": lambda text: wrap_lines(text, "> "),
    "Ligatures": lambda text: text.replace("fi", "ﬁ").replace("fl", "ﬂ"),
    "No-break and double spaces": lambda text: text.replace(". ", ".  ").replace(" a", "\u00a0a"),
}


def identify_links(doc: Doc) -> set[tuple[int, ...]]:
    """Identify a trigger by the number of letters before it, which no format changes."""
    sizes = [2 if character in "ﬁﬂ" else character.isalpha() for character in doc.text]
    counts = np.cumsum([0, *sizes])
    return {tuple(int(counts[end.start_char]) for end in x.ends) for x in doc._.causal_links}


def print_row(name: str, before: list[set], after: list[set]) -> None:
    kept = sum(len(a & b) for a, b in zip(before, after, strict=True))
    total, added = sum(map(len, before)), sum(map(len, after)) - kept
    print(f"{name:30}{kept} of {total} links stay ({kept / total:.1%}), and {added} appear")


def measure_context(nlp: Language, texts: list[str], alone: list[set]) -> None:
    surrounded, crossing_count = [], 0
    for index, text in enumerate(texts):
        before, after = (texts[(index + len(texts) * n // 3) % len(texts)] for n in (1, 2))
        start, length = (len(re.findall(r"[^\W\d_]", part)) for part in (before, text))
        links = identify_links(nlp(f"{before}\n\n{text}\n\n{after}"))
        shifted = [tuple(end - start for end in link) for link in links]
        inside_counts = [sum(0 <= end < length for end in link) for link in shifted]
        surrounded.append({x for x, n in zip(shifted, inside_counts, strict=True) if n == 2})
        crossing_count += inside_counts.count(1)
    print_row("Between unrelated texts", alone, surrounded)
    print(f"{crossing_count} links join a text to its neighbours\n")


def measure_calibration(nlp: Language, references: list[Doc]) -> None:
    nlp.get_pipe("event_causality").threshold = 0.2
    matches = [
        m for example in predict_examples(nlp, references, "text") for m in match_links(example)
    ]
    scores, is_correct = np.array([(m.predicted.score, m.gold is not None) for m in matches]).T
    for low, high in pairwise((0.2, 0.4, 0.6, 0.8, 0.9, 1.0)):
        in_bin = (low <= scores) & (scores < high)
        print(
            f"Scores {low} to {high}: {in_bin.sum()} links, mean {scores[in_bin].mean():.2f},",
            end="",
        )
        print(f" {is_correct[in_bin].mean():.0%} correct")


def main(docbins: list[Path], model: str = "en_deci") -> None:
    nlp = spacy.load(model)
    references = [doc for path in docbins for doc in read_docs(path, nlp.vocab)]
    texts = [doc.text for doc in references]
    alone = list(map(identify_links, nlp.pipe(texts)))
    for name, reformat in FORMATS.items():
        print_row(name, alone, list(map(identify_links, nlp.pipe(map(reformat, texts)))))
    measure_context(nlp, texts, alone)
    measure_calibration(nlp, references)


if __name__ == "__main__":
    typer.run(main)
