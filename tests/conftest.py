import os
import string
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import spacy
import torch
from hypothesis import settings
from safetensors.torch import save_file
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_deci.formats.docbins import write_docs
from spacy_deci.packaging.resources import get_nltk_directory
from spacy_deci.research.richgcn.sense_model import SenseModule

from .helpers import ROOT, make_gold_docs, make_phrase_docs

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("DECI_CORPORA"):
        pytest.skip("DECI_CORPORA is not set")
    return Path(os.environ["DECI_CORPORA"])


@pytest.fixture(scope="session")
def nltk_data():
    if not get_nltk_directory().is_dir():
        pytest.skip("NLTK's WordNet is missing: run `deci workflow nltk-data`")
    return get_nltk_directory()


@pytest.fixture(scope="session")
def en_deci():
    if not spacy.util.is_package("en_deci"):
        pytest.skip("en_deci is not installed: run `deci install`")
    return spacy.load("en_deci")


@pytest.fixture(scope="session")
def parser():
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A random two-layer BERT with a character-level vocabulary."""
    from transformers import BertConfig, BertModel, BertTokenizer  # takes seconds to import

    directory = tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase, ".", ","]
    pieces += [f"##{letter}" for letter in string.ascii_lowercase]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(directory)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.2,
    )
    BertModel(config).save_pretrained(directory)
    return directory


@pytest.fixture(scope="session")
def tiny_overrides(tiny_encoder, tmp_path_factory):
    """Settings that shrink configs/pairwise.cfg, with widths that are not the defaults."""
    directory = tmp_path_factory.mktemp("corpus")
    write_docs(make_gold_docs(), directory / "gold.spacy")
    return {
        "paths.train": str(directory / "gold.spacy"),
        "paths.dev": str(directory / "gold.spacy"),
        "paths.cache": str(directory / "cache"),
        "components.transformer.encoder": str(tiny_encoder),
        "components.transformer.depth": 2,
        "components.transformer.vector_layers": [0, 2],
        "components.event_detector.model.width": 24,
        "components.event_coref.model.width": 20,
        "components.event_causality.model.width": 28,
        "components.event_causality.threshold": 0.5,
        "components.event_causality.schemes": None,
        "training.optimizer.learn_rate.total_steps": 120,
        "training.eval_frequency": 1000,
        "training.optimizer.learn_rate.initial_rate": 0.01,
        "training.optimizer.learn_rate.warmup_steps": 2,
    }


@pytest.fixture(scope="session")
def train_tiny(tiny_overrides):
    def train_pipeline(**overrides):
        config = spacy.util.load_config(
            ROOT / "configs/pairwise.cfg", {**tiny_overrides, **overrides}
        )
        return train(init_nlp(config))[0]

    return train_pipeline


@pytest.fixture(scope="session")
def tiny(train_tiny):
    """The whole pipeline, overfitted to two documents through spaCy's training loop."""
    return train_tiny()


@pytest.fixture(scope="session")
def tiny_path(tiny, tmp_path_factory):
    path = tmp_path_factory.mktemp("pipeline")
    tiny.to_disk(path)
    return path


@pytest.fixture(scope="session")
def word_model_overrides(tiny_encoder, tmp_path_factory):
    """Settings that shrink configs/deci.cfg, and tune a tiny encoder on `phrase_docs`."""
    directory = tmp_path_factory.mktemp("word_corpus")
    write_docs(make_phrase_docs(), directory / "gold.spacy")
    return {
        "paths.train": str(directory / "gold.spacy"),
        "paths.dev": str(directory / "gold.spacy"),
        "paths.cache": str(directory / "cache"),
        "paths.heads": None,
        "components.transformer.encoder": str(tiny_encoder),
        "components.transformer.learn_rate_factor": 0.3,
        "components.transformer.window": 200,
        "components.transformer.overlap": 60,
        "components.event_causality.threshold": 0.35,
        "components.event_coref.threshold": 0.5,
        "components.event_causality.model.word_width": 48,
        "components.event_causality.model.pair_width": 24,
        "components.event_causality.model.gcn_width": 16,
        "training.eval_frequency": 1000,
        "training.optimizer.learn_rate.total_steps": 150,
        "training.optimizer.learn_rate.initial_rate": 0.01,
        "training.optimizer.learn_rate.warmup_steps": 2,
    }


@pytest.fixture(scope="session")
def word_model(word_model_overrides):
    """The product's pipeline, overfitted to `phrase_docs` through spaCy's training loop."""
    config = spacy.util.load_config(ROOT / "configs/deci.cfg", word_model_overrides)
    return train(init_nlp(config))[0]


@pytest.fixture(scope="session")
def gloss_cache(nltk_data, tmp_path_factory):
    """Keep the tiny encoder's glosses out of the user's cache."""
    directory = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_deci.research.richgcn.glosses.get_cache_directory", lambda: directory)
        yield directory


@pytest.fixture(scope="session")
def paper_overrides(tiny_overrides, tiny_encoder, gloss_cache):
    """Settings that shrink configs/richgcn.cfg."""
    torch.manual_seed(0)
    senses = gloss_cache / "senses.safetensors"
    save_file(SenseModule(vector_width=32, gloss_width=32).state_dict(), senses)
    return {
        **{key: value for key, value in tiny_overrides.items() if not key.startswith("components")},
        "paths.senses": str(senses),
        "components.transformer.encoder": str(tiny_encoder),
        "components.transformer.frozen_steps": 0,
        "components.word_senses.gloss_encoder": str(tiny_encoder),
        "components.event_causality.model.width": 28,
        "components.event_causality.model.dropout": 0.0,
    }


@pytest.fixture
def http_server(monkeypatch):
    """A loopback server at `url` that records the paths of its `requests`.

    It responds with `status`, and with the path's entry in `files` or else `body`, less the last
    `missing_bytes`. Each dict in `queued` updates those attributes before one request.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            if server.queued:
                vars(server).update(server.queued.pop(0))
            body = server.files.get(self.path, server.body)
            self.send_response(server.status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) - server.missing_bytes])

        def log_message(self, *arguments):
            pass

    monkeypatch.setattr("spacy_deci.util.retry.RETRY_DELAYS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(body=b"", status=200, missing_bytes=0, files={}, queued=[], requests=[])
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()
