"""The pairwise pipeline with a tiny encoder: training, serialization and component contracts."""

import pickle
import sys
import threading

import numpy as np
import pytest
import spacy
import srsly
import torch
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_deci import Annotated
from spacy_deci.components.head_models import _deserialize, _serialize
from spacy_deci.formats.docbins import write_docs
from spacy_deci.research.pairwise.components.architectures import build_rich_gcn
from spacy_deci.research.pairwise.encoder.encoding import get_encoding, set_encoding
from spacy_deci.research.pairwise.graph.coreference import get_coreference_scores
from spacy_deci.research.pairwise.graph.events import MAX_TOKEN_DISTANCE

from ...helpers import (
    ROOT,
    STORY,
    annotate_doc,
    find_span,
    get_causal_pairs,
    get_link_scores,
    get_span_texts,
    make_gold_docs,
    round_trip_docbin,
)


@pytest.fixture(scope="module")
def zero_threshold_pipeline(tiny_path):
    return spacy.load(tiny_path, config={"components.event_causality.threshold": 0.0})


def test_pipeline_overfits_training_docs(tiny):
    for gold in make_gold_docs():
        doc = tiny(gold.text)
        assert get_span_texts([doc.spans["events"]]) == get_span_texts([gold.spans["events"]])
        assert get_span_texts(doc._.event_chains) == get_span_texts(gold._.event_chains)
        assert get_causal_pairs(doc) == get_causal_pairs(gold)


def test_evaluate_uses_registered_scorers(tiny):
    scores = tiny.evaluate([Example(tiny.make_doc(gold.text), gold) for gold in make_gold_docs()])
    assert scores["causal_directed_f"] == scores["events_f"] == scores["event_coref_f"] == 1


def test_serialization_preserves_scores(tiny, tiny_path):
    from_bytes = spacy.util.load_model_from_config(tiny.config).from_bytes(tiny.to_bytes())
    from_bytes(STORY)
    copies = [
        spacy.load(tiny_path),
        from_bytes,
        pickle.loads(pickle.dumps(from_bytes)),
    ]
    for nlp in copies:
        assert get_link_scores(nlp(STORY)) == get_link_scores(tiny(STORY)) != {}


def test_component_restores_serialized_width(tiny):
    component = spacy.blank("en").add_pipe("event_causality")
    component.from_bytes(tiny.get_pipe("event_causality").to_bytes(exclude=["vocab"]))
    assert get_link_scores(component(tiny(STORY, disable=["event_causality"]))) == get_link_scores(
        tiny(STORY)
    )


def test_missing_serialized_setting_uses_default(tiny):
    shim = tiny.get_pipe("event_causality").model.shims[0]
    saved = srsly.msgpack_loads(_serialize(shim._model))
    del saved["settings"]["gcn_depth"]
    component = spacy.blank("en").add_pipe("event_causality")
    component.cfg.update(tiny.get_pipe("event_causality").cfg)
    _deserialize(component.model.shims[0]._model, srsly.msgpack_dumps(saved), shim.device)
    assert get_link_scores(component(tiny(STORY, disable=["event_causality"]))) == get_link_scores(
        tiny(STORY)
    )


def train_causality(tiny, golds, seed=0, step_count=2, **model_settings):
    """Return a new `event_causality` component after `step_count` updates on `golds`."""
    fix_random_seed(seed)
    model = {"@architectures": "spacy_deci.RichGCN.v1", "width": 28, **model_settings}
    component = tiny.create_pipe("event_causality", config={"model": model, "threshold": 0.0})
    examples = [Example(tiny(gold.text, disable=["event_causality"]), gold) for gold in golds]
    component.initialize(lambda: examples)
    optimizer = Adam(0.01)
    for _ in range(step_count):
        component.update(examples, sgd=optimizer)
    return component


def test_training_is_deterministic_for_seed(tiny):
    first, repeated, other = (
        train_causality(tiny, make_gold_docs(), seed).model.to_bytes() for seed in (1, 1, 2)
    )
    assert first == repeated != other


@pytest.mark.parametrize("without", [["combination"], ["events"], ["full", "sparse"]])
def test_shape_changing_ablations_train_and_score_all_pairs(tiny, without):
    doc = train_causality(tiny, make_gold_docs(), without=without)(
        tiny(STORY, disable=["event_causality"])
    )
    assert len(doc._.causal_links) == 8 * 7 // 2 - 1


def test_training_aligns_different_gold_tokenization(train_tiny, tmp_path):
    words = ["The", "qua", "ke", "-triggered", "slide", "killed", "two farmers", "."]
    spaces = [True, False, False, True, True, True, False, False]
    gold = Doc(spacy.blank("en").vocab, words=words, spaces=spaces)
    annotate_doc(gold, ["quake", "slide", "killed"], [("quake", "slide"), ("slide", "killed")], [])
    write_docs([gold], tmp_path / "gold.spacy")
    nlp = train_tiny(
        **{
            "training.optimizer.learn_rate.total_steps": 60,
            "paths.train": str(tmp_path / "gold.spacy"),
        }
    )
    assert get_causal_pairs(nlp(gold.text)) == [("quake", "slide"), ("slide", "killed")]
    assert nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])["causal_directed_f"] == 1


