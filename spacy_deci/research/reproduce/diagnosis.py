"""Tables that test possible causes of the F1 difference from the RichGCN paper."""

from spacy_deci.research.crossval.results import THRESHOLDS, compute_f1_by_threshold, pool_results
from spacy_deci.research.pairwise.models.gcn import INITIAL_Q
from spacy_deci.training.evaluation.report import format_estimate
from spacy_deci.training.evaluation.table import Table

from .summary import RunSummary
from .variants import FROZEN, MODEL_KEY, PAIR_CLASSIFIER, TUNED, ExperimentRunner

SMALL_Q = FROZEN.derive_variant(
    "small-q", {f"{MODEL_KEY}.initial_q.{kind}": 0.1 for kind in INITIAL_Q}
)

INTERPRETATIONS = {
    "As configured, frozen": FROZEN,
    "q starts at 0.1": SMALL_Q,
    "No edge from a node to itself": FROZEN.ablate_part("self"),
    "Regulariser counted for each pair (γ = 50)": FROZEN.derive_variant(
        "gamma-50", {f"{MODEL_KEY}.gamma": 50.0}
    ),
}
"""Alternative implementations of the paper. γ = 50 is 0.2 x about 250 pairs per document."""


def tabulate_interpretations(runner: ExperimentRunner) -> Table:
    """Score each of INTERPRETATIONS on the development topics."""
    table = Table(["Interpretation", "Within", "Across", "F1 (95% interval)", "Change", "Minutes"])
    results = {
        title: RunSummary(runner.run_variant(variant, "esl", "development", 1))
        for title, variant in INTERPRETATIONS.items()
    }
    reference = next(iter(results.values()))
    for title, summary in results.items():
        difference_cell, difference = summary.compare_f1(reference)
        scores = [
            *summary.format_percentages("causal_within_f", "causal_across_f"),
            format_estimate(summary.f1),
        ]
        cells = [
            title,
            *scores,
            "" if summary is reference else difference_cell,
            summary.format_minutes(),
        ]
        table.add(cells, gap=difference, **summary.to_dict())
    return table


def tabulate_thresholds(runner: ExperimentRunner) -> Table:
    """Score the runs of Table 1 at other thresholds.

    The best threshold is selected on the test folds, so its F1 is only an upper bound.
    """
    table = Table(
        [
            *("System", "Development topics", "Test topics", "At 0.5"),
            *("At the best threshold for them", "That threshold"),
        ]
    )
    systems = {
        "BERT pair classifier, frozen": PAIR_CLASSIFIER,
        "RichGCN, frozen": FROZEN,
        "RichGCN, fine-tuned": TUNED,
    }
    for title, variant in systems.items():
        [folds] = runner.run_variant(variant, "esl", "topic", 1)
        outcomes = [
            outcome
            for doc in pool_results(folds, "chains", THRESHOLDS[0])
            for outcome in doc.outcomes
        ]
        best_threshold = float(THRESHOLDS[compute_f1_by_threshold(outcomes).argmax()])
        dev_summary = RunSummary([[fold._replace(test=fold.dev)] for fold in folds])
        test_summaries = [
            RunSummary([folds], threshold=threshold) for threshold in (None, 0.5, best_threshold)
        ]
        scores = [summary.f1.value for summary in (dev_summary, *test_summaries)]
        table.add(
            [title, *(f"{100 * f1:.1f}" for f1 in scores), str(best_threshold)],
            f1=scores,
            best=best_threshold,
        )
    return table
