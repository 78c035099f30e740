from random import Random

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_deci import CausalLink
from spacy_deci.components.head import Head
from spacy_deci.components.link_decoder import Calibration
from spacy_deci.formats.docbins import read_docs
from spacy_deci.training import distillation
from spacy_deci.training.augmentation import generate_sentences, join_unrelated
from spacy_deci.training.calibration import fit_calibration
from spacy_deci.training.corpora.fields import read_rows
from spacy_deci.training.evaluation.phrases import count_links
from spacy_deci.training.gold_docs import convert_row
from spacy_deci.training.loop import merge_configs, train_resumably

from ..helpers import DENIAL, LADDER, ROOT, get_causal_pairs, make_phrase_docs

CONFIGS = ROOT / "configs"


def test_converted_row_separates_factual_and_nonfactual_links():
    rows = list(read_rows(ROOT / "corpus/fields/synthetic-denials.jsonl"))[:100]
    nlp = spacy.blank("en")
    for row in rows:
        doc = convert_row(nlp, row)
        converted = [*doc._.causal_links, *doc._.nonfactual_links]
        assert sorted((x.certainty, x.cause.start_char) for x in converted) == sorted(
            (x.certainty, x.cause.head[0]) for x in row.links
        )
        assert not doc._.annotated.all_events


def test_joined_docs_keep_every_link_and_add_none():
    docs = list(map(Doc.copy, make_phrase_docs()[:1] * 40))
    joined = join_unrelated(docs, Random(0), share=0.5)
    assert 15 < len(joined) < 40
    assert [link for doc in joined for link in get_causal_pairs(doc)] == get_causal_pairs(
        docs[0]
    ) * 40


def test_generated_sentences_are_seeded_and_include_denials(parser):
    examples = [Example(parser(doc.text), doc) for doc in make_phrase_docs()]
    sentences = list(generate_sentences(examples, 300, Random(0)))
    assert sentences == list(generate_sentences(examples, 300, Random(0)))
    assert "The slip did not cause a fall." in sentences
    assert any(sentence.startswith("There is no sign that") for sentence in sentences)


def test_phrase_scorer_counts_correct_and_usable_links():
    reference, doc = make_phrase_docs()[0], make_phrase_docs()[0]
    doc._.causal_links = [
        CausalLink(doc[0:1], doc[4:5], 0.9, cause_phrase=doc[0:2], effect_phrase=doc[4:6]),
        CausalLink(doc[1:2], doc[5:6], 0.8),  # the same gold link again
        CausalLink(doc[8:9], doc[11:12], 0.7, cause_phrase=doc[2:9]),
        CausalLink(doc[11:12], doc[7:8], 0.6),  # reversed
    ]
    counts = count_links(Example(doc, reference))
    assert [counts[key] for key in ("gold", "predicted", "correct", "usable")] == [2, 4, 2, 1]


def test_fit_calibration_recovers_a_known_distortion():
    random, expected = np.random.default_rng(0), Calibration(0.6, -0.5)
    scores = random.uniform(0.01, 0.99, 8000).tolist()
    is_correct = random.random(8000) < [expected.apply(score) for score in scores]
    assert fit_calibration(scores, is_correct) == pytest.approx(expected, abs=0.06)


@pytest.mark.parametrize("name", ["teacher", "student"])
def test_overlay_config_tunes_a_hub_encoder_with_new_heads(name):
    config = merge_configs([CONFIGS / "deci.cfg", CONFIGS / f"{name}.cfg"], {}).interpolate()
    assert config["components"]["transformer"]["learn_rate_factor"] > 0
    assert config["components"]["event_causality"]["model"]["pair_width"] == 160
    assert config["initialize"]["components"]["event_order"]["weights"] is None
    assert config["training"]["max_steps"] > 1000


def test_interrupted_training_resumes(word_model_overrides, tmp_path, monkeypatch):
    overrides = word_model_overrides | {"training.optimizer.learn_rate.total_steps": 30}
    config = merge_configs([CONFIGS / "deci.cfg"], overrides)
    update, losses = Head.update, []

    def record_update(self, *args, **kwargs):
        if self.name == "event_causality" and len(losses) == 20:
            losses.append(None)
            raise KeyboardInterrupt
        result = update(self, *args, **kwargs | {"losses": {}})
        losses.extend([result[self.name]] * (self.name == "event_causality"))
        kwargs["losses"][self.name] = 0.0

    monkeypatch.setattr(Head, "update", record_update)
    with pytest.raises(KeyboardInterrupt):
        train_resumably(config, tmp_path, -1)
    train_resumably(config, tmp_path, -1)
    assert len(losses[21:]) == 11
    assert losses[21] < losses[0] / 2
    assert "event_causality" in spacy.load(tmp_path / "model-last").pipe_names


def test_student_corpus_has_soft_labels_and_resumes(
    word_model, word_model_overrides, tmp_path, monkeypatch
):
    arguments = (word_model, ROOT / word_model_overrides["paths.train"], [LADDER, DENIAL], tmp_path)
    monkeypatch.setattr(distillation, "JOINED_SHARE", 0)
    distillation.write_student_corpus(*arguments)
    [shard] = tmp_path.glob("labelled-*.spacy")
    docs = {doc.text: doc for doc in read_docs(shard, word_model.vocab)}
    assert ("feet", "slip") in get_causal_pairs(docs[LADDER])
    assert any(x.score < 0.99 for doc in docs.values() for x in doc._.causal_links)
    assert "denied" in [link.certainty for link in docs[DENIAL]._.nonfactual_links]
    modified = shard.stat().st_mtime_ns
    distillation.write_student_corpus(*arguments)
    assert shard.stat().st_mtime_ns == modified
