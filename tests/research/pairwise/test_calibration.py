"""Link scores from the evidence of the rules and the model."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_deci import CausalLink
from spacy_deci.research.pairwise.grammar.calibration import (
    WEIGHT_NAMES,
    LinkEvidence,
    compute_link_score,
)
from spacy_deci.research.pairwise.grammar.extraction import find_statements
from spacy_deci.research.pairwise.grammar.links import merge_evidence
from spacy_deci.research.pairwise.grammar.statement import StatementAnnotation
from spacy_deci.research.pairwise.graph.statements import StatementFeaturizer

from ...helpers import find_span

PROBABILITIES = st.floats(0, 1)


@pytest.fixture(scope="module")
def doc(parser):
    doc = parser("He left upon smelling the smoke. The leak caused a fire. It rained.")
    doc.spans["events"] = [
        find_span(doc, text) for text in ("left", "smelling", "leak", "fire", "rained")
    ]
    doc._.event_chains = []
    return doc


def make_evidence(doc, cause, effect, probability=0.9, **evidence):
    return LinkEvidence(
        CausalLink(find_span(doc, cause), find_span(doc, effect), probability), **evidence
    )


def test_uncalibrated_score_is_discounted_noisy_or(doc):
    annotation = StatementAnnotation([], True, 0.5, None)
    assert compute_link_score(
        make_evidence(doc, "leak", "fire", 0.5, strength=0.8), annotation
    ) == pytest.approx(0.9)
    assert compute_link_score(
        make_evidence(doc, "leak", "fire", 0.64), annotation
    ) == pytest.approx(0.64**1.5)
    assert compute_link_score(
        make_evidence(doc, "rained", "leak", 0.64), annotation
    ) == pytest.approx(0.64**2)


def test_calibrated_score_is_logistic_regression(doc):
    annotation = StatementAnnotation(
        [], True, 0.0, {"across_bias": -2, "across_inferring": 4, "within_inferring": 2}
    )
    assert compute_link_score(
        make_evidence(doc, "rained", "leak", inferring=0.5), annotation
    ) == pytest.approx(0.5)
    assert compute_link_score(
        make_evidence(doc, "leak", "fire", inferring=0.5), annotation
    ) == pytest.approx(0.7311, 1e-3)


@given(PROBABILITIES, PROBABILITIES, PROBABILITIES, st.floats(-1e4, 1e4))
def test_score_is_probability_for_any_weights(doc, inferring, stating, strength, weight):
    evidence = make_evidence(
        doc, "leak", "fire", inferring=inferring, stating=stating, strength=strength
    )
    assert set(evidence.compute_features()) < set(WEIGHT_NAMES)
    assert (
        0
        <= compute_link_score(
            evidence, StatementAnnotation([], True, 0.5, dict.fromkeys(WEIGHT_NAMES, weight))
        )
        <= 1
    )


def test_unknown_calibration_weight_raises_error():
    with pytest.raises(ValueError, match="Unknown calibration weight 'acros'"):
        spacy.blank("en").add_pipe("causal_statements", config={"calibration": {"acros": 1.0}})


@pytest.mark.parametrize(
    ("stating", "kind", "signal"), [(0.9, "stated", "upon"), (0.1, "implied", None)]
)
def test_high_within_sentence_probability_marks_link_as_stated(doc, stating, kind, signal):
    [(link, *_)] = merge_evidence(
        doc, [make_evidence(doc, "smelling", "left", stating=stating)], []
    )
    assert (link.kind, link.signal and link.signal.text) == (kind, signal)


def test_statement_features_cover_both_directions(doc):
    cells, features = StatementFeaturizer(doc, list(find_statements(doc))).extract_features(
        doc.spans["events"]
    )
    assert [divmod(cell, 5) for cell in cells.tolist()] == [(2, 3), (3, 2)]
    assert not set(features[0].tolist()) & set(features[1].tolist())
