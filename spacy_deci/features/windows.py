"""Splitting a document's words into overlapping windows that fit the encoder."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

MAX_SNAP_DISTANCE = 64
"""A window's start or end moves back by up to this many word pieces to a sentence boundary."""


class Window(NamedTuple):
    """The words from `start` to `end`, and where the neighbouring windows overlap them."""

    start: int
    end: int
    previous_end: int
    next_start: int

    def owns(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Return which pairs of this window's words it scores. Indices count from `start`.

        A pair that two windows hold belongs to the one that gives it more context.
        """
        low = np.minimum(first, second) + self.start
        high = np.maximum(first, second) + self.start
        in_previous = (high < self.previous_end) & (low + high < self.start + self.previous_end)
        in_next = (low >= self.next_start) & (low + high >= self.next_start + self.end)
        return ~(in_previous | in_next)


def split_windows(
    piece_counts: np.ndarray, boundaries: np.ndarray, *, size: int, overlap: int
) -> list[Window]:
    """Cover the words with windows of at most `size` pieces that share at least `overlap`.

    piece_counts: Each word's number of word pieces.
    boundaries: The indices of the words that start a sentence.
    """
    ranges = list(_split_ranges(np.append(0, piece_counts.cumsum()), boundaries, size, overlap))
    previous_ends = [0, *(end for _, end in ranges)]
    next_starts = [*(start for start, _ in ranges[1:]), len(piece_counts)]
    return [Window(*ranges[i], previous_ends[i], next_starts[i]) for i in range(len(ranges))]


def _split_ranges(
    offsets: np.ndarray, boundaries: np.ndarray, size: int, overlap: int
) -> Iterator[tuple[int, int]]:
    snap_distance = min(MAX_SNAP_DISTANCE, (size - overlap) // 4)

    def find_cut(offset: int) -> int:
        word = int(offsets.searchsorted(offset, "right")) - 1
        index = int(boundaries.searchsorted(word, "right")) - 1
        is_near = index >= 0 and offset - offsets[boundaries[index]] <= snap_distance
        return int(boundaries[index]) if is_near else word

    start, word_count = 0, len(offsets) - 1
    while start < word_count:
        if offsets[-1] - offsets[start] <= size:
            yield start, word_count
            return
        end = max(find_cut(offsets[start] + size), start + 1)
        yield start, end
        start = max(find_cut(offsets[end] - overlap), start + 1)
