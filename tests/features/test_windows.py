import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_deci.features.encoding import group_by_length
from spacy_deci.features.pieces import MAX_WORD_PIECES
from spacy_deci.features.windows import split_windows


@given(st.data(), st.integers(4 * MAX_WORD_PIECES, 120), st.floats(0, 0.3))
def test_each_near_pair_has_exactly_one_window(data, size, overlap_share):
    counts = np.array(data.draw(st.lists(st.integers(1, MAX_WORD_PIECES), max_size=120)), int)
    boundaries = np.array(sorted(data.draw(st.sets(st.integers(0, len(counts))))), int)
    overlap = int(size * overlap_share)
    owner_counts = np.zeros((len(counts), len(counts)), int)
    for window in split_windows(counts, boundaries, size=size, overlap=overlap):
        words = slice(window.start, window.end)
        assert counts[words].sum() <= size
        indices = np.arange(window.end - window.start)
        owner_counts[words, words] += window.owns(indices[:, None], indices)
    starts = counts.cumsum() - counts
    assert owner_counts.max(initial=0) <= 1
    assert (owner_counts[np.abs(starts[:, None] - starts) <= overlap] == 1).all()


def test_windows_end_at_sentence_boundaries():
    windows = split_windows(np.ones(300, int), np.arange(0, 300, 7), size=100, overlap=20)
    assert all(window.start % 7 == window.end % 7 == 0 for window in windows[:-1])


@given(st.lists(st.integers(1, 300)), st.integers(1, 1000))
def test_batches_hold_each_index_once_within_the_size(lengths, max_size):
    batches = list(group_by_length(lengths, max_size))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[i] for i in batch) <= max_size
