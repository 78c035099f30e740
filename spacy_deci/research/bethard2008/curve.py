"""The learning curves of the paper's Figure 2."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from spacy_deci.util.files import write_atomically

from .data import Instance, filter_by_task
from .svm import compute_precision_recall_f1
from .systems import SvmLabeller

FRACTIONS = [step / 10 for step in range(1, 11)]
SAMPLE_COUNT = 10

type Curves = dict[str, dict[str, list[float]]]
"""By task: "precision", and "seen", the fraction of test verbs that occur in training."""


def compute_learning_curves(
    models: Mapping[str, SvmLabeller], train: Sequence[Instance], test: Sequence[Instance]
) -> Curves:
    """Retrain each model on FRACTIONS of `train`, and average over SAMPLE_COUNT samples."""
    curves: Curves = {}
    for task, full_model in models.items():
        train_pairs, test_pairs = filter_by_task(train, task), filter_by_task(test, task)
        gold = [pair.labels[task] for pair in test_pairs]
        points = np.zeros((SAMPLE_COUNT, len(FRACTIONS), 2))
        for seed in range(SAMPLE_COUNT):
            shuffled = random.Random(seed).sample(train_pairs, len(train_pairs))
            for index, fraction in enumerate(FRACTIONS):
                subset = shuffled[: max(round(fraction * len(train_pairs)), 1)]
                model = SvmLabeller(
                    subset,
                    task,
                    full_model.keywords,
                    full_model.feature_sets,
                    hyperparameters=full_model.hyperparameters,
                )
                precision, _, _ = compute_precision_recall_f1(gold, list(map(model, test_pairs)))
                coverage = np.isin(_list_verbs(test_pairs), _list_verbs(subset)).mean()
                points[seed, index] = precision, coverage
        precisions, coverages = points.mean(0).T.tolist()
        curves[task] = {"precision": precisions, "seen": coverages}
    return curves


def _list_verbs(pairs: Sequence[Instance]) -> list[str]:
    return [verb.lower_ for pair in pairs for verb in (pair.first, pair.second)]


def plot_curves(curves: Curves, path: Path) -> None:
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes, percentages = figure.subplots(), 100 * np.array(FRACTIONS)
    for (task, curve), color in zip(curves.items(), ("#0072b2", "#d55e00"), strict=True):
        for key, style, label in (("precision", ":o", "precision"), ("seen", "-", "events seen")):
            values = 100 * np.array(curve[key])
            axes.plot(percentages, values, style, color=color, label=f"{task}: {label}")
    axes.set(
        xlabel="Share of the training pairs (%)", ylabel="On the test pairs (%)", ylim=(0, 100)
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, ncols=2, loc="upper center")
    with write_atomically(path) as temporary_path, matplotlib.rc_context({"svg.hashsalt": "curve"}):
        figure.savefig(temporary_path, metadata={"Date": None, "Creator": None})
