"""Time `deci summary` on large collections. See docs/summary.md.

python benchmarks/summary_scaling.py LINKS.jsonl CATEGORIES.csv --size 10000 --size 100000

The records of LINKS.jsonl are repeated. After the first pass, each record has a tenth of its
concrete nouns replaced by random ones, so that the number of distinct phrases keeps growing.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import typer

import spacy_deci
from spacy_deci.analysis.thesaurus import load_thesaurus
from spacy_deci.formats.records import Record

REPLACEMENT_RATE = 0.1
WORD = re.compile(r"\b[a-z]{4,}\b")


def replace_nouns(record: Record, nouns_by_length: dict[int, list[str]], seed: int) -> Record:
    """Return a copy in which some nouns are others of the same length, so that offsets hold."""
    generator, objects = random.Random(seed), load_thesaurus().objects
    replacements = {
        word: generator.choice(nouns_by_length[len(word)])
        for word in sorted(objects.intersection(WORD.findall(record.text)))
        if generator.random() < REPLACEMENT_RATE
    }
    data = record.model_dump()
    data["text"] = WORD.sub(lambda match: replacements.get(match[0], match[0]), record.text)
    for event in data["events"]:
        event.update(text=None, phrase=None)
    for link in data["causal_links"]:
        link["signal"] = None
    return Record.parse(data)


def write_collection(records: list[Record], size: int, path: Path) -> None:
    nouns_by_length = defaultdict(list)
    for noun in sorted(filter(str.isalpha, load_thesaurus().objects)):
        nouns_by_length[len(noun)].append(noun)
    with path.open("w", encoding="utf-8") as file:
        for index, record in enumerate(islice(cycle(records), size)):
            if index >= len(records):
                record = replace_nouns(record, nouns_by_length, index)
            record.id = index
            print(record.model_dump_json(), file=file)


def measure_command(arguments: list[str | Path]) -> str:
    """Run `deci summary`, and return its elapsed time, CPU time and peak resident memory."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "spacy_deci", "summary", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    elapsed, cpu_time = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{elapsed:6.1f} s, {cpu_time:6.1f} s of CPU, {usage.ru_maxrss / 2**20:.2f} GiB"


def main(links: Path, categories: Path, size: Annotated[list[int], typer.Option()]) -> None:
    records = spacy_deci.read_records(links)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "links.jsonl")
        variants: dict[str, list[str | Path]] = {
            "no options": [],
            "--effect fall --roots": ["--effect", "fall", "--roots"],
            "--categories": ["--categories", categories],
            "-o page.html": ["-o", Path(directory, "page.html")],
        }
        for document_count in size:
            write_collection(records, document_count, path)
            for name, options in variants.items():
                print(
                    f"{document_count:7,} {name:22}", measure_command([path, *options]), flush=True
                )


if __name__ == "__main__":
    typer.run(main)
