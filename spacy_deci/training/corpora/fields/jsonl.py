"""JSON Lines input and output, with errors that name the file and the line."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pydantic import ValidationError

from ....util.errors import DeciError
from ....util.files import write_atomically


def read_jsonl[T](path: Path, parse_line: Callable[[bytes], T]) -> Iterator[T]:
    """Yield `parse_line(line)` for each line of `path` that is not blank.

    `parse_line` reports an invalid line by raising pydantic's `ValidationError`.
    """
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise DeciError(f"Can't read {path}: {error.strerror}.") from error
    for line_number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            yield parse_line(line)
        except ValidationError as error:
            first_error = error.errors()[0]
            key_path = ".".join(map(str, first_error["loc"])) or "row"
            message = f"{path}, line {line_number}: invalid {key_path}: {first_error['msg']}"
            raise DeciError(message) from error


def write_jsonl(values: Iterable[object], path: Path, *, compact: bool = False) -> None:
    """Write one value per line, atomically. `compact` omits the spaces after separators."""
    separators = (",", ":") if compact else None
    with (
        write_atomically(path) as temporary_path,
        temporary_path.open("w", encoding="utf-8", newline="\n") as file,
    ):
        for value in values:
            print(json.dumps(value, ensure_ascii=False, separators=separators), file=file)
