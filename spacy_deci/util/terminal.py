"""Printing users' text without letting it control the terminal."""

import codecs
import io
import re
import sys
from typing import Any, BinaryIO, Literal

lazy from tqdm import tqdm

Severity = Literal["error", "warning", "note"]

CONTROL_CHARACTERS = re.compile(
    r"""
      [\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f] | \r(?!\n)   # C0 and C1, except tabs and line ends
    | [\u202a-\u202e\u2066-\u2069]       # bidirectional embeddings, overrides and isolates
    | [\ud800-\udfff\ufffe\uffff]        # code points that UTF-8 or XML cannot encode
    """,
    re.VERBOSE,
)


def neutralize_controls(text: str) -> str:
    """Replace control characters and bidirectional overrides with U+FFFD."""
    return CONTROL_CHARACTERS.sub("\ufffd", text)


def format_message(severity: Severity, message: object) -> str:
    """Return `message` with its severity as a prefix and its control characters neutralized."""
    return f"{severity.title()}: {neutralize_controls(str(message))}"


def print_message(severity: Severity, message: object) -> None:
    """Print an error, a warning or a note to standard error, above any progress bar."""
    tqdm.write(format_message(severity, message), file=sys.stderr)


class NeutralizingWriter(io.BufferedIOBase):
    """A binary stream that forwards UTF-8 to `file` with its control characters neutralized."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._file.write(neutralize_controls(self._decoder.decode(data)).encode())
        self._file.flush()
        return len(data)
