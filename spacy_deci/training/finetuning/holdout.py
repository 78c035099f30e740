"""Fine-tuning with a held-out estimate of its effect, and the report of the scores."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ...components.scorers import Scores, score_links
from ...formats.annotations.splits import split_docs
from ...util.text import format_count

MIN_HOLDOUT_DOCUMENTS = 5
"""With fewer documents than this, none is held out."""

METRIC = "causal_directed"


class FineTuner(Protocol):
    """nlp: The base pipeline, or after `fit` the trained one."""

    nlp: Language

    def fit(self, references: Sequence[Doc]) -> None:
        """Train on these gold Docs, always starting from the base pipeline's weights."""

    def predict(self, references: Sequence[Doc]) -> list[Example]:
        """Find causal links in the text of these gold Docs."""


class Comparison(NamedTuple):
    """The scores of the base pipeline and of a trained one on the same documents."""

    document_count: int
    link_count: int
    before: Scores
    after: Scores


def run_finetuning(
    tuner: FineTuner, docs: Sequence[Doc], *, holdout_share: float, seed: int
) -> tuple[Comparison, Comparison | None]:
    """Train on all of `docs`, so that every correction is learned. Before that, train without the
    `holdout_share` of them, and score those.

    Return the comparisons on all documents and on the held-out ones.
    """
    share = holdout_share if len(docs) >= MIN_HOLDOUT_DOCUMENTS else 0
    splits = split_docs(docs, {"holdout": share}, seed)
    before = {id(doc): example for doc, example in zip(docs, tuner.predict(docs), strict=True)}

    def compare_scores(references: Sequence[Doc]) -> Comparison:
        return Comparison(
            len(references),
            sum(len(doc._.causal_links) for doc in references),
            score_links(before[id(doc)] for doc in references),
            score_links(tuner.predict(references)),
        )

    held_out = None
    if splits.get("holdout"):
        tuner.fit(splits["train"])
        held_out = compare_scores(splits["holdout"])
    tuner.fit(docs)
    return compare_scores(docs), held_out


def format_comparison(title: str, comparison: Comparison) -> str:
    """Return a table of the precision, recall and F1 of directed links."""
    documents = format_count(comparison.document_count, "document")
    heading = f"{title}: {documents}, {format_count(comparison.link_count, 'link')}"
    lines = [f"{heading:48}{'P':>6}{'R':>6}{'F1':>6}"]
    for label, scores in (("Before", comparison.before), ("After", comparison.after)):
        values = (scores[f"{METRIC}_{measure}"] for measure in "prf")
        cells = ("-" if value is None else f"{100 * value:.1f}" for value in values)
        lines.append(f"  {label:46}" + "".join(f"{cell:>6}" for cell in cells))
    return "\n".join(lines)


def format_verdict(held_out: Comparison) -> str:
    """State whether training made the held-out scores better or worse. Without a gold link, F1 is
    always 0, so the false links are compared."""
    before, after = (scores[f"{METRIC}_f"] for scores in (held_out.before, held_out.after))
    if not held_out.link_count:
        if before is None and after is not None:
            return "The trained pipeline is WORSE on the held-out documents: it adds false links."
        return "The held-out documents have no links, so they do not show the effect of training."
    change = round(100 * after, 1) - round(100 * before, 1)
    if not change:
        return "The trained pipeline has the same F1 on the held-out documents."
    if change > 0:
        return f"The trained pipeline is better on the held-out documents: F1 rose by {change:.1f}."
    return (
        f"The trained pipeline is WORSE on the held-out documents: F1 fell by {-change:.1f}. For "
        "new text, keep the base pipeline, or correct more documents and train again."
    )
