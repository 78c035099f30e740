"""The cross-validation folds of EventStoryLine and Causal-TimeBank."""

from collections.abc import Iterator

from spacy_deci.training.corpora.convert import Corpora
from spacy_deci.training.corpora.splits import (
    DEV_TOPICS,
    Split,
    assign_folds,
    filter_by_topic,
    get_development_docs,
    make_split,
)
from spacy_deci.util.errors import DeciError


def make_folds(corpora: Corpora, corpus: str, kind: str) -> Iterator[Split]:
    """Yield the splits of `corpus`. `kind` is "topic", "shuffled" or "development"."""
    if corpus == "ctb":
        if kind != "shuffled":
            raise DeciError("Causal-TimeBank has no topics. Use --folds shuffled.")
        folds = assign_folds(corpora["ctb"], 10)
        for index, test in enumerate(folds):
            yield make_split(corpora, folds[index - 1], test, ())
        return
    dev = get_development_docs(corpora)
    if kind == "development":
        yield make_split(corpora, dev, dev, DEV_TOPICS)
        return
    docs = [doc for doc in corpora["esl"] if doc._.annotated.topic not in DEV_TOPICS]
    if kind == "shuffled":
        for test in assign_folds(docs, 5):
            yield make_split(corpora, dev, test, DEV_TOPICS)
        return
    topics = sorted({doc._.annotated.topic for doc in docs}, key=int)
    for index in range(5):
        held_out = topics[index * len(topics) // 5 : (index + 1) * len(topics) // 5]
        yield make_split(corpora, dev, filter_by_topic(docs, held_out), [*DEV_TOPICS, *held_out])
