"""Measures the effect of temporal order features on causal F1."""

from typing import Any

from spacy.util import load_config

from spacy_deci.training.evaluation.examples import Given
from spacy_deci.training.evaluation.report import format_estimate
from spacy_deci.training.evaluation.table import Table

from .summary import RunSummary
from .variants import MODEL_KEY, PAIRWISE, STEP_COUNT_KEY, ExperimentRunner, Variant

ORDER_PIPELINE = "training/order/model-last"
AQUAINT_ORDER_PIPELINE = "training/order-aquaint/model-last"
"""Trained without TimeBank, whose documents are the test folds of Causal-TimeBank."""

READS_ORDER = {f"{MODEL_KEY}.reads_order": True}


def tabulate_order_effect(runner: ExperimentRunner) -> Table:
    """Score the pairwise model with no order features, predicted order and gold order."""
    table = Table(
        ["Tested on", "Order", "P", "R", "F1 (95% interval)", "Change", "Seeds", "Minutes"]
    )
    config = load_config(runner.config_directory / str(PAIRWISE.config))
    frozen = config["training"]["frozen_components"]
    stages = [name for name in config["nlp"]["pipeline"] if name != "event_causality"]
    annotating = config["training"]["annotating_components"]

    def add_predicted_order(variant: Variant, preceding_stages: list[str], source: str) -> Variant:
        overrides: dict[str, Any] = {
            "nlp.pipeline": [*preceding_stages, "event_order", "event_causality"],
            "components.event_order": {"source": source},
            "training.frozen_components": [*frozen, "event_order"],
            "training.annotating_components": [
                *(name for name in annotating if name in preceding_stages),
                "event_order",
            ],
        }
        return variant.derive_variant("predicted-order", {**READS_ORDER, **overrides})

    def add_rows(
        title: str, corpus: str, fold_kind: str, seed_count: int, given: Given, **variants: Variant
    ) -> None:
        results = {
            name: RunSummary(runner.run_variant(variant, corpus, fold_kind, seed_count), given)
            for name, variant in variants.items()
        }
        for order, summary in results.items():
            difference_cell, difference = summary.compare_f1(results["none"])
            table.add(
                [
                    *(
                        title,
                        order,
                        *summary.format_percentages("causal_p", "causal_r"),
                        format_estimate(summary.f1),
                    ),
                    *(
                        "" if order == "none" else difference_cell,
                        summary.format_seeds(),
                        summary.format_minutes(),
                    ),
                ],
                order=order,
                gap=difference,
                **summary.to_dict(),
            )

    esl_variants = {
        "none": PAIRWISE,
        "predicted": add_predicted_order(PAIRWISE, stages, ORDER_PIPELINE),
    }
    add_rows("Development topics, gold events", "esl", "development", 3, "events", **esl_variants)
    add_rows("Development topics, raw text", "esl", "development", 3, "text", **esl_variants)

    preceding_stages = [name for name in stages if name not in annotating]
    ctb_only = PAIRWISE.derive_variant(
        "ctb-alone",
        {
            "nlp.pipeline": [*preceding_stages, "event_causality"],
            "training.annotating_components": [],
            "corpora.train.scheme": "ctb",
            "corpora.train.given": ["events"],
            "corpora.dev.@readers": "spacy_deci.Corpus.v1",
            "corpora.dev.given": ["events"],
            STEP_COUNT_KEY: 100,
        },
    )
    ctb_variants = {
        "none": ctb_only,
        "predicted": add_predicted_order(ctb_only, preceding_stages, AQUAINT_ORDER_PIPELINE),
        "gold": ctb_only.derive_variant("gold-order", READS_ORDER),
    }
    add_rows("Causal-TimeBank, gold events", "ctb", "shuffled", 1, "events", **ctb_variants)
    return table
