"""Scores a causality pipeline, such as en_deci, on conjoined verbs, with and without order."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sklearn.model_selection import GroupKFold
from spacy.language import Language
from spacy.tokens import Doc

from spacy_deci.doc.conjunctions import NO_RELATION
from spacy_deci.features.tokenizer import make_doc

from .data import Instance
from .experiment import Predictions
from .svm import FOLD_COUNT, fit_linear_model, tune_hyperparameters

SCORE_BOUNDS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6)


class PipelineOutput(NamedTuple):
    """A pair's predicted temporal label, and the score of a link from its first to second verb."""

    order: str
    causal_score: float


def predict_with_pipeline(nlp: Language, name: str, pairs: Sequence[Instance]) -> Predictions:
    """Return the labels of `nlp`, and those of SVMs over its causal score and a temporal label.

    The pipeline takes no temporal order as input, so the SVMs measure what order would add. They
    are cross-validated on `pairs`.
    """
    causality: Any = nlp.get_pipe("event_causality")
    threshold, causality.threshold = causality.threshold, min(causality.threshold, *SCORE_BOUNDS)
    try:
        docs = nlp.pipe(_make_input_doc(nlp, pair) for pair in pairs)
        results = list(zip(pairs, map(_read_output, docs), strict=True))
    finally:
        causality.threshold = threshold
    causal_pairs = [pair for pair, _ in results if "causal" in pair.labels]
    outputs = [output for pair, output in results if "causal" in pair.labels]
    predictions = {
        name: {
            "temporal": [output.order for pair, output in results if "temporal" in pair.labels],
            "causal": [
                "CAUSAL" if output.causal_score >= threshold else NO_RELATION for output in outputs
            ],
        }
    }
    orders = {"": [""] * len(outputs), " + predicted order": [output.order for output in outputs]}
    if all("temporal" in pair.labels for pair in causal_pairs):
        orders[" + gold order"] = [pair.labels["temporal"] for pair in causal_pairs]
    for suffix, labels in orders.items():
        features = list(map(_extract_features, outputs, labels, strict=True))
        predictions[f"{name} score{suffix}"] = {"causal": _cross_validate(causal_pairs, features)}
    return predictions


def _make_input_doc(nlp: Language, pair: Instance) -> Doc:
    """Return the sentence of `pair`, with its two verbs as the only events."""
    sentence = pair.first.doc[pair.first.sent.start : pair.second.sent.end]
    doc = make_doc(nlp, sentence.text)
    starts = {verb: verb.idx - sentence.start_char for verb in (pair.first, pair.second)}
    events: list[Any] = [
        doc.char_span(start, start + len(verb), alignment_mode="expand")
        for verb, start in starts.items()
    ]
    doc.spans["events"] = events
    return doc


def _read_output(doc: Doc) -> PipelineOutput:
    orders = [
        "BEFORE" if link.before.start < link.after.start else "AFTER"
        for link in doc._.temporal_links or ()
    ]
    scores = [link.score for link in doc._.causal_links if link.cause.start < link.effect.start]
    return PipelineOutput(orders[0] if orders else NO_RELATION, max(scores, default=0.0))


def _extract_features(output: PipelineOutput, order: str) -> set[str]:
    bounds = (bound for bound in SCORE_BOUNDS if output.causal_score >= bound)
    return {f"temporal={order}", *(f"score>={bound}" for bound in bounds)}


def _cross_validate(pairs: Sequence[Instance], features: Sequence[set[str]]) -> list[str]:
    """Return each pair's causal label from an SVM that is tuned and fitted on other documents."""
    predicted = [NO_RELATION] * len(pairs)
    documents = [pair.document for pair in pairs]
    for train, test in GroupKFold(FOLD_COUNT).split(documents, groups=documents):
        rows = [features[index] for index in train]
        labels = [pairs[index].labels["causal"] for index in train]
        hyperparameters = tune_hyperparameters(rows, labels, [documents[index] for index in train])
        model = fit_linear_model(rows, labels, hyperparameters)
        for index in test:
            predicted[index] = model.predict(features[index])
    return predicted
