import numpy as np
import pytest
from spacy.training import Example

from spacy_deci import Annotated
from spacy_deci.features.encoding import Encoding
from spacy_deci.features.graph import extract_features
from spacy_deci.features.targets import GoldWords
from spacy_deci.features.windows import Window
from spacy_deci.features.words import extract_words
from spacy_deci.models.batch import Feature
from spacy_deci.models.link_loss import UNKNOWN
from spacy_deci.models.link_table import Column

from ..helpers import make_phrase_docs

WHOLE = Window(0, 13, 0, 13)


@pytest.fixture
def slice_links(parser):
    def run(reference, window=WHOLE):
        doc = parser(reference.text)
        gold = GoldWords(Example(doc, reference), Encoding(extract_words(doc), []))
        return gold.slice_links(window)

    return run


def test_link_rows_hold_heads_phrases_signal_kind_and_certainty(slice_links):
    ladder, denial = make_phrase_docs()
    assert slice_links(ladder).links.tolist() == [
        [1, 5, 0, 1, 3, 5, 2, 2, 1, 1, 1, 0, 0, 0],
        [8, 11, 7, 8, 10, 11, 8, 8, 1, 0, 0, 1, 0, 0],
    ]
    [row] = slice_links(denial, Window(0, 8, 0, 8)).links
    assert (row[Column.DENIED], row[Column.CAUSE_START]) == (1, UNKNOWN)


def test_window_shifts_links_and_masks_boundaries_outside_it(slice_links):
    [row] = slice_links(make_phrase_docs()[0], Window(8, 13, 0, 13)).links
    assert row[: Column.SIGNAL_START].tolist() == [0, 3, UNKNOWN, 0, 2, 3]


def test_unjudged_pairs_and_details_are_masked(slice_links):
    doc = make_phrase_docs()[0]
    doc._.annotated = Annotated(pairs="sentence", has_details=False)
    judged, complete, links = slice_links(doc)
    assert (judged[1, 5], judged[1, 8], complete.all()) == (True, False, True)
    assert (links[:, [Column.SIGNAL_START, Column.STATED]] == UNKNOWN).all()
    doc._.annotated = Annotated(pairs=[(doc[1:2], doc[5:6])])
    judged, complete, links = slice_links(doc)
    assert (np.argwhere(judged).tolist(), complete.any()) == ([[1, 5], [5, 1]], False)
    doc._.annotated = Annotated(stretches=[doc[7:]], undirected=[(doc[8:9], doc[11:12])])
    judged, _, links = slice_links(doc)
    assert (judged[1, 5], judged[8, 11], judged[8, 9], len(links)) == (False, False, True, 0)


def test_graph_features_describe_parse_chains_and_senses(parser):
    doc = parser("The dog bit a wolf. It ran.")
    doc._.entity_chains = [[doc[1:2], doc[6:7]]]
    doc._.word_senses = [{1: "dog.n.01", 4: "wolf.n.01"}.get(token.i) for token in doc]
    features = extract_features(doc, extract_words(doc))
    assert features[:3, Feature.HEAD_OFFSET].tolist() == [1, 1, 0]
    assert features[:, Feature.SENTENCE].tolist() == [1] * 6 + [2] * 3
    assert np.flatnonzero(features[:, Feature.ENTITY_CHAIN]).tolist() == [1, 6]
    assert np.flatnonzero(features[:, Feature.HYPERNYM]).tolist() == [1, 4]
    assert features[:, Feature.DEPENDENCY].all()
