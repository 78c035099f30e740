"""Saving each result as it arrives, so that an interrupted run can be resumed."""

import json
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from ..formats.documents import Document
from ..formats.problems import Problem
from ..formats.result import Result
from ..util.digests import compute_digest
from ..util.errors import DeciError
from ..util.files import replace_path
from ..util.terminal import print_message
from ..util.text import format_count
from .shards import Item
from .worker import relabel_result

Runner = Callable[[Iterable[Item]], Iterator[Result]]

Settings = Mapping[str, object]
"""The JSON values that determine a run's results, by their names in an error message."""


class Journal:
    """A file with a line of settings, and then a line for each document: its digest and result.

    Saved lines are discarded only when there is a new result to write in their position.
    """

    def __init__(self, file: BinaryIO, settings: Settings, draft_path: Path) -> None:
        self.draft_path = draft_path
        self.is_committed = False
        self._file = file
        self._settings_line = json.dumps(settings).encode() + b"\n"
        self._valid_size = 0

    def resume(self) -> None:
        """Make `run` reuse the saved results. Raise a DeciError if their settings differ."""
        self._file.seek(0)
        saved_line = self._file.readline()
        if not saved_line.endswith(b"\n"):
            print_message("note", "There are no saved results to resume from.")
        elif differences := _compare_settings(saved_line, self._settings_line):
            raise DeciError(
                f"Can't resume, because the interrupted run had {'; '.join(differences)}. "
                "Its results are kept. Repeat its options, or omit --resume to start again."
            )
        else:
            self._valid_size = len(saved_line)

    def run(self, items: Iterable[Item], runner: Runner) -> Iterator[Result]:
        """Yield saved results up to the first document that has none, and run the rest."""
        remaining = iter(items)
        is_resumed, reused_count = self._valid_size > 0, 0
        for item in remaining if is_resumed else ():
            result = Result(problem=item) if isinstance(item, Problem) else self._load_result(item)
            if result is None:
                remaining = chain([item], remaining)
                break
            reused_count += isinstance(item, Document)
            yield result
        if is_resumed:
            changed = ". The input has changed after them" if self._has_unused_results() else ""
            print_message("note", f"Reused {format_count(reused_count, 'saved result')}{changed}.")
        yield from self._run_and_save(remaining, runner)

    def commit(self, output: Path) -> None:
        """Replace `output` with the draft, which makes the saved results obsolete."""
        replace_path(self.draft_path, output)
        self.is_committed = True

    def _load_result(self, document: Document) -> Result | None:
        line = self._file.readline()
        digest, _, saved = line.partition(b" ")
        if not line.endswith(b"\n") or digest != _compute_document_digest(document):
            return None
        self._valid_size += len(line)
        record, doc, problem = json.loads(saved)
        return relabel_result(Result(record, doc, problem and Problem(*problem)), document)

    def _has_unused_results(self) -> bool:
        self._file.seek(self._valid_size)
        return self._file.readline().endswith(b"\n")

    def _run_and_save(self, items: Iterable[Item], runner: Runner) -> Iterator[Result]:
        digests: deque[bytes | None] = deque()

        def enqueue_digest(item: Item) -> Item:
            digests.append(_compute_document_digest(item) if isinstance(item, Document) else None)
            return item

        for result in runner(map(enqueue_digest, items)):
            if digest := digests.popleft():
                self._write_line(b"%s %s\n" % (digest, json.dumps(result).encode()))
            yield result

    def _write_line(self, line: bytes) -> None:
        self._file.truncate(self._valid_size)
        self._valid_size += self._file.write(
            line if self._valid_size else self._settings_line + line
        )
        self._file.flush()


@contextmanager
def open_journal(output: Path, settings: Settings) -> Iterator[Journal]:
    """Lock and open the journal of `output`, in a hidden directory beside it.

    The directory is deleted on exit unless it has results that were not committed.
    """
    directory = output.with_name(f".{output.name}.partial")
    path = directory / "journal"
    directory.mkdir(mode=0o700, exist_ok=True)
    try:
        lock = FileLock(directory / "lock").acquire(timeout=0)
    except Timeout:
        raise DeciError(f"Another run is writing {output}.") from None
    journal = None
    try:
        with lock, path.open("a+b") as file:
            journal = Journal(file, settings, directory / f"draft{output.suffix}")
            yield journal
    finally:
        if journal and (journal.is_committed or not path.stat().st_size):
            shutil.rmtree(directory)


def _compute_document_digest(document: Document) -> bytes:
    """Digest what the pipeline reads. The ID is omitted, since it can contain the input's path."""
    content = [document.text, document.markup, document.events, document.chains]
    return compute_digest(content).encode()


def _compare_settings(saved_line: bytes, current_line: bytes) -> list[str]:
    """Describe each saved setting that differs from the current one."""
    try:
        saved = json.loads(saved_line)
    except ValueError:
        return ["an unreadable journal"]
    return [
        f"{name} {json.dumps(saved.get(name))}, not {json.dumps(value)}"
        for name, value in json.loads(current_line).items()
        if saved.get(name) != value
    ]
