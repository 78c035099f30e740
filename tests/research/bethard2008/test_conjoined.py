"""The classifier of Bethard and Martin (2008) for conjoined verbs."""

import gzip
import json
import math
import pickle
from collections import Counter

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example
from typer.testing import CliRunner

from spacy_deci import CausalLink, ConjoinedEvents, TemporalLink
from spacy_deci.cli import app
from spacy_deci.research.bethard2008 import corpus as conjoined
from spacy_deci.research.bethard2008 import svm
from spacy_deci.research.bethard2008.classifier import SHIPPED, Classifier
from spacy_deci.research.bethard2008.comparison import predict_with_pipeline
from spacy_deci.research.bethard2008.data import Instance, align_pair, extract_link_instances
from spacy_deci.research.bethard2008.experiment import make_propbank_experiment
from spacy_deci.research.bethard2008.features import (
    extract_semantic_features,
    extract_syntactic_features,
)
from spacy_deci.research.bethard2008.keywords import KeywordScores, count_text_files, read_web1t
from spacy_deci.research.bethard2008.pairs import find_conjoined_verbs
from spacy_deci.research.bethard2008.profile import profile_parsed_pair
from spacy_deci.research.bethard2008.propbank import profile_standoff_pair, read_propbank
from spacy_deci.research.bethard2008.report import tabulate_scores
from spacy_deci.research.bethard2008.systems import LOOKUP_KEYS, train_lookup
from spacy_deci.training.corpora.convert import READERS

from ...helpers import annotate_doc, find_span, round_trip_docbin

TREE = """( (S (NP-SBJ-1 (NNS Crews) (-LRB- -LRB-) (CD 1\\/2) (-RRB- -RRB-))
  (VP (VP (VBD were) (VP (VBN {0}) (NP (-NONE- *-1)))) (CC and) (VP (VBD {1}))) (. .)) )
"""
PAIR_ROWS = [("hit", "fell", "BEFORE", "CAUSAL"), ("seen", "sang", "OVERLAP", "UNRELATED")]


def format_link(file, sentence, first, second, temporal, causal):
    words = "".join(
        f'<annotation file="{file}" leaf="{leaf}" sentence="{sentence}"/>'
        for leaf in (first, second)
    )
    labels = f'<label type="causal">{causal}</label><label type="temporal">{temporal}</label>'
    return f'<link id="7">{labels}{words}</link>'


@pytest.fixture
def treebank(tmp_path):
    """A treebank with six files in the paper's training split and two in its test split."""
    links = []
    for number in (416, 500, 501, 502, 503, 759, 760, 971):
        path = tmp_path / f"wsj/{number // 100:02}/wsj_{number:04}.mrg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("*x* A header *x*\n\n" + "".join(TREE.format(*row) for row in PAIR_ROWS))
        links += [format_link(path.stem, i, 5, 8, *row[2:]) for i, row in enumerate(PAIR_ROWS)]
    (tmp_path / "labels.xml").write_text(f"<links>{''.join(links)}</links>")
    return tmp_path


def get_texts(pairs):
    return [(first.text, second.text) for first, second in pairs]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They took the art to Acapulco and began to trade it.", [("took", "began")]),
        ("The man had returned and was waiting in the hall.", [("returned", "waiting")]),
        ("She opened the door, looked outside and screamed.", [("looked", "screamed")]),
        ("The engine failed and the plane crashed.", [("failed", "crashed")]),
        ("He tried but failed.", []),
        ("Cats and dogs ran.", []),
    ],
)
def test_find_conjoined_verbs_returns_and_pairs(parser, text, expected):
    assert get_texts(find_conjoined_verbs(parser(text))) == expected


def test_find_conjoined_verbs_supports_universal_dependencies(parser):
    doc = Doc(
        parser.vocab,
        words=["came", ",", "saw", "and", "won"],
        heads=[0, 2, 0, 4, 0],
        deps=["ROOT", "punct", "conj", "cc", "conj"],
        pos=["VERB", "PUNCT", "VERB", "CCONJ", "VERB"],
    )
    assert get_texts(find_conjoined_verbs(doc)) == [("saw", "won")]


