"""Score a pipeline on the behavioural cases, kind by kind.

python benchmarks/behaviour.py benchmarks/cases.txt --failures
python benchmarks/behaviour.py benchmarks/reported.tsv
"""

from pathlib import Path

import spacy
import typer

from spacy_deci.training.evaluation.behaviour import (
    read_cases,
    read_phrase_cases,
    tabulate_behaviour,
)


def main(cases: Path, model: str = "en_deci", failures: bool = False) -> None:
    nlp, results = spacy.load(model), []
    for case in read_phrase_cases(cases) if cases.suffix == ".tsv" else read_cases(cases):
        doc = nlp(case.text)
        results.append((case, case.check(doc)))
        if failures and not all(results[-1][1]):
            print(case.text, [f"{link.cause} -> {link.effect}" for link in doc._.causal_links])
    print(tabulate_behaviour(results).to_markdown(), end="")


if __name__ == "__main__":
    typer.run(main)
