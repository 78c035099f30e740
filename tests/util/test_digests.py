"""Hashes of the package's source files."""

import pytest

from spacy_deci.util.digests import compute_source_digest


def test_source_digest_covers_whole_package_and_rejects_missing_path(monkeypatch, tmp_path):
    monkeypatch.setattr("spacy_deci.util.digests.PACKAGE", tmp_path)
    (tmp_path / "package/inner/__pycache__").mkdir(parents=True)
    (tmp_path / "package/module.py").write_text("x = 1")
    original = compute_source_digest(["package"])
    (tmp_path / "package/inner/__pycache__/module.pyc").write_text("bytecode")
    assert compute_source_digest(["package"]) == original
    (tmp_path / "package/inner/module.py").write_text("x = 2")
    assert compute_source_digest(["package"]) != original
    with pytest.raises(FileNotFoundError, match="removed"):
        compute_source_digest(["package", "removed"])
