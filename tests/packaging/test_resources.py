"""Downloading the parser and NLTK's corpora without a conda client."""

import io
import zipfile

from spacy import about

from spacy_deci.packaging import resources


def test_nltk_data_is_downloaded_with_owner_only_permissions(http_server, tmp_path, monkeypatch):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in resources.NLTK_CORPORA:
            archive.writestr(f"{name}/README", "text")
    http_server.body = buffer.getvalue()
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(resources, "get_cache_directory", lambda: tmp_path)
    monkeypatch.setattr(resources, "NLTK_URL", http_server.url)
    directory = resources.ensure_nltk_data()
    names = {path.parent.name for path in directory.glob("corpora/*/README")}
    assert names == set(resources.NLTK_CORPORA)
    assert not any(path.stat().st_mode & 0o077 for path in directory.rglob("*"))


def test_parser_wheel_is_downloaded_from_spacy_releases(http_server, monkeypatch):
    assert about.__download_url__ == resources.PARSER_URL
    installed, http_server.body = [], b"wheel"
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(resources, "PARSER_URL", http_server.url)
    monkeypatch.setattr(resources, "is_package", lambda name: False)
    monkeypatch.setattr(
        resources, "install_wheel", lambda wheel: installed.append(wheel.read_bytes())
    )
    resources.ensure_parser()
    assert http_server.requests == ["/en_core_web_sm-3.8.0/en_core_web_sm-3.8.0-py3-none-any.whl"]
    assert installed == [b"wheel"]
