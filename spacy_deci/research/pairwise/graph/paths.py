"""Features of the dependency paths between the events of a sentence."""

import numpy as np
from torch import Tensor

from .words import TokenArrays, hash_features

MAX_PATH_DEPTH = 8
"""The number of tokens that a path is followed upward from each endpoint."""


def featurize_paths(
    words: TokenArrays, first: np.ndarray, second: np.ndarray
) -> tuple[Tensor, np.ndarray]:
    """Return the features of the paths between r pairs of tokens, `first` and `second`.

    The result is their feature IDs, (r, f), and the indices of each path's inner tokens and
    markers, (r, w), padded with -1.
    """
    rows = np.arange(len(first))
    left, right = _get_ancestors(words, first), _get_ancestors(words, second)
    is_common_ancestor = (left[:, :, None] == right[:, None, :]).reshape(
        len(rows), MAX_PATH_DEPTH * MAX_PATH_DEPTH
    )
    up, down = np.divmod(
        np.where(
            is_common_ancestor.any(1),
            is_common_ancestor.argmax(1),
            MAX_PATH_DEPTH * MAX_PATH_DEPTH - 1,
        ),
        MAX_PATH_DEPTH,
    )

    def featurize_branch(ancestors: np.ndarray, length: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the label, marker hash and marker index of the common ancestor's child, if any."""
        top, exists = ancestors[rows, np.maximum(length - 1, 0)], length > 0
        return (
            words.dep[top] * exists,
            words.get_marker_hashes(top) * exists,
            np.where(exists, words.marker[top], -1),
        )

    (left_dep, left_text, left_marker), (right_dep, right_text, right_marker) = (
        featurize_branch(left, up),
        featurize_branch(right, down),
    )
    features = hash_features(
        shape=np.minimum(up, 4) * 8 + np.minimum(down, 4),
        length=up + down,
        left_dep=left_dep,
        right_dep=right_dep,
        left_marker=left_text,
        right_marker=right_text,
        apex_tag=words.tag[left[rows, up]] * (up > 0) * (down > 0),
    )
    steps = np.arange(1, MAX_PATH_DEPTH)
    path_tokens = np.column_stack(
        [
            np.where(steps <= (up - (down == 0))[:, None], left[:, 1:], -1),
            np.where(steps < down[:, None], right[:, 1:], -1),
            left_marker,
            right_marker,
        ]
    )
    return features, path_tokens


def _get_ancestors(words: TokenArrays, tokens: np.ndarray) -> np.ndarray:
    """Return each token and its ancestors, (r, MAX_PATH_DEPTH), padded with the root."""
    levels = [tokens]
    for _ in range(MAX_PATH_DEPTH - 1):
        levels.append(words.head[levels[-1]])
    return np.stack(levels, 1)
