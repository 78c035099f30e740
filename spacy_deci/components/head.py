"""The base class of the trainable stages that read the encoder's word states."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..features.encoding import (
    EncodedWindow,
    Encoding,
    collate_words,
    get_encoding,
    get_max_batch_size,
    group_by_length,
)
from ..models.batch import WordBatch
from ..util.errors import DeciError
from .encoder_files import SHIPPED_DIRECTORY, SHIPPED_NAME
from .word_encoder import WordEncoder

LOSS_SCALE = 100
"""Losses are sums over a batch, divided by its number of words and multiplied by this."""


class Instance(NamedTuple):
    """One window, with the arrays that a head reads and, in training, its targets."""

    encoded: EncodedWindow
    inputs: Any = None
    targets: Any = None


class Head(TrainablePipe):
    """A subclass turns Docs and Examples into Instances. This class batches them by length."""

    module_settings: ClassVar[dict[str, Any]] = {}

    def __init__(
        self, vocab: Vocab, model: Model, name: str, *, threshold: float, scorer: Callable | None
    ) -> None:
        if not 0 <= threshold <= 1:
            raise DeciError(f"Expected a threshold from 0 to 1 for '{name}', but got {threshold}.")
        self.vocab = vocab
        self.model = model
        self.name = name
        self.threshold = threshold
        self.scorer = scorer
        self.cfg: dict[str, Any] = {}

    def __call__(self, doc: Doc) -> Doc:
        """Leave errors to `Language`, which calls the error handler and keeps the Doc. spaCy's
        `TrainablePipe` would return None after a handler that does not raise."""
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def make_training_instances(self, example: Example) -> Iterator[Instance]:
        raise NotImplementedError

    def collate(self, instances: Sequence[Instance], words: WordBatch, dropout: float) -> Any:
        """Return the module's input for a batch."""
        raise NotImplementedError

    def compute_loss(self, instances: Sequence[Instance], scores: Any) -> torch.Tensor:
        """Return the loss, summed over a batch."""
        raise NotImplementedError

    def split_scores(self, instances: Sequence[Instance], scores: Any) -> Iterable[Any]:
        """Return each instance's predictions, as arrays on the CPU."""
        raise NotImplementedError

    def require_encoding(self, doc: Doc) -> Encoding:
        if (encoding := get_encoding(doc)) is None:
            raise DeciError(
                f"'{self.name}' needs the encoder's output, which this Doc lacks. Add the "
                "'transformer' component before it, and after any component that retokenises."
            )
        return encoding

    def predict_instances(self, groups: Sequence[Sequence[Instance]]) -> list[list[Any]]:
        """Run the model on several Docs' instances. The result has the shape of `groups`."""
        instances = [instance for group in groups for instance in group]
        results: dict[int, Any] = {}
        for indices, batch, inputs in self._make_batches(instances, 0.0):
            scores = self.model.predict(inputs)
            results.update(zip(indices, self.split_scores(batch, scores), strict=True))
        ordered = map(results.__getitem__, range(len(instances)))
        return [[next(ordered) for _ in group] for group in groups]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the examples that have this stage's annotation, and skip the rest."""
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        weight = LOSS_SCALE / max(sum(map(len, examples)), 1)
        instances = [x for example in examples for x in self.make_training_instances(example)]
        for _, batch, inputs in self._make_batches(instances, drop):
            scores, backprop = self.model.begin_update(inputs)
            loss, gradients = self.get_loss(batch, scores)
            backprop([None if gradient is None else weight * gradient for gradient in gradients])
            losses[self.name] += weight * loss
        if sgd is not None:
            self.finish_update(sgd)
        return losses

    def get_loss(
        self, examples: Sequence[Instance], scores: Any
    ) -> tuple[float, list[torch.Tensor | None]]:
        """Return a batch's loss, and its gradient for each of the model's output tensors."""
        is_tuple = isinstance(scores, tuple)
        leaves = [
            tensor.detach().requires_grad_(tensor.is_floating_point())
            for tensor in (scores if is_tuple else [scores])
        ]
        loss = self.compute_loss(examples, type(scores)(*leaves) if is_tuple else leaves[0])
        loss.backward()
        return loss.item(), [leaf.grad for leaf in leaves]

    def _make_batches(
        self, instances: Sequence[Instance], dropout: float
    ) -> Iterator[tuple[list[int], list[Instance], Any]]:
        device = self.model.shims[0].device  # type: ignore[attr-defined]
        lengths = [len(instance.encoded.states) for instance in instances]
        for indices in group_by_length(lengths, get_max_batch_size(device)):
            batch = [instances[index] for index in indices]
            words = collate_words([instance.encoded for instance in batch], device)
            yield indices, batch, self.collate(batch, words, dropout)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        weights: str | None = None,
    ) -> None:
        """Build the model to fit the pipeline's encoder.

        weights: The directory of a saved pipeline to start from, or SHIPPED_NAME.
        """
        if weights is not None:
            directory = SHIPPED_DIRECTORY if weights == SHIPPED_NAME else Path(weights)
            self.from_disk(directory / self.name, exclude=["vocab"])
            return
        stages = [stage for _, stage in nlp.components] if nlp else []
        encoder = next((stage for stage in stages if isinstance(stage, WordEncoder)), None)
        if encoder is None:
            raise DeciError(f"'{self.name}' needs a 'transformer' component before it.")
        width = encoder.weights.config.hidden_size
        self.model.initialize(X={"input_width": width, **self.module_settings})
