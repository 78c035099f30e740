import json

import pytest
from typer.testing import CliRunner

from spacy_deci import Annotated
from spacy_deci.cli import app
from spacy_deci.components.scorers import Outcome
from spacy_deci.research.crossval.folds import make_folds
from spacy_deci.research.crossval.pipelines import PipelineSystem
from spacy_deci.research.crossval.report import score_run
from spacy_deci.research.crossval.results import choose_threshold
from spacy_deci.research.crossval.runner import cross_validate
from spacy_deci.training.corpora.convert import convert_corpora
from spacy_deci.training.corpora.splits import Split, make_topic_split

from ...cat_files import write_corpora
from ...helpers import ROOT, get_causal_pairs, make_phrase_docs

TOPICS = ["1", "3", "4", "12", "20", "37", "41"]


@pytest.fixture(scope="module")
def corpus_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("corpus")


@pytest.fixture(scope="module")
def small_corpora(corpus_directory):
    timebank = [f"wsj_{i}" for i in range(20)]
    return convert_corpora(
        write_corpora(corpus_directory / "assets", TOPICS, timebank), corpus_directory
    )


def get_names(docs):
    return [doc._.annotated.name for doc in docs]


def get_topics(docs):
    return {doc._.annotated.topic for doc in docs}


@pytest.mark.parametrize(
    ("corpus", "kind"), [("esl", "topic"), ("esl", "shuffled"), ("ctb", "shuffled")]
)
def test_folds_test_each_document_once_without_overlap(small_corpora, corpus, kind):
    splits = list(make_folds(small_corpora, corpus, kind))
    test_names = [name for split in splits for name in get_names(split.test)]
    assert sorted(test_names) == sorted(
        name for name in get_names(small_corpora[corpus]) if name[:2] not in ("37", "41")
    )
    for train, dev, test in splits:
        all_names = get_names(train + dev + test)
        assert len(all_names) == len(set(all_names))


def test_held_out_topics_are_excluded_from_ecb(small_corpora):
    splits = list(make_folds(small_corpora, "esl", "topic"))
    assert [get_topics(split.test) for split in splits] == [{topic} for topic in TOPICS[:5]]
    for train, dev, test in [*splits, make_topic_split(small_corpora)]:
        assert get_topics(dev) == {"37", "41"}
        assert get_topics(train).isdisjoint(get_topics(dev + test))
        assert any(name.endswith("ecb") for name in get_names(train))


def test_threshold_is_half_of_best_f1():
    true_positive, false_negative = Outcome(True, True, 0.9, True), Outcome(True, True, None, False)
    false_positive = Outcome(True, False, 0.2, False)
    assert choose_threshold([true_positive, false_negative, false_positive]) == pytest.approx(1 / 3)


def invoke_crossval(*arguments):
    return CliRunner().invoke(
        app, ["crossval", str(ROOT / "configs/pairwise.cfg"), *map(str, arguments)]
    )


def test_crossval_writes_scores_and_predictions(
    small_corpora, corpus_directory, tiny_overrides, tmp_path
):
    overrides = {**tiny_overrides, "training.max_steps": 15, "training.batcher.size": 2}
    options = [f"--{key}={json.dumps(value)}" for key, value in overrides.items()]
    output_options = ["--predictions", tmp_path / "links.tsv", "--output", tmp_path / "scores.json"]
    result = invoke_crossval(
        "--data",
        corpus_directory,
        "--folds",
        "development",
        "--event-coref",
        "gold",
        *output_options,
        *options,
    )
    assert result.exit_code == 0, result.output
    assert "Raw text" in result.stdout
    rows = [line.split("\t") for line in (tmp_path / "links.tsv").read_text().splitlines()]
    assert {row[0] for row in rows} == {"37_1ecbplus", "41_1ecbplus"}
    assert {end for row in rows for end in row[1:3]} <= {"10", "14", "15_18", "20", "27"}
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert len(scores["chains"]["thresholds"]) == 1
    assert scores["chains"]["causal_f"] > 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--events predicted --event-coref gold", "needs gold events"),
        ("--corpus ctb --event-coref gold", "no gold event coreference"),
        ("--corpus ctb --folds topic", "no topics"),
    ],
)
def test_incompatible_options_raise_error(small_corpora, corpus_directory, arguments, message):
    assert message in str(invoke_crossval("--data", corpus_directory, *arguments.split()).exception)


def test_causal_timebank_omits_gold_chains_setting(small_corpora, tiny_overrides):
    split = next(make_folds(small_corpora, "ctb", "shuffled"))
    overrides = {**tiny_overrides, "training.max_steps": 30, "training.batcher.size": 2}
    scores = score_run(
        cross_validate(PipelineSystem(ROOT / "configs/pairwise.cfg", overrides), [split], "ctb")
    )
    assert set(scores) == {"text", "events"}
    assert scores["events"]["causal_within_r"] == 1
    assert scores["events"]["causal_across_f"] is None


def test_product_config_trains_and_predicts_in_every_setting(word_model_overrides):
    docs = make_phrase_docs()[:1]
    docs[0]._.annotated = Annotated(scheme="esl")
    system = PipelineSystem(
        ROOT / "configs/deci.cfg", {**word_model_overrides, "training.max_steps": 40}
    )
    predictions = system.train(Split(docs, docs, docs), "esl")(docs)
    assert list(predictions) == ["text", "events", "chains"]
    for [example] in predictions.values():
        assert set(get_causal_pairs(docs[0])) <= set(get_causal_pairs(example.predicted))