def test_each_scheme_has_separate_output(tiny):
    plot_doc, stated_doc = make_gold_docs()[0], make_gold_docs()[0]
    plot_doc._.annotated = Annotated(scheme="plot")
    annotate_doc(
        stated_doc, [event.text for event in stated_doc.spans["events"]], [("said", "watched")]
    )
    stated_doc._.annotated = Annotated(pairs="sentence", scheme="stated")
    causality = train_causality(tiny, [plot_doc, stated_doc], step_count=50)
    doc = tiny(STORY, disable=["event_causality"])
    causality.threshold = 0.5
    assert set(get_causal_pairs(causality(doc.copy()))) == {
        *get_causal_pairs(plot_doc),
        *get_causal_pairs(stated_doc),
    }
    causality.schemes = ["stated"]
    assert get_causal_pairs(causality(doc.copy())) == get_causal_pairs(stated_doc)
    causality.threshold = 0
    assert all(link.cause.sent == link.effect.sent for link in causality(doc.copy())._.causal_links)
    causality.schemes = ["unknown"]
    with pytest.raises(ValueError, match="Unknown schemes"):
        causality(doc)


def test_unannotated_text_is_masked_from_loss(tiny):
    gold = make_gold_docs()[0]
    doc = tiny(STORY, disable=["event_causality"])
    gold._.annotated = Annotated([list(gold.sents)[1]])
    [(_, is_event)] = tiny.get_pipe("event_detector").make_training_instances(Example(doc, gold))
    assert is_event.tolist() == [0, 0, 1, 1]  # Hundreds, homes, collapsed, quake
    [(_, (loss_mask, target_mask))] = tiny.get_pipe("event_causality").make_training_instances(
        Example(doc, gold)
    )
    assert loss_mask.nonzero().tolist() == [[2, 3, 0]]
    assert target_mask.tolist() == [[False, False, True]]
    gold._.annotated = Annotated(
        [list(gold.sents)[1]], undirected=[(find_span(gold, "quake"), find_span(gold, "collapsed"))]
    )
    [(_, (_, target_mask))] = tiny.get_pipe("event_causality").make_training_instances(
        Example(doc, gold)
    )
    assert target_mask.tolist() == [[False, True, True]]


def test_renaming_components_preserves_scores(tiny, tiny_path, tmp_path):
    nlp = spacy.load(tiny_path)
    nlp.meta["name"] = "something_else"
    for name in ("transformer", "entity_coref", "event_detector", "event_causality"):
        nlp.rename_pipe(name, f"my_{name}")
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(STORY)
    assert get_span_texts(doc._.entity_chains) == [["mayor", "she"]]
    assert get_link_scores(doc) == get_link_scores(tiny(STORY))


def test_threshold_override_changes_link_count(tiny, zero_threshold_pipeline):
    assert (
        len(zero_threshold_pipeline(STORY)._.causal_links)
        == 8 * 7 // 2 - 1
        > len(tiny(STORY)._.causal_links)
    )
    with pytest.raises(ValueError, match="threshold from 0 to 1"):
        spacy.blank("en").add_pipe("event_causality", config={"threshold": 50})


def test_existing_events_and_chains_are_preserved(zero_threshold_pipeline):
    doc = zero_threshold_pipeline(
        annotate_doc(
            zero_threshold_pipeline.make_doc(STORY), ["quake", "earthquake", "of"], chains=[]
        )
    )
    assert [event.text for event in doc.spans["events"]] == ["quake", "earthquake", "of"]
    assert doc._.event_chains == []
    assert len(doc._.causal_links) == 3
    doc = zero_threshold_pipeline(annotate_doc(zero_threshold_pipeline.make_doc(STORY), []))
    assert list(doc.spans["events"]) == doc._.causal_links == []


def test_existing_links_do_not_affect_scores(zero_threshold_pipeline):
    events = ["quake", "collapsed", "struck"]
    unlinked_doc = annotate_doc(zero_threshold_pipeline.make_doc(STORY), events)
    linked_doc = annotate_doc(
        zero_threshold_pipeline.make_doc(STORY), events[::-1], [("struck", "quake")]
    )
    assert get_link_scores(zero_threshold_pipeline(unlinked_doc)) == get_link_scores(
        zero_threshold_pipeline(linked_doc)
    )


