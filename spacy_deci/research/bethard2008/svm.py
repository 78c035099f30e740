"""One-vs-rest linear SVMs, tuned for F1 as in section 5."""

from collections.abc import Collection, Sequence
from itertools import product, starmap
from typing import Any, NamedTuple

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import GroupKFold
from sklearn.svm import LinearSVC

from spacy_deci.doc.conjunctions import NO_RELATION
from spacy_deci.util.errors import DeciError

from .linear import LinearModel

FOLD_COUNT = 5
COSTS = (0.001, 0.003, 0.01, 0.03, 0.1, 1.0)
RELATION_WEIGHTS = (1, 2, 3, 5)
"""The sample weights of labels other than NO-REL, which approximate SVMperf's F1 objective."""


class Hyperparameters(NamedTuple):
    cost: float
    relation_weight: float


def compute_precision_recall_f1(
    gold: Sequence[str], predicted: Sequence[str]
) -> tuple[float, float, float]:
    """Return precision, recall and F1, micro-averaged over all labels except NO-REL."""
    labels = sorted({*gold, *predicted} - {NO_RELATION})
    if not labels:
        return 0.0, 0.0, 0.0
    scores = precision_recall_fscore_support(
        gold, predicted, labels=labels, average="micro", zero_division=0
    )
    return float(scores[0]), float(scores[1]), float(scores[2])


def tune_hyperparameters(
    features: Sequence[Collection[str]], labels: Sequence[str], documents: Sequence[str]
) -> Hyperparameters:
    """Select the hyperparameters by cross-validation, with the folds grouped by document."""
    if len(set(documents)) < FOLD_COUNT or len(set(labels)) < 2:
        raise DeciError(
            f"Tuning needs two labels and {FOLD_COUNT} documents, but the training pairs have "
            f"{len(set(labels))} and {len(set(documents))}."
        )
    matrix, gold = _vectorize_features(features)[1], np.array(labels)
    folds = list(GroupKFold(FOLD_COUNT).split(matrix, groups=documents))

    def cross_validate_f1(hyperparameters: Hyperparameters) -> float:
        predicted = gold.copy()
        for train, test in folds:
            predicted[test] = _train_svm(matrix[train], gold[train], hyperparameters).predict(
                matrix[test]
            )
        return compute_precision_recall_f1(labels, predicted.tolist())[2]

    return max(starmap(Hyperparameters, product(COSTS, RELATION_WEIGHTS)), key=cross_validate_f1)


def fit_linear_model(
    features: Sequence[Collection[str]], labels: Sequence[str], hyperparameters: Hyperparameters
) -> LinearModel:
    if len(set(labels)) == 1:
        return LinearModel([labels[0]], [0.0], {})
    names, matrix = _vectorize_features(features)
    svm = _train_svm(matrix, np.array(labels), hyperparameters)
    coefficients = np.column_stack([svm.intercept_, svm.coef_]).T.round(5)
    if len(svm.classes_) == 2:  # one column: the margin of the second label
        coefficients = np.column_stack([np.zeros(len(coefficients)), coefficients])
    weights = {
        name: row for name, row in zip(names, coefficients[1:].tolist(), strict=True) if any(row)
    }
    return LinearModel(svm.classes_.tolist(), coefficients[0].tolist(), weights)


def _train_svm(matrix: Any, labels: np.ndarray, hyperparameters: Hyperparameters) -> Any:
    if len(set(labels)) == 1:
        return DummyClassifier().fit(matrix, labels)
    weights = np.where(labels == NO_RELATION, 1, hyperparameters.relation_weight)
    return LinearSVC(C=hyperparameters.cost, random_state=0, max_iter=20_000).fit(
        matrix, labels, weights
    )


def _vectorize_features(features: Sequence[Collection[str]]) -> tuple[list[str], Any]:
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(dict.fromkeys(sorted(row), 1) for row in features)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return vectorizer.feature_names_, matrix
