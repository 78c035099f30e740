"""Scoring a pipeline on a user's gold Docs, and listing its errors."""

from collections.abc import Iterable, Iterator
from itertools import combinations, groupby, starmap

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...components.scorers import (
    Outcome,
    Scores,
    judge_links,
    score_chains,
    score_events,
    score_links,
    score_order,
)
from ...doc.gold import project_span
from ...doc.links import CausalLink
from ...doc.storage import get_offsets
from ...features.tokenizer import make_doc
from ...formats.describe import to_record
from ...formats.markdown import find_markup
from ...formats.records import Record
from ...views.page_data import Verdict
from .examples import Given, make_example


def predict_examples(
    nlp: Language, references: Iterable[Doc], given: Given, *, batch_size: int | None = None
) -> Iterator[Example]:
    """Run the pipeline on each gold Doc's text, with the gold annotations that `given` names."""
    inputs = (
        (make_example(make_input_doc(nlp, reference), reference, given).predicted, reference)
        for reference in references
    )
    return starmap(Example, nlp.pipe(inputs, as_tuples=True, batch_size=batch_size))


def make_input_doc(nlp: Language, reference: Doc) -> Doc:
    """Tokenize a gold Doc's text as `deci extract` does, without reading its markup."""
    text, is_markdown = reference.text, reference.user_data.get("markup") == "markdown"
    return make_doc(nlp, text, find_markup(text) if is_markdown else ())


def score_examples(examples: list[Example], given: Given) -> dict[str, Scores]:
    """Return the scores of the pipeline and of the baseline."""
    scores = {**score_links(examples), **score_order(examples), **score_chains(examples)}
    if given == "text":
        scores.update(score_events(examples))
    return {"pipeline": scores, "baseline": score_links(map(_predict_baseline, examples))}


def _predict_baseline(example: Example) -> Example:
    """Link each of the pipeline's events to every later one in its sentence."""
    doc = example.predicted.copy()
    sentences = groupby(sorted(doc.spans["events"]), lambda event: event.sent.start)
    pairs = (pair for _, events in sentences for pair in combinations(events, 2))
    doc._.causal_links = [CausalLink(*pair) for pair in pairs]
    return Example(doc, example.reference)


def classify_links(example: Example) -> tuple[Record, list[Verdict]]:
    """Return a record of the predicted and the missed links, and the verdict on each."""
    doc = example.predicted.copy()
    predicted = {tuple(map(get_offsets, link.ends)): link for link in doc._.causal_links}
    links, verdicts = {}, {}

    for ends, outcome in judge_links(example):
        cause, effect = (project_span(end, doc) for end in ends)
        link = predicted.get(tuple(map(get_offsets, ends))) or CausalLink(cause, effect)
        if link.pair[0] != link.pair[1]:
            links[link.pair], verdicts[link.pair] = link, _get_verdict(outcome)
    doc._.causal_links, doc._.event_chains = links.values(), None
    doc.user_data["id"] = example.reference._.annotated.name
    return to_record(doc), [verdicts[pair] for pair in sorted(links)]


def _get_verdict(outcome: Outcome) -> Verdict:
    if outcome.score is None:
        return "missed"
    return "right" if outcome.has_correct_direction else "reversed" if outcome.is_gold else "wrong"
