"""Retries and failures of downloads."""

import pytest

from spacy_deci.util.download import download_file
from spacy_deci.util.errors import DeciError

BODY = b"0123456789" * 100
SUCCESS = {"body": BODY, "status": 200, "missing_bytes": 0}
INTERRUPTED = SUCCESS | {"missing_bytes": 990}


def test_download_retries_interrupted_transfer_and_server_error(http_server, tmp_path):
    http_server.queued = [INTERRUPTED, SUCCESS | {"status": 503}, SUCCESS]
    download_file(http_server.url, tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == BODY


@pytest.mark.parametrize("failures", [[{"status": 404}], [INTERRUPTED] * 3])
def test_download_stops_after_client_error_or_last_retry(http_server, tmp_path, failures):
    http_server.queued = [*failures, SUCCESS]
    with pytest.raises(DeciError, match="Can't download"):
        download_file(http_server.url, tmp_path / "file")
    assert http_server.queued == [SUCCESS]
    assert list(tmp_path.iterdir()) == []
