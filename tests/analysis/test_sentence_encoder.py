"""The sentence encoder against its reference implementation, and its installed copy."""

import sys

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from spacy_deci.analysis import sentence_encoder
from spacy_deci.util.hub import fetch_model


def test_vectors_equal_those_of_transformers():
    texts = [
        "the ladder slipped",
        "rain",
        "requests to the metadata service were paused",
        "ice",
        "",
    ]
    directory = fetch_model(sentence_encoder.MODEL_NAME)
    batch = AutoTokenizer.from_pretrained(directory)(texts, padding=True, return_tensors="pt")
    with torch.no_grad():
        states = AutoModel.from_pretrained(directory)(**batch).last_hidden_state
    expected = torch.nn.functional.normalize((states * batch.attention_mask[..., None]).sum(1))
    actual = sentence_encoder.load_sentence_encoder().encode_texts(texts)
    np.testing.assert_allclose(actual, expected, atol=2e-3)


def test_copy_in_the_package_is_found_without_the_hub(tmp_path, monkeypatch):
    pipeline_directory = tmp_path / "en_deci" / "en_deci-1.0"
    pipeline_directory.mkdir(parents=True)
    (tmp_path / "en_deci" / "__init__.py").touch()
    for filename in sentence_encoder.MODEL_FILES:
        (tmp_path / filename).write_text(filename)
    sentence_encoder.copy_sentence_encoder(tmp_path, pipeline_directory)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "en_deci", raising=False)
    directory = sentence_encoder.find_model_directory()
    assert (directory / "config.json").read_text() == "config.json"
