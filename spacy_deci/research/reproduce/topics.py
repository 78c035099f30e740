"""The cross-topic experiment of section 3.4: train on one topic, and test on others."""

from collections.abc import Collection, Iterable

from spacy.language import Language
from spacy.tokens import Doc

from spacy_deci.doc.gold import project_span
from spacy_deci.training.corpora.convert import Corpora
from spacy_deci.training.corpora.esl import LEFT_OUT_BY_PAPER
from spacy_deci.training.corpora.splits import Split, filter_by_topic

DEV_TOPIC = "37"
"""The other development topic, 41, is one of the paper's targets."""


def make_cross_topic_split(corpora: Corpora, source: str, targets: Collection[str]) -> Split:
    docs = corpora["esl"]
    return Split(
        filter_by_topic(docs, [source]),
        filter_by_topic(docs, [DEV_TOPIC]),
        filter_by_topic(docs, targets),
    )


def collect_trigger_lemmas(docs: Iterable[Doc], parser: Language) -> set[str]:
    """Return E_t: the head lemmas of the events that the paper scores."""
    return {
        project_span(event, parsed).root.lemma_.lower()
        for doc in docs
        for parsed in [parser(doc.text)]
        for event in doc.spans["events"]
        if event.label_ not in LEFT_OUT_BY_PAPER
    }


def compute_topic_similarity(first: set[str], second: set[str]) -> float:
    """Return delta: the Jaccard similarity of two topics' trigger lemmas."""
    return len(first & second) / max(len(first | second), 1)
