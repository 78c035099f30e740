"""Train, development and test splits that share no document."""

import random
from collections.abc import Collection, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from .convert import Corpora
from .matres import TEST_PART

DEV_TOPICS = ("37", "41")
TRAINING_CORPORA = ("esl", "ctb", "ecb", "cnc", "semeval", "because")
SHUFFLE_SEED = 0
"""Fixed, so that runs with different training seeds share their folds."""


class Split(NamedTuple):
    train: list[Doc]
    dev: list[Doc]
    test: list[Doc]


def make_topic_split(corpora: Corpora) -> Split:
    """Hold out DEV_TOPICS for development, and train on the rest."""
    return make_split(corpora, get_development_docs(corpora), [], DEV_TOPICS)


def make_order_split(corpora: Corpora) -> Split:
    """Hold out MATRES's test set, and an eighth of the rest for development."""
    test = filter_by_topic(corpora["matres"], [TEST_PART])
    dev, *train = assign_folds([doc for doc in corpora["matres"] if doc not in test], 8)
    return Split([doc for part in train for doc in part], dev, test)


def filter_by_topic(docs: Sequence[Doc], topics: Collection[str]) -> list[Doc]:
    return [doc for doc in docs if doc._.annotated.topic in topics]


def get_development_docs(corpora: Corpora) -> list[Doc]:
    return filter_by_topic(corpora["esl"], DEV_TOPICS)


def assign_folds(docs: Sequence[Doc], fold_count: int) -> list[list[Doc]]:
    """Shuffle `docs` with SHUFFLE_SEED and partition them into `fold_count` folds."""
    shuffled = sorted(docs, key=lambda doc: doc._.annotated.name)
    random.Random(SHUFFLE_SEED).shuffle(shuffled)
    return [shuffled[i::fold_count] for i in range(fold_count)]


def make_split(corpora: Corpora, dev: list[Doc], test: list[Doc], topics: Sequence[str]) -> Split:
    """Return a Split whose training set excludes `dev`, `test` and `topics` in every corpus.

    EventStoryLine's documents are ECB+ documents too, under the same names, and are used once.
    So are the three that BECAUSE shares with Causal-TimeBank.
    """
    seen = {doc._.annotated.name for doc in [*dev, *test]}
    train = []
    for doc in (doc for name in TRAINING_CORPORA for doc in corpora[name]):
        annotated = doc._.annotated
        if annotated.name not in seen and annotated.topic not in topics:
            seen.add(annotated.name)
            train.append(doc)
    return Split(train, dev, test)
