"""The `event_detector` component, which sets `doc.spans["events"]`."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from spacy.tokens import Doc, Span, Token
from spacy.training import Example
from torch.nn.functional import binary_cross_entropy_with_logits

from spacy_deci.doc.gold import GoldAlignment, project_span
from spacy_deci.features.syntax.strengths import MEDIUM

from ..encoder.encoding import get_event_candidate_mask
from ..grammar.statement import get_statements
from ..graph.words import TokenArrays
from ..models.inputs import WordInputs
from .trainable import EventPipe, Outputs

BATCH_TOKEN_COUNT = 4096


class EventDetector(EventPipe):
    """Detects event head words, and adds the endpoints of causal statements.

    Existing events are not overwritten.
    """

    factory = "event_detector"

    def predict(self, docs: Iterable[Doc]) -> list[list[int] | None]:
        return [None if "events" in doc.spans else self._find_heads(doc) for doc in docs]

    def _find_heads(self, doc: Doc) -> list[int]:
        self.check_requirements(doc)
        candidates = np.flatnonzero(get_event_candidate_mask(doc))
        if not len(candidates):
            return []
        annotation = get_statements(doc)
        statements = (
            [
                statement
                for statement in annotation.statements
                if statement.is_factual and statement.strength >= MEDIUM
            ]
            if annotation
            else []
        )
        words = TokenArrays(doc)
        chunks = np.split(candidates, range(BATCH_TOKEN_COUNT, len(candidates), BATCH_TOKEN_COUNT))
        logits = torch.cat(
            [self.model.predict(words.extract_features(chunk))[0] for chunk in chunks]
        )
        heads = candidates[logits.sigmoid().cpu().numpy() >= self.threshold].tolist()
        return sorted(
            {
                *heads,
                *(
                    word.i
                    for statement in statements
                    for word in (statement.cause, statement.effect)
                ),
            }
        )

    def set_annotations(self, docs: Iterable[Doc], predictions: Iterable[list[int] | None]) -> None:
        for doc, heads in zip(docs, predictions, strict=True):
            if heads is not None:
                doc.spans["events"] = [_make_event_span(doc[head]) for head in heads]

    def make_training_instances(
        self, example: Example
    ) -> Iterator[tuple[WordInputs, torch.Tensor]]:
        """Yield the inputs and labels of the candidate tokens in the annotated stretches."""
        doc = example.predicted
        if "events" not in example.reference.spans:
            return
        self.check_requirements(doc)
        gold = GoldAlignment(example)
        tokens = np.flatnonzero(
            get_event_candidate_mask(doc) & gold.is_annotated(doc.to_array("IDX"))
        )
        if len(tokens):
            is_head = np.isin(tokens, [project_span(event, doc).root.i for event in gold.events])
            yield TokenArrays(doc).extract_features(tokens), torch.from_numpy(is_head).float()

    def compute_loss(self, outputs: Outputs, labels: torch.Tensor) -> torch.Tensor:
        return binary_cross_entropy_with_logits(outputs[0], labels, reduction="sum")


def _make_event_span(head: Token) -> Span:
    """Return the span of `head` and its adjacent particle, as in "broke out"."""
    has_particle = any(child.dep_ == "prt" and child.i == head.i + 1 for child in head.rights)
    return head.doc[head.i : head.i + 1 + has_particle]
