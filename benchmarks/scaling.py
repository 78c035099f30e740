"""Measure time and memory on long and atypical documents, and on a long stream of short ones.

python benchmarks/scaling.py corpus/order_aquaint.spacy
"""

import random
import re
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

import psutil
import spacy
import typer
from measure import WARM_UP_TEXT, count_words, get_peak_gigabytes, measure_seconds, read_texts

NOUNS = "fire explosion flood strike collapse attack crash outage riot protest arrest damage"
VERBS = "caused followed triggered delayed worsened ended"


def generate_event_text(words: int) -> str:
    choose, nouns, verbs = random.Random(0).choice, NOUNS.split(), VERBS.split()
    return " ".join(
        f"{choose(nouns).title()}s {choose(verbs)} {choose(nouns)}s "
        f"{choose(verbs)} {choose(nouns)}s."
        for _ in range(words // 5)
    )


def run_documents(model: str, texts: list[str]) -> tuple[float, float, float, float]:
    """Return ms a word, peak memory, links in 1,000 words, and the last link's position."""
    nlp, docs = spacy.load(model), []
    nlp(WARM_UP_TEXT)
    elapsed = measure_seconds(lambda: docs.extend(map(nlp, texts)))
    links, words = [doc._.causal_links for doc in docs], count_words(texts)
    last = max((end.end for link in links[-1] for end in link.ends), default=0) / len(docs[-1])
    return 1000 * elapsed / words, get_peak_gigabytes(), 1000 * sum(map(len, links)) / words, last


def run_stream(model: str, texts: list[str], count: int) -> list[float]:
    """Return the memory in use after each fifth of a stream of single sentences."""
    sentences = [s for text in texts for s in re.split(r"(?<=[a-z]\.)\s+", text) if s.strip()]
    docs = spacy.load(model).pipe(islice(cycle(sentences), count))
    memory = psutil.Process().memory_info
    return [memory().rss / 1e9 for i, _ in enumerate(docs, 1) if i % (count // 5) == 0]


def main(docbin: Path, model: str = "en_deci", words: int = 100_000, stream: int = 5000) -> None:
    def read_prose(count: int) -> str:
        return "\n\n".join(read_texts(docbin, count))

    spaced = re.findall(r"\S+\s*", read_prose(words // 10))
    cases = {
        "1,000 words each": ["".join(spaced[i : i + 1000]) for i in range(0, words // 10, 1000)],
        f"{words:,} words": [read_prose(words)],
        f"{words // 5:,}, no punctuation": [" ".join(re.findall(r"\w+", read_prose(words // 5)))],
        f"{words // 5:,}, all events": [generate_event_text(words // 5)],
    }
    print(f"{'':26}{'ms a word':>10}{'ratio':>7}{'peak GB':>9}{'links/1,000':>13}{'last at':>9}")
    # One process for each case, since peak memory is recorded per process.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        results = pool.map(partial(run_documents, model), cases.values())
        base = None
        for name, (cost, peak, links, last) in zip(cases, results, strict=True):
            base = base or cost
            print(f"{name:26}{cost:10.2f}{cost / base:7.2f}{peak:9.2f}{links:13.1f}{last:9.1%}")
        levels = pool.submit(run_stream, model, read_texts(docbin, words), stream).result()
    print(f"GB after each fifth of {stream:,} short documents:", *(f"{x:.2f}" for x in levels))


if __name__ == "__main__":
    typer.run(main)
