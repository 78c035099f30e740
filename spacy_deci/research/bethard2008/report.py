"""Tabulates the systems' scores in the form of the paper's Table 3."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from spacy_deci.doc.conjunctions import LABELS, NO_RELATION
from spacy_deci.training.evaluation.bootstrap import sample_f1, summarize_samples
from spacy_deci.training.evaluation.report import format_estimate
from spacy_deci.training.evaluation.table import Table

from .data import Instance, filter_by_task
from .experiment import Predictions
from .svm import compute_precision_recall_f1
from .systems import CONSTANT_LABELS

METRIC_COLUMNS = ("P", "R", "F1", "gain (95% interval)")


def tabulate_scores(predictions: Predictions, test: Sequence[Instance]) -> Table:
    """Return a row for each system. Its gain is its F1 minus that of the constant baseline."""
    columns = [f"{task.title()} {metric}" for task in LABELS for metric in METRIC_COLUMNS]
    table = Table(["Model", *columns])
    for name, labels in predictions.items():
        cells, data = [name], {}
        for task in LABELS:
            if not labels.get(task):
                cells += [""] * len(METRIC_COLUMNS)
                continue
            task_cells, data[task] = _score_task(filter_by_task(test, task), task, labels[task])
            cells += task_cells
        table.add(cells, **data)
    return table


def _score_task(
    pairs: Sequence[Instance], task: str, predicted: Sequence[str]
) -> tuple[list[str], dict[str, Any]]:
    """Return the scores of `predicted` as table cells and as data."""
    scores = compute_precision_recall_f1([pair.labels[task] for pair in pairs], predicted)
    samples = _resample_f1(pairs, task, predicted)
    baseline_samples = _resample_f1(pairs, task, [CONSTANT_LABELS[task]] * len(pairs))
    gain = summarize_samples(samples - baseline_samples)
    data = {
        "precision": scores[0],
        "recall": scores[1],
        "f1": summarize_samples(samples)._asdict(),
        "gain": gain._asdict(),
    }
    gain_cell = format_estimate(gain, "+") if any(gain) else "0"
    return [*(f"{100 * score:.1f}" for score in scores), gain_cell], data


def _resample_f1(pairs: Sequence[Instance], task: str, predicted: Sequence[str]) -> np.ndarray:
    """Return the F1 of `predicted`, followed by that of each bootstrap sample of the documents."""
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0])
    for pair, label in zip(pairs, predicted, strict=True):
        row, gold_label = counts[pair.document], pair.labels[task]
        row[0] += label == gold_label != NO_RELATION
        row[1] += label != NO_RELATION
        row[2] += gold_label != NO_RELATION
    return sample_f1(list(counts.values()))


def format_label_counts(train: Sequence[Instance], test: Sequence[Instance]) -> str:
    """Return a Markdown list of each task's numbers of pairs and of positive labels."""

    def format_counts(pairs: Sequence[Instance], task: str) -> str:
        counts = Counter(pair.labels[task] for pair in filter_by_task(pairs, task))
        positives = ", ".join(f"{counts[label]} {label}" for label in LABELS[task][:-1])
        return f"{counts.total()} ({positives})"

    return "\n".join(
        f"- {task.title()} pairs: {format_counts(train, task)} to train, "
        f"{format_counts(test, task)} to test."
        for task in LABELS
    )
