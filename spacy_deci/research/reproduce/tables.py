"""The four tables of the RichGCN paper, and the registry of tables for `deci table`."""

from collections.abc import Callable, Sequence
from functools import cache

from spacy_deci.research.crossval.results import DocumentResult, FoldResult
from spacy_deci.training.corpora.splits import filter_by_topic
from spacy_deci.training.evaluation.examples import Given
from spacy_deci.training.evaluation.report import format_estimate
from spacy_deci.training.evaluation.table import Table
from spacy_deci.util.parser import load_parser

from . import published
from .diagnosis import tabulate_interpretations, tabulate_thresholds
from .order import tabulate_order_effect
from .summary import RunSummary
from .topics import collect_trigger_lemmas, compute_topic_similarity, make_cross_topic_split
from .variants import (
    EVERY_PAIR,
    FROZEN,
    LOOKUP,
    PAIR_CLASSIFIER,
    STEP_COUNT_KEY,
    TUNED,
    ExperimentRunner,
    Variant,
)

ONE_TOPIC = FROZEN.derive_variant("100-steps", {STEP_COUNT_KEY: 100})
"""A shorter schedule, because a topic has about 12 documents."""

TITLES = {
    EVERY_PAIR.name: ("Every pair is causal", "every-pair"),
    LOOKUP.name: ("Trigger-pair lookup", ""),
    PAIR_CLASSIFIER.name: ("BERT pair classifier, frozen", "bert"),
    FROZEN.name: ("RichGCN, frozen", "richgcn"),
    TUNED.name: ("RichGCN, fine-tuned", "richgcn"),
}
"""Each system's title, and its key in the published figures."""

ABLATIONS = {
    "sentence": "sentence edges",
    "coreference": "coreference edges",
    "span": "span edges",
    "dependency": "dependency edges",
    "context": "context edges",
    "wordnet": "WordNet edges",
    "combination": "graph combination",
    "entities": "entity nodes",
    "events": "event nodes",
    "full": "the full graph",
    "sparse": "the sparse graph",
    "regularizer": "the regulariser",
    "graph": "both graphs",
}

DISTANCE_METRICS = ("causal_within_f", "causal_across_f")
F1_COLUMN = "F1 (95% interval)"


def tabulate_benchmark(
    runner: ExperimentRunner,
    corpus: str,
    fold_kind: str,
    systems: Sequence[tuple[Variant, int]],
    paper_scores: dict,
) -> Table:
    """Score (variant, seed count) `systems`, and compare each with the frozen RichGCN."""
    metrics = DISTANCE_METRICS if corpus == "esl" else ()
    table = Table(
        [
            *(
                "System",
                *["Paper"] * bool(paper_scores),
                *("Within", "Across")[: len(metrics)],
                "P",
                "R",
            ),
            *(F1_COLUMN, "Against frozen RichGCN", "Seeds", "Minutes"),
        ]
    )
    results = {
        variant.name: RunSummary(runner.run_variant(variant, corpus, fold_kind, seed_count))
        for variant, seed_count in systems
    }
    for name, summary in results.items():
        title, key = TITLES[name]
        difference_cell, difference = summary.compare_f1(results[FROZEN.name])
        table.add(
            [
                *(title, *[_format_figures(paper_scores.get(key))] * bool(paper_scores)),
                *summary.format_percentages(*metrics, "causal_p", "causal_r"),
                *(format_estimate(summary.f1), "" if name == FROZEN.name else difference_cell),
                *(summary.format_seeds(), summary.format_minutes()),
            ],
            paper=paper_scores.get(key),
            gap=difference,
            **summary.to_dict(),
        )
    return table


def tabulate_ablations(runner: ExperimentRunner) -> Table:
    """Score the frozen RichGCN on the development topics without each of ABLATIONS."""
    paper_scores = published.TABLE_3
    columns = ["Without", "Paper", "Within", "Across", F1_COLUMN, "Change"]
    table = Table([*columns, "Seeds", "Minutes"])
    reference = RunSummary(runner.run_variant(FROZEN, "esl", "development", 3))
    for part, title in [(None, "nothing"), *ABLATIONS.items()]:
        summary = (
            RunSummary(runner.run_variant(FROZEN.ablate_part(part), "esl", "development", 1))
            if part
            else reference
        )
        difference_cell, difference = summary.compare_f1(reference)
        table.add(
            [
                *(
                    title,
                    _format_figures(paper_scores.get(part)),
                    *summary.format_percentages(*DISTANCE_METRICS),
                ),
                *(
                    format_estimate(summary.f1),
                    difference_cell if part else "",
                    summary.format_seeds(),
                    summary.format_minutes(),
                ),
            ],
            paper=paper_scores.get(part),
            gap=difference,
            **summary.to_dict(),
        )
    return table


