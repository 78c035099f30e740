"""Time a pipeline beside a bare fp32 BERT-base pass over the same text.

python benchmarks/speed.py corpus/order_aquaint.spacy
"""

import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import spacy
import srsly
import torch
import typer
from measure import WARM_UP_TEXT, count_words, get_peak_gigabytes, measure_seconds, read_texts
from spacy.language import Language
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from spacy_deci.util.hub import fetch_model

FLOOR = "google-bert/bert-base-uncased"

Timings = Iterator[tuple[str, float]]


@cache
def load_floor() -> tuple[Any, Any]:
    source = fetch_model(FLOOR)
    return AutoTokenizer.from_pretrained(source), AutoModel.from_pretrained(source)


def time_floor(texts: list[str]) -> float:
    """Time only the forward passes: one for each 512 word pieces, with no padding."""
    tokenizer, model = load_floor()
    windows = tokenizer(texts, truncation=True, max_length=512, return_overflowing_tokens=True)
    batches = [torch.tensor([ids]) for ids in windows["input_ids"]]
    with torch.inference_mode():
        model(batches[0])
        return sum(measure_seconds(partial(model, batch)) for batch in batches)


def time_pipe(nlp: Language, texts: list[Any]) -> float:
    return measure_seconds(lambda: deque(nlp.pipe(texts), maxlen=0))


def time_command(model: str, texts: list[str]) -> float:
    """Time `deci extract` as a user runs it, start-up included."""
    with tempfile.TemporaryDirectory() as directory:
        source, output = Path(directory, "in.jsonl"), Path(directory, "out.jsonl")
        srsly.write_jsonl(source, [{"text": text} for text in texts])
        command = [sys.executable, "-m", "spacy_deci", "extract", source, "-o", output]
        run = partial(subprocess.run, check=True, capture_output=True)
        return measure_seconds(partial(run, [*command, "--model", model]))


def time_stages(nlp: Language, texts: list[str]) -> Timings:
    docs = [nlp.make_doc(text) for text in texts]
    for name, stage in nlp.pipeline:
        stream = stage.pipe(docs, batch_size=nlp.batch_size) if hasattr(stage, "pipe") else None
        inputs, docs = stream or map(stage, docs), []
        yield name, measure_seconds(partial(docs.extend, inputs))


def main(docbin: Path, model: str = "en_deci", words: int = 15_000) -> None:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    nlp, articles = spacy.load(model), read_texts(docbin, words)
    sample = read_texts(docbin, words // 4)
    inputs = {
        "Single sentences": [s.text for doc in nlp.pipe(sample) for s in doc.sents],
        "News articles": articles,
        "One long document": ["\n\n".join(articles)],
    }
    print(f"{torch.get_num_threads()} threads. Peak memory: {get_peak_gigabytes():.2f} GB")
    start_up = min(time_command(model, [WARM_UP_TEXT]) for _ in range(2))
    print(f"deci extract takes {start_up:.1f} s to start, which its column excludes\n")
    print(f"{'Speed, the floor being 1':24}{'words':>8}{'floor, ms a word':>18}", end="")
    print(f"{'nlp(text)':>11}{'nlp.pipe':>10}{'deci extract':>14}")
    for name, texts in inputs.items():
        floor, size = time_floor(texts), count_words(texts)
        alone = floor / sum(measure_seconds(partial(nlp, text)) for text in texts)
        piped = floor / time_pipe(nlp, texts)
        command = floor / (time_command(model, texts) - start_up)
        print(f"{name:24}{size:8,}{1000 * floor / size:18.2f}", end="")
        print(f"{alone:11.2f}{piped:10.2f}{command:14.2f}", flush=True)

    print(f"\nShare of the floor's time, each alone, on {count_words(sample):,} words of articles")
    floor = time_floor(sample)
    for name, elapsed in time_stages(nlp, sample):
        print(f"{name:30}{elapsed / floor:8.1%}", flush=True)


if __name__ == "__main__":
    typer.run(main)
