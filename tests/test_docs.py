"""The documentation's examples run and print what the pages show, and its links resolve."""

import re
import runpy
import shlex
import shutil
import sys

import pytest
import spacy

from .helpers import ROOT
from .records import run_deci

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
}
PYTHON_EXAMPLES = [
    pytest.param(code, output, id=f"{page}-{index}")
    for page, text in PAGES.items()
    for index, (code, output) in enumerate(
        re.findall(r"```python\n(.*?)```(?:\s+```text\n(.*?)```)?", text, re.DOTALL)
    )
]
SCORE = re.compile(r"(?<![\d.])([01]\.\d{2,3})\b")
SCORE_TOLERANCE = 0.021
"""int8 arithmetic differs slightly between processors."""


def parse_output(text):
    """Return the words of `text` with a placeholder for each score, and the scores."""
    words = SCORE.sub("SCORE", re.sub("─{3,}", "", text)).split()
    return words, [float(score) for score in SCORE.findall(text)]


def assert_same_output(actual, expected):
    (words, scores), (expected_words, expected_scores) = map(parse_output, (actual, expected))
    assert words == expected_words
    assert scores == pytest.approx(expected_scores, abs=SCORE_TOLERANCE)


@pytest.fixture
def example_directory(en_deci, monkeypatch, tmp_path):
    """Change to a directory with a copy of examples/, and reuse the session's pipeline."""

    def load_pipeline(name, load=spacy.load, **options):
        return en_deci if name == "en_deci" and not options else load(name, **options)

    monkeypatch.setattr(spacy, "load", load_pipeline)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def test_output_comparison_rejects_score_outside_tolerance():
    assert_same_output("rain 0.81 flood", "rain  0.82  flood")
    with pytest.raises(AssertionError):
        assert_same_output("rain 0.71 flood", "rain 0.82 flood")


@pytest.mark.parametrize(("code", "expected"), PYTHON_EXAMPLES)
def test_python_example_prints_documented_output(example_directory, capsys, code, expected):
    exec(code, {})
    assert_same_output(capsys.readouterr().out, expected)


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if "```console" in text])
def test_commands_print_documented_output(en_deci, capfd, monkeypatch, tmp_path, page):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    blocks = "".join(re.findall(r"```console\n(.*?)```", PAGES[page], re.DOTALL))
    steps = blocks.split("$ deci ")[1:]
    assert steps
    for step in steps:
        command, _, expected = step.partition("\n")
        assert run_deci(*shlex.split(command)) == 0
        assert_same_output(capfd.readouterr().out, expected)


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_demo_prints_links(example_directory, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["demo.py", "examples/flood.txt"])
    runpy.run_path("examples/demo.py", run_name="__main__")
    assert re.search(r"blackout -> \w", capsys.readouterr().out)


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_source_paths_exist(page):
    paths = re.findall(r"`(\w+/[\w/.]*)`", PAGES[page])
    assert paths
    roots = (ROOT, ROOT / "spacy_deci")
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []
