"""Atomic replacement of files and directories."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import DeciError


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or a directory, which replaces `path` on success."""
    path = resolve_output_path(path)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as directory:
        temporary_path = Path(directory) / path.name
        yield temporary_path
        replace_path(temporary_path, path)


def resolve_output_path(path: Path) -> Path:
    """Resolve symbolic links in `path`, and create its parent directory.

    Raises DeciError for a device or a pipe, which must not be replaced.
    """
    if path.exists() and not path.is_file() and not path.is_dir():
        raise DeciError(f"{path} is not an ordinary file.")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def replace_path(temporary_path: Path, path: Path) -> None:
    """Rename `temporary_path` to `path`, preserving the permissions of an existing file."""
    if temporary_path.is_dir() and path.is_dir():
        shutil.rmtree(path)
    elif path.is_file():
        shutil.copymode(path, temporary_path)
    temporary_path.replace(path)
