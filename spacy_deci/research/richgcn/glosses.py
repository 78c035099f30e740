"""Vectors of WordNet's glosses, encoded on first use and stored in the cache directory."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
lazy import nltk
lazy from nltk.corpus import wordnet

from spacy_deci.features.wordnet.lexicon import load_lexicon
from spacy_deci.packaging.resources import ensure_nltk_data
from spacy_deci.util.cache import get_cache_directory
from spacy_deci.util.digests import compute_digest
from spacy_deci.util.errors import DeciError
from spacy_deci.util.files import write_atomically
from spacy_deci.util.hub import fetch_model

BATCH_SIZE = 64
MAX_PIECES = 48


class GlossCache:
    """The senses and gloss vectors of one encoder. `load_glosses` returns a shared instance."""

    def __init__(self, encoder: str) -> None:
        # NLTK reads corpora only from the directories on its search path.
        if (data_directory := str(ensure_nltk_data())) not in nltk.data.path:
            nltk.data.path.insert(0, data_directory)
        self.wordnet = wordnet
        self.source = fetch_model(encoder)
        self._senses: dict[tuple[str, str], list[str]] = {}
        try:
            self.width: int = AutoConfig.from_pretrained(self.source).hidden_size
        except OSError as error:
            raise DeciError(f"Can't load the gloss encoder {encoder}: {error}") from error
        path = get_cache_directory() / "glosses" / f"{compute_digest([encoder, self.width])}.npy"
        if not path.exists():
            with write_atomically(path) as temporary_path:
                shape = (len(load_lexicon()), self.width)
                np.lib.format.open_memmap(temporary_path, "w+", np.float16, shape)
        self._vectors = np.load(path, mmap_mode="r+")  # rows not yet encoded are zero

    def get_senses(self, lemma: str, pos: str) -> list[str]:
        """Return the synset names of `lemma`, sorted by descending frequency."""
        key = (lemma.lower(), pos)
        if key not in self._senses:
            self._senses[key] = list(
                dict.fromkeys(
                    wordnet_lemma.synset().name() for wordnet_lemma in self.wordnet.lemmas(*key)
                )
            )
        return self._senses[key]

    def get_vectors(self, senses: Sequence[str]) -> torch.Tensor:
        """Return each sense's gloss as a unit vector, (n, width)."""
        rows = load_lexicon().get_sense_ids(senses)
        is_missing = ~self._vectors[rows].any(1)
        missing = {
            rows[i]: self._format_gloss(senses[i]) for i in np.flatnonzero(is_missing).tolist()
        }
        by_length = sorted(missing, key=lambda row: len(missing[row]))
        for start in range(0, len(by_length), BATCH_SIZE):
            batch = by_length[start : start + BATCH_SIZE]
            self._vectors[batch] = self._encode_texts([missing[row] for row in batch])
        return torch.from_numpy(self._vectors[rows]).float()

    def _format_gloss(self, sense: str) -> str:
        synset = self.wordnet.synset(sense)
        return f"{', '.join(synset.lemma_names()[:4]).replace('_', ' ')}: {synset.definition()}"

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        return AutoTokenizer.from_pretrained(self.source), AutoModel.from_pretrained(self.source)

    @torch.no_grad()
    def _encode_texts(self, texts: list[str]) -> np.ndarray:
        tokenizer, model = self._model
        batch = tokenizer(
            texts, padding=True, truncation=True, max_length=MAX_PIECES, return_tensors="pt"
        )
        state_sums = (model(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
        return torch.nn.functional.normalize(state_sums).numpy()


@cache
def load_glosses(encoder: str) -> GlossCache:
    return GlossCache(encoder)
