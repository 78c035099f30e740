"""Splitting a Doc into chunks of bounded size at sentence boundaries."""

from collections.abc import Iterator

import numpy as np
from spacy.tokens import Doc


def get_sentence_starts(doc: Doc) -> np.ndarray:
    """Return the index of each sentence's first token, followed by `len(doc)`."""
    inner = np.flatnonzero(doc.to_array("SENT_START")[1:] == 1) + 1
    return np.concatenate([[0], inner, [len(doc)]])


def pack_sentences(starts: np.ndarray, sizes: np.ndarray, limit: int) -> Iterator[tuple[int, int]]:
    """Yield (start, end) token ranges of whole sentences whose `sizes` sum to at most `limit`.

    A sentence over the limit is split. The ranges are as equal in size as the sentences allow.
    """
    cumulative_sizes = np.concatenate([[0], np.cumsum(sizes)])
    start = 0
    while start < len(sizes):
        remaining_size = max(cumulative_sizes[-1] - cumulative_sizes[start], 1)
        target_size = cumulative_sizes[start] + remaining_size / np.ceil(remaining_size / limit)
        max_end = max(
            int(np.searchsorted(cumulative_sizes, cumulative_sizes[start] + limit, "right")) - 1,
            start + 1,
        )
        low, high = np.searchsorted(starts, [start, max_end], "right")
        ends = starts[low:high][::-1]
        end = (
            int(ends[np.abs(cumulative_sizes[ends] - target_size).argmin()])
            if len(ends)
            else max_end
        )
        yield start, end
        start = end
