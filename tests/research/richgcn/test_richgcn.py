"""configs/richgcn.cfg with a tiny encoder: fine-tuning through the listener, and gloss senses."""

import pickle

import numpy as np
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from spacy_deci import Annotated, TemporalLink
from spacy_deci.research.pairwise.encoder.encoding import get_encoding
from spacy_deci.research.pairwise.graph.events import MAX_DOCUMENT_LENGTH, MAX_TOKEN_DISTANCE
from spacy_deci.training.corpora.excerpt import extract_annotated_excerpt

from ...helpers import (
    ROOT,
    STORY,
    annotate_doc,
    get_causal_pairs,
    get_link_scores,
    get_span_texts,
    get_temporal_pairs,
    make_blank_doc,
    make_gold_docs,
)


@pytest.fixture(scope="module")
def initialize_pipeline(paper_overrides):
    def initialize_with_overrides(**overrides):
        settings = {**paper_overrides, "corpora.train.scheme": None, **overrides}
        return init_nlp(load_config(ROOT / "configs/richgcn.cfg", settings))

    return initialize_with_overrides


@pytest.fixture(scope="module")
def richgcn(initialize_pipeline):
    steps = {"training.optimizer.learn_rate.total_steps": 100}
    return train(initialize_pipeline(**steps, **{"components.transformer.frozen_steps": 90}))[0]


@pytest.fixture(scope="module")
def untrained_pipeline(initialize_pipeline):
    return initialize_pipeline()


@pytest.fixture
def nlp(untrained_pipeline):
    """The shared untrained pipeline, with the encoder's gradients cleared."""
    get_encoder(untrained_pipeline).zero_grad()
    return untrained_pipeline


def make_input_doc(nlp, gold):
    events = [event.text for event in gold.spans["events"]]
    return annotate_doc(nlp.make_doc(gold.text), events, chains=get_span_texts(gold._.event_chains))


def make_examples(nlp, golds):
    docs = [(nlp(make_input_doc(nlp, gold), disable=["event_causality"]), gold) for gold in golds]
    return [Example(doc, gold) for doc, gold in docs]


def get_encoder(nlp):
    return nlp.get_pipe("transformer").model.transformer


def test_config_matches_published_hyperparameters():
    config = load_config(ROOT / "configs/richgcn.cfg")
    model = config["components"]["event_causality"]["model"]
    assert [model[key] for key in ("width", "gcn_depth", "alpha", "gamma")] == [128, 2, 0.5, 0.2]
    assert config["components"]["transformer"]["window"] == 512
    assert config["components"]["transformer"]["learn_rate"] == 1e-5
    assert config["training"]["batcher"]["size"] == 8


def test_gradients_reach_encoder_edge_weights_and_projections(nlp):
    nlp.update(
        make_examples(nlp, make_gold_docs()),
        sgd=False,
        exclude=nlp.config["training"]["frozen_components"],
    )
    gcn, bert = nlp.get_pipe("event_causality").model.shims[0]._model.module.gcn, get_encoder(nlp)
    for weight in (
        bert.embeddings.word_embeddings.weight,
        bert.encoder.layer[0].attention.self.query.weight,
        bert.encoder.layer[-1].output.dense.weight,
        gcn.keys.weight,
        gcn.queries.weight,
    ):
        assert weight.grad.abs().sum() > 0
    assert (gcn.q.grad != 0).all()


def test_final_doc_without_pairs_preserves_batch_gradient(nlp):
    single_event_doc = annotate_doc(make_blank_doc("It rained."), ["rained"], [], [])
    batch = make_examples(nlp, [*make_gold_docs(), single_event_doc])
    nlp.update(batch, sgd=False, exclude=nlp.config["training"]["frozen_components"])
    assert get_encoder(nlp).embeddings.word_embeddings.weight.grad.abs().sum() > 0


@pytest.mark.parametrize(
    ("rate", "frozen_steps", "changes"), [(1e-5, 0, True), (0.0, 0, False), (1e-5, 99, False)]
)
def test_encoder_updates_only_when_unfrozen(nlp, monkeypatch, rate, frozen_steps, changes):
    transformer = nlp.get_pipe("transformer")
    monkeypatch.setattr(transformer, "learn_rate", rate)
    monkeypatch.setattr(transformer, "frozen_steps", frozen_steps)
    before = transformer.compute_fingerprint()
    frozen_components = nlp.config["training"]["frozen_components"]
    nlp.update(make_examples(nlp, make_gold_docs()), sgd=False, exclude=frozen_components)
    transformer.finish_update(nlp.create_optimizer())
    assert (transformer.compute_fingerprint() != before) == changes


