"""The error for `--gpu` without CuPy."""

import sys

import pytest

from ..helpers import ROOT
from ..records import run_deci


@pytest.mark.skipif(sys.platform == "darwin", reason="Thinc needs no CuPy on macOS")
@pytest.mark.parametrize(
    "arguments",
    [
        ["extract", ROOT / "examples/flood.txt"],
        ["evaluate", ROOT / "examples/labelled"],
        ["train", ROOT / "examples/labelled", "-o", "trained"],
        ["crossval", ROOT / "configs/richgcn.cfg"],
        ["table", "1", "--configs", ROOT / "configs"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_gpu_option_without_cupy_names_extra(monkeypatch, tmp_path, arguments):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_deci.util.gpu.find_spec", lambda name: None)
    assert "'.[gpu]'" in run_deci(*arguments, "--gpu", "0")
