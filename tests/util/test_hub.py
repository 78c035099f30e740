"""Pinned revisions of hub models."""

import errno

import pytest

from spacy_deci.util import hub
from spacy_deci.util.errors import DeciError


def test_fetch_model_requests_pinned_revision_and_retries(monkeypatch, tmp_path):
    monkeypatch.setattr("spacy_deci.util.retry.RETRY_DELAYS", (0, 0))
    requests = []

    def fake_download(repository, filename, revision):
        requests.append((repository, revision))
        if len(requests) == 1:
            raise ConnectionResetError(errno.ECONNRESET, "Connection reset")
        return str(tmp_path / revision / filename)

    monkeypatch.setattr(hub, "hf_hub_download", fake_download)
    revision = hub.get_pinned_revision("FacebookAI/roberta-base")
    assert hub.fetch_model("roberta-base") == str(tmp_path / revision)
    assert set(requests) == {("FacebookAI/roberta-base", revision)}


def test_fetch_model_reports_write_error_without_retrying(monkeypatch):
    errors = [OSError(errno.ENOSPC, "No space left on device")]

    def fake_download(repository, filename, revision):
        raise errors.pop()

    monkeypatch.setattr(hub, "hf_hub_download", fake_download)
    with pytest.raises(DeciError, match="No space left"):
        hub.fetch_model("roberta-base")


def test_local_directory_and_unknown_model_are_not_pinned(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "roberta-base").mkdir()
    for name in ("roberta-base", "someone/roberta-large"):
        assert (hub.get_pinned_revision(name), hub.fetch_model(name)) == (None, name)
