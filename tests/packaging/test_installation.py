"""Building and installing wheels, and the errors of an incomplete installation."""

import errno
import json
import sysconfig
from importlib.metadata import distributions

import pytest
import spacy

from spacy_deci.batch.worker import load_pipeline
from spacy_deci.packaging.wheels import build_wheel, install_wheel
from spacy_deci.util.errors import DeciError


def test_install_wheel_replaces_earlier_version(monkeypatch, tmp_path):
    nlp, wheels = spacy.blank("en"), []
    for version in ("1.0.0", "2.0.0"):
        nlp.meta.update(name="example", version=version)
        nlp.to_disk(tmp_path / version)
        wheels.append(build_wheel(tmp_path / version, tmp_path))
    site_packages = tmp_path / "site-packages"
    site_packages.mkdir()
    (site_packages / "unrelated.py").touch()
    scheme = dict.fromkeys(sysconfig.get_paths(), str(site_packages))
    monkeypatch.setattr(sysconfig, "get_paths", lambda: scheme)
    for wheel in wheels:
        install_wheel(wheel)
    assert [distribution.version for distribution in distributions(path=[str(site_packages)])] == [
        "2.0.0"
    ]
    assert json.loads((site_packages / "en_example/meta.json").read_text())["version"] == "2.0.0"
    assert not list(site_packages.rglob("*1.0.0*"))
    assert (site_packages / "unrelated.py").exists()


@pytest.mark.parametrize(("is_installed", "message"), [(True, "No space"), (False, "deci install")])
def test_load_error_suggests_install_only_for_missing_package(monkeypatch, is_installed, message):
    def fail_to_load(name):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(spacy, "load", fail_to_load)
    monkeypatch.setattr(spacy.util, "is_package", lambda name: is_installed)
    load_pipeline.cache_clear()
    with pytest.raises(DeciError, match=message):
        load_pipeline("en_deci")


def test_build_wheel_reports_packaging_error(tmp_path):
    with pytest.raises(DeciError, match=r"Can't load pipeline meta\.json"):
        build_wheel(tmp_path, tmp_path)
