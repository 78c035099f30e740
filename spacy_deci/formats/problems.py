"""`Problem`: an error or a warning about part of the input, with its location."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..util.errors import DeciError
from ..util.terminal import Severity

STDIN = Path("-")
MAX_LISTED_EXAMPLES = 5


class Problem(NamedTuple):
    """Readers yield problems among their records. Only an error makes the command fail."""

    location: str
    message: str
    severity: Severity = "error"

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


def format_location(path: Path, line: int | None = None) -> str:
    """Return a file's name, with any invalid Unicode replaced, and the line number if given."""
    name = "standard input" if path == STDIN else str(path).encode(errors="replace").decode()
    return name if line is None else f"{name}, line {line}"


def format_examples(examples: Sequence[str]) -> str:
    """Join the first few `examples`, and count the rest."""
    listed = ", ".join(examples[:MAX_LISTED_EXAMPLES])
    omitted_count = len(examples) - MAX_LISTED_EXAMPLES
    return f"{listed} and {omitted_count:,} more" if omitted_count > 0 else listed


@contextmanager
def convert_parser_errors(description: str) -> Iterator[None]:
    """Raise any exception from a library's parser as a DeciError about the file.

    Parsers of binary formats raise KeyError, IndexError, zlib.error and others on corrupt input.
    """
    try:
        yield
    except DeciError, ImportError:
        raise
    except Exception as error:
        cause = str(error) or type(error).__name__
        raise DeciError(f"Can't read the {description}: {cause}") from error
