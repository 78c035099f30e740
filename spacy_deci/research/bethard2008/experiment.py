"""The training and test sets of the experiment, with and without the Penn Treebank."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.training import Example

from spacy_deci.training.corpora.convert import Corpora

from .corpus import StandoffPair, is_training_file, read_treebank
from .data import (
    Instance,
    align_pair,
    extract_link_instances,
    extract_propbank_instances,
    extract_treebank_instances,
    filter_by_task,
)
from .propbank import PropBank
from .systems import PROPBANK_SYSTEMS, TREEBANK_SYSTEMS, Systems

type Predictions = dict[str, dict[str, list[str]]]
"""The predicted labels by system name and task, for the pairs that have a gold label for it."""


class Experiment(NamedTuple):
    """The data and the systems of one experiment.

    tests: The test sets by title. The first is the paper's test split.
    system_names: The systems to train. The last is the one to save.
    has_text: Whether the training pairs have their sentences, and not only their lemmas.
    """

    train: list[Instance]
    tests: dict[str, list[Instance]]
    system_names: Sequence[str]
    has_text: bool

    def predict_labels(self, systems: Systems, test: Sequence[Instance]) -> Predictions:
        """Run `systems` on `test`, reduced to lemmas if they were trained without text."""
        if not self.has_text:
            test = [
                Instance.from_profile(pair.document, pair.profile, pair.labels, pair.first.vocab)
                for pair in test
            ]
        return {
            name: {
                task: list(map(labeller, filter_by_task(test, task)))
                for task, labeller in labellers.items()
            }
            for name, labellers in systems.items()
        }


def make_treebank_experiment(
    pairs: Sequence[StandoffPair], treebank: Path, parser: Language
) -> Experiment:
    docs = parser.pipe(list(read_treebank(pairs, treebank, parser.vocab)))
    train, test = _split_instances(list(extract_treebank_instances(docs)))
    tests = {"The paper's test pairs, in the Penn Treebank": test}
    return Experiment(train, tests, TREEBANK_SYSTEMS, has_text=True)


def make_propbank_experiment(
    pairs: Sequence[StandoffPair], propbank: PropBank, corpora: Corpora, parser: Language
) -> Experiment:
    """Train on the paper's labels through PropBank, and test on those and on parsed text.

    The documents that are also in MATRES are excluded from training. Causal-TimeBank's links are
    not used, because it marks only stated causes.
    """
    gold_docs = [*corpora["matres"], *corpora["esl"]]
    parsed_docs = parser.pipe(doc.text for doc in gold_docs)
    examples = list(map(Example, parsed_docs, gold_docs, strict=True))
    docs = {example.reference._.annotated.name: example.predicted for example in examples}
    available = [pair for pair in pairs if pair.file in docs]
    aligned = [
        match for pair in available if (match := align_pair(pair, docs[pair.file], propbank))
    ]
    train, test = _split_instances(list(extract_propbank_instances(pairs, propbank, parser.vocab)))
    tests = {
        "The paper's test pairs, from PropBank": test,
        f"The paper's pairs in TimeBank ({len(aligned)} of {len(available)} aligned)": aligned,
        "MATRES and EventStoryLine": [
            pair for example in examples for pair in extract_link_instances(example)
        ],
    }
    train = [pair for pair in train if pair.document not in docs]
    return Experiment(train, tests, PROPBANK_SYSTEMS, has_text=False)


def _split_instances(pairs: Sequence[Instance]) -> tuple[list[Instance], list[Instance]]:
    """Return the paper's training and test splits of `pairs`."""
    train = [pair for pair in pairs if is_training_file(pair.document)]
    return train, [pair for pair in pairs if not is_training_file(pair.document)]
