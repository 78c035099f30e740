"""Clusters event mentions into chains, and stores their pairwise coreference probabilities.

`event_causality` reads the probabilities. They are invalidated when the events or chains change.
"""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc, Span

from spacy_deci.doc.storage import SharedBlock, get_offsets, read_blocks, write_block

from .events import EventWindow

BLOCK_NAME = "deci_coreference_scores"


class MentionClusterer:
    """Clusters mentions greedily in text order.

    A mention joins the chain with the highest mean coreference probability, if that reaches
    `threshold`.
    """

    def __init__(self, threshold: float) -> None:
        self.threshold = threshold
        self.scores: list[np.ndarray] = []
        self.members: list[list[Span]] = []
        self.chain_indices: dict[tuple[int, int], int] = {}

    def add_window(self, window: EventWindow, scores: np.ndarray) -> None:
        """Assign each unassigned mention of `window` to a chain, given (n, n) `scores`."""
        self.scores.append(scores * window.candidate_mask + np.eye(len(scores), dtype=np.float32))
        chain_ids = np.array(
            [self.chain_indices.get(get_offsets(span), -1) for span in window.spans]
        )
        for index in np.flatnonzero(chain_ids < 0):
            antecedents = np.flatnonzero(window.candidate_mask[index, :index])
            candidate_ids, inverse = np.unique(chain_ids[antecedents], return_inverse=True)
            means = np.bincount(inverse, scores[antecedents, index]) / np.bincount(inverse)
            if len(means) and means.max() >= self.threshold:
                chain_ids[index] = candidate_ids[means.argmax()]
            else:
                chain_ids[index] = len(self.members)
                self.members.append([])
            self.members[chain_ids[index]].append(window.spans[index])
            self.chain_indices[get_offsets(window.spans[index])] = int(chain_ids[index])

    def get_chains(self) -> list[list[Span]]:
        return [members for members in self.members if len(members) > 1]


def set_coreference_scores(doc: Doc, scores: Sequence[np.ndarray] | None) -> None:
    """Store a probability matrix for each of the Doc's event windows. None removes them."""
    write_block(
        doc,
        BLOCK_NAME,
        SharedBlock(scores=scores, state=_hash_annotations(doc)) if scores else None,
    )


def get_coreference_scores(doc: Doc) -> Sequence[np.ndarray] | None:
    """Return the stored matrices, or None if the events or chains have changed."""
    blocks = read_blocks(doc, BLOCK_NAME)
    if len(blocks) == 1 and blocks[0][1]["state"] == _hash_annotations(doc):
        return blocks[0][1]["scores"]
    return None


def _hash_annotations(doc: Doc) -> int:
    groups = [doc.spans["events"], *doc._.event_chains]
    return hash(
        tuple(tuple((*get_offsets(span), span.root.i) for span in group) for group in groups)
    )
