import json
import os
import random
import subprocess

import nltk
import numpy as np
import pytest
from nltk.corpus import wordnet, wordnet_ic

from spacy_deci.components.word_senses import WordSenses
from spacy_deci.features.wordnet.compile import INFORMATION_CONTENT
from spacy_deci.features.wordnet.lexicon import load_lexicon

from ..helpers import ROOT


@pytest.fixture(scope="module")
def lemmas(nltk_data):
    nltk.data.path.insert(0, str(nltk_data))
    generator = random.Random(0)
    return [
        (lemma, pos)
        for pos in "nvar"
        for lemma in generator.sample(sorted(wordnet.all_lemma_names(pos)), 60)
    ]


def test_first_senses_match_nltk(lemmas):
    for lemma, pos in lemmas:
        assert load_lexicon().get_first_sense(lemma, pos) == wordnet.synsets(lemma, pos)[0].name()


def test_lin_similarity_matches_nltk(lemmas):
    counts, lexicon = wordnet_ic.ic(INFORMATION_CONTENT), load_lexicon()
    synsets = [
        wordnet.synsets(*lemma)[0] for lemma in [*lemmas, ("quake", "n"), ("earthquake", "n")]
    ]
    expected = [
        [
            a.lin_similarity(b, counts) if a.pos() == b.pos() and a.pos() in "nv" else 0
            for b in synsets
        ]
        for a in synsets
    ]
    actual = lexicon.compute_lin_similarity(
        lexicon.get_sense_ids(synset.name() for synset in synsets)
    )
    np.testing.assert_allclose(actual, expected, atol=1e-5)
    assert actual[-1, -2] == 1


def test_sense_depends_on_part_of_speech(parser):
    senses = WordSenses("word_senses")(parser("They fired him after the fires."))._.word_senses
    assert senses == [None, "open_fire.v.01", None, None, None, "fire.n.01", None]


def test_error_names_unknown_sense():
    with pytest.raises(ValueError, match=r"blorp\.n\.01"):
        load_lexicon().get_sense_ids(["blorp.n.01"])


def test_spacy_wordnet_candidates_are_used_and_serializable(en_deci, nltk_data):
    python = ROOT / ".venv-wordnet/bin/python"
    if not python.exists():
        pytest.skip("the second environment is missing: run `make test`")
    script = ROOT / "tests/features/with_spacy_wordnet.py"
    text = "Hundreds of homes collapsed because of the quake."
    environment = {**os.environ, "NLTK_DATA": str(nltk_data)}
    output = subprocess.check_output(
        [python, script, text], env=environment, text=True, timeout=300
    )
    actual = json.loads(output)
    assert actual["nltk"] < "3.6"
    expected = [en_deci(text)._.word_senses, len(en_deci(text)._.causal_links)]
    assert (
        actual["direct"] == actual["bytes"] == actual["pickle"] == actual["processes"] == expected
    )
    assert actual["narrowed"] == "dwelling.n.01"
    assert actual["domains"]