def test_model_overfits_and_returns_links_in_text_order(richgcn):
    doc = richgcn(make_input_doc(richgcn, make_gold_docs()[0]))
    expected = [("earthquake", "collapsed"), ("collapsed", "quake"), ("ordered", "evacuation")]
    assert get_causal_pairs(doc) == expected
    assert len(doc.to_bytes()) < 10_000


def test_serialization_preserves_scores(richgcn, tmp_path):
    richgcn.to_disk(tmp_path)
    gold = make_gold_docs()[0]
    expected = get_link_scores(richgcn(make_input_doc(richgcn, gold)))
    for nlp in (spacy.load(tmp_path), pickle.loads(pickle.dumps(spacy.load(tmp_path)))):
        assert get_link_scores(nlp(make_input_doc(nlp, gold))) == expected != {}


def test_word_vector_is_mean_of_last_layer_pieces(richgcn):
    doc = richgcn("ab cde", disable=["event_causality"])
    pieces = richgcn.get_pipe("transformer").model.tokenizer("ab cde", return_tensors="pt")
    with torch.no_grad():
        last_layer = get_encoder(richgcn).eval()(**pieces).last_hidden_state[0]
    expected = torch.stack([last_layer[1:3].mean(0), last_layer[3:6].mean(0)])
    np.testing.assert_allclose(get_encoding(doc).vectors[:, 0], expected, atol=2e-3)


def test_long_document_has_multiple_segments_and_one_graph(richgcn):
    doc = richgcn.make_doc(" ".join([STORY] * 20))
    heads = [token.i for token in doc if token.text == "quake"]
    doc.spans["events"], doc._.event_chains = [doc[i : i + 1] for i in heads], []
    doc = richgcn(doc, disable=["event_causality"])
    transformer = richgcn.get_pipe("transformer")
    [segments] = transformer.split_segments([doc])
    assert [token.i for segment in segments for token in segment] == list(range(len(doc)))
    assert 400 < max(len(transformer.model.tokenizer.encode(s.text)) for s in segments) <= 512
    assert get_encoding(doc).vectors.any((1, 2)).all()
    causality = richgcn.get_pipe("event_causality")
    [(window, _, _)] = causality.make_window_inputs(doc)
    assert heads[-1] - heads[0] > MAX_TOKEN_DISTANCE
    assert window.assigned_mask[0, -1]


def test_document_over_length_limit_raises_error(richgcn):
    doc = annotate_doc(
        richgcn.make_doc("Fires burn. " + "a " * MAX_DOCUMENT_LENGTH), ["Fires", "burn"], [], []
    )
    with pytest.raises(ValueError, match="at most 4,000 tokens"):
        richgcn(doc)


def test_empty_text_gives_no_links_and_missing_events_raise_error(richgcn):
    assert [doc._.causal_links for doc in richgcn.pipe(["", ""])] == [[], []]
    with pytest.raises(ValueError, match="Add the 'event_detector' component"):
        richgcn(STORY)


@given(st.sets(st.integers(0, 2), min_size=1))
def test_excerpt_preserves_annotations_of_its_sentences(sentence_indices):
    gold = make_gold_docs()[0]
    sentences = [sentence for i, sentence in enumerate(gold.sents) if i in sentence_indices]
    pairs = [link.ends for link in gold._.causal_links]
    gold._.temporal_links = [TemporalLink(*pair) for pair in pairs]
    gold._.annotated = Annotated(sentences, scheme="plot", name="story", ordered=pairs)
    words = {token.text for sentence in sentences for token in sentence}
    excerpt = extract_annotated_excerpt(gold)
    assert [sentence.text for sentence in excerpt.sents] == [s.text for s in sentences]
    assert excerpt.text.rstrip() == " ".join(sentence.text for sentence in sentences)
    assert get_span_texts([excerpt.spans["events"]]) == [
        [event.text for event in gold.spans["events"] if event.text in words]
    ]
    assert get_causal_pairs(excerpt) == [
        link for link in get_causal_pairs(gold) if words.issuperset(link)
    ]
    assert get_temporal_pairs(excerpt) == get_causal_pairs(excerpt)
    assert len(excerpt._.annotated.ordered) == len(get_causal_pairs(excerpt))
    assert (["earthquake", "quake"] in get_span_texts(excerpt._.event_chains)) == (
        {0, 1} <= sentence_indices
    )
    assert (excerpt._.annotated.scheme, excerpt._.annotated.name) == ("plot", "story")