def test_features_match_published_example(parser):
    doc = parser("It rained. Then they took the art to Acapulco and began to trade it. Who knew?")
    [(took, began)] = find_conjoined_verbs(doc)
    features = set(extract_syntactic_features(took, began))

    def get_values(name):
        return {
            feature.partition("=")[2] for feature in features if feature.partition("=")[0] == name
        }

    assert {"event1.word=took", "event1.lemma=take", "event2.tag=VBD"} <= features
    assert (get_values("phrase1.word"), get_values("phrase2.word")) == (
        {"took"},
        {"began", "to", "trade"},
    )
    assert {"up=", "ancestor=VBD:ROOT", "down=VBD:conj"} <= features
    assert get_values("before") == {"then", "they"}
    assert get_values("between") == {"the", "art", "to", "acapulco", "and"}
    assert get_values("after") == {"to", "trade", "it", "."}
    assert "path=none" in set(extract_syntactic_features(doc[1], began))

    others = {f"w{i}": -7.0 if i < 84 else -1.0 for i in range(99)}
    scores = {"because": {**others, "took": -6.1}, "after": {"took": -6.3, "began": -6.2}}
    keywords = KeywordScores({**scores, "before": {}})
    causal, temporal = (
        set(extract_semantic_features(took, began, task, keywords))
        for task in ("causal", "temporal")
    )
    assert {"because1>=70%", "because1>=80%", "root1=act.v.01"} <= causal
    assert "because1>=90%" not in causal
    assert "after1-2>=-1" in temporal
    assert "after1-2>=0" not in temporal


def test_plain_text_and_web1t_give_equal_keyword_scores(tmp_path):
    text = "Because he\r\ntook it. She took, we took, because Al took. After they left"
    (tmp_path / "a.txt").write_text(text, encoding="utf-8-sig", newline="")
    for name, content in {
        "1gms/vocab.gz": "took\t3\nTook\t1\nleft\t1\n",
        "3gms/3gm-0000.gz": "Because he took\t1\nbecause Al took\t1\n\nAfter they left\t1\n",
    }.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_bytes(gzip.compress(content.encode()))
    expected = {"before": {}, "after": {"left": 0}, "because": {"took": round(math.log(1 / 4), 3)}}
    assert count_text_files([tmp_path / "a.txt"]).scores == read_web1t(tmp_path).scores == expected
    (tmp_path / "a.txt").write_text(text, encoding="utf-16")
    with pytest.raises(ValueError, match=r"Can't read .*a\.txt: 'utf-8'"):
        count_text_files([tmp_path / "a.txt"])
    (tmp_path / "3gms/3gm-0001").write_text("because he,12\n")
    with pytest.raises(ValueError, match="3gm-0001, line 1"):
        read_web1t(tmp_path)
    with pytest.raises(ValueError, match=r"Expected 1gms/vocab\.gz"):
        read_web1t(tmp_path / "3gms")


FEATURES = st.frozensets(st.sampled_from("abcde"), min_size=1)


@given(st.lists(st.tuples(FEATURES, st.sampled_from(["BEFORE", "AFTER", "NO-REL"])), min_size=2))
def test_linear_model_matches_svm_predictions(rows):
    features, labels = zip(*rows, strict=True)
    model = svm.fit_linear_model(features, labels, svm.Hyperparameters(1.0, 2))
    if len(set(labels)) > 1:
        matrix = svm._vectorize_features(features)[1]
        reference = svm._train_svm(matrix, np.array(labels), svm.Hyperparameters(1.0, 2))
        margins = reference.decision_function(matrix).reshape(len(rows), -1)
        for row, label, margin in zip(features, reference.predict(matrix), margins, strict=True):
            best, second = sorted([*margin, 0][: max(len(margin), 2)], reverse=True)[:2]
            assert best - second < 1e-3 or model.predict(row) == label
    else:
        assert model.predict({"a"}) == labels[0]


