import os
from pathlib import Path

import pytest

from spacy_deci.util.errors import DeciError
from spacy_deci.util.output_guard import check_outputs


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("labels/old").mkdir(parents=True)
    for name in ("labels/a.txt", "in.csv", "out.csv", "target.txt"):
        Path(name).touch()
    Path("symbolic.csv").symlink_to("in.csv")
    Path("hard.csv").hardlink_to("in.csv")
    Path("alias").symlink_to("labels")
    Path("labels/b.txt").symlink_to("../target.txt")
    os.mkfifo("pipe")


@pytest.mark.parametrize(
    ("input_name", "output_names", "message"),
    [
        ("in.csv", ["labels/../in.csv"], "one of the inputs"),
        ("in.csv", ["symbolic.csv"], "one of the inputs"),
        ("in.csv", ["hard.csv"], "one of the inputs"),
        ("labels", ["out.csv", "labels/a.txt"], "one of the inputs"),
        ("labels", ["alias/a.txt"], "one of the inputs"),
        ("labels", ["target.txt"], "one of the inputs"),
        ("labels/a.txt", ["labels"], "contains the input"),
        ("in.csv", ["labels/new.json", "alias/new.json"], "two outputs"),
        ("in.csv", ["pipe"], "not an ordinary file"),
    ],
)
def test_destructive_output_is_refused(input_name, output_names, message):
    with pytest.raises(DeciError, match=message):
        check_outputs([Path(input_name)], *map(Path, output_names))


def test_new_file_and_earlier_output_are_accepted():
    inputs = [Path("labels"), Path("in.csv"), Path("-")]
    assert check_outputs(inputs, None, Path("labels/new.json"), Path("out.csv")) is None
