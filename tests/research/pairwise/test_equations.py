"""Compares the RichGCN modules with an unvectorized implementation of the paper's equations."""

import math
from itertools import combinations

import numpy as np
import pytest
import spacy
import torch
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_deci import CausalLink
from spacy_deci.features.wordnet.lexicon import load_lexicon
from spacy_deci.research.pairwise.encoder.encoding import Encoding, get_encoding, set_encoding
from spacy_deci.research.pairwise.models.gcn import INITIAL_Q

TOKEN_ROWS = """
    A 2 det -; big 2 amod large.a.01; storm 3 nsubj storm.n.01; hit 3 ROOT hit.v.03;
    New 5 compound -; York 3 dobj -; . 3 punct -;
    The 8 det -; gale 9 nsubj gale.n.01; shut 9 ROOT close.v.01; it 9 dobj -; down 9 prt -;
    . 9 punct -
"""
WIDTH, ALPHA, GAMMA = 6, 0.5, 0.2
NLP = spacy.blank("en")
EDGE_KINDS = ["sentence", "coreference", "span", "dependency", "context", "wordnet"]


def make_example():
    words, heads, deps, senses = zip(*map(str.split, TOKEN_ROWS.split(";")), strict=True)
    doc = Doc(
        NLP.vocab,
        words=list(words),
        heads=list(map(int, heads)),
        deps=list(deps),
        lemmas=list(words),
        tags=["X"] * len(words),
        pos=["X"] * len(words),
    )
    storm, hit, gale, shut = doc.spans["events"] = [doc[1:3], doc[3:4], doc[8:9], doc[9:12]]
    doc.ents = [Span(doc, 4, 6, "GPE")]
    doc._.entity_chains = [[doc[4:6], doc[10:11]]]
    doc._.event_chains = [[storm, gale]]
    doc._.word_senses = [None if sense == "-" else sense for sense in senses]
    set_encoding(doc, Encoding.from_vectors(np.random.default_rng(0).normal(size=(len(doc), 5))))
    reference = doc.copy()
    storm, hit, gale, shut = reference.spans["events"]
    reference._.causal_links = [CausalLink(storm, shut), CausalLink(shut, hit)]
    return Example(doc, reference)


def build_pipe(without):
    example = make_example()
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    model = {"@architectures": "spacy_deci.PaperRichGCN.v1", "tok2vec": listener}
    model |= {"width": WIDTH, "alpha": ALPHA, "gamma": GAMMA, "without": without}
    pipe = NLP.create_pipe("event_causality", config={"model": model, "threshold": 0.0})
    torch.manual_seed(0)
    pipe.initialize(lambda: [example])
    module = pipe.model.shims[0]._model.module
    with torch.no_grad():  # gives edges of every type both above and below alpha
        module.gcn.q.copy_(torch.tensor([1.0, 4.2, 3.5, 2.5, 9.0, 1.5, 2.9]))
        for layer in module.gcn.layers:
            layer.weight.mul_(4)
    return example, pipe, module


