"""Measure each input format's reading time and memory, beside the pipeline's time.

python benchmarks/reading.py

A record is one paragraph of examples/flood.txt in a table or JSON, and the whole article in a
format with one document to a file. Each measurement runs in a new process, after one warm-up read.
"""

import runpy
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path

import psutil
import typer

lazy from spacy_deci.batch.worker import Job
lazy from spacy_deci.formats.documents import Document
lazy from spacy_deci.formats.markdown import find_markup
lazy from spacy_deci.formats.reader import Reader

ROOT = Path(__file__).parents[1]
PARAGRAPHS = (ROOT / "examples/flood.txt").read_text(encoding="utf-8").strip().split("\n\n")
PIPELINE_RECORD_COUNT = 20
MEMORY_SAMPLE_INTERVAL = 100


def write_input(directory: Path, suffix: str, record_count: int, builders: dict) -> Path:
    """Write `record_count` distinct records to a new directory inside `directory`."""
    directory = directory / f"{record_count}{suffix}"
    directory.mkdir()
    if build := builders["RECORD_BUILDERS"].get(suffix):
        paragraphs = enumerate(islice(cycle(PARAGRAPHS), record_count))
        (directory / f"a{suffix}").write_bytes(build([f"{i}. {text}" for i, text in paragraphs]))
    else:
        content = builders["DOCUMENT_BUILDERS"][suffix](PARAGRAPHS)
        for index in range(record_count):
            (directory / f"{index}{suffix}").write_bytes(content)
    return directory


def measure_reading(directory: Path, record_count: int) -> tuple[float, float]:
    """Return the seconds to read `directory`, and the largest growth of resident memory in MB."""
    process, start = psutil.Process(), time.perf_counter()
    initial_memory = peak_memory = process.memory_info().rss
    read_count = 0
    for read_count, document in enumerate(Reader().read_paths([directory]), start=1):
        assert isinstance(document, Document), document
        if document.markup:
            list(find_markup(document.text))
        if read_count % MEMORY_SAMPLE_INTERVAL == 1:
            peak_memory = max(peak_memory, process.memory_info().rss)
    assert read_count == record_count
    return time.perf_counter() - start, (peak_memory - initial_memory) / 1e6


def measure_in_new_process(
    warm_up: Path, directory: Path, record_count: int
) -> tuple[float, float]:
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        executor.submit(measure_reading, warm_up, PIPELINE_RECORD_COUNT).result()
        return executor.submit(measure_reading, directory, record_count).result()


def measure_pipeline(model: str, directory: Path) -> float:
    """Return the seconds that a `deci extract` worker takes for one record."""
    documents, job = list(Reader().read_paths([directory])), Job(model)
    job(documents[:1])
    start = time.perf_counter()
    job(documents)
    return (time.perf_counter() - start) / len(documents)


def main(model: str = "en_deci", small: int = 1_000, large: int = 10_000) -> None:
    builders = runpy.run_path(str(ROOT / "tests/formats/samples.py"))
    print(
        f"| Format | Share of the time | Seconds for {small:,} | For {large:,} "
        f"| MB for {small:,} | For {large:,} |\n|---|---|---|---|---|---|"
    )
    for suffix in builders["RECORD_BUILDERS"] | builders["DOCUMENT_BUILDERS"]:
        with tempfile.TemporaryDirectory() as name:
            sample = write_input(Path(name), suffix, PIPELINE_RECORD_COUNT, builders)
            (small_seconds, small_memory), (large_seconds, large_memory) = (
                measure_in_new_process(sample, write_input(Path(name), suffix, n, builders), n)
                for n in (small, large)
            )
            share = large_seconds / (large_seconds + large * measure_pipeline(model, sample))
        print(
            f"| `{suffix}` | {share:.1%} | {small_seconds:.2f} | {large_seconds:.2f} "
            f"| {small_memory:.0f} | {large_memory:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
