"""Trains and scores the word sense model on SemCor."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import spacy
import srsly
import torch
from spacy.tokens import Doc
from spacy.util import load_config
from spacy.vocab import Vocab
from tqdm import tqdm

from spacy_deci.packaging.resources import ensure_nltk_data
from spacy_deci.research.pairwise.encoder.encoding import get_encoding
from spacy_deci.util.errors import DeciError
from spacy_deci.util.files import write_atomically

from .gloss_senses import make_sense_inputs
from .glosses import GlossCache, load_glosses
from .semcor import list_semcor_files, read_semcor
from .sense_model import SenseInputs, SenseModule

EPOCHS = 4
BATCH_SIZE = 256
LEARN_RATE = 0.002
SPLIT_SEED = 0


class SenseDataset:
    """The sense-tagged words of some SemCor documents.

    inputs, ranks: The model input and the gold sense rank of each ambiguous word.
    document_indices: The document of each ambiguous word.
    word_counts: The number of tagged words in each document.
    """

    def __init__(self, paths: Sequence[Path], encode: Callable[[Doc], Doc], glosses: GlossCache):
        vectors, candidate_senses, ranks, document_indices = [], [], [], []
        self.word_counts = np.zeros(len(paths), dtype=np.int64)
        for index, path in enumerate(tqdm(paths, "Encoding SemCor", delay=10, mininterval=5)):
            doc, tagged = read_semcor(path, Vocab())
            encoding = get_encoding(encode(doc))
            assert encoding is not None
            for word in tagged:
                senses = glosses.get_senses(word.lemma, word.pos)
                self.word_counts[index] += word.rank < len(senses)
                if len(senses) > max(word.rank, 1):
                    vectors.append(encoding.vectors[word.token_index, -1].copy())
                    candidate_senses.append(senses)
                    ranks.append(word.rank)
                    document_indices.append(index)
        self.inputs = make_sense_inputs(np.stack(vectors), candidate_senses, glosses)
        self.ranks, self.document_indices = torch.tensor(ranks), np.array(document_indices)

    def get_batch(self, rows: torch.Tensor) -> SenseInputs:
        words, glosses, candidates = self.inputs
        return SenseInputs(words[rows], glosses, candidates[rows])

    def count_errors(self, module: SenseModule | None) -> np.ndarray:
        """Return each document's error count. If `module` is None, predict the first sense."""
        predicted_ranks = torch.zeros_like(self.ranks)
        if module is not None:
            with torch.no_grad():
                batches = torch.arange(len(predicted_ranks)).split(BATCH_SIZE)
                predicted_ranks = torch.cat(
                    [module(self.get_batch(rows)).argmax(1) for rows in batches]
                )
        is_error = (predicted_ranks != self.ranks).numpy()
        return np.bincount(self.document_indices[is_error], minlength=len(self.word_counts))


def run_senses(
    config_path: Path,
    weights_path: Path,
    metrics_path: Path,
    train_count: int,
    test_count: int,
    seed: int,
) -> dict[str, Any]:
    """Train the sense model on a config's pretrained encoders, and save its weights and scores."""
    components = load_config(config_path)["components"]
    nlp = spacy.blank("en")
    settings = dict(components["transformer"])
    encoder = nlp.add_pipe(settings.pop("factory"), config=settings)
    nlp.initialize()
    glosses = load_glosses(components["word_senses"]["gloss_encoder"])
    train_data, test_data = (
        SenseDataset(paths, encoder, glosses)
        for paths in split_semcor(list_semcor_files(ensure_nltk_data()), train_count, test_count)
    )
    module = train_senses(train_data, seed)
    scores = score_senses(module, test_data)
    with write_atomically(weights_path) as temporary_path:
        safetensors.torch.save_file(module.state_dict(), temporary_path)
    with write_atomically(metrics_path) as temporary_path:
        srsly.write_json(temporary_path, scores)
    return scores


def score_senses(module: SenseModule, dataset: SenseDataset) -> dict[str, Any]:
    word_count, model_errors, baseline_errors = (
        int(dataset.word_counts.sum()),
        dataset.count_errors(module),
        dataset.count_errors(None),
    )
    return {
        "words": word_count,
        "ambiguous_words": len(dataset.ranks),
        "first_sense": 1 - int(baseline_errors.sum()) / word_count,
        "glosses": 1 - int(model_errors.sum()) / word_count,
        "documents_better": int((model_errors < baseline_errors).sum()),
    }


def split_semcor(
    paths: Sequence[Path], train_count: int, test_count: int
) -> tuple[list[Path], list[Path]]:
    """Sample training and test documents. The test sample does not depend on `train_count`."""
    if min(train_count, test_count) < 1 or train_count + test_count > len(paths):
        raise DeciError(
            f"Cannot sample {train_count} training and {test_count} test documents "
            f"from SemCor's {len(paths)}."
        )
    shuffled = random.Random(SPLIT_SEED).sample(list(paths), len(paths))
    return shuffled[test_count : test_count + train_count], shuffled[:test_count]


def train_senses(dataset: SenseDataset, seed: int = 0) -> SenseModule:
    torch.manual_seed(seed)
    words, glosses, _ = dataset.inputs
    module = SenseModule(vector_width=words.shape[1], gloss_width=glosses.shape[1])
    module.standardize.fit(words)
    batches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(words)).split(BATCH_SIZE)]
    optimizer = torch.optim.AdamW(module.parameters(), LEARN_RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, len(batches))
    for rows in batches:
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(
            module(dataset.get_batch(rows)), dataset.ranks[rows]
        ).backward()
        optimizer.step()
        schedule.step()
    return module.eval()
