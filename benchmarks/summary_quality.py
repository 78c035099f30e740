"""Measure `summarize` on extracted accident narratives. See docs/summary.md.

python benchmarks/summary_quality.py types LINKS.jsonl CATEGORIES.csv
python benchmarks/summary_quality.py falls LINKS.jsonl
"""

import random
import re
from pathlib import Path

import typer

import spacy_deci

FALL = re.compile(r"\b(?:fall|falls|fell|fallen|falling)\b", re.IGNORECASE)
ROW_COUNT = 10

app = typer.Typer()


@app.command("types")
def score_types(links: Path, categories: Path, half: str = "odd") -> None:
    """Compare the categories with each record's `category` field, on its even or odd lines.

    Lines count from 0. The weights were tuned on the even ones.
    """
    records = spacy_deci.read_records(links)[("even", "odd").index(half) :: 2]
    summary = spacy_deci.summarize(records, categories=categories)
    listed = {
        (evidence.document_index, row.name)
        for row in summary.causes + summary.effects
        if row.category != "other"
        for evidence in row.evidence
    }
    correct_count = sum(records[index].meta["category"] == name for index, name in listed)
    print(f"Listed under the given type: {correct_count} of {len(records)}")
    print(f"Recall {correct_count / len(records):.1%}, precision {correct_count / len(listed):.1%}")
    print(f"Types for each narrative: {len(listed) / len(records):.2f}")


@app.command("falls")
def score_falls(links: Path, sample_size: int = 100, seed: int = 0) -> None:
    """Print the coverage of falls, their largest causes, and a sample of those rows' entries."""
    records = [record for record in spacy_deci.read_records(links) if FALL.search(record.text)]
    causes = spacy_deci.summarize(records, effect="fall")
    effects = spacy_deci.summarize(records, cause="fall")
    rows = causes.causes + effects.effects
    linked = {evidence.document_index for row in rows for evidence in row.evidence}
    print(f"{len(records)} reports contain a form of the word. {causes.coverage}")
    print(f"With a cause or a consequence: {len(linked)} ({len(linked) / len(records):.1%})")
    for row in causes.causes[:ROW_COUNT]:
        print(f"{row.documents:5} {row.name}")
    entries = [(row.name, item) for row in causes.causes[:ROW_COUNT] for item in row.evidence]
    for name, item in sorted(random.Random(seed).sample(entries, sample_size)):
        print(f"{name} | {item.id} | {item.cause} -> {item.effect}")


if __name__ == "__main__":
    app()
