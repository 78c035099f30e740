"""Pooling and formatting the scores of a cross-validation run."""

from collections.abc import Iterable, Mapping, Sequence

from spacy.scorer import PRFScore

from spacy_deci.components.scorers import Scores, get_prf_scores, summarize_outcomes
from spacy_deci.training.evaluation.examples import Given
from spacy_deci.training.evaluation.report import TITLES, format_scores

from .bootstrap import estimate_f1
from .results import DocumentResult, FoldResult, pool_results


def score_run(folds: Sequence[FoldResult]) -> dict[Given, Scores]:
    """Return the scores of the pooled test documents in each setting."""
    scores = {}
    for given in folds[0].test:
        docs = pool_results(folds, given)
        scores[given] = score_documents(docs)
        scores_at_half = score_documents(pool_results(folds, given, 0.5))
        scores[given].update(
            {f"causal_likely_{metric}": scores_at_half[f"causal_{metric}"] for metric in "prf"}
        )
        scores[given]["causal_f_interval"] = list(estimate_f1([docs])[1:])
        scores[given]["thresholds"] = [fold.get_threshold(given) for fold in folds]
        if given != "chains":
            scores[given].update(
                get_prf_scores("event_coref", _sum_counts(doc.chains for doc in docs))
            )
        if given == "text":
            scores[given].update(get_prf_scores("events", _sum_counts(doc.events for doc in docs)))
    return scores


def score_documents(docs: Iterable[DocumentResult]) -> Scores:
    return summarize_outcomes(outcome for doc in docs for outcome in doc.outcomes)


def _sum_counts(counts: Iterable[tuple[int, int, int]]) -> PRFScore:
    return sum((PRFScore(tp=tp, fp=fp, fn=fn) for tp, fp, fn in counts), PRFScore())


def format_run(scores: Mapping[Given, Scores], selected: Given) -> str:
    """Format the scores of each setting, with `selected` last."""
    settings = sorted(scores, key=lambda given: given == selected)
    return "\n\n".join(format_scores(TITLES[given], scores[given]) for given in settings)
