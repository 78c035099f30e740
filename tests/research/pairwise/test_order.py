"""Temporal links: storage, corpus readers, training, scoring and cycle removal."""

import pickle
from collections import Counter

import networkx
import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from spacy_deci import Annotated, CausalLink, TemporalLink
from spacy_deci.components.scorers import score_order
from spacy_deci.formats.docbins import write_docs
from spacy_deci.research.pairwise.graph.cues import compute_order_cues
from spacy_deci.research.pairwise.graph.events import make_event_windows
from spacy_deci.research.pairwise.graph.timeline import TimelineBuilder
from spacy_deci.research.pairwise.training.examples import make_examples
from spacy_deci.training.corpora import matres
from spacy_deci.training.corpora.convert import convert_corpora
from spacy_deci.training.corpora.splits import make_order_split
from spacy_deci.training.evaluation.order import tabulate_order

from ...cat_files import write_corpora
from ...helpers import (
    ROOT,
    STORY,
    annotate_doc,
    find_span,
    get_link_scores,
    get_temporal_pairs,
    make_gold_docs,
    round_trip_bytes,
    round_trip_docbin,
)
from ...timeml_files import write_matres

VOCAB = spacy.blank("en").vocab
ORDER = [("struck", "collapsed"), ("quake", "collapsed"), ("ordered", "said")]


def make_ordered_doc(pairs=ORDER):
    doc = make_gold_docs()[0]
    doc._.temporal_links = [TemporalLink(find_span(doc, a), find_span(doc, b)) for a, b in pairs]
    return doc


def test_links_persist_through_serialization_concatenation_and_retokenization():
    doc = make_ordered_doc()
    for copy in (round_trip_bytes(doc), round_trip_docbin(doc), pickle.loads(pickle.dumps(doc))):
        assert get_temporal_pairs(copy) == ORDER
    assert get_temporal_pairs(Doc.from_docs([doc, doc.copy()])) == ORDER * 2
    with doc.retokenize() as retokenizer:
        retokenizer.merge(find_span(doc, "Hundreds of homes"))
    assert get_temporal_pairs(doc) == ORDER
    assert make_gold_docs()[0]._.temporal_links is None
    with pytest.raises(ValueError, match="Expected a TemporalLink, but got CausalLink"):
        doc._.temporal_links = [CausalLink(doc[0:1], doc[1:2])]


def read_matres_with_counts(root):
    counts = Counter()
    return list(matres.read_matres(root, VOCAB, counts)), counts


def test_matres_overrides_timeml_and_test_set_excludes_timeml(tmp_path):
    (first, _, platinum), counts = read_matres_with_counts(write_matres(tmp_path, 1))
    assert first.text == "Crews at R&D left and warned us on Monday.\n\nThe flood ended."
    assert [event.text for event in first.spans["events"]] == ["left", "warned", "flood", "ended"]
    assert get_temporal_pairs(first) == [("left", "warned"), ("flood", "warned")]
    annotated_pairs = [
        [f"{a} {b}" for a, b in doc._.annotated.ordered] for doc in (first, platinum)
    ]
    assert annotated_pairs[0] == ["left warned", "left flood", "warned flood", "warned ended"]
    assert annotated_pairs[1] == ["left warned", "warned ended"]
    assert counts["unused: links to unknown events"] == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("timebank.txt", "\ntimebank_0 left warned 11 12 SOON", r"timebank\.txt, line 2"),
        ("te3-platinum/platinum_0.tml", "<TimeML><TEXT>", r"platinum_0\.tml"),
        ("te3-platinum/platinum_0.tml", "<Document/>", "not TimeML"),
    ],
)
def test_malformed_file_error_includes_path(tmp_path, name, content, message):
    (write_matres(tmp_path) / matres.DIRECTORY / name).write_text(content)
    with pytest.raises(ValueError, match=message):
        read_matres_with_counts(tmp_path)