def test_f1_excludes_no_rel():
    gold, predicted = (
        ["BEFORE", "AFTER", "NO-REL", "NO-REL"],
        ["BEFORE", "BEFORE", "BEFORE", "NO-REL"],
    )
    assert svm.compute_precision_recall_f1(gold, predicted) == pytest.approx((1 / 3, 1 / 2, 0.4))


def test_lookup_baseline_returns_most_frequent_label(parser):
    hit, fell, sang = parser("hit fell sang")
    rows = [(hit, "CAUSAL"), (hit, "CAUSAL"), (hit, "NO-REL"), (fell, "CAUSAL"), (fell, "NO-REL")]
    train = [Instance.from_tokens("d", first, sang, {"causal": label}) for first, label in rows]
    label = train_lookup(train, "causal", LOOKUP_KEYS["1st Event"])
    predicted = [label(Instance.from_tokens("d", first, sang, {})) for first in (hit, fell, sang)]
    assert predicted == ["CAUSAL", "NO-REL", "NO-REL"]


def test_treebank_reader_indexes_and_removes_traces(treebank, parser):
    pairs = conjoined.read_standoff_pairs(treebank / "labels.xml")
    first, second, *_ = conjoined.read_treebank(pairs, treebank, parser.vocab)
    assert first.text == "Crews ( 1/2 ) were hit and fell . "
    assert first._.conjoined_events == [ConjoinedEvents(first[5:6], first[7:8], "BEFORE", "CAUSAL")]
    assert second._.conjoined_events[0].temporal == "NO-REL"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("wsj_0416", 0, 6, 8, "BEFORE", "CAUSAL"), "no word at sentence 0, leaf 6"),
        (("wsj_0416", 2, 5, 8, "BEFORE", "CAUSAL"), "no word at sentence 2"),
        (("wsj_0001", 0, 5, 8, "BEFORE", "CAUSAL"), r"no wsj_0001\.mrg under"),
        (("wsj_0416", 0, 5, 8, "SOON", "CAUSAL"), "link 7: 'SOON' is missing or unknown"),
        (("wsj_0416", 0, 8, 5, "BEFORE", "CAUSAL"), "not in order"),
    ],
)
def test_invalid_labels_raise_error(treebank, parser, row, message):
    path = treebank / "bad.xml"
    path.write_text(f"<links>{format_link(*row)}</links>")
    with pytest.raises(ValueError, match=message):
        list(conjoined.read_treebank(conjoined.read_standoff_pairs(path), treebank, parser.vocab))