class ReferenceImplementation:
    """Section 2 of the paper, computed for one pair of nodes at a time."""

    def __init__(self, doc, module, without):
        self.doc, self.module, self.without = doc, module, without
        self.events = [("events", event) for event in doc.spans["events"]]
        nodes = [*self.events, ("entities", doc[4:6]), ("entities", doc[10:11])]
        nodes += [("words", doc[token.i : token.i + 1]) for token in doc if not token.is_punct]
        self.nodes = [node for node in nodes if node[0] not in without]
        self.context = [self.compute_context_row(node) for node in self.nodes]
        self.edge_scores = [
            [self.get_edge_scores(row, column) for column in range(len(self.nodes))]
            for row in range(len(self.nodes))
        ]

    def get_node_vector(self, node):
        vectors = torch.from_numpy(get_encoding(self.doc).vectors[:, 0]).float()
        return torch.stack([vectors[token.i] for token in node[1]]).max(0).values

    def compute_context_row(self, node):
        """Return the context edges of equation 1 from `node` to every node."""
        key = self.module.gcn.keys(self.get_node_vector(node))
        queries = [self.module.gcn.queries(self.get_node_vector(other)) for other in self.nodes]
        weights = [math.exp(key @ query / math.sqrt(len(key))) for query in queries]
        return [weight / sum(weights) for weight in weights]

    def get_edge_scores(self, row, column):
        (kind, span), (other_kind, other_span) = self.nodes[row], self.nodes[column]
        are_words, are_mentions = kind == other_kind == "words", "words" not in (kind, other_kind)
        word, mention = (span, other_span) if kind == "words" else (other_span, span)
        chains = self.doc._.event_chains if kind == "events" else self.doc._.entity_chains
        chains = [[(mention.start, mention.end) for mention in chain] for chain in chains]
        in_chain = any(
            (span.start, span.end) in chain and (other_span.start, other_span.end) in chain
            for chain in chains
        )
        senses = load_lexicon().get_sense_ids(
            self.doc._.word_senses[member.start] for member in (span, other_span)
        )
        is_distinct = row != column
        return {
            "sentence": is_distinct and are_mentions and span.sent == other_span.sent,
            "coreference": is_distinct and are_mentions and kind == other_kind and in_chain,
            "span": not are_words
            and not are_mentions
            and mention.start <= word.start < mention.end,
            "dependency": is_distinct
            and are_words
            and (span[0].head == other_span[0] or other_span[0].head == span[0]),
            "context": self.context[row][column],
            "wordnet": float(load_lexicon().compute_lin_similarity(senses)[0, 1])
            if is_distinct and are_words
            else 0,
            "self": not is_distinct,
        }

    def compute_adjacency(self, kinds):
        q = dict(zip(INITIAL_Q, self.module.gcn.q.tolist(), strict=True))
        kinds = [kind for kind in [*kinds, "self"] if kind not in self.without]
        rows = []
        for scores in self.edge_scores:  # equation 2
            row = [
                math.exp(sum(edge_scores[kind] * q[kind] for kind in kinds))
                for edge_scores in scores
            ]
            rows.append([value / sum(row) for value in row])
        return torch.tensor(rows)

    def run_gcn(self, adjacency):
        states = torch.stack([self.get_node_vector(node) for node in self.nodes])
        for layer in self.module.gcn.layers:
            states = torch.relu(adjacency @ states @ layer.weight.T)
        return states

    def compute_outputs(self):
        """Return the adjacency matrices, each pair's probability of a link, and L_reg."""
        is_separate = "combination" in self.without
        matrices = [
            self.compute_adjacency(kinds)
            for kinds in ([[s] for s in EDGE_KINDS] if is_separate else [EDGE_KINDS])
        ]
        graph_states = {
            "full": torch.cat([self.run_gcn(adjacency) for adjacency in matrices], 1),
            "sparse": torch.cat(
                [
                    self.run_gcn(torch.where(adjacency > ALPHA, adjacency, 0))
                    for adjacency in matrices
                ],
                1,
            ),
        }
        selected_states = [
            states for name, states in graph_states.items() if name not in self.without
        ]
        distances = [(x - y).norm() ** 2 for x, y in zip(*graph_states.values(), strict=True)]
        l_reg = sum(distances) / len(self.nodes) if len(selected_states) == 2 else 0

        def get_event_state(s):
            is_raw = not selected_states or "events" in self.without
            return (
                self.get_node_vector(self.events[s])
                if is_raw
                else torch.cat([states[s] for states in selected_states])
            )

        first_layer = torch.cat([self.module.earlier.weight, self.module.later.weight], 1)
        probabilities = {}
        for s, t in combinations(range(len(self.events)), 2):
            hidden = (
                first_layer @ torch.cat([get_event_state(s), get_event_state(t)])
                + self.module.earlier.bias
            )
            probabilities[s, t] = self.module.output(hidden.relu()).softmax(0)[1].item()
        return matrices, probabilities, float(l_reg)


@torch.no_grad()
def test_adjacency_and_gcn_match_reference():
    example, pipe, module = build_pipe([])
    [(inputs, _)] = pipe.make_training_instances(example)
    reference = ReferenceImplementation(example.predicted, module, [])
    expected = reference.compute_adjacency(EDGE_KINDS)
    assert 0 < (expected > ALPHA).sum() < len(expected)
    [adjacency] = module.gcn.compute_adjacencies(inputs.graph, inputs.graph.vectors)
    torch.testing.assert_close(adjacency, expected)
    states = torch.cat(
        [reference.run_gcn(expected), reference.run_gcn(expected * (expected > ALPHA))], 1
    )
    torch.testing.assert_close(module.gcn(inputs.graph, inputs.graph.vectors).nodes, states)


ABLATIONS = [
    *EDGE_KINDS,
    "self",
    "combination",
    "entities",
    "events",
    "full",
    "sparse",
    "full sparse",
]


@pytest.mark.parametrize("without", ["", *ABLATIONS])
def test_loss_and_scores_match_reference(without):
    example, pipe, module = build_pipe(without.split())
    with torch.no_grad():
        _, probabilities, l_reg = ReferenceImplementation(
            example.predicted, module, without.split()
        ).compute_outputs()
    linked_pairs = {(0, 3), (1, 3)}
    l_pred = [
        -math.log(value if pair in linked_pairs else 1 - value)
        for pair, value in probabilities.items()
    ]
    expected = sum(l_pred) + GAMMA * l_reg
    assert pipe.update([example])["event_causality"] == pytest.approx(expected, rel=1e-5)

    events = list(example.predicted.spans["events"])
    actual = {
        (events.index(link.cause), events.index(link.effect)): link.score
        for link in pipe(example.predicted)._.causal_links
    }
    del probabilities[0, 2]  # two mentions of one event
    assert actual == pytest.approx(probabilities, rel=1e-4)


def test_each_ablation_changes_loss():
    losses = set()
    for without in ["", *ABLATIONS]:
        example, pipe, _ = build_pipe(without.split())
        losses.add(pipe.update([example])["event_causality"])
    assert len(losses) == 1 + len(ABLATIONS)


def test_unknown_ablation_part_raises_error():
    with pytest.raises(ValueError, match="Unknown graph part 'syntax'"):
        build_pipe(["syntax"])
