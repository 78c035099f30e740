"""Resumable cross-validation, the baselines, the bootstrap and `deci table`."""

import json
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.util import load_config
from typer.testing import CliRunner

from spacy_deci.cli import app
from spacy_deci.components.scorers import Outcome
from spacy_deci.research.crossval import bootstrap, results
from spacy_deci.research.crossval.baselines import EveryPairBaseline, LookupBaseline
from spacy_deci.research.crossval.folds import make_folds
from spacy_deci.research.crossval.report import score_documents, score_run
from spacy_deci.research.crossval.results import pool_results, read_run
from spacy_deci.research.crossval.runner import cross_validate
from spacy_deci.research.reproduce import published, tables
from spacy_deci.research.reproduce.topics import (
    collect_trigger_lemmas,
    compute_topic_similarity,
    make_cross_topic_split,
)
from spacy_deci.research.reproduce.variants import (
    FROZEN,
    STEP_COUNT_KEY,
    ExperimentRunner,
)
from spacy_deci.training.corpora.convert import READERS, convert_corpora
from spacy_deci.training.corpora.splits import Split

from ...cat_files import write_corpora
from ...helpers import ROOT, annotate_doc, make_blank_doc

TOPICS = sorted({"37", *(topic for pair in published.TABLE_4 for topic in pair)})


@pytest.fixture(scope="module")
def corpus_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("corpus")


@pytest.fixture(scope="module")
def small_corpora(corpus_directory):
    timebank = [f"wsj_{i}" for i in range(10)]
    return convert_corpora(
        write_corpora(corpus_directory / "assets", TOPICS, timebank), corpus_directory
    )


class InterruptedSystem(EveryPairBaseline):
    """A baseline that raises KeyboardInterrupt after `remaining_folds` folds."""

    def __init__(self, remaining_folds, setting=None):
        self.remaining_folds, self.setting = remaining_folds, setting

    def get_settings(self):
        return self.setting

    def train(self, split, corpus):
        if not self.remaining_folds:
            raise KeyboardInterrupt
        self.remaining_folds -= 1
        return super().train(split, corpus)


def test_run_resumes_after_last_saved_fold(small_corpora, tmp_path):
    splits = list(make_folds(small_corpora, "esl", "topic"))
    with pytest.raises(KeyboardInterrupt):
        cross_validate(InterruptedSystem(2), splits, "esl", tmp_path)
    with pytest.raises(ValueError, match="one complete run"):
        read_run(tmp_path)
    resumed = cross_validate(InterruptedSystem(3), splits, "esl", tmp_path)
    assert [f.test for f in resumed] == [
        f.test for f in cross_validate(EveryPairBaseline(), splits, "esl")
    ]
    assert (
        cross_validate(InterruptedSystem(0), splits, "esl", tmp_path)
        == resumed
        == read_run(tmp_path)
    )


def test_changed_fingerprint_invalidates_saved_fold(small_corpora, tmp_path, monkeypatch):
    split = next(make_folds(small_corpora, "esl", "topic"))
    cross_validate(InterruptedSystem(1), [split], "esl", tmp_path)
    relabelled = split.train[0].copy()
    relabelled._.causal_links = []
    for system, changed in [
        (InterruptedSystem(0, "another setting"), split),
        (InterruptedSystem(0), split._replace(test=split.dev)),
        (InterruptedSystem(0), split._replace(train=[relabelled, *split.train[1:]])),
    ]:
        with pytest.raises(KeyboardInterrupt):
            cross_validate(system, [changed], "esl", tmp_path)
    monkeypatch.setattr(
        "spacy_deci.research.crossval.runner.compute_source_digest", lambda _: "new code"
    )
    with pytest.raises(KeyboardInterrupt):
        cross_validate(InterruptedSystem(0), [split], "esl", tmp_path)


def test_corrupt_fold_error_includes_path(tmp_path):
    (tmp_path / "fold-01-of-01.json.gz").write_bytes(b"not a fold")
    with pytest.raises(ValueError, match=r"Can't read the fold in .*fold-01"):
        read_run(tmp_path)