def test_matres_corpus_has_expected_counts(corpora):
    docs, counts = read_matres_with_counts(corpora)
    assert sum(counts[f"MATRES pairs in {part}"] for part in matres.PARTS) == 13_558
    train, dev, test = make_order_split({"matres": docs})
    assert sum(len(doc._.annotated.ordered) for doc in test) == 818
    assert sum(len(doc._.temporal_links) for doc in test) == 412 + 263
    assert len({doc._.annotated.name for doc in train + dev + test}) == len(train + dev + test)
    rows = (corpora / matres.DIRECTORY / "platinum.txt").read_text().splitlines()
    expected = Counter(
        (row[0], row[1], row[2]) for row in map(str.split, rows) if row[5] == "BEFORE"
    )
    actual = Counter(
        (doc._.annotated.name, *pair) for doc in test for pair in get_temporal_pairs(doc)
    )
    assert (expected - actual).total() < 5  # a few events are parts of tokens


def test_causal_timebank_includes_temporal_links(tmp_path):
    [doc] = convert_corpora(write_corpora(tmp_path / "assets"), tmp_path)["ctb"]
    assert get_temporal_pairs(doc) == [("blaze", "killing")]


def test_scorer_skips_unannotated_pairs_and_treats_vague_as_negative():
    gold = make_ordered_doc()
    pairs = [*ORDER, ("said", "watched")]
    gold._.annotated = Annotated(
        ordered=[(find_span(gold, a), find_span(gold, b)) for a, b in pairs]
    )
    correct, reverse, vague, unannotated = ORDER[0], ORDER[1][::-1], pairs[-1], ("struck", "said")
    scores = score_order([Example(make_ordered_doc([correct, reverse, vague, unannotated]), gold)])
    assert (scores["temporal_p"], scores["temporal_r"]) == pytest.approx((1 / 3, 1 / 3))


LONG_DOC = Doc(VOCAB, words=["w"] * 2000)


