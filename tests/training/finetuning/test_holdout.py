"""The held-out run and its report."""

import pytest
from spacy.training import Example

from spacy_deci.training.finetuning.holdout import format_comparison, format_verdict, run_finetuning

from ...formats.annotations.helpers import CONTEXT
from ...helpers import annotate_doc

LINK = [("Rain", "flood")]


def make_doc(text, links):
    return annotate_doc(CONTEXT.blank(text), ["Rain", "flood"], links)


class MemorizingTuner:
    """Predicts the links of its training documents, and fixed links for all other text."""

    def __init__(self, links_before, links_after):
        self.default_links, self.links_after, self.fitted = links_before, links_after, []

    def fit(self, references):
        self.default_links = self.links_after
        self.fitted.append({doc.text: doc for doc in references})

    def predict(self, references):
        known = self.fitted[-1] if self.fitted else {}
        return [
            Example(known.get(doc.text) or make_doc(doc.text, self.default_links), doc)
            for doc in references
        ]


def run_tuner(tuner, gold_links, document_count):
    docs = [make_doc(f"Rain, flood {index}", gold_links) for index in range(document_count)]
    return run_finetuning(tuner, docs, holdout_share=0.2, seed=0)


@pytest.mark.parametrize(
    ("gold", "before", "after", "expected"),
    [
        (LINK, LINK, [], "WORSE on the held-out documents: F1 fell by 100.0"),
        (LINK, [], LINK, "better on the held-out documents: F1 rose by 100.0"),
        (LINK, LINK, LINK, "the same F1"),
        ([], [], LINK, "WORSE on the held-out documents: it adds false links"),
        ([], [], [], "have no links"),
    ],
)
def test_verdict_comes_from_documents_that_the_trial_run_did_not_see(gold, before, after, expected):
    tuner = MemorizingTuner(before, after)
    trained_on, held_out = run_tuner(tuner, gold, 10)
    assert expected in format_verdict(held_out)
    assert (list(map(len, tuner.fitted)), held_out.document_count) == ([8, 10], 2)
    assert format_comparison("All", trained_on).split()[-1] == ("100.0" if gold else "-")


def test_nothing_is_held_out_of_few_documents():
    tuner = MemorizingTuner([], [])
    assert run_tuner(tuner, LINK, 4)[1] is None
    assert list(map(len, tuner.fitted)) == [4]
