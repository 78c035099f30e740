"""Scoring temporal links on gold events, against a text-order baseline."""

from itertools import combinations
from pathlib import Path

import spacy
from spacy.tokens import Doc
from spacy.training import Example

from ...components.scorers import iter_order_outcomes, score_order
from ...doc.links import TemporalLink
from ...formats.docbins import read_docs
from ...util.errors import DeciError
from .bootstrap import estimate_counts
from .report import format_estimate
from .review import predict_examples
from .table import Table


def tabulate_order(pipeline: str, path: Path) -> Table:
    """Tabulate the scores of `pipeline` and of the baseline on the DocBin at `path`."""
    nlp = spacy.load(pipeline)
    references = [doc for doc in read_docs(path, nlp.vocab) if doc._.temporal_links is not None]
    if not references:
        raise DeciError(f"{path} has no Doc with temporal links.")
    examples = list(predict_examples(nlp, references, "events"))
    table = Table(["System", "P", "R", "F1 (95% interval)"])
    for title, scored in (
        ("Always BEFORE", [*map(_predict_text_order, references)]),
        ("`event_order`", examples),
    ):
        scores, f1 = score_order(scored), estimate_counts(list(map(_count_links, scored)))
        percents = [f"{100 * (scores[f'temporal_{measure}'] or 0):.1f}" for measure in "pr"]
        table.add([title, *percents, format_estimate(f1)], **scores, interval=f1[1:])
    return table


def _predict_text_order(gold: Doc) -> Example:
    doc = gold.copy()
    judged = doc._.annotated.ordered
    pairs = combinations(sorted(doc.spans["events"]), 2) if judged == "all" else judged
    doc._.temporal_links = [TemporalLink(*sorted(pair)) for pair in pairs]
    return Example(doc, gold)


def _count_links(example: Example) -> tuple[int, int, int]:
    outcomes = list(iter_order_outcomes(example))
    predicted = sum(outcome.score is not None for outcome in outcomes)
    return (
        sum(o.has_correct_direction for o in outcomes),
        predicted,
        sum(o.is_gold for o in outcomes),
    )
