"""The `gloss_senses` component: word sense disambiguation against WordNet glosses."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.torch
import torch
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Example

from spacy_deci.components.word_senses import WORDNET_POS
from spacy_deci.research.pairwise.components.requirements import check_factory_requirements
from spacy_deci.research.pairwise.components.serialization import SingleFilePipe
from spacy_deci.research.pairwise.encoder.encoding import get_encoding
from spacy_deci.util.digests import compute_digest
from spacy_deci.util.errors import DeciError

from .glosses import GlossCache, load_glosses
from .sense_model import SenseInputs, SenseModule


class GlossSenses(SingleFilePipe):
    """Sets `doc._.word_senses` from the encoder's vectors. It requires NLTK's WordNet."""

    def __init__(self, name: str, *, gloss_encoder: str) -> None:
        self.name = name
        self.gloss_encoder = gloss_encoder
        self.module: SenseModule | None = None

    def __call__(self, doc: Doc) -> Doc:
        check_factory_requirements(doc, self.name, "gloss_senses")
        if self.module is None:
            raise DeciError(f"'{self.name}' has no weights yet. Call nlp.initialize() first.")
        glosses, encoding = load_glosses(self.gloss_encoder), get_encoding(doc)
        candidate_senses = [_list_senses(token, glosses) for token in doc]
        ranks = np.zeros(len(doc), dtype=np.int64)
        ambiguous_indices = [i for i, senses in enumerate(candidate_senses) if len(senses) > 1]
        if encoding and ambiguous_indices:
            vectors = encoding.vectors[ambiguous_indices, -1]
            inputs = make_sense_inputs(
                vectors, [candidate_senses[i] for i in ambiguous_indices], glosses
            )
            self._check_widths(inputs, self.module)
            with torch.no_grad():
                ranks[ambiguous_indices] = self.module(inputs).argmax(1).numpy()
        doc._.word_senses = [
            senses[rank] if senses else None
            for senses, rank in zip(candidate_senses, ranks, strict=True)
        ]
        return doc

    def _check_widths(self, inputs: SenseInputs, module: SenseModule) -> None:
        widths = (inputs.words.shape[1], inputs.glosses.shape[1])
        if widths != module.widths:
            raise DeciError(
                f"'{self.name}' was trained on word and gloss vectors of widths {module.widths}, "
                f"but got {widths}. Train it for these encoders with `deci workflow senses`."
            )

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        weights: Path | None = None,
    ) -> None:
        if weights is None or not Path(weights).is_file():
            raise DeciError(
                f"'{self.name}' found no weights file at {weights}. "
                "Train them with `spacy project run senses`."
            )
        self.from_bytes(Path(weights).read_bytes())

    def compute_fingerprint(self) -> object:
        return [self.gloss_encoder, compute_digest(self.to_bytes())]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return safetensors.torch.save(self.module.state_dict()) if self.module else b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        if data:
            weights = safetensors.torch.load(data)
            gloss_width, vector_width = weights["project.1.weight"].shape
            self.module = SenseModule(vector_width=vector_width, gloss_width=gloss_width).eval()
            self.module.load_state_dict(weights)
        return self


def make_sense_inputs(
    vectors: np.ndarray, candidate_senses: Sequence[Sequence[str]], glosses: GlossCache
) -> SenseInputs:
    """Return the model input for n words, given their (n, encoder width) `vectors`."""
    gloss_indices: dict[str, int] = {}
    candidates = np.full((len(candidate_senses), max(map(len, candidate_senses))), -1)
    for i, senses in enumerate(candidate_senses):
        candidates[i, : len(senses)] = [
            gloss_indices.setdefault(sense, len(gloss_indices)) for sense in senses
        ]
    words = torch.from_numpy(vectors).float()
    return SenseInputs(
        words, glosses.get_vectors(list(gloss_indices)), torch.from_numpy(candidates)
    )


def _list_senses(token: Token, glosses: GlossCache) -> list[str]:
    pos = WORDNET_POS.get(token.pos_)
    if pos is None:
        return []
    return glosses.get_senses(token.lemma_, pos) or glosses.get_senses(token.text, pos)