def test_command_uses_published_split_and_saves_loadable_model(treebank, parser):
    (treebank / "words.txt").write_text("because he fell after she sang before we hit")
    arguments = ["--treebank", treebank, "--labels", treebank / "labels.xml"]
    arguments += ["--text", treebank / "words.txt", "--output", treebank / "out"]
    result = CliRunner().invoke(app, ["conjoined", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    assert "Causal pairs: 12 (6 CAUSAL) to train, 4 (2 CAUSAL) to test" in result.stdout
    table, curves = json.loads((treebank / "out/table.json").read_text()).values()
    assert [row["row"] for row in table] == [
        *("BEFORE", "CAUSAL", "1st Event", "2nd Event", "POS Pair"),
        *("Syntactic", "Semantic", "All", "All+Tmp"),
    ]
    assert table[1]["causal"]["precision"] == 0.5
    assert table[-2]["causal"]["f1"]["value"] == curves["causal"]["seen"][-1] == 1
    temporal_model = Classifier.from_bytes((treebank / "out/temporal.json.gz").read_bytes())
    assert list(temporal_model.models) == ["temporal"]
    assert "<svg" in (treebank / "out/curve.svg").read_text()

    nlp, model = spacy.blank("en"), treebank / "out/model.json.gz"
    nlp.add_pipe("conjoined_events", config={"model": str(model)})
    nlp.to_disk(treebank / "pipeline")
    model.unlink()
    doc = parser("Crews were hit and fell. Crews were seen and sang.")
    pairs = spacy.load(treebank / "pipeline")(doc)._.conjoined_events
    assert [(pair.temporal, pair.causal) for pair in pairs] == [
        ("BEFORE", "CAUSAL"),
        ("NO-REL", "NO-REL"),
    ]


def test_component_labels_parsed_doc_with_serializable_pairs(parser):
    component = pickle.loads(pickle.dumps(spacy.blank("en").add_pipe("conjoined_events")))
    doc = component(parser("The engine failed and the plane crashed."))
    for copy in (doc, round_trip_docbin(doc)):
        [pair] = copy._.conjoined_events
        assert (pair.first.text, pair.second.text, pair.temporal) == ("failed", "crashed", "BEFORE")
    assert component(parser(""))._.conjoined_events == []
    with pytest.raises(ValueError, match="Add the 'tagger' component"):
        component(parser.make_doc("It fell and broke."))
    with pytest.raises(ValueError, match="Expected a causal label"):
        doc._.conjoined_events = [ConjoinedEvents(doc[2:3], doc[6:7], "BEFORE", "yes")]


def test_shipped_model_separates_sequences_from_states_and_omits_causal_label(parser):
    doc = parser(
        "She opened the valve and flooded the cellar. He lives in Ohio and works for a bank."
    )
    pairs = spacy.blank("en").add_pipe("conjoined_events")(doc)._.conjoined_events
    assert [(pair.temporal, pair.causal) for pair in pairs] == [("BEFORE", None), ("NO-REL", None)]


def test_gold_links_convert_to_labels(parser):
    text = "It fell and broke. He ran and hid. We sat and ate."
    gold = annotate_doc(parser.make_doc(text), ["fell", "broke", "ran", "hid"])
    fell, broke, ran, hid = gold.spans["events"]
    gold._.causal_links = [CausalLink(fell, broke), CausalLink(hid, ran)]
    gold._.temporal_links = [TemporalLink(hid, ran)]
    assert [pair.labels for pair in extract_link_instances(Example(parser(text), gold))] == [
        {"temporal": "NO-REL", "causal": "CAUSAL"},
        {"temporal": "AFTER", "causal": "NO-REL"},
    ]


def make_propbank(directory, *rows):
    """Write `rows` as the propositions of sentence 3 of wsj_1, and read them back."""
    path = directory / "corpora/propbank/prop.txt"
    path.parent.mkdir(parents=True)
    path.write_text("".join(f"wsj/00/wsj_1.mrg 3 {row}\n" for row in rows))
    return read_propbank(directory, {"wsj_1"})


@pytest.mark.parametrize(
    ("text", "first_row", "second_row"),
    [
        ("It fell and broke.", "fall.01 vp--a 0:1-ARG1", "break.01 vp--a 0:1-ARG1"),
        (
            "He was arrested and she has left.",
            "arrest.01 pp--p 0:1-ARG1",
            "leave.01 pnp3a 4:1-ARG0",
        ),
        ("He is waiting and she is leaving.", "wait.01 pno3a 0:1-ARG0", "leave.01 pno3a 4:1-ARG0"),
        ("They want to buy and sell it.", "buy.01 i---a 0:1-ARG0", "sell.01 i---a 0:1-ARG0"),
        ("They won by lying and cheating.", "lie.01 g---- 0:1-ARG0", "cheat.01 g---- 0:1-ARG0"),
        (
            "It will not open and we may leave.",
            "open.01 vf--a 0:1-ARG1 1:0-ARGM-MOD 2:0-ARGM-NEG",
            "leave.01 ----a 5:1-ARG0 6:0-ARGM-MOD",
        ),
    ],
)
def test_parse_and_propbank_give_equal_profiles(parser, tmp_path, text, first_row, second_row):
    [(first, second)] = find_conjoined_verbs(parser(text))
    propbank = make_propbank(
        tmp_path, f"{first.i} gold {first_row}", f"{second.i} gold {second_row}"
    )
    pair = conjoined.StandoffPair("wsj_1", 3, first.i, second.i, "BEFORE", "CAUSAL")
    assert profile_parsed_pair(first, second) == profile_standoff_pair(pair, propbank)


def test_format_1_model_uses_syntactic_and_semantic_features(parser):
    model = {"labels": ["NO-REL", "CAUSAL"], "bias": [1, 0]}
    weights = {"event1.word=fell": [0, 0.6], "because2>=0%": [0, 0.6]}
    saved = {
        "format": 1,
        "keywords": {"because": {"broke": -1.0}},
        "models": {"causal": {**model, "weights": weights}},
    }
    classifier = Classifier.from_bytes(gzip.compress(json.dumps(saved).encode()))
    labels = [
        classifier.predict_labels(*next(find_conjoined_verbs(parser(text))))["causal"]
        for text in ("It fell and broke.", "It fell and rolled.", "It bent and broke.")
    ]
    assert labels == ["CAUSAL", "NO-REL", "NO-REL"]


def test_pipeline_comparison_reads_links_and_uses_gold_order(en_deci, parser):
    rows = [
        ("The engine failed and as a result the plane crashed.", "BEFORE", "CAUSAL"),
        ("He lives in Ohio and works for a bank.", "NO-REL", "NO-REL"),
    ]
    pairs = [
        Instance.from_tokens(f"document{index}", *verbs, {"temporal": temporal, "causal": causal})
        for text, temporal, causal in rows
        for verbs in find_conjoined_verbs(parser(f"It rained. {text}"))
        for index in range(7)
    ]
    threshold = en_deci.get_pipe("event_causality").threshold
    predictions = predict_with_pipeline(en_deci, "en_deci", pairs)
    expected = [pair.labels["causal"] for pair in pairs]
    assert predictions["en_deci"]["causal"] == expected
    assert len(expected) == 14
    assert predictions["en_deci"]["temporal"][0] == "BEFORE"
    assert predictions["en_deci score + gold order"]["causal"] == expected
    assert en_deci.get_pipe("event_causality").threshold == threshold


def test_alignment_requires_unique_match(parser, tmp_path):
    pair = conjoined.StandoffPair("wsj_1", 3, 2, 5, "BEFORE", "CAUSAL")
    propbank = make_propbank(
        tmp_path, "2 gold fall.01 vp--a 2:0-rel", "5 gold break.01 vp--a 5:0-rel"
    )
    doc = parser("Prices fell. The vase fell and broke.")
    assert align_pair(pair, doc, propbank).first == find_span(doc, "fell", 1)[0]
    assert align_pair(pair, parser("It fell and broke. " * 2), propbank) is None
    assert align_pair(pair, parser("It fell but then broke."), propbank) is None


def test_shipped_model_beats_constant_baseline_on_timebank_pairs(corpora, nltk_data, parser):
    pairs = conjoined.read_standoff_pairs(corpora / conjoined.LABELS_PATH)
    assert len(pairs) == 1000
    assert sum(conjoined.is_training_file(pair.file) for pair in pairs) == 697
    assert sum(pair.causal == "CAUSAL" for pair in pairs) == 271
    file_names = {pair.file for pair in pairs}
    matres = READERS["matres"](corpora, parser.vocab, Counter())
    timebank = [doc for doc in matres if doc._.annotated.name in file_names]
    experiment = make_propbank_experiment(
        pairs, read_propbank(nltk_data, file_names), {"matres": timebank, "esl": []}, parser
    )
    _, aligned, _ = experiment.tests.values()
    assert len(aligned) > 60
    test_documents = {pair.document for test in experiment.tests.values() for pair in test}
    assert test_documents.isdisjoint(pair.document for pair in experiment.train)

    classifier = Classifier.from_bytes(SHIPPED.read_bytes())
    labels = [classifier.predict_labels(pair.first, pair.second) for pair in aligned]
    predictions = {"temporal": [row["temporal"] for row in labels]}
    [scores] = tabulate_scores({"shipped": predictions}, aligned).data
    assert scores["temporal"]["gain"]["value"] > 0