def test_output_docs_contain_no_tensors(tiny):
    doc = tiny(STORY)
    assert doc.tensor.size == 0
    assert len(doc.to_bytes()) < 10_000
    assert get_link_scores(round_trip_docbin(doc)) == get_link_scores(doc)


def test_empty_docs_give_no_links_or_loss(tiny):
    assert [doc._.causal_links for doc in tiny.pipe(["", ""])] == [[], []]
    empty = annotate_doc(tiny.make_doc(""), [], [], [])
    for name in ("event_detector", "event_coref", "event_causality"):
        assert tiny.get_pipe(name).update([Example(tiny.make_doc(""), empty)]) == {name: 0}


@pytest.mark.parametrize(
    "name",
    [
        "tagger",
        "parser",
        "attribute_ruler",
        "lemmatizer",
        "transformer",
        "entity_coref",
        "word_senses",
        "event_detector",
        "event_coref",
    ],
)
def test_missing_component_error_includes_factory(tiny, name):
    with pytest.raises(ValueError, match=f"Add the '{tiny.get_pipe_meta(name).factory}' component"):
        tiny(STORY, disable=[name])


def test_untrained_component_raises_error(tiny):
    doc = tiny(STORY, disable=["event_causality"])
    with pytest.raises(ValueError, match="not trained"):
        spacy.blank("en").add_pipe("event_causality")(doc)


def change_vectors(doc):
    encoding = get_encoding(doc)
    vectors = encoding.vectors.copy()
    vectors[find_span(doc, "homes").start] += 3
    set_encoding(doc, encoding._replace(vectors=vectors))


def change_attention(doc):
    encoding = get_encoding(doc)
    set_encoding(doc, encoding._replace(attention=np.zeros_like(encoding.attention)))


def change_parse(doc):
    find_span(doc, "Monday").root.head = find_span(doc, "town").root


def change_entity_chains(doc):
    doc._.entity_chains = []


def change_event_chains(doc):
    doc._.event_chains = []


def change_senses(doc):
    senses = doc._.word_senses
    senses[find_span(doc, "homes").start] = senses[find_span(doc, "town").start]
    doc._.word_senses = senses


@pytest.mark.parametrize(
    "change",
    [
        change_vectors,
        change_attention,
        change_parse,
        change_entity_chains,
        change_event_chains,
        change_senses,
    ],
)
def test_each_input_annotation_affects_scores(zero_threshold_pipeline, change):
    doc = zero_threshold_pipeline(STORY, disable=["event_causality"])
    causality = zero_threshold_pipeline.get_pipe("event_causality")
    before = get_link_scores(causality(doc.copy()))
    assert get_link_scores(causality(doc.copy())) == before
    change(doc)
    after = get_link_scores(causality(doc))
    assert any(after[pair] != score for pair, score in before.items())


def test_long_document_scores_all_candidate_pairs(zero_threshold_pipeline):
    doc = zero_threshold_pipeline.make_doc(" ".join([STORY] * 60))
    heads = [token.i for token in doc if token.text == "quake"]
    doc.spans["events"] = [doc[i : i + 1] for i in heads]
    doc._.event_chains = []
    pairs = [
        tuple(sorted((link.cause.start, link.effect.start)))
        for link in zero_threshold_pipeline(doc)._.causal_links
    ]
    assert pairs == [(a, b) for a in heads for b in heads if 0 < b - a <= MAX_TOKEN_DISTANCE]


def test_changing_chains_invalidates_coreference_scores(tiny):
    doc = tiny(STORY, disable=["event_causality"])
    [scores] = get_coreference_scores(doc)
    assert scores.shape == (8, 8)
    assert 0.5 < scores[0, 3] == scores[3, 0] <= 1
    doc._.event_chains = []
    assert get_coreference_scores(doc) is None


def test_format_1_causality_model_loads():
    model = build_rich_gcn().from_bytes((ROOT / "tests/fixtures/format1.model").read_bytes())
    module = model.shims[0]._model.module
    assert (module.scorer.weight.shape, module.sources) == ((2, 2), [0, 1])
    assert module.gcn.graphs == ["full", "sparse"]
    assert module.statements is module.neighbourhood is None


def test_auxiliary_scheme_is_excluded_by_default(tiny_path):
    stage = spacy.load(tiny_path).get_pipe("event_causality")
    stage.cfg["labels"] = ["esl", "semeval"]
    assert (stage._get_scheme_indices(None), stage._get_scheme_indices(["semeval"])) == ([0], [1])


def test_loading_and_running_change_no_process_settings(tiny_path, monkeypatch):
    calls = []
    for module, name in [(sys, "setswitchinterval"), (torch, "set_num_threads")]:
        monkeypatch.setattr(module, name, calls.append)
    thread_count = threading.active_count()
    for doc in spacy.load(tiny_path).pipe([STORY, STORY * 3]):
        assert doc._.causal_links
        assert threading.active_count() == thread_count
    assert calls == []
