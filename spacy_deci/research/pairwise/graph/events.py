"""Splits a Doc's events into the overlapping windows in which their pairs are scored."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from spacy.tokens import Span

from spacy_deci.doc.storage import get_offsets
from spacy_deci.util.errors import DeciError

MAX_TOKEN_DISTANCE = 400
MAX_EVENT_DISTANCE = 64
"""Two events are a candidate pair if they are within both of these distances."""

DENSE_TOKEN_COUNT = 128
DENSE_EVENT_DISTANCE = 4
"""The event distance limit where MAX_EVENT_DISTANCE events lie within DENSE_TOKEN_COUNT tokens.

Prose is never that dense, and the limit bounds the cost of lists.
"""

MAX_DOCUMENT_LENGTH = 4000
"""The maximum number of tokens in a Doc that is processed as a single window."""

CONTEXT_TOKEN_COUNT = 40
"""A window extends to its outer sentence boundaries by at most this many tokens."""


class EventWindow(NamedTuple):
    """A run of n consecutive events.

    spans, heads: The events and their head token indices, in text order.
    tokens: The token range of their context.
    candidate_mask: (n, n) The pairs of distinct events within the distance limits.
    assigned_mask: (n, n) The pairs that this window scores, with the earlier event as the row.
    """

    spans: list[Span]
    heads: np.ndarray
    tokens: slice
    candidate_mask: np.ndarray
    assigned_mask: np.ndarray


def make_event_windows(events: Iterable[Span], sentence_ids: np.ndarray) -> Iterator[EventWindow]:
    """Yield windows such that each candidate pair is assigned to exactly one.

    sentence_ids: The sentence index of each token.
    """
    spans, heads = _sort_events(events)
    indices = np.arange(len(heads))
    is_dense = _find_dense_events(heads)
    max_distances = np.where(is_dense, DENSE_EVENT_DISTANCE, MAX_EVENT_DISTANCE)
    candidate_ends = np.minimum(
        heads.searchsorted(heads + MAX_TOKEN_DISTANCE, "right"), indices + max_distances + 1
    )
    candidate_ends = np.maximum.accumulate(candidate_ends)
    start = 0
    while start < len(heads):
        end = int(candidate_ends[candidate_ends[start] - 1])
        if is_dense[start]:  # amortizes the fixed cost of a window
            end = max(end, min(start + 10 * DENSE_EVENT_DISTANCE, len(heads)))
        next_start = int(candidate_ends.searchsorted(end, "right"))
        window_indices = indices[start:end]
        forward_mask = (window_indices[:, None] < window_indices) & (
            window_indices < candidate_ends[window_indices, None]
        )
        assigned_mask = forward_mask & (window_indices[:, None] < next_start)
        if assigned_mask.any():
            first, last = heads[start], heads[end - 1]
            tokens = slice(
                int(
                    max(sentence_ids.searchsorted(sentence_ids[first]), first - CONTEXT_TOKEN_COUNT)
                ),
                int(
                    min(
                        sentence_ids.searchsorted(sentence_ids[last], "right"),
                        last + 1 + CONTEXT_TOKEN_COUNT,
                    )
                ),
            )
            yield EventWindow(
                spans[start:end],
                heads[start:end],
                tokens,
                forward_mask | forward_mask.T,
                assigned_mask,
            )
        start = next_start


def _find_dense_events(heads: np.ndarray) -> np.ndarray:
    """Return a mask of the events in a run of MAX_EVENT_DISTANCE in DENSE_TOKEN_COUNT tokens."""
    starts = np.flatnonzero(
        heads[MAX_EVENT_DISTANCE:] - heads[:-MAX_EVENT_DISTANCE] <= DENSE_TOKEN_COUNT
    )
    indices = np.arange(len(heads))
    return starts.searchsorted(indices, "right") > starts.searchsorted(indices - MAX_EVENT_DISTANCE)


def make_document_window(events: Iterable[Span], token_count: int) -> EventWindow:
    """Return one window with every token and every pair, as the RichGCN paper's model requires."""
    if token_count > MAX_DOCUMENT_LENGTH:
        raise DeciError(
            f"The RichGCN graph is quadratic in length, so a Doc can have at most "
            f"{MAX_DOCUMENT_LENGTH:,} tokens, but this Doc has {token_count:,}. "
            "Split it, or use en_deci."
        )
    spans, heads = _sort_events(events)
    off_diagonal = ~np.eye(len(spans), dtype=bool)
    return EventWindow(spans, heads, slice(0, token_count), off_diagonal, np.triu(off_diagonal))


def _sort_events(events: Iterable[Span]) -> tuple[list[Span], np.ndarray]:
    """Return the distinct events and their head token indices, sorted by head."""
    distinct = {get_offsets(span): span for span in events if len(span)}
    ordered = sorted((span.root.i, key) for key, span in distinct.items())
    heads = np.array([head for head, _ in ordered], dtype=np.int64)
    return [distinct[key] for _, key in ordered], heads


class ChainIndex:
    """Maps mentions to the indices of their coreference chains."""

    def __init__(self, chains: Iterable[Iterable[Span]]) -> None:
        self.chain_indices = {
            get_offsets(span): i for i, chain in enumerate(chains) for span in chain
        }

    def get_coreference_mask(self, spans: Iterable[Span]) -> np.ndarray:
        """Return an (n, n) mask of the `spans` that corefer, including the diagonal."""
        chain_ids = np.array(
            [self.chain_indices.get(get_offsets(span), -1 - i) for i, span in enumerate(spans)]
        )
        return chain_ids[:, None] == chain_ids