@given(st.integers(0, 999), st.sampled_from([1, 9, 130]), st.sampled_from([0.5, 0.9, 0.99]))
def test_timeline_drops_only_links_that_create_cycles(seed, gap, threshold):
    generator = np.random.default_rng(seed)
    events = [LONG_DOC[i : i + 1] for i in range(0, len(LONG_DOC), gap)][:150]
    timeline, expected_links = TimelineBuilder(threshold), []
    for window in make_event_windows(events, np.arange(len(LONG_DOC)) // 25):
        is_near = np.abs(np.subtract.outer(*[np.arange(len(window.heads))] * 2)) <= 4
        scores = generator.random(is_near.shape) * is_near
        timeline.add_window(window, scores)
        above_threshold = (window.assigned_mask | window.assigned_mask.T) & (scores >= threshold)
        expected_links += window.heads[np.argwhere(above_threshold)].tolist()
    graph = networkx.DiGraph((link.before.start, link.after.start) for link in timeline.links)
    assert networkx.is_directed_acyclic_graph(graph)
    assert all(graph.has_edge(a, b) or networkx.has_path(graph, b, a) for a, b in expected_links)


def test_timeline_drops_lowest_scoring_link_of_cycle():
    [window] = make_event_windows([LONG_DOC[i : i + 1] for i in range(3)], np.zeros(len(LONG_DOC)))
    timeline = TimelineBuilder(0.5)
    timeline.add_window(window, np.array([[0, 0.6, 0], [0, 0, 0.9], [0.8, 0, 0]]))
    assert [(x.before.start, x.after.start) for x in timeline.links] == [(1, 2), (2, 0)]


@pytest.mark.parametrize(
    ("text", "earlier", "later", "cue"),
    [
        ("He left before she called.", "left", "called", 0),
        ("He left after she called and complained.", "complained", "left", 0),
        ("Prior to the vote, he resigned.", "resigned", "vote", 0),
        ("He waited until the storm had passed.", "waited", "passed", 0),
        ("Prices fell following the report.", "report", "fell", 0),
        ("He was sacked. He had lied.", "lied", "sacked", 1),
        ("He was sacked. He had a cold.", "had", "sacked", None),
    ],
)
def test_order_cues_identify_earlier_event(parser, text, earlier, later, cue):
    doc = parser(text)
    [window] = make_event_windows(
        [find_span(doc, earlier), find_span(doc, later)], np.zeros(len(doc))
    )
    first = [event.text for event in window.spans].index(earlier)
    cues = compute_order_cues(window)
    assert cues[first, 1 - first].tolist() == [cue == 0, cue == 1]
    assert (cues == -cues.transpose(1, 0, 2)).all()


@pytest.fixture(scope="module")
def order_directory(tiny_path, tiny_overrides, tmp_path_factory):
    """A directory with gold data, and the tiny pipeline trained by configs/pairwise_order.cfg."""
    order_directory = tmp_path_factory.mktemp("order")
    write_docs([make_ordered_doc()], order_directory / "gold.spacy")
    overrides = {key: value for key, value in tiny_overrides.items() if "components" not in key}
    overrides |= {f"paths.{name}": str(order_directory / "gold.spacy") for name in ("train", "dev")}
    config = load_config(
        ROOT / "configs/pairwise_order.cfg",
        {
            **overrides,
            "paths.base": str(tiny_path),
            "training.optimizer.learn_rate.total_steps": 60,
        },
    )
    train(init_nlp(config))[0].to_disk(order_directory / "pipeline")
    return order_directory


@pytest.fixture(scope="module")
def order_pipeline(order_directory):
    return spacy.load(order_directory / "pipeline")


def test_training_overfits_without_changing_frozen_components(order_pipeline, tiny):
    assert get_temporal_pairs(order_pipeline(STORY)) == ORDER
    for name in ("event_detector", "event_coref", "event_causality"):
        assert (
            order_pipeline.get_pipe(name).model.to_bytes() == tiny.get_pipe(name).model.to_bytes()
        )


def test_order_table_includes_text_order_baseline(order_directory):
    baseline, model_scores = tabulate_order(
        str(order_directory / "pipeline"), order_directory / "gold.spacy"
    ).data
    assert (baseline["temporal_p"], baseline["temporal_r"]) == pytest.approx((1 / 28, 1 / 3))
    assert model_scores["temporal_f"] == 1


def test_links_exclude_distant_sentences_and_coreferent_mentions(order_directory):
    nlp = spacy.load(order_directory / "pipeline", config={"components.event_order.threshold": 0.0})
    pairs = set(map(frozenset, get_temporal_pairs(nlp(STORY))))
    assert {"struck", "collapsed"} in pairs
    assert {"quake", "watched"} in pairs
    assert {"struck", "said"} not in pairs
    assert {"earthquake", "quake"} not in pairs


def test_existing_links_are_preserved_and_missing_component_raises_error(order_pipeline):
    doc = order_pipeline.make_doc(STORY)
    doc._.temporal_links = []
    assert order_pipeline(doc)._.temporal_links == []
    with pytest.raises(ValueError, match=r"'event_order' needs .*'event_detector'"):
        order_pipeline(STORY, disable=["event_detector", "event_coref"])


def test_temporal_links_affect_causal_scores(train_tiny, tiny, order_directory):
    nlp = train_tiny(
        **{
            "components.event_causality.model.reads_order": True,
            "components.event_causality.threshold": 0.0,
            "paths.train": str(order_directory / "gold.spacy"),
            "nlp.pipeline": [*tiny.pipe_names[:-1], "event_order", "event_causality"],
            "components.event_order": {"source": str(order_directory / "pipeline")},
            "training.frozen_components": [*tiny.pipe_names[1:7], "event_order"],
            "training.annotating_components": ["event_detector", "event_coref", "event_order"],
            "training.max_steps": 5,
        }
    )
    docs = [annotate_doc(nlp.make_doc(STORY), ["quake", "collapsed"], chains=[]) for _ in range(2)]
    for doc, step in zip(docs, (1, -1), strict=True):
        doc._.temporal_links = [TemporalLink(*list(doc.spans["events"])[::step])]
    assert get_link_scores(nlp(docs[0])) != get_link_scores(nlp(docs[1]))
    with pytest.raises(ValueError, match="Add the 'event_order' component"):
        nlp(STORY, disable=["event_order"])

    def get_input_order(pipeline):
        doc = pipeline.make_doc(STORY)
        return make_examples(pipeline, doc, make_ordered_doc(), ["events"])[
            "events"
        ].x._.temporal_links

    assert get_input_order(nlp) is get_input_order(tiny) is None
    nlp.remove_pipe("event_order")
    assert len(get_input_order(nlp)) == len(ORDER)
