"""`HeadFineTuner`: trains a pipeline's heads on the cached states of its frozen encoder."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path
from random import Random

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from tqdm import tqdm

from ...components.event_causality import EventCausality
from ...components.event_coref import EventCoref
from ...components.event_order import EventOrder
from ...components.head import Head, Instance
from ..evaluation.review import make_input_doc
from .link_head import BATCH_WORDS, REPLAY_BATCH_WORDS, fit_link_head
from .optimization import collate_instances, cycle_batches, get_module, minimize_loss

REPLAY_PATH = Path(__file__).with_name("replay.txt")
"""Model-written passages, one on each line in random order, on which the heads' previous outputs
are the target. They are the texts of corpus/fields/synthetic-*.jsonl."""

EPOCH_COUNT, MIN_STEP_COUNT = 20, 300
REPLAY_WORDS_PER_STEP = 200
AUXILIARY_STEP_SHARE, AUXILIARY_LEARN_RATE = 0.25, 5e-4

OPTIONAL_ATTRIBUTES: dict[type, str] = {EventCoref: "event_chains", EventOrder: "temporal_links"}
"""These heads are trained only if some document has a positive example for them."""


class HeadFineTuner:
    """Changes the heads of `nlp` in place. The parser and the encoder run once for each text."""

    def __init__(
        self, nlp: Language, references: Sequence[Doc], *, step_count: int | None, seed: int
    ) -> None:
        """references: All the gold Docs that `fit` and `predict` will be given.
        step_count: None trains for about EPOCH_COUNT epochs.
        """
        self.nlp, self.step_count, self.seed = nlp, step_count, seed
        self.heads = {name: stage for name, stage in nlp.pipeline if isinstance(stage, Head)}
        self.base_weights = {
            name: deepcopy(get_module(head).state_dict()) for name, head in self.heads.items()
        }
        inputs = [make_input_doc(nlp, reference) for reference in references]
        encoded = self._encode_docs(inputs, "Encoding documents")
        self.encoded = dict(zip(map(id, references), encoded, strict=True))
        texts = read_replay_texts(REPLAY_WORDS_PER_STEP * self._count_steps(references))
        replay = self._encode_docs(list(map(nlp.make_doc, texts)), "Encoding replay text")
        self.replay = list(map(Example, replay, self._run_heads(replay), strict=True))

    def predict(self, references: Sequence[Doc]) -> list[Example]:
        docs = self._run_heads([self.encoded[id(reference)] for reference in references])
        return list(map(Example, docs, references, strict=True))

    def fit(self, references: Sequence[Doc]) -> None:
        """Train each head for which `references` have annotations."""
        examples = [Example(self.encoded[id(reference)], reference) for reference in references]
        step_count, random = self._count_steps(references), Random(self.seed)
        for name, head in self.heads.items():
            get_module(head).load_state_dict(self.base_weights[name])
            attribute = OPTIONAL_ATTRIBUTES.get(type(head))
            if attribute and not any(reference._.get(attribute) for reference in references):
                continue
            if instances := _make_instances(head, examples):
                fit_head = (
                    fit_link_head if isinstance(head, EventCausality) else _fit_auxiliary_head
                )
                with torch.random.fork_rng():
                    torch.manual_seed(self.seed)
                    fit_head(
                        head, instances, _make_instances(head, self.replay), step_count, random
                    )

    def _count_steps(self, references: Sequence[Doc]) -> int:
        automatic = max(EPOCH_COUNT * sum(map(len, references)) // BATCH_WORDS, MIN_STEP_COUNT)
        return self.step_count or automatic

    def _encode_docs(self, docs: Sequence[Doc], description: str) -> list[Doc]:
        """Run the stages before the first head, which leave the word states on each Doc."""
        names = self.nlp.pipe_names
        stream = self.nlp.pipe(docs, disable=names[names.index(next(iter(self.heads))) :])
        encoded = []
        for doc in tqdm(stream, description, len(docs), unit=" docs", leave=False, disable=None):
            doc.tensor = np.zeros((0,), dtype=np.float32)
            encoded.append(doc)
        return encoded

    def _run_heads(self, encoded: Sequence[Doc]) -> list[Doc]:
        """Return copies of the `encoded` Docs with the heads' annotations."""
        others = [name for name in self.nlp.pipe_names if name not in self.heads]
        return list(self.nlp.pipe((doc.copy() for doc in encoded), disable=others))


def read_replay_texts(word_count: int) -> list[str]:
    """Return the first passages of REPLAY_PATH, with about `word_count` words in all."""
    texts = []
    for text in REPLAY_PATH.read_text(encoding="utf-8").splitlines():
        if word_count <= 0:
            break
        texts.append(text)
        word_count -= len(text.split())
    return texts


def _make_instances(head: Head, examples: Iterable[Example]) -> list[Instance]:
    return [instance for example in examples for instance in head.make_training_instances(example)]


def _fit_auxiliary_head(
    head: Head,
    gold: Sequence[Instance],
    replay: Sequence[Instance],
    step_count: int,
    random: Random,
) -> None:
    """Train the event, coreference or order head, with its own predictions as replay labels."""
    module = get_module(head)
    streams = [cycle_batches(gold, BATCH_WORDS, random)]
    streams += [cycle_batches(replay, REPLAY_BATCH_WORDS, random)] if replay else []

    def compute_loss() -> torch.Tensor:
        batches = map(next, streams)
        losses = [head.compute_loss(x, module(collate_instances(head, x))) for x in batches]
        return torch.stack(losses).sum()

    minimize_loss(
        compute_loss,
        list(module.parameters()),
        step_count=round(AUXILIARY_STEP_SHARE * step_count),
        learn_rate=AUXILIARY_LEARN_RATE,
        description=f"Training {head.name}",
    )
