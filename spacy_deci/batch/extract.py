"""Writing a run's results to standard output or a file, and reporting its problems."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..formats.result import Result
from ..util.files import resolve_output_path
from ..util.terminal import NeutralizingWriter, print_message
from ..views.writers import WRITERS
from .journal import Runner, Settings, open_journal
from .shards import Item


@dataclass
class RunCounts:
    document_count: int = 0
    error_count: int = 0

    def filter_results(self, results: Iterable[Result], shows_progress: bool) -> Iterator[Result]:
        """Print and count the problems among `results`, and yield and count the others."""
        with tqdm(unit=" docs", leave=False, disable=not shows_progress or None) as progress:
            for result in results:
                if result.problem:
                    self.error_count += result.problem.is_error
                    print_message(result.problem.severity, result.problem)
                else:
                    self.document_count += 1
                    progress.update()
                    yield result


def extract_to_stdout(items: Iterable[Item], runner: Runner, suffix: str) -> RunCounts:
    """Write the results in the format of `suffix`. The table writer sanitizes its own cells."""
    counts, is_terminal = RunCounts(), sys.stdout.isatty()
    file: Any = sys.stdout.buffer
    if is_terminal and suffix != ".table":
        file = NeutralizingWriter(file)
    WRITERS[suffix](counts.filter_results(runner(items), shows_progress=not is_terminal), file)
    return counts


def extract_to_file(
    items: Iterable[Item],
    runner: Runner,
    suffix: str,
    output: Path,
    *,
    settings: Settings,
    resume: bool,
) -> RunCounts:
    """Replace `output` once all results are written, unless there are none."""
    counts, output = RunCounts(), resolve_output_path(output)
    with open_journal(output, settings) as journal:
        if resume:
            journal.resume()
        results = counts.filter_results(journal.run(items, runner), shows_progress=True)
        with journal.draft_path.open("wb") as file:
            WRITERS[suffix](results, file)
        if counts.document_count:
            journal.commit(output)
    return counts
