"""Time loading the pipeline, and what the package adds to every other use of spaCy.

python benchmarks/start_up.py
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

import typer
from measure import measure_seconds

import spacy_deci

LOAD = "import spacy; spacy.load({!r})"
LOAD_FLOOR = (
    "import spacy; from transformers import AutoModel, AutoTokenizer; "
    "from spacy_deci.util.hub import fetch_model; "
    "source = fetch_model('sentence-transformers/all-MiniLM-L12-v2'); "
    "[auto.from_pretrained(source) for auto in (AutoModel, AutoTokenizer)]"
)
BLANK = "import spacy; spacy.blank('en')"


def run_python(code: str, *options: str, **environment: str) -> None:
    command = [sys.executable, "-P", *options, "-c", code]
    subprocess.run(command, env={**os.environ, **environment}, check=True, capture_output=True)


def print_comparison(name: str, measured: partial, floor: partial, repeats: int) -> None:
    times = [(measure_seconds(measured), measure_seconds(floor)) for _ in range(repeats)]
    first, second = map(median, zip(*times, strict=True))
    print(f"{name}: {first:.2f} s against {second:.2f} s, a ratio of {first / second:.2f}")


def link_packages(directory: Path, with_package: bool) -> partial:
    """Symlink the installed packages into `directory`, and return a job that imports from it."""
    directory.mkdir()
    package = Path(spacy_deci.__file__).parent
    for path in [*Path(sysconfig.get_path("purelib")).iterdir(), package]:
        if (with_package or "_deci" not in path.name) and not (directory / path.name).exists():
            (directory / path.name).symlink_to(path)
    return partial(run_python, BLANK, "-S", PYTHONPATH=str(directory))


def main(model: str = "en_deci", repeats: int = 3) -> None:
    loads = partial(run_python, LOAD.format(model)), partial(run_python, LOAD_FLOOR)
    print_comparison("spacy.load, against importing and loading MiniLM", *loads, repeats)
    with tempfile.TemporaryDirectory() as directory:
        blanks = (
            link_packages(Path(directory, "with"), True),
            link_packages(Path(directory, "without"), False),
        )
        print_comparison("spacy.blank, against the same without spacy-deci", *blanks, repeats)


if __name__ == "__main__":
    typer.run(main)
