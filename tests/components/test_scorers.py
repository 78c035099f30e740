import json
import random
import subprocess
import sys
from collections import Counter
from itertools import combinations

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_deci import Annotated, CausalLink
from spacy_deci.components.scorers import score_chains, score_events, score_links
from spacy_deci.research.crossval import results
from spacy_deci.training.corpora.esl import LEFT_OUT_BY_PAPER, read_esl
from spacy_deci.training.corpora.splits import DEV_TOPICS
from spacy_deci.training.evaluation.examples import make_example

from ..helpers import annotate_doc, find_span, make_blank_doc

TEXT = "A fire broke out and the roof fell. People fled the blaze. Rain came and went."
EVENTS = ["fire", "broke out", "fell", "fled", "blaze"]


@pytest.fixture
def gold():
    doc = annotate_doc(
        make_blank_doc(TEXT), EVENTS, [("fire", "fell"), ("fire", "fled")], [["fire", "blaze"]]
    )
    doc._.annotated = Annotated(list(doc.sents)[:2])
    return doc


@pytest.fixture
def predict(gold, parser):
    return lambda *annotations: [Example(annotate_doc(parser(TEXT), *annotations), gold)]


def get_precision_recall(scores, key):
    return scores[f"{key}_p"], scores[f"{key}_r"]


def test_events_match_by_head_word_in_annotated_text(predict):
    scores = score_events(predict(["A fire", "broke", "roof", "fell", "came"]))
    assert get_precision_recall(scores, "events") == (3 / 4, 3 / 5)


def test_chains_are_scored_by_pair(predict):
    scores = score_chains(predict(EVENTS, None, [["fire", "fell", "blaze", "Rain"]]))
    assert get_precision_recall(scores, "event_coref") == (1 / 3, 1)


def test_link_with_undetected_event_is_false_negative(predict):
    scores = score_links(predict(["fire", "fell"], [("fire", "fell")]))
    assert (
        get_precision_recall(scores, "causal"),
        get_precision_recall(scores, "causal_across"),
    ) == ((1, 0.5), (0, 0))


def test_reversed_link_counts_only_as_undirected(gold, predict):
    examples = predict(EVENTS, [("fell", "fire"), ("fire", "fled")])
    scores = score_links(examples)
    assert (
        get_precision_recall(scores, "causal"),
        get_precision_recall(scores, "causal_directed"),
    ) == ((1, 1), (0.5, 0.5))
    gold._.annotated = Annotated(undirected=[(find_span(gold, "fire"), find_span(gold, "fell"))])
    assert score_links(examples)["causal_directed_f"] == 1


def test_only_judged_pairs_count(gold, predict):
    examples = predict(
        EVENTS, [("fire", "fell"), ("roof", "fell"), ("fell", "fled"), ("fire", "came")]
    )
    assert get_precision_recall(score_links(examples), "causal") == (1 / 3, 1 / 2)
    gold._.annotated = Annotated(pairs="sentence")
    assert get_precision_recall(score_links(examples), "causal") == (1 / 2, 1)
    gold._.annotated = Annotated(pairs=[(find_span(gold, "fell"), find_span(gold, "fire"))])
    assert get_precision_recall(score_links(examples), "causal") == (1, 1)


def test_unlabelled_docs_are_not_read_as_having_no_links(gold, predict):
    gold._.causal_links = None
    assert score_links(predict(EVENTS, [("fire", "fell")]))["causal_f"] is None


def test_different_texts_raise_error(gold):
    with pytest.raises(ValueError, match="differ in text"):
        score_links([Example(make_blank_doc("Something else."), gold)])


def test_agrees_with_the_independent_scorer(corpora, tmp_path):
    tool = corpora.parent / "tools/score_esl.py"
    if not tool.exists():
        pytest.skip("tools/score_esl.py is not beside the corpora")
    nlp, generator, examples = spacy.blank("en"), random.Random(0), []
    for gold in read_esl(corpora, nlp.vocab, Counter()):
        if gold._.annotated.topic in DEV_TOPICS:
            continue
        example = make_example(nlp.make_doc(gold.text), gold, "events")
        doc: Doc = example.predicted
        linked = {(link.pair[0][0], link.pair[1][0]) for link in gold._.causal_links}
        doc._.causal_links = [
            CausalLink(*generator.sample([a, b], 2))
            for a, b in combinations(doc.spans["events"], 2)
            if generator.random() < (0.7 if (a.start_char, b.start_char) in linked else 0.1)
        ]
        examples.append(example)
    path = tmp_path / "predictions.tsv"
    path.write_text(
        "".join(
            row
            for ex in examples
            for row in results.DocumentResult.from_example(ex, ()).format_rows()
        )
    )
    expected = json.loads(subprocess.check_output([sys.executable, tool, path, "--json"]))
    for mentions, ignored in {"paper": LEFT_OUT_BY_PAPER, "all": ()}.items():
        actual = score_links(examples, ignore_labels=ignored)
        for match, prefix in {"undirected": "causal", "directed": "causal_directed"}.items():
            for part, suffix in {"intra": "_within", "inter": "_across", "both": ""}.items():
                for measure, value in expected[f"{mentions}/{match}/{part}"].items():
                    assert 100 * actual[f"{prefix}{suffix}_{measure}"] == pytest.approx(
                        value, abs=0.1
                    )
