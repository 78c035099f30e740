"""Builds the interaction graph of Tran Phu and Nguyen (2021), section 2.2.

The context edges are learned, so `GraphEncoder` adds them.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from spacy.tokens import Span

from spacy_deci.doc.storage import get_offsets
from spacy_deci.features.wordnet.lexicon import load_lexicon

from ..models.inputs import BINARY_EDGES, GraphInputs
from .events import ChainIndex, EventWindow
from .words import TokenArrays


class GraphBuilder:
    """Builds the graph of each window of one Doc.

    vectors: (tokens, encoder width) Differentiable vectors that replace the stored ones.
    """

    def __init__(
        self,
        words: TokenArrays,
        entity_chains: Sequence[Sequence[Span]],
        vectors: torch.Tensor | None = None,
    ) -> None:
        self.words = words
        self.vectors = vectors
        self.entity_chains = ChainIndex(entity_chains)
        mentions = [*words.doc.ents, *(mention for chain in entity_chains for mention in chain)]
        self.entities = [
            span
            for _, span in sorted({get_offsets(mention): mention for mention in mentions}.items())
        ]
        self.entity_starts = np.array([entity.start for entity in self.entities], dtype=np.int64)

    def build(self, window: EventWindow, event_coreference: np.ndarray) -> GraphInputs:
        """Return the graph of `window`, given the (n, n) mask of its coreferent events."""
        words, token_range = self.words, window.tokens
        entity_start, entity_end = self.entity_starts.searchsorted(
            [token_range.start, token_range.stop]
        )
        entities = self.entities[entity_start:entity_end]
        mentions = [*window.spans, *entities]
        starts, ends = np.array([(mention.start, mention.end) for mention in mentions]).T
        tokens = words.index[token_range][words.is_word[token_range]]
        node_counts = [len(window.spans), len(entities), len(tokens)]
        first_entity, first_word, node_count = accumulate(node_counts)
        token_nodes = np.full(token_range.stop - token_range.start, -1)
        token_nodes[tokens - token_range.start] = np.arange(first_word, node_count)

        def get_edge_cells(edge_mask: np.ndarray, first_row: int, first_column: int) -> np.ndarray:
            """Return the flat adjacency matrix indices of a block of edges and of its transpose."""
            rows, columns = np.nonzero(edge_mask)
            rows, columns = rows + first_row, columns + first_column
            upper = rows < columns
            return np.append(
                rows[upper] * node_count + columns[upper], columns[upper] * node_count + rows[upper]
            )

        sentence_ids, is_head_of = words.sentence[starts], words.head[tokens] == tokens[:, None]
        edges = {
            "sentence": get_edge_cells(sentence_ids[:, None] == sentence_ids, 0, 0),
            "coreference": np.append(
                get_edge_cells(event_coreference, 0, 0),
                get_edge_cells(
                    self.entity_chains.get_coreference_mask(entities), first_entity, first_entity
                ),
            ),
            "span": get_edge_cells(
                (starts[:, None] <= tokens) & (tokens < ends[:, None]), 0, first_word
            ),
            "dependency": get_edge_cells(is_head_of | is_head_of.T, first_word, first_word),
        }
        wordnet = np.zeros((node_count, node_count), dtype=np.float32)
        wordnet[first_word:, first_word:] = load_lexicon().compute_lin_similarity(
            words.sense[tokens]
        )
        np.fill_diagonal(wordnet, 0)
        edge_counts = torch.tensor([len(edges[kind]) for kind in BINARY_EDGES])
        return GraphInputs(
            vectors=self._pool_node_vectors(starts, ends, tokens),
            node_kinds=torch.repeat_interleave(torch.tensor(node_counts)),
            edge_cells=torch.from_numpy(np.concatenate([edges[kind] for kind in BINARY_EDGES])),
            edge_kinds=torch.repeat_interleave(edge_counts),
            wordnet=torch.from_numpy(wordnet),
            token_nodes=torch.from_numpy(token_nodes),
        )

    def _pool_node_vectors(
        self, starts: np.ndarray, ends: np.ndarray, tokens: np.ndarray
    ) -> torch.Tensor:
        """Return the node vectors: each mention's max-pooled tokens, then each of `tokens`."""
        token_indices = np.concatenate([*map(np.arange, starts, ends, strict=True), tokens])
        if self.vectors is None:
            vectors = torch.from_numpy(self.words.encoding.vectors[token_indices, -1]).float()
        else:
            vectors = self.vectors[token_indices]
        lengths = np.append(ends - starts, np.ones_like(tokens))
        bag_offsets = torch.from_numpy(lengths.cumsum() - lengths)
        return torch.nn.functional.embedding_bag(
            torch.arange(len(token_indices)), vectors, bag_offsets, mode="max"
        )
