"""Word sense disambiguation against glosses."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
import spacy
import torch
from spacy.util import load_config
from typer.testing import CliRunner

from spacy_deci.cli import app
from spacy_deci.features.wordnet.lexicon import load_lexicon
from spacy_deci.research.pairwise.encoder.encoding import Encoding, set_encoding
from spacy_deci.research.richgcn.glosses import GlossCache, load_glosses
from spacy_deci.research.richgcn.semcor import TaggedWord, list_semcor_files, read_semcor
from spacy_deci.research.richgcn.sense_model import SenseModule
from spacy_deci.research.richgcn.sense_training import split_semcor

from ...helpers import ROOT

SEMCOR = """<contextfile><context><p><s>
<wf pos="NNP" lemma="person" wnsn="1" lexsn="1:03:00::" pn="person">Ada</wf>
<wf pos="VB" lemma="take_off" wnsn="2" lexsn="2:30:00::">took_off</wf>
<punc>``</punc><wf pos="JJ" lemma="recent" wnsn="2" lexsn="5:00:00:past:00">recent</wf>
<wf pos="NN" lemma="bank" wnsn="1;2" lexsn="1:17:01::;1:14:00::">banks</wf><punc>''</punc>
<punc>.</punc></s><s><wf pos="VB" lemma="fire" wnsn="4" lexsn="2:41:00::">Fire</wf>
<wf pos="NN" lemma="lost" wnsn="0" lexsn="1:00:00::">him</wf></s></p></context></contextfile>"""


def test_semcor_reader_returns_single_sense_words(tmp_path):
    (tmp_path / "br.xml").write_text(SEMCOR)
    doc, tagged = read_semcor(tmp_path / "br.xml", spacy.blank("en").vocab)
    assert [s.text for s in doc.sents] == ['Ada took off "recent banks".', "Fire him"]
    assert tagged == [TaggedWord(4, "recent", "a", 1), TaggedWord(8, "fire", "v", 3)]
    (tmp_path / "br.xml").write_text(SEMCOR[:-9])
    with pytest.raises(ValueError, match=r"Can't read .*br\.xml"):
        read_semcor(tmp_path / "br.xml", doc.vocab)


def test_sense_ranks_match_semcor_sense_keys(nltk_data, gloss_cache, tiny_encoder):
    glosses = load_glosses(str(tiny_encoder))
    path = list_semcor_files(nltk_data)[0]
    keys = {
        (word.get("lemma"), word.get("lexsn")[0].replace("5", "3"), word.get("wnsn")): word
        for word in ElementTree.parse(path).iter("wf")
        if word.get("lexsn")
    }
    _, tagged = read_semcor(path, spacy.blank("en").vocab)
    matches = [
        any(lemma.key().startswith(key) for lemma in glosses.wordnet.synset(sense).lemmas())
        for _, lemma, pos, rank in tagged
        for word in [keys[lemma, str("nvar".index(pos) + 1), str(rank + 1)]]
        for key in [f"{lemma}%{word.get('lexsn')[:7]}"]
        for sense in glosses.get_senses(lemma, pos)[rank : rank + 1]
    ]
    assert len(matches) > 700
    assert np.mean(matches) > 0.99
    assert glosses.get_senses("Fire", "v")[0] == load_lexicon().get_first_sense("fire", "v")


def test_semcor_splits_are_disjoint(nltk_data):
    paths = list_semcor_files(nltk_data)
    (train, test), (larger_train, same_test) = (
        split_semcor(paths, 48, 12),
        split_semcor(paths, 174, 12),
    )
    assert (len(paths), len(train), len(test)) == (186, 48, 12)
    assert test == same_test
    assert set(larger_train).isdisjoint(test)
    with pytest.raises(ValueError, match="Cannot sample"):
        split_semcor(paths, 175, 12)


def test_gloss_vectors_are_encoded_lazily_and_cached(gloss_cache, tiny_encoder, monkeypatch):
    senses = ["zymology.n.01", "zwieback.n.01"]
    first = GlossCache(str(tiny_encoder))
    before = first._vectors.any(1).sum()
    vectors = first.get_vectors(senses)
    assert first._vectors.any(1).sum() == before + 2
    torch.testing.assert_close(vectors.norm(dim=1), torch.ones(2), atol=1e-2, rtol=0)
    monkeypatch.setattr(GlossCache, "_encode_texts", None)
    assert torch.equal(GlossCache(str(tiny_encoder)).get_vectors(senses[::-1]), vectors.flip(0))


def test_context_vector_selects_sense(gloss_cache, tiny_encoder, parser):
    pipe = spacy.blank("en").add_pipe("gloss_senses", config={"gloss_encoder": str(tiny_encoder)})
    pipe.module = SenseModule(vector_width=32, gloss_width=32).eval()
    with torch.no_grad():
        pipe.module.project[1].weight.copy_(1e4 * torch.eye(32))
        pipe.module.project[1].bias.zero_()
    for sense in ("bank.n.01", "depository_financial_institution.n.01", "bank.n.07"):
        doc = parser("The bank")
        gloss = load_glosses(str(tiny_encoder)).get_vectors([sense]).numpy()
        set_encoding(doc, Encoding.from_vectors(gloss.repeat(2, 0)))
        assert pipe(doc)._.word_senses == [None, sense]
    set_encoding(doc, Encoding.from_vectors(np.ones((2, 5))))
    with pytest.raises(ValueError, match="Train it for these encoders"):
        pipe(doc)
    with pytest.raises(ValueError, match="spacy project run senses"):
        pipe.initialize(list, weights="missing.safetensors")


def test_senses_command_reports_model_and_baseline_accuracy(paper_overrides, tmp_path):
    load_config(ROOT / "configs/richgcn.cfg", paper_overrides).to_disk(tmp_path / "tiny.cfg")
    paths = [tmp_path / name for name in ("tiny.cfg", "senses.safetensors", "senses.json")]
    arguments = ["workflow", "senses", *map(str, paths), "--train", "1", "--test", "1"]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0, result.output
    scores = json.loads(paths[2].read_text())
    assert 0.6 < scores["first_sense"] < 0.9
    assert 500 < scores["ambiguous_words"] < scores["words"]
    assert f"{scores['glosses']:.1%}" in result.stdout
    spacy.blank("en").add_pipe("gloss_senses").initialize(list, weights=paths[1])
