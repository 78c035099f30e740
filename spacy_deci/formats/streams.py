"""Opening an input file or standard input, with gzip decompression and text decoding."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from ..util.errors import DeciError
from . import limits
from .problems import STDIN

SURROGATE = re.compile("[\ud800-\udfff]")
"""The surrogateescape handler decodes each invalid byte to one of these."""

UTF16_AS_BYTES = re.compile("\0[^\0]\0[^\0]\0[^\0]")
"""ASCII text in UTF-16 has a NUL beside each character."""


@contextmanager
def open_binary(path: Path) -> Iterator[IO[bytes]]:
    """Open a file or STDIN, decompressing a .gz file. Raise I/O errors as DeciError."""
    try:
        if path.suffix.lower() == ".gz":
            with gzip.open(path) as compressed:
                limits.check_unpacked_size(compressed.seek(limits.MAX_UNPACKED_SIZE + 1))
                compressed.rewind()
                yield cast(IO[bytes], compressed)
        else:
            source = sys.stdin.fileno() if path == STDIN else path
            with open(source, "rb", closefd=path != STDIN) as file:
                yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DeciError(f"Can't read the gzip file: {error}") from error
    except OSError as error:
        raise DeciError(error.strerror or str(error)) from error


def read_bytes(path: Path, check_size: Callable[[int], None] = limits.check_unpacked_size) -> bytes:
    """Return a file's content. `check_size` is called with the byte count as it grows."""
    content = io.BytesIO()
    with open_binary(path) as file:
        if path.is_file():
            check_size(path.stat().st_size)
        while chunk := file.read(io.DEFAULT_BUFFER_SIZE):
            content.write(chunk)
            check_size(content.tell())
    return content.getvalue()


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[IO[str]]:
    """Open a file as text, with its line ends unchanged and without a byte-order mark.

    Invalid bytes do not raise an error, so that they affect only their own record. Pass what is
    read to `check_decoded`.
    """
    codec = get_codec_name(encoding)
    with open_binary(path) as file:
        try:
            yield io.TextIOWrapper(file, codec, errors="surrogateescape", newline="")
        except UnicodeError as error:
            raise _make_encoding_error(encoding) from error


def read_text(path: Path, encoding: str) -> str:
    """Return a file's decoded content, with its line ends unchanged."""
    return decode_text(read_bytes(path), encoding)


def read_lines(file: IO[str]) -> Iterator[str]:
    """Yield the lines of `file`. Raise a DeciError at one that is over the record size limit."""
    while line := file.readline(limits.MAX_RECORD_SIZE + 1):
        limits.check_record_size(len(line))
        yield line


def decode_text(content: bytes, encoding: str) -> str:
    """Decode `content` without its byte-order mark, or raise a DeciError."""
    try:
        return check_decoded(content.decode(get_codec_name(encoding)), encoding)
    except UnicodeError as error:
        raise _make_encoding_error(encoding) from error


def check_decoded(text: str, encoding: str) -> str:
    """Return `text` from `open_text`, or raise a DeciError if it was not valid in `encoding`."""
    if SURROGATE.search(text) or UTF16_AS_BYTES.search(text):
        raise _make_encoding_error(encoding)
    return text


def get_codec_name(encoding: str) -> str:
    """Return the codec that decodes `encoding` and removes a byte-order mark."""
    try:
        "".encode(encoding)  # unlike codecs.lookup, this rejects codecs such as base64
    except LookupError:
        raise DeciError(f"there is no encoding called {encoding!r}") from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def _make_encoding_error(encoding: str) -> DeciError:
    alternatives = {
        "utf-8": "utf-8",
        "cp1252": "cp1252 for Windows' ANSI",
        "utf-16": 'utf-16 for UTF-16, which Windows calls "Unicode"',
    }
    alternatives.pop(codecs.lookup(encoding).name, None)
    return DeciError(
        f"this is not {encoding.upper()} text. "
        f"Pass its encoding with --encoding, such as {' or '.join(alternatives.values())}"
    )
