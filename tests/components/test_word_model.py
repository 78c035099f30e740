"""The product's stages on a tiny encoder, trained through spaCy's loop."""

import pickle

import pytest
import spacy
import torch
from spacy.training import Example
from spacy.training.initialize import init_nlp
from transformers import BertModel

from spacy_deci import TemporalLink
from spacy_deci.packaging.weights import export_weights
from spacy_deci.training.reader import parse_texts

from ..helpers import (
    DENIAL,
    LADDER,
    ROOT,
    get_causal_pairs,
    get_link_scores,
    get_span_texts,
    get_temporal_pairs,
    make_phrase_docs,
    round_trip_docbin,
)


def test_every_head_learns_its_annotation(word_model):
    doc = word_model(LADDER)
    assert [
        (x.cause_phrase.text, x.effect_phrase.text, x.kind, x.certainty, x.signal and x.signal.text)
        for x in doc._.causal_links
    ] == [
        ("Worn feet", "the ladder slip", "stated", "asserted", "made"),
        ("The slip", "a fall", "implied", "hedged", None),
    ]
    assert [event.text for event in doc.spans["events"]] == ["feet", "slip", "slip", "fall"]
    assert get_span_texts(doc._.event_chains) == [["slip", "slip"]]
    assert get_temporal_pairs(doc) == [("feet", "slip"), ("slip", "fall")]
    assert word_model(DENIAL)._.causal_links == []


def test_given_annotations_are_preserved(word_model):
    doc = word_model.make_doc(LADDER.replace(" made", "\nmade"))
    doc.spans["events"] = events = [doc[0:2], doc[4:7]]
    doc._.event_chains = []
    doc._.temporal_links = [TemporalLink(*reversed(events))]
    assert word_model(doc) is doc
    assert (list(doc.spans["events"]), doc._.event_chains) == (events, [])
    assert get_causal_pairs(doc) == [("Worn feet", "the ladder slip")]
    assert get_temporal_pairs(doc) == [("the ladder slip", "Worn feet")]


def test_returned_doc_holds_no_working_data(word_model):
    doc = next(word_model.pipe([f"> {LADDER}"], disable=["event_order"]))
    assert doc.tensor.size == 0
    assert {key[1].removeprefix("deci_") for key in doc.user_data} == {
        *("causal_links", "event_chains", "entity_chains", "word_senses")
    }
    assert round_trip_docbin(doc)._.causal_links[0].cause_phrase.text == "Worn feet"


def test_saved_and_pickled_pipelines_give_the_same_scores(word_model, tmp_path):
    expected = get_link_scores(word_model(LADDER))
    word_model.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert get_link_scores(loaded(LADDER)) == pytest.approx(expected)
    assert get_link_scores(pickle.loads(pickle.dumps(loaded))(LADDER)) == pytest.approx(expected)


def test_exported_weights_initialize_an_equal_pipeline(word_model, word_model_overrides, tmp_path):
    word_model.to_disk(tmp_path / "pipeline")
    export_weights(tmp_path / "pipeline", tmp_path / "weights")
    overrides = word_model_overrides | {
        "paths.heads": str(tmp_path / "weights"),
        "components.transformer.encoder": str(tmp_path / "weights/transformer"),
    }
    nlp = init_nlp(spacy.util.load_config(ROOT / "configs/deci.cfg", overrides))
    assert get_link_scores(nlp(LADDER)) == pytest.approx(
        get_link_scores(word_model(LADDER)), abs=1e-4
    )


@pytest.mark.parametrize("stage", ["transformer", "word_senses", "parser"])
def test_error_names_missing_stage(word_model, stage):
    with pytest.raises(ValueError, match=f"'{stage}' component"):
        word_model(LADDER, disable=[stage])


@pytest.mark.parametrize("learn_rate_factor", [0.0, 0.3])
def test_language_update_tunes_the_encoder_unless_frozen(word_model_overrides, learn_rate_factor):
    """The last head is excluded, which would lose the gradients of spacy-transformers' listener."""
    overrides = word_model_overrides | {
        "components.transformer.learn_rate_factor": learn_rate_factor
    }
    nlp = init_nlp(spacy.util.load_config(ROOT / "configs/deci.cfg", overrides))
    references = make_phrase_docs()
    docs = parse_texts(nlp, [doc.text for doc in references])
    examples = list(map(Example, docs, references, strict=True))
    weight = nlp.get_pipe("transformer").transformer.encoder.layer[0].output.dense.weight
    initial, optimizer = (
        weight.detach().clone(),
        spacy.util.registry.optimizers.get("Adam.v1")(0.01),
    )
    exclude = [*nlp.config["training"]["frozen_components"], "event_order"]
    losses = [nlp.update(examples, sgd=optimizer, exclude=exclude) for _ in range(8)]
    assert losses[-1]["event_causality"] < losses[0]["event_causality"]
    assert torch.equal(weight, initial) == (not learn_rate_factor)


@pytest.mark.parametrize("settings", [{"window": 600}, {"window": 100, "overlap": 60}])
def test_invalid_window_raises_error(settings):
    with pytest.raises(ValueError, match="expects a window"):
        spacy.blank("en").add_pipe("deci_transformer", config=settings)


def test_loaded_pipeline_trains_its_encoder(word_model, tmp_path):
    word_model.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    expected = get_link_scores(nlp(LADDER))
    assert isinstance(nlp.get_pipe("transformer").transformer, BertModel)
    assert get_link_scores(nlp(LADDER)) == pytest.approx(expected)
    initial = nlp.get_pipe("transformer").to_bytes(exclude=["vocab"])
    references = make_phrase_docs()
    examples = list(
        map(Example, parse_texts(nlp, [doc.text for doc in references]), references, strict=True)
    )
    optimizer = spacy.registry.optimizers.get("Adam.v1")(0.01)
    for _ in range(2):
        nlp.update(examples, sgd=optimizer, exclude=nlp.config["training"]["frozen_components"])
    assert nlp.get_pipe("transformer").to_bytes(exclude=["vocab"]) != initial


@pytest.mark.parametrize("name", ["transformer", "event_detector", "event_causality"])
def test_stage_error_reaches_error_handler(word_model, monkeypatch, name):
    def raise_runtime_error(docs):
        raise RuntimeError

    def record_error(stage_name, stage, docs, error):
        failed_stages.append(stage_name)

    failed_stages = []
    monkeypatch.setattr(word_model.get_pipe(name), "predict", raise_runtime_error)
    for stage_name, stage in word_model.pipeline:
        if stage_name == "transformer" or stage_name.startswith("event_"):
            monkeypatch.setattr(stage, "error_handler", record_error, raising=False)
    assert list(word_model.pipe([LADDER])) == []
    assert failed_stages == [name]
    assert word_model(LADDER).text == LADDER
    assert failed_stages[1] == name
