"""Fitting the links' calibration and threshold on development data."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc

from ..components.link_decoder import Calibration
from .evaluation.phrases import match_links
from .evaluation.review import predict_examples

MIN_FITTED_SCORE = 0.1
THRESHOLDS = [round(0.05 * step, 2) for step in range(4, 15)]


def calibrate_pipeline(nlp: Language, references: Sequence[Doc]) -> float:
    """Set `event_causality`'s calibration, and the threshold with the best F1. Return that F1."""
    stage: Any = nlp.get_pipe("event_causality")
    stage.cfg["calibration"], stage.threshold = Calibration()._asdict(), MIN_FITTED_SCORE
    references = [doc for doc in references if doc._.causal_links is not None]
    matches = [
        m for example in predict_examples(nlp, references, "text") for m in match_links(example)
    ]
    raw_scores = [match.predicted.score for match in matches]
    is_correct = np.array([match.gold is not None for match in matches], dtype=bool)
    calibration = fit_calibration(raw_scores, is_correct)
    scores = np.array([calibration.apply(score) for score in raw_scores])
    gold_count = sum(len(doc._.causal_links) for doc in references)
    f1, threshold = max(
        (2 * is_correct[scores >= t].sum() / ((scores >= t).sum() + gold_count), t)
        for t in THRESHOLDS
    )
    stage.cfg["calibration"] = calibration._asdict()
    stage.threshold = nlp.get_pipe_config("event_causality")["threshold"] = threshold
    return float(f1)


def fit_calibration(scores: Sequence[float], is_correct: np.ndarray) -> Calibration:
    """Fit a logistic regression on the scores' log odds, with a weak prior for the identity."""
    log_odds = torch.tensor(scores, dtype=torch.float64).logit()
    targets, identity = torch.from_numpy(is_correct).double(), torch.tensor(Calibration()).double()
    weights = identity.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def compute_loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = weights[0] * log_odds + weights[1]
        loss = torch.nn.BCEWithLogitsLoss(reduction="sum")(logits, targets)
        loss = loss + (weights - identity).square().sum()
        loss.backward()
        return loss

    optimizer.step(compute_loss)
    return Calibration(*(round(weight, 4) for weight in weights.tolist()))
