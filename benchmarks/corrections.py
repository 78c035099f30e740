"""Measure whether `deci train` learns corrections, and what it costs on other text.

python benchmarks/corrections.py corpus/documents-dev.jsonl corpus/passages-dev.jsonl

Both files are datasets of the Fields corpus with their text. The first 50 documents are corrected
to their labels. With --random-edits, the pipeline's own links are deleted or reversed at random
instead, which no rule can generalize. Passages from those documents' sources are left out.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

import spacy
import typer
from spacy.tokens import Doc
from spacy.training import Example

from spacy_deci import CausalLink
from spacy_deci.components.scorers import score_links
from spacy_deci.doc.gold import project_span
from spacy_deci.formats.describe import to_record
from spacy_deci.training.corpora.fields import read_rows
from spacy_deci.training.evaluation.phrases import compute_scores, count_links
from spacy_deci.training.evaluation.review import predict_examples
from spacy_deci.training.gold_docs import convert_row

DELETED_SHARE, REVERSED_SHARE = 0.25, 0.08


def edit_randomly(doc: Doc, random: Random) -> Doc:
    edited = doc.copy()
    links = []
    for link in edited._.causal_links:
        draw = random.random() - DELETED_SHARE
        if draw >= 0:
            links.append(CausalLink(link.effect, link.cause) if draw < REVERSED_SHARE else link)
    edited._.causal_links = links
    return edited


def write_reviewed(examples: list[Example], path: Path) -> None:
    """Write the references as the review page does."""
    with path.open("w", encoding="utf-8") as file:
        for example in examples:
            doc = example.predicted.copy()
            doc._.causal_links = [
                link.map_spans(lambda span, doc=doc: project_span(span, doc))
                for link in example.reference._.causal_links
            ]
            record = to_record(doc).model_copy(update={"reviewed": True})
            print(record.model_dump_json(), file=file)


def format_row(title: str, examples: list[Example]) -> str:
    by_head = score_links(examples)
    by_phrase = compute_scores(sum(map(count_links, examples), Counter()))
    values = [by_head[f"causal_directed_{measure}"] for measure in "prf"]
    values += [by_phrase[measure] for measure in ("P", "R", "F1", "Usable F1")]
    return f"| {title} | " + " | ".join(f"{100 * value:.1f}" for value in values) + " |"


def collect_links(docs: list[Doc]) -> set[tuple[int, int, int]]:
    return {
        (index, link.cause.start_char, link.effect.start_char)
        for index, doc in enumerate(docs)
        for link in doc._.causal_links
    }


def format_edit_counts(before: list[Example], after: list[Example]) -> str:
    """Count a reversed link as one deletion and one addition."""
    gold = collect_links([example.reference for example in before])
    old, new = (collect_links([x.predicted for x in examples]) for examples in (before, after))
    deleted, added = old - gold, gold - old
    return (
        f"{len(deleted - new)} of {len(deleted)} deleted links stay deleted, and "
        f"{len(added & new)} of {len(added)} added links appear."
    )


def main(
    corrected_path: Path,
    other_path: Path,
    model: str = "en_deci",
    document_count: int = 50,
    random_edits: bool = False,
    seed: int = 0,
) -> None:
    base = spacy.load(model)
    rows = list(read_rows(corrected_path))[:document_count]
    sources = {(row.source, row.document) for row in rows}
    other_rows = [x for x in read_rows(other_path) if (x.source, x.document) not in sources]
    corrected, other = ([convert_row(base, row) for row in part] for part in (rows, other_rows))
    before = list(predict_examples(base, corrected, "text"))
    if random_edits:
        random = Random(seed)
        corrected = [edit_randomly(example.predicted, random) for example in before]
        before = [Example(x.predicted, doc) for x, doc in zip(before, corrected, strict=True)]
    with tempfile.TemporaryDirectory() as directory:
        path, output = Path(directory, "corrected.jsonl"), Path(directory, "pipeline")
        write_reviewed(before, path)
        arguments = ["train", path, "--output", output, "--model", model, "--seed", str(seed)]
        start, cpu_start = time.perf_counter(), os.times()
        subprocess.run([sys.executable, "-m", "spacy_deci", *arguments], check=True)
        wall_seconds, cpu_seconds = (
            time.perf_counter() - start,
            sum(os.times()[2:4]) - sum(cpu_start[2:4]),
        )
        trained = spacy.load(output)
    after = list(predict_examples(trained, corrected, "text"))
    print(f"\n`deci train` took {wall_seconds:.0f} s, and {cpu_seconds:.0f} s of CPU time.")
    print(format_edit_counts(before, after), end="\n\n")
    print("| Text | P | R | F1 | P by phrase | R by phrase | F1 by phrase | Usable F1 |")
    print("|---" * 8 + "|")
    print(format_row(f"{len(corrected)} corrected, before", before))
    print(format_row(f"{len(corrected)} corrected, after", after))
    for title, nlp in (("before", base), ("after", trained)):
        print(
            format_row(f"{len(other)} other, {title}", list(predict_examples(nlp, other, "text")))
        )


if __name__ == "__main__":
    typer.run(main)
