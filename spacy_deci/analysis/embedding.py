"""`EmbeddingCache`: the sentence embeddings of the phrases in one analysis."""

from collections.abc import Iterable, Sequence

import numpy as np

from .sentence_encoder import WIDTH, load_sentence_encoder


class EmbeddingCache:
    """Embeds each distinct text once, and loads the model only when there is a text to embed."""

    def __init__(self) -> None:
        self._vectors: dict[str, np.ndarray] = {}

    def add_texts(self, texts: Iterable[str]) -> None:
        """Embed those of `texts` that are new."""
        if missing := sorted({text for text in texts if text not in self._vectors}):
            vectors = load_sentence_encoder().encode_texts(missing)
            self._vectors.update(zip(missing, vectors, strict=True))

    def embed_text(self, text: str) -> np.ndarray:
        """Return a unit vector, (WIDTH,)."""
        if text not in self._vectors:
            self.add_texts([text])
        return self._vectors[text]

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Return unit vectors, (len(texts), WIDTH)."""
        self.add_texts(texts)
        return np.array([self._vectors[text] for text in texts], np.float32).reshape(-1, WIDTH)

    def compare_pairs(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """Return the cosine similarity of each pair of texts."""
        self.add_texts(text for pair in pairs for text in pair)
        return [float(self._vectors[first] @ self._vectors[second]) for first, second in pairs]
