import pytest
import spacy

from spacy_deci.batch import worker


@pytest.fixture
def reuse_en_deci(en_deci, monkeypatch):
    """Make `deci extract` use the session's pipeline, which saves loading it for each threshold."""
    head, load = en_deci.get_pipe("event_causality"), spacy.load
    default_threshold = head.threshold

    def load_pipeline(name, **options):
        if name != "en_deci":
            return load(name, **options)
        monkeypatch.setattr(head, "threshold", default_threshold)
        return en_deci

    monkeypatch.setattr(spacy, "load", load_pipeline)
    monkeypatch.setattr(worker, "load_pipeline", worker.load_pipeline.__wrapped__)
    monkeypatch.setattr(worker, "_verified_fingerprints", {})