def test_lookup_baseline_ignores_trigger_order():
    def make_gold_doc(text, links):
        doc = annotate_doc(make_blank_doc(text), text.split(), links)
        doc._.annotated = replace(doc._.annotated, scheme="esl")
        return doc

    train = [make_gold_doc("fire smoke rain", [("fire", "smoke")]), make_gold_doc("Smoke fire", [])]
    predict = LookupBaseline().train(Split(train, [], []), "esl")
    [example] = predict([make_gold_doc("smoke rain fire wind", [("wind", "rain")])])["events"]
    links = example.predicted._.causal_links
    assert [(link.cause.text, link.effect.text, link.score) for link in links] == [
        ("smoke", "fire", 0.5)
    ]


def test_every_pair_baseline_matches_published_scores(corpora):
    vocab, full_corpora = spacy.blank("en").vocab, defaultdict(list)
    for name in ("esl", "ctb"):
        full_corpora[name] = list(READERS[name](corpora, vocab, Counter()))
    scores = score_run(
        cross_validate(EveryPairBaseline(), [*make_folds(full_corpora, "esl", "topic")], "esl")
    )
    scores = scores["events"]
    f1_scores = [100 * scores[f"causal{kind}_f"] for kind in ("_within", "_across", "")]
    assert f1_scores == pytest.approx([36.7, 15.6, 19.0], abs=0.1)
    scores = score_run(
        cross_validate(EveryPairBaseline(), [Split([], [], full_corpora["ctb"])], "ctb")
    )["events"]
    assert scores["causal_p"] == pytest.approx(298 / 9721)


def make_results(counts):
    """Return a result for each row of (true positive, false positive, false negative) `counts`."""
    kinds = [Outcome(True, *fields) for fields in [(1, 1.0, 1), (0, 1.0, 0), (1, None, 0)]]
    return [
        results.DocumentResult(
            f"d{i}",
            [kind for kind, n in zip(kinds, row, strict=True) for _ in range(n)],
            [],
            (),
            (),
        )
        for i, row in enumerate(counts)
    ]


COUNTS = st.lists(st.tuples(*[st.integers(0, 9)] * 3), min_size=1, max_size=12)


@given(COUNTS)
def test_bootstrap_matches_scorer_f1_and_pairs_documents_by_name(counts):
    docs = make_results(counts)
    value, low, high = bootstrap.estimate_f1([docs])
    assert value == pytest.approx(score_documents(docs)["causal_f"] or 0)
    assert 0 <= low <= high <= 1
    assert bootstrap.compare_runs([docs], [docs[::-1]]) == ((0, 0, 0), 1)


def test_interval_matches_reference_implementation():
    generator = np.random.default_rng(1)
    counts = generator.integers(0, 20, (30, 3))
    sums = [counts[generator.integers(0, 30, 30)].sum(0) for _ in range(5000)]
    expected = np.quantile([2 * tp / (2 * tp + fp + fn) for tp, fp, fn in sums], [0.025, 0.975])
    assert bootstrap.estimate_f1([make_results(counts)])[1:] == pytest.approx(expected, abs=0.005)


def test_paired_bootstrap_detects_difference_despite_overlapping_intervals():
    counts = np.random.default_rng(0).integers(2, 40, (25, 3))
    worse, better = [make_results(counts)], [make_results(counts + np.array([1, 0, -1]))]
    assert bootstrap.estimate_f1(better).low < bootstrap.estimate_f1(worse).value
    difference, p = bootstrap.compare_runs(better, worse)
    assert difference.low > 0
    assert p < 0.001
    with pytest.raises(ValueError, match="different documents"):
        bootstrap.compare_runs(better, [worse[0][1:]])


def test_apply_threshold_removes_low_scoring_links():
    outcomes = [Outcome(True, True, 0.3, True), Outcome(True, False, 0.3, False)]
    doc = results.DocumentResult("d", outcomes, [("1", "2", 0.3)], (), ())
    assert doc.apply_threshold(0.3) == doc
    assert doc.apply_threshold(0.4) == doc._replace(
        outcomes=[Outcome(True, True, None, False)], links=[]
    )


