import hashlib
import io
import tarfile

import pytest

from spacy_deci.training.corpora.fetch import SOURCES, Source, fetch_source, find_checksum_mismatch

FILES = {"data/a.xml": b"<a/>" * 500, "data/b.tab": b"1\t2\n3\t4\n"}
CHECKSUMS = {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()}


def make_archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(f"repo-abc123/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


@pytest.fixture
def server(http_server, monkeypatch):
    """An HTTP server for `source`, an archive of FILES."""
    monkeypatch.delenv("DECI_CORPORA", raising=False)
    http_server.body = make_archive(FILES)
    http_server.source = Source("repo", f"{http_server.url}/abc123.tar.gz", CHECKSUMS)
    return http_server


def read_files(directory):
    return {
        str(p.relative_to(directory)): p.read_bytes() for p in directory.rglob("*") if p.is_file()
    }


def test_downloads_once_shows_progress_and_keeps_only_listed_files(server, tmp_path, capsys):
    server.body = make_archive({**FILES, "README": b"unused"})
    fetch_source(server.source, tmp_path)
    fetch_source(server.source, tmp_path)
    assert read_files(tmp_path / "repo") == FILES
    assert len(server.requests) == 1
    assert "100%" in capsys.readouterr().err


def test_corrupt_file_is_downloaded_again(server, tmp_path):
    fetch_source(server.source, tmp_path)
    (tmp_path / "repo/data/b.tab").write_bytes(b"1\t2\n")
    fetch_source(server.source, tmp_path)
    assert read_files(tmp_path / "repo") == FILES


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ({"status": 404}, "404"),
        ({"missing_bytes": 100}, "Can't download"),
        ({"body": make_archive(FILES)[:80]}, "damaged or truncated"),
        ({"body": b"<html>Sign in</html>"}, "damaged or truncated"),
        ({"body": make_archive({**FILES, "data/b.tab": b"1\t2\n"})}, "data/b.tab is damaged"),
        ({"body": make_archive({"data/b.tab": FILES["data/b.tab"]})}, "data/a.xml is missing"),
    ],
)
def test_failed_download_writes_no_file(server, tmp_path, response, message):
    vars(server).update(response)
    with pytest.raises(ValueError, match=message):
        fetch_source(server.source, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_per_file_source_requests_each_file_by_its_quoted_path(server, tmp_path):
    files = {"data/a #1.xml": b"<a/>", "b.tab": b"1\t2\n"}
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    server.files = {"/abc123/data/a%20%231.xml": b"<a/>", "/abc123/b.tab": b"1\t2\n"}
    fetch_source(Source("repo", f"{server.url}/abc123", checksums, per_file=True), tmp_path)
    assert read_files(tmp_path / "repo") == files
    assert server.requests == list(server.files)


@pytest.mark.parametrize(("status", "message"), [(404, "404"), (200, r"data/b\.tab is damaged")])
def test_failed_per_file_download_writes_no_file(server, tmp_path, status, message):
    server.status, server.files = status, {"/abc123/data/a.xml": FILES["data/a.xml"]}
    with pytest.raises(ValueError, match=message):
        fetch_source(Source("repo", f"{server.url}/abc123", CHECKSUMS, per_file=True), tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_deci_corpora_replaces_the_download_and_is_verified(server, tmp_path, monkeypatch):
    fetch_source(server.source, tmp_path / "local")
    monkeypatch.setenv("DECI_CORPORA", str(tmp_path / "local"))
    fetch_source(server.source, tmp_path / "assets")
    assert read_files(tmp_path / "assets/repo") == FILES
    assert len(server.requests) == 1
    (tmp_path / "local/repo/data/b.tab").write_bytes(b"1\t2\n")
    with pytest.raises(ValueError, match=r"data/b\.tab is damaged or truncated"):
        fetch_source(server.source, tmp_path / "other")


def test_checksums_match_corpora(corpora):
    assert {find_checksum_mismatch(source, corpora / source.name) for source in SOURCES} == {None}
