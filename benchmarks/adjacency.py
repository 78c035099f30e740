"""Train the frozen RichGCN, and report whether its adjacency matrices are near uniform.

python benchmarks/adjacency.py
"""

from pathlib import Path

import torch
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from spacy_deci.research.pairwise.training.reader import create_reader
from spacy_deci.research.reproduce.diagnosis import SMALL_Q
from spacy_deci.research.reproduce.variants import FROZEN


def main() -> None:
    for variant in (FROZEN, SMALL_Q):
        overrides = {**variant.overrides, "training.eval_frequency": 10**6}
        nlp = init_nlp(load_config(Path("configs", variant.config), overrides))
        train(nlp)
        causality = nlp.get_pipe("event_causality")
        gcn = causality.model.shims[0]._model.module.gcn
        read_examples = create_reader(
            Path("corpus/dev.spacy"), Path("corpus/cache"), ["chains"], "esl", True
        )
        with torch.no_grad():
            max_edge_weights = torch.cat(
                [
                    gcn.compute_adjacencies(graph, graph.vectors)[0][: len(candidates)].amax(1)
                    for example in read_examples(nlp)
                    for (graph, candidates), _ in causality.make_training_instances(example)
                ]
            )
        above_alpha = (max_edge_weights > gcn.alpha).float().mean()
        print(
            f"{variant.name}: an event's largest edge is {max_edge_weights.mean():.2f} on average, "
            f"and exceeds alpha for {above_alpha:.0%} of events. "
            f"q is {[round(value, 1) for value in gcn.q.tolist()]}."
        )


if __name__ == "__main__":
    main()
