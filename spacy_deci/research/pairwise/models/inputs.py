"""The input types of the modules. A window has n events and m graph nodes.

A cell is an index into a flattened matrix of pairs. A feature ID is a row index of a hashed
embedding table.
"""

from typing import NamedTuple

from torch import Tensor

FEATURE_TABLE_SIZE = 2048

NODE_KINDS = ("events", "entities", "words")

BINARY_EDGES = ("sentence", "coreference", "span", "dependency")
"""The unweighted edge types. Context and WordNet edges are weighted."""


class WordInputs(NamedTuple):
    """The features of n words.

    vectors: (n, layers, encoder width)
    features: (n, f) Feature IDs.
    """

    vectors: Tensor
    features: Tensor


class PairInputs(NamedTuple):
    """The features of each ordered pair of events.

    distances: (n, n, f) Feature IDs.
    similarities: (n, n, s)
    attention_cells, attention: (k,) and (k, a) The pairs that share an encoder window.
    path_cells, paths: (r,) and (r, f) The pairs within a sentence, and their paths' feature IDs.
    path_words: (r, w) The tokens along those paths, relative to the window, or -1.
    """

    events: WordInputs
    distances: Tensor
    similarities: Tensor
    attention_cells: Tensor
    attention: Tensor
    path_cells: Tensor
    paths: Tensor
    path_words: Tensor


class OrderInputs(NamedTuple):
    """The input of the temporal order model.

    words: (tokens, encoder width) The vectors of the window's tokens.
    heads: (n,) The indices of the events in `words`.
    cues: (n, n, 2) The connective cue and the tense cue of each pair.
    candidates: (n, n) The pairs that can be ordered.
    """

    pairs: PairInputs
    words: Tensor
    heads: Tensor
    cues: Tensor
    candidates: Tensor


class GraphInputs(NamedTuple):
    """The interaction graph. Its nodes are the events, then the entities, then the words.

    vectors: (m, encoder width)
    node_kinds: (m,) Each node's index in NODE_KINDS.
    edge_cells, edge_kinds: (e,) Each binary edge, and its index in BINARY_EDGES.
    wordnet: (m, m) Lin similarity.
    token_nodes: (tokens,) Each token's node, or -1 for punctuation and white space.
    """

    vectors: Tensor
    node_kinds: Tensor
    edge_cells: Tensor
    edge_kinds: Tensor
    wordnet: Tensor
    token_nodes: Tensor


class GraphOnlyInputs(NamedTuple):
    """The input of a causality model that uses no pair features.

    candidates: (n, n, schemes) The pairs that each scheme can link.
    """

    graph: GraphInputs
    candidates: Tensor


class StatementInputs(NamedTuple):
    """The features of the k pairs that have a statement.

    cells, features: (k,) and (k, f) The pairs and their feature IDs.
    """

    cells: Tensor
    features: Tensor


class CausalityInputs(NamedTuple):
    """The input of the causality model.

    coreference: (n, n) The coreference probabilities of the mentions.
    candidates: (n, n, schemes) The pairs that each scheme can link.
    crosses_sentences: (schemes,) Whether each scheme links across sentences.
    """

    graph: GraphInputs
    pairs: PairInputs
    statements: StatementInputs
    coreference: Tensor
    candidates: Tensor
    crosses_sentences: Tensor