def tabulate_cross_topic(runner: ExperimentRunner) -> Table:
    """Train on each source topic, and score the within-sentence pairs of its target topics."""
    parser = load_parser()
    get_lemmas = cache(
        lambda topic: collect_trigger_lemmas(
            filter_by_topic(runner.corpora["esl"], [topic]), parser
        )
    )
    table = Table(
        [
            *("Train", "Test", "Similarity", "Paper's δ", "Our δ", "Paper's F1", F1_COLUMN),
            *("Every pair is causal", "Seeds"),
        ]
    )

    def summarize_variant(
        variant: Variant, seed_count: int, source: str, target: str
    ) -> RunSummary:
        targets = [second for first, second in published.TABLE_4 if first == source]
        split = make_cross_topic_split(runner.corpora, source, targets)
        runs = runner.run_variant(variant, "esl", f"from-{source}", seed_count, [split])
        names = {doc._.annotated.name for doc in filter_by_topic(split.test, [target])}
        within_sentence_runs = [[_select_within_sentence(fold) for fold in folds] for folds in runs]
        return RunSummary(
            within_sentence_runs,
            filter_docs=lambda docs: [doc for doc in docs if doc.name in names],
        )

    for (source, target), (level, paper_delta, paper_f1) in published.TABLE_4.items():
        summary, baseline = (
            summarize_variant(ONE_TOPIC, 3, source, target),
            summarize_variant(EVERY_PAIR, 1, source, target),
        )
        delta = compute_topic_similarity(get_lemmas(source), get_lemmas(target))
        table.add(
            [
                *(source, target, level, f"{paper_delta}%", f"{delta:.1%}", str(paper_f1)),
                *(
                    format_estimate(summary.f1),
                    *baseline.format_percentages("causal_f"),
                    summary.format_seeds(),
                ),
            ],
            target=target,
            similarity=delta,
            paper=paper_f1,
            **summary.to_dict(),
        )
    return table


def _select_within_sentence(fold: FoldResult) -> FoldResult:
    def filter_settings(
        settings: dict[Given, list[DocumentResult]],
    ) -> dict[Given, list[DocumentResult]]:
        return {
            given: [doc.select_within_sentence() for doc in docs]
            for given, docs in settings.items()
        }

    return fold._replace(dev=filter_settings(fold.dev), test=filter_settings(fold.test))


def _format_figures(values: Sequence[float] | None) -> str:
    return " / ".join(map(str, values or ()))


FROZEN_SYSTEMS = [(EVERY_PAIR, 1), (LOOKUP, 1), (PAIR_CLASSIFIER, 1), (FROZEN, 1)]

TIMEBANK_SYSTEMS = [
    (variant._replace(overrides={**variant.overrides, STEP_COUNT_KEY: 300}), seeds)
    for variant, seeds in FROZEN_SYSTEMS
]
"""Fewer steps, because its documents are three times as long as EventStoryLine's excerpts."""

TABLES: dict[str, Callable[[ExperimentRunner], Table]] = {
    "1": lambda runner: tabulate_benchmark(
        runner, "esl", "topic", [*FROZEN_SYSTEMS, (TUNED, 1)], published.TABLE_1
    ),
    "2": lambda runner: tabulate_benchmark(
        runner, "ctb", "shuffled", TIMEBANK_SYSTEMS, published.TABLE_2
    ),
    "3": tabulate_ablations,
    "4": tabulate_cross_topic,
    "shuffled": lambda runner: tabulate_benchmark(runner, "esl", "shuffled", FROZEN_SYSTEMS, {}),
    "search": tabulate_interpretations,
    "calibration": tabulate_thresholds,
    "order": tabulate_order_effect,
}
