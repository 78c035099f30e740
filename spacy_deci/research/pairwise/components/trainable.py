"""The base class of the trainable event components."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import Any

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from spacy_deci.util.errors import DeciError

from .requirements import check_factory_requirements

SAMPLE_SIZE = 48
"""The number of training instances that the input standardization is fitted on."""

Outputs = tuple[torch.Tensor, ...]


class EventPipe(TrainablePipe):
    """A trainable component that processes one Doc at a time, so batching never changes a score.

    Subclasses implement `make_training_instances` and `compute_loss`.
    """

    factory: str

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

    def make_training_instances(self, example: Example) -> Iterator[tuple[Any, Any]]:
        """Yield the (model input, labels) pairs of `example`."""
        raise NotImplementedError

    def compute_loss(self, outputs: Outputs, labels: Any) -> torch.Tensor:
        """Return the loss of one training instance."""
        raise NotImplementedError

    def check_requirements(self, doc: Doc, ignore: Collection[str] = ()) -> None:
        check_factory_requirements(doc, self.name, self.factory, ignore)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1) -> Iterator[Doc]:
        return super().pipe(stream, batch_size=1)  # limits the encodings in memory

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        instances = (
            instance
            for example in get_examples()
            for instance in self.make_training_instances(example)
        )
        sample = [inputs for inputs, _ in islice(instances, SAMPLE_SIZE)]
        if not sample:
            raise DeciError(f"The training data has no annotations for '{self.name}'.")
        self.model.initialize(X=sample)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Update the model on a batch. `drop` is ignored: dropout is an architecture setting."""
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        for inputs, labels in self.make_batch_instances(list(examples)):
            outputs, backprop = self.model.begin_update(inputs)
            loss, gradients = self.get_loss(labels, outputs)
            backprop(gradients)
            losses[self.name] += loss
        if sgd is not None:
            self.finish_update(sgd)
        return losses

    def make_batch_instances(self, examples: list[Example]) -> Iterator[tuple[Any, Any]]:
        """Yield a batch's training instances. Each is backpropagated before the next is made."""
        for example in examples:
            yield from self.make_training_instances(example)

    def get_loss(self, labels: Any, outputs: Outputs) -> tuple[float, Outputs]:
        """Return the loss of one training instance, and its gradient for each output."""
        leaves = tuple(output.detach().cpu().requires_grad_() for output in outputs)
        loss = self.compute_loss(leaves, labels)
        gradients = torch.autograd.grad(loss, leaves)
        return loss.item(), tuple(gradient.to(outputs[0].device) for gradient in gradients)
