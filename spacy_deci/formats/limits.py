"""The limits on input size, which docs/limits.md lists."""

import zipfile
from typing import IO

from ..util.errors import DeciError

MAX_TEXT_LENGTH = 1_000_000
MAX_RECORD_SIZE = 100_000_000
MAX_UNPACKED_SIZE = 1_000_000_000
MAX_NESTING_DEPTH = 100
MAX_HTML_DEPTH = 10_000


def check_text_length(text: str) -> None:
    """Raise a DeciError if `text` is too long for one document."""
    if len(text) > MAX_TEXT_LENGTH:
        raise DeciError(f"the text has over {MAX_TEXT_LENGTH:,} characters. Split it into parts")


def check_record_size(size: int) -> None:
    """Raise a DeciError if `size`, in bytes or characters, is too large for one record."""
    if size > MAX_RECORD_SIZE:
        raise DeciError(f"the record is over the limit of {MAX_RECORD_SIZE / 1e6:,g} MB")


def check_unpacked_size(size: int) -> None:
    """Raise a DeciError if `size` bytes are too many to decompress or to load at once."""
    if size > MAX_UNPACKED_SIZE:
        raise DeciError(
            f"the unpacked size is over the limit of {MAX_UNPACKED_SIZE / 1e6:,g} MB. "
            "Split the file, or use uncompressed JSONL or CSV, which can have any size"
        )


def check_archive_size(file: IO[bytes]) -> None:
    """Check the unpacked size that `file` declares if it is a ZIP archive, and rewind it."""
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    file.seek(0)


def check_nesting(value: object) -> None:
    """Raise a DeciError if the lists and dicts in `value` are nested too deeply."""
    containers = [value] if isinstance(value, dict | list | tuple) else []
    for _ in range(MAX_NESTING_DEPTH):
        containers = [
            child
            for container in containers
            for child in (container.values() if isinstance(container, dict) else container)
            if isinstance(child, dict | list | tuple)
        ]
        if not containers:
            return
    raise make_nesting_error()


def make_nesting_error() -> DeciError:
    return DeciError(f"a value is nested more than {MAX_NESTING_DEPTH} levels deep")
