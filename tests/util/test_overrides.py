"""Config overrides."""

import pytest

from spacy_deci.util.errors import DeciError
from spacy_deci.util.overrides import parse_overrides


def test_parse_overrides(monkeypatch):
    monkeypatch.setenv("SPACY_CONFIG_OVERRIDES", "--a.seed 2")
    arguments = ["--a.seed", "1", "--a.flag", "--a.list=[1]", "--a.path", "x=y", "--a.rate", "-0.5"]
    expected = {"a.seed": 2, "a.flag": True, "a.list": [1], "a.path": "x=y", "a.rate": -0.5}
    assert parse_overrides(arguments) == expected
    with pytest.raises(DeciError, match="--sede"):
        parse_overrides(["--sede", "1"])