def test_fold_threshold_uses_development_documents():
    perfect, test = make_results([(3, 0, 0)]), [Outcome(True, True, 0.4, True)]
    fold = results.FoldResult(
        "", 0, {"events": perfect}, {"events": [perfect[0]._replace(outcomes=test)]}
    )
    assert score_documents(pool_results([fold], "events"))["causal_r"] == 0


def test_cross_topic_split_and_lemma_similarity(small_corpora, parser):
    split = make_cross_topic_split(small_corpora, "13", ["12", "41"])
    assert [{doc._.annotated.topic for doc in docs} for docs in split] == [
        {"13"},
        {"37"},
        {"12", "41"},
    ]
    lemmas = collect_trigger_lemmas(split.train, parser)
    assert {"blaze", "kill"} <= lemmas
    assert "say" not in lemmas
    assert compute_topic_similarity({"a", "b", "c"}, {"c", "d"}) == 1 / 4


@pytest.fixture
def runner(small_corpora, paper_overrides, tmp_path):
    short_schedule = {STEP_COUNT_KEY: 4, "training.max_steps": 4}
    overrides = {
        "richgcn.cfg": paper_overrides | short_schedule,
    }
    return ExperimentRunner(small_corpora, ROOT / "configs", tmp_path, overrides=overrides)


def test_each_published_ablation_has_distinct_config(runner):
    assert set(tables.ABLATIONS) == {*published.TABLE_3, "graph"} - {None}
    variants = [FROZEN, *map(FROZEN.ablate_part, tables.ABLATIONS)]
    assert (
        len({json.dumps(runner.make_system(variant, 0).get_settings()) for variant in variants})
        == 14
    )


def test_richgcn_trains_on_causal_timebank_without_chains(runner, small_corpora):
    [[fold]] = runner.run_variant(
        FROZEN, "ctb", "first", 1, [next(make_folds(small_corpora, "ctb", "shuffled"))]
    )
    assert set(fold.test) == {"events"}
    assert all(outcome.within_sentence for doc in fold.test["events"] for outcome in doc.outcomes)


def test_table_command_saves_runs_for_compare_command(
    small_corpora, corpus_directory, paper_overrides, tmp_path, monkeypatch
):
    first_fold = [next(make_folds(small_corpora, "esl", "shuffled"))]
    monkeypatch.setattr("spacy_deci.research.reproduce.variants.make_folds", lambda *_: first_fold)
    config = load_config(ROOT / "configs/richgcn.cfg", {**paper_overrides, STEP_COUNT_KEY: 4})
    config.to_disk(tmp_path / "richgcn.cfg")
    options = [
        "--data",
        str(corpus_directory),
        "--configs",
        str(tmp_path),
        "--output",
        str(tmp_path),
    ]
    result = CliRunner().invoke(app, ["table", "shuffled", *options])
    assert result.exit_code == 0, result.output
    assert result.stdout == (tmp_path / "table-shuffled.md").read_text()
    assert len({line.count("|") for line in result.stdout.splitlines()}) == 1
    rows = json.loads((tmp_path / "table-shuffled.json").read_text())
    assert [row["given"] for row in rows] == ["events", "events", "chains", "chains"]
    assert rows[1]["f1"]["value"] == 1 > rows[0]["f1"]["value"]  # the documents are identical

    second_result = CliRunner().invoke(app, ["table", "shuffled", *options])
    assert (second_result.stdout, second_result.stderr) == (result.stdout, "")

    runs = [str(tmp_path / f"runs/{name}.esl.shuffled.seed0") for name in ("lookup", "every-pair")]
    difference = 100 * (rows[1]["f1"]["value"] - rows[0]["f1"]["value"])
    assert f"+{difference:.1f} (" in CliRunner().invoke(app, ["compare", *runs]).stdout
    assert "Unknown table '9'" in str(CliRunner().invoke(app, ["table", "9", *options]).exception)
