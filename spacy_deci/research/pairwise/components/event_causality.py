"""The `event_causality` component, which sets `doc._.causal_links`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from spacy_deci.components.requirements import require_components
from spacy_deci.doc.gold import GoldAlignment
from spacy_deci.doc.links import CausalLink
from spacy_deci.doc.storage import read_blocks
from spacy_deci.training.evaluation.examples import make_example
from spacy_deci.util.errors import DeciError

from ..encoder.encoding import set_encoding
from ..grammar.calibration import LinkEvidence, compute_link_score
from ..grammar.links import merge_evidence
from ..grammar.statement import Statement, StatementAnnotation, get_statements, set_statements
from ..graph.coreference import get_coreference_scores, set_coreference_scores
from ..graph.events import ChainIndex, EventWindow, make_document_window, make_event_windows
from ..graph.interaction import GraphBuilder
from ..graph.pairs import PairFeaturizer
from ..graph.statements import StatementFeaturizer
from ..graph.timeline import TemporalLinkIndex, add_order_features
from ..models.causality import BACKWARD, FORWARD
from ..models.inputs import CausalityInputs, GraphOnlyInputs
from .listener import track_encoder_gradients
from .trainable import EventPipe, Outputs

DEFAULT_SCHEME = "default"

MIN_CALIBRATED_PROBABILITY = 0.3
"""The lowest model probability in the data that calibration weights were fitted on."""

Inputs = CausalityInputs | GraphOnlyInputs

Labels = tuple[torch.Tensor, torch.Tensor]
"""The loss mask, (n, n, schemes), and the correct classes of its k outputs, (k, 3)."""


class EventCausality(EventPipe):
    """Predicts causal links, and then removes the intermediate data from the Doc.

    The model has one output for each annotation scheme in its training data.

    schemes: The schemes whose maximum probability is a pair's score. None selects all but
        `auxiliary`.
    auxiliary: The schemes that only train the shared layers.
    """

    factory = "event_causality"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        threshold: float,
        scorer: Callable | None,
        schemes: list[str] | None,
        auxiliary: list[str],
    ) -> None:
        super().__init__(vocab, model, name, threshold=threshold, scorer=scorer)
        self.schemes = schemes
        self.auxiliary = auxiliary
        self.cfg.update(labels=[], across_sentences=[])

    @property
    def labels(self) -> tuple[str, ...]:
        """The schemes that the model was trained on."""
        return tuple(self.cfg["labels"])

    @property
    def reads_order(self) -> bool:
        return self.model.attrs.get("reads_order", False)

    def predict(self, docs: Iterable[Doc]) -> list[list[CausalLink]]:
        return [self._find_links(doc) for doc in docs]

    def _find_links(self, doc: Doc) -> list[CausalLink]:
        annotation = get_statements(doc)
        if annotation is None or not annotation.joins or "events" not in doc.spans:
            return [prediction.link for prediction in self._predict_links(doc, (), self.threshold)]
        links = (
            replace(evidence.link, score=compute_link_score(evidence, annotation))
            for evidence in self._collect_evidence(doc, annotation)
        )
        return [link for link in links if link.score >= self.threshold]

    def _collect_evidence(self, doc: Doc, annotation: StatementAnnotation) -> list[LinkEvidence]:
        """Return the evidence for each link that a rule or the model finds."""
        min_score = (
            min(self.threshold, MIN_CALIBRATED_PROBABILITY)
            if annotation.calibration
            else self.threshold
        )
        return merge_evidence(
            doc,
            list(self._predict_links(doc, annotation.statements, min_score)),
            annotation.statements,
        )

    def _predict_links(
        self, doc: Doc, statements: Sequence[Statement], min_score: float
    ) -> Iterator[LinkEvidence]:
        """Yield the predicted links that reach `min_score` or join endpoints of `statements`."""
        is_cause, is_effect = np.zeros((2, len(doc)), dtype=bool)
        is_cause[[statement.cause.i for statement in statements]] = is_effect[
            [statement.effect.i for statement in statements]
        ] = True
        for window, inputs, coreference_mask in self.make_window_inputs(doc):
            scheme_indices = self._get_scheme_indices(self.schemes)
            crosses_sentences = np.array(self.cfg["across_sentences"])[scheme_indices]
            probabilities = self.model.predict(inputs)[-2].exp().cpu().numpy()[:, :, scheme_indices]
            link_probabilities = probabilities[..., FORWARD] + probabilities[..., BACKWARD]
            max_probabilities = link_probabilities.max(2).clip(max=1)
            has_statement = is_cause[window.heads, None] & is_effect[window.heads]
            selected_mask = (max_probabilities >= min_score) | has_statement | has_statement.T
            for i, j in np.argwhere(
                window.assigned_mask & ~coreference_mask & (max_probabilities > 0) & selected_mask
            ):
                best_scheme = probabilities[i, j, link_probabilities[i, j].argmax()]
                direction = FORWARD if best_scheme[FORWARD] >= best_scheme[BACKWARD] else BACKWARD
                cause, effect = (i, j) if direction == FORWARD else (j, i)
                scheme_scores = probabilities[i, j, :, direction]
                inferring, stating = (
                    float(scheme_scores[mask].max(initial=0))
                    for mask in (crosses_sentences, ~crosses_sentences)
                )
                endpoints = window.spans[cause], window.spans[effect]
                yield LinkEvidence(
                    CausalLink(*endpoints, float(max_probabilities[i, j])), inferring, stating
                )

    def set_annotations(self, docs: Iterable[Doc], predictions: Iterable[list[CausalLink]]) -> None:
        for doc, links in zip(docs, predictions, strict=True):
            doc._.causal_links = links
            doc.tensor = np.zeros((0,), dtype=np.float32)
            set_encoding(doc, None)
            set_coreference_scores(doc, None)
            set_statements(doc, None)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Collect the schemes, record which ones link across sentences, and build the model."""
        crosses_sentences: dict[str, bool] = {}
        for example in get_examples():
            if read_blocks(example.reference, CausalLink.block):
                record = example.reference._.annotated
                scheme = record.scheme or DEFAULT_SCHEME
                crosses_sentences[scheme] = crosses_sentences.get(
                    scheme, False
                ) or _has_cross_sentence_pairs(record.pairs)
        self.cfg["labels"] = sorted(crosses_sentences)
        self.cfg["across_sentences"] = [crosses_sentences[scheme] for scheme in self.labels]
        super().initialize(lambda: map(_add_gold_events, get_examples()), nlp=nlp)

    def make_batch_instances(self, examples: list[Example]) -> Iterator[tuple[Inputs, Labels]]:
        with track_encoder_gradients(
            self.model, [example.predicted for example in examples]
        ) as vectors:
            for example, doc_vectors in zip(examples, vectors, strict=True):
                yield from self.make_training_instances(example, doc_vectors)

    def make_training_instances(
        self, example: Example, vectors: torch.Tensor | None = None
    ) -> Iterator[tuple[Inputs, Labels]]:
        """Yield the inputs and labels of each window, using the predicted events and chains."""
        if not read_blocks(example.reference, CausalLink.block):
            return
        gold, doc = GoldAlignment(example), example.predicted
        scheme_indices = self._get_scheme_indices(
            [gold.annotated.scheme] if gold.annotated.scheme else self.schemes
        )
        make_targets = gold.make_pair_labeler(doc.spans.get("events", []), gold.causes)
        scheme_mask = np.isin(np.arange(len(self.labels)), scheme_indices)
        for window, inputs, _ in self.make_window_inputs(doc, vectors):
            candidate_mask = (
                window.assigned_mask[..., None] & scheme_mask & inputs.candidates.numpy()
            )
            loss_mask, target_mask = make_targets(window.spans, candidate_mask)
            if loss_mask.any():
                yield inputs, (torch.from_numpy(loss_mask), torch.from_numpy(target_mask))

    def compute_loss(self, outputs: Outputs, labels: Labels) -> torch.Tensor:
        return self.model.attrs["compute_loss"](outputs, *labels)

    def _get_scheme_indices(self, schemes: list[str] | None) -> list[int]:
        if unknown_schemes := set(schemes or ()) - set(self.labels):
            raise DeciError(
                f"Unknown schemes {sorted(unknown_schemes)} for '{self.name}'. "
                f"Expected any of {', '.join(self.labels)}."
            )
        default_schemes = [
            scheme for scheme in self.labels if scheme not in self.auxiliary
        ] or self.labels
        return [self.labels.index(scheme) for scheme in schemes or default_schemes]

    def make_window_inputs(
        self, doc: Doc, vectors: torch.Tensor | None = None
    ) -> Iterator[tuple[EventWindow, Inputs, np.ndarray]]:
        """Yield each window with the model's input and the mask of its coreferent mentions."""
        self.check_requirements(doc)
        if self.reads_order:
            require_components(doc, self.name, "event_order")
        events = doc.spans.get("events", [])
        if len(events) < 2:
            return
        pair_featurizer, chains = PairFeaturizer(doc), ChainIndex(doc._.event_chains)
        graph_builder = GraphBuilder(pair_featurizer.words, pair_featurizer.entity_chains, vectors)
        crosses_sentences = np.array(self.cfg["across_sentences"], dtype=bool)
        scores, sentence_ids = get_coreference_scores(doc), pair_featurizer.words.sentence
        order_index = TemporalLinkIndex(doc._.temporal_links) if self.reads_order else None
        annotation = get_statements(doc)
        statement_featurizer = StatementFeaturizer(doc, annotation.statements if annotation else ())
        graph_only = self.model.attrs["graph_only"]
        windows = (
            [make_document_window(events, len(doc))]
            if graph_only
            else make_event_windows(events, sentence_ids)
        )
        for index, window in enumerate(windows):
            coreference_mask, event_sentence_ids = (
                chains.get_coreference_mask(window.spans),
                sentence_ids[window.heads],
            )
            graph = graph_builder.build(window, coreference_mask)
            in_scope = (event_sentence_ids[:, None] == event_sentence_ids)[
                ..., None
            ] | crosses_sentences
            candidates = torch.from_numpy(window.candidate_mask[..., None] & in_scope)
            inputs: Inputs = GraphOnlyInputs(graph, candidates)
            if not graph_only:
                coreference = torch.tensor(scores[index] if scores else coreference_mask).float()
                pairs = pair_featurizer.extract_features(window)
                if order_index is not None:
                    pairs = add_order_features(pairs, order_index.get_score_matrix(window.spans))
                statement_inputs = statement_featurizer.extract_features(window.spans)
                inputs = CausalityInputs(
                    graph,
                    pairs,
                    statement_inputs,
                    coreference,
                    candidates,
                    torch.from_numpy(crosses_sentences),
                )
            yield window, inputs, coreference_mask


def _add_gold_events(example: Example) -> Example:
    """Return `example` with the gold events and chains, for use before any stage is trained."""
    example = make_example(example.predicted, example.reference, "chains")
    example.predicted._.event_chains = example.predicted._.event_chains or []
    example.predicted._.temporal_links = []
    return example


def _has_cross_sentence_pairs(pairs: Any) -> bool:
    if isinstance(pairs, str):
        return pairs == "all"
    return any(first.sent.start != second.sent.start for first, second in pairs)
