"""The event pair features that the coreference, order and causality components share."""

from functools import cached_property

import numpy as np
import torch
from spacy.symbols import amod, dobj, nsubj, nsubjpass, pobj, poss
from spacy.tokens import Doc, Span

from spacy_deci.features.wordnet.lexicon import load_lexicon

from ..models.inputs import PairInputs
from .events import EventWindow
from .paths import featurize_paths
from .words import TokenArrays, hash_features

STEM_LENGTH = 5
"""Lemmas with a common prefix of this length count as related: explode, explosion."""


class PairFeaturizer:
    """Computes the pair features of the windows of one Doc."""

    def __init__(self, doc: Doc) -> None:
        self.words = TokenArrays(doc)
        self.entity_chains: list[list[Span]] = doc._.entity_chains

    @cached_property
    def referent_ids(self) -> np.ndarray:
        """An ID for each token's referent: its entity chain, or else its lemma."""
        referent_ids = self.words.lemma.copy()
        for chain in self.entity_chains:
            referent_ids[[mention.root.i for mention in chain]] = chain[0].root.i
        return referent_ids

    def extract_features(self, window: EventWindow, **event_features: np.ndarray) -> PairInputs:
        """Return the features of every pair in `window`, with additional `event_features`."""
        words, heads = self.words, window.heads
        sentence_ids, positions = words.sentence[heads], np.arange(len(heads))
        lemmas = [words.doc[head].lemma_.lower() for head in heads.tolist()]
        same_lemma, same_sentence = (
            _compare_pairwise(np.array(lemmas)),
            _compare_pairwise(sentence_ids),
        )
        distances = hash_features(
            sentences=_bucket_logarithmically(sentence_ids - sentence_ids[:, None], 2),
            tokens=_bucket_logarithmically(heads - heads[:, None], 1.5),
            events=_bucket_logarithmically(positions - positions[:, None], 1.5),
        )
        similarities = [
            same_lemma,
            _compare_pairwise(words.lower[heads]),
            _compare_pairwise(np.array([lemma[:STEM_LENGTH] for lemma in lemmas])),
            _compare_pairwise(words.sense[heads]) & (words.sense[heads] >= 0),
            load_lexicon().compute_lin_similarity(words.sense[heads]),
            *self._compute_context_overlaps(window),
        ]
        attention_cells, attention = words.encoding.get_pair_attention(heads)
        first, second = np.nonzero(same_sentence & window.candidate_mask)
        paths, path_tokens = featurize_paths(words, heads[first], heads[second])
        is_in_window = (path_tokens >= window.tokens.start) & (path_tokens < window.tokens.stop)
        return PairInputs(
            events=words.extract_features(
                heads,
                repeats=_bucket_logarithmically(same_lemma.sum(1), 1.5),
                neighbours=_bucket_logarithmically(same_sentence.sum(1), 2),
                place=_bucket_logarithmically(np.tril(same_sentence).sum(1), 2),
                **event_features,
            ),
            distances=distances,
            similarities=torch.from_numpy(2 * np.stack(similarities, -1, dtype=np.float32)),
            attention_cells=torch.from_numpy(attention_cells),
            attention=torch.from_numpy(attention).float(),
            path_cells=torch.from_numpy(first * len(heads) + second),
            paths=paths,
            path_words=torch.from_numpy(
                np.where(is_in_window, path_tokens - window.tokens.start, -1)
            ),
        )

    def _compute_context_overlaps(self, window: EventWindow) -> list[np.ndarray]:
        """Return the (n, n) overlaps of the events' arguments, sentences and nearby words."""
        words, heads = self.words, window.heads[:, None]
        tokens = words.index[window.tokens]
        dep, head = words.dep[tokens], words.head[tokens]
        is_argument = np.isin(dep, [nsubj, nsubjpass, dobj, poss, amod, pobj])
        arguments = is_argument & (np.where(dep == pobj, words.head[head], head) == heads)
        is_content = is_argument | (words.sense[tokens] >= 0)
        sentence_words = is_content & (words.sentence[tokens] == words.sentence[heads])
        nearby_words = is_content & (np.abs(tokens - heads) <= 5) & (tokens != heads)
        referents = np.unique(self.referent_ids[tokens], return_inverse=True)[1]
        return [
            _compute_set_cosines(token_mask, referents)
            for token_mask in (arguments, sentence_words, nearby_words)
        ]


def _compare_pairwise(values: np.ndarray) -> np.ndarray:
    return values[:, None] == values


def _bucket_logarithmically(values: np.ndarray, resolution: float) -> np.ndarray:
    return np.sign(values) * np.ceil(resolution * np.log1p(np.abs(values))).astype(np.int64)


def _compute_set_cosines(token_masks: np.ndarray, token_ids: np.ndarray) -> np.ndarray:
    """Return the cosine similarities of n sets of `token_ids`, given as (n, tokens) masks."""
    bags = torch.zeros(len(token_masks), len(token_ids))
    rows, columns = np.nonzero(token_masks)
    bags[rows, token_ids[columns]] = 1
    bags = torch.nn.functional.normalize(bags)
    return (bags @ bags.T).numpy()
