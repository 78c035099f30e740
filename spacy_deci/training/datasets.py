"""The DocBins on which the product is trained and scored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import spacy
from spacy.tokens import Doc

from ..features.tokenizer import make_tokenizer
from .augmentation import join_unrelated
from .corpora.fields import read_fields
from .corpora.matres import read_matres
from .corpora.splits import make_order_split
from .gold_docs import convert_row
from .order_examples import generate_order_docs

TRAINING_SETS = ("passages-train", "documents-train", "extra-train", "synthetic")
HELD_OUT_SETS = ("passages-dev", "documents-dev", "passages-test", "documents-test")
MAX_LISTED_LENGTH = 16
"""A model-written text of up to this many tokens also appears in a list of unrelated ones."""

JOINED_SHARE = 0.15
ORDER_EXAMPLE_COUNT = 1200


def build_datasets(labels_directory: Path, assets_directory: Path) -> dict[str, list[Doc]]:
    """Return the gold Docs of each DocBin, by its name.

    The Fields corpus supplies links and chains, and TempEval-3 with MATRES events and order.
    """
    nlp = spacy.blank("en")
    nlp.tokenizer = make_tokenizer()(nlp)
    fields = {
        name: [
            convert_row(nlp, row) for row in read_fields(labels_directory, assets_directory, name)
        ]
        for name in (*TRAINING_SETS, *HELD_OUT_SETS)
    }
    order = make_order_split({"matres": list(read_matres(assets_directory, nlp.vocab, Counter()))})
    training = [doc for name in TRAINING_SETS for doc in fields[name]]
    sentences = [
        doc
        for doc in fields["synthetic"]
        if len(doc) <= MAX_LISTED_LENGTH and doc._.event_chains is None
    ]
    lists = join_unrelated(sentences, Random(0), share=1, max_size=6)
    ordered = generate_order_docs(nlp, ORDER_EXAMPLE_COUNT, Random(0))
    return {
        "train": [*_join_by_annotation(training), *lists, *order.train, *ordered],
        "dev": [*fields["passages-dev"], *fields["documents-dev"], *order.dev],
        **{name: fields[name] for name in HELD_OUT_SETS},
        "platinum": order.test,
    }


def _join_by_annotation(docs: Sequence[Doc]) -> Iterator[Doc]:
    for has_chains in (False, True):
        group = [doc for doc in docs if (doc._.event_chains is not None) == has_chains]
        yield from join_unrelated(group, Random(0), share=JOINED_SHARE)
