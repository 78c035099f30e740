"""A Doc's annotations as per-token arrays, and feature hashing."""

from functools import cached_property

import numpy as np
import torch
from spacy.strings import get_string_id
from spacy.symbols import advmod, agent, aux, auxpass, mark, prep
from spacy.tokens import Doc

from spacy_deci.features.wordnet.lexicon import load_lexicon

from ..encoder.encoding import get_encoding
from ..models.inputs import FEATURE_TABLE_SIZE, WordInputs


class TokenArrays:
    """The annotations of one Doc, as arrays with one entry per token."""

    def __init__(self, doc: Doc) -> None:
        encoding = get_encoding(doc)
        assert encoding is not None
        self.doc = doc
        self.encoding = encoding
        self.index = np.arange(len(doc))
        array = doc.to_array(
            ["HEAD", "DEP", "TAG", "LEMMA", "LOWER", "SENT_START", "IS_PUNCT", "IS_SPACE"]
        )
        columns = array.view(np.int64).T
        (
            head_offsets,
            self.dep,
            self.tag,
            self.lemma,
            self.lower,
            is_sent_start,
            is_punct,
            is_space,
        ) = columns
        self.head = self.index + head_offsets
        self.sentence = np.cumsum(is_sent_start == 1)
        self.is_word = (is_punct == 0) & (is_space == 0)
        self.sense = load_lexicon().get_sense_ids(doc._.word_senses)

    @cached_property
    def marker(self) -> np.ndarray:
        """The index of the preposition or conjunction that marks each token's phrase, or -1."""
        marker = np.full(len(self.index), -1)
        is_preposition = np.isin(self.dep, [prep, agent])
        has_preposition = is_preposition[self.head]
        marker[has_preposition] = self.head[has_preposition]
        marker[is_preposition] = self.index[is_preposition]
        is_infinitive_marker = (self.dep == aux) & (self.tag == hash_string("TO"))
        is_wh_adverb = (self.dep == advmod) & (self.tag == hash_string("WRB"))
        for is_marker in (is_infinitive_marker, is_wh_adverb, self.dep == mark):
            marker[self.head[is_marker]] = self.index[is_marker]
        return marker

    def get_marker_hashes(self, tokens: np.ndarray) -> np.ndarray:
        return np.where(self.marker[tokens] < 0, 0, self.lower[self.marker[tokens]])

    @cached_property
    def _auxiliary_hashes(self) -> np.ndarray:
        """The sum of the hashes of each token's auxiliaries, so that "had been" is one value."""
        hash_sums, is_auxiliary = np.zeros_like(self.lower), np.isin(self.dep, [aux, auxpass])
        np.add.at(hash_sums, self.head[is_auxiliary], self.lower[is_auxiliary])
        return hash_sums

    def get_tense_features(self, tokens: np.ndarray) -> dict[str, np.ndarray]:
        """Return the tense, aspect and mood features of `tokens` and of their heads."""
        heads = self.head[tokens]
        return {
            "auxiliaries": self._auxiliary_hashes[tokens],
            "tense": self._auxiliary_hashes[tokens] + self.tag[tokens],
            "head_tense": self._auxiliary_hashes[heads] + self.tag[heads] + self.dep[tokens],
        }

    def extract_features(self, tokens: np.ndarray, **extra_features: np.ndarray) -> WordInputs:
        """Return the vectors and the feature IDs of `tokens`."""
        features = hash_features(
            tag=self.tag[tokens],
            dep=self.dep[tokens],
            head_tag=self.tag[self.head[tokens]],
            marker=self.get_marker_hashes(tokens),
            lexname=load_lexicon().get_lexnames(self.sense[tokens]),
            **extra_features,
        )
        return WordInputs(torch.from_numpy(self.encoding.vectors[tokens]).float(), features)


def hash_features(**features: np.ndarray) -> torch.Tensor:
    """Hash f integer arrays of one shape to feature IDs, (..., f).

    Each keyword salts its hash, so renaming one changes the predictions of stored models.
    """
    salted = np.stack([values + hash_string(name) for name, values in features.items()], -1)
    hashes = salted.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(40)
    return torch.from_numpy(hashes.view(np.int64) % FEATURE_TABLE_SIZE)


def hash_string(text: str) -> np.int64:
    """Return spaCy's hash of `text` as a signed 64-bit integer."""
    return np.uint64(get_string_id(text)).view(np.int64)
