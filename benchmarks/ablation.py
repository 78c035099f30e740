"""Score a pipeline with its GCN, or one kind of its edges, removed at prediction time.

Training drops the GCN and each kind of edge at random, so the model has seen these inputs.

python benchmarks/ablation.py corpus/deci/dev.spacy
"""

from collections import Counter
from pathlib import Path

import spacy
import typer

from spacy_deci.formats.docbins import read_docs
from spacy_deci.models.graph_network import EDGE_GROUPS
from spacy_deci.training.evaluation.phrases import compute_scores, count_links
from spacy_deci.training.evaluation.review import predict_examples


def main(docbin: Path, model: str = "en_deci") -> None:
    for without in ([], ["gcn"], *([group] for group in EDGE_GROUPS)):
        nlp = spacy.load(model, config={"components.event_causality.model.without": without})
        references = [doc for doc in read_docs(docbin, nlp.vocab) if doc._.causal_links is not None]
        scores = compute_scores(
            sum(map(count_links, predict_examples(nlp, references, "text")), Counter())
        )
        print(f"without {without}:", *(f"{name} {100 * x:.1f}" for name, x in scores.items()))


if __name__ == "__main__":
    typer.run(main)
