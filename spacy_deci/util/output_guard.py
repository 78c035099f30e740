"""The check that every command runs on its output paths before it does any work."""

from collections.abc import Hashable, Iterable
from pathlib import Path

from .errors import DeciError


def check_outputs(inputs: Iterable[Path], *outputs: Path | None) -> None:
    """Raise a DeciError if writing `outputs` would overwrite an input or another output.

    inputs: Files and directories. Every existing file inside a directory counts as an input.
    outputs: Files and directories. None stands for an option that was not given.
    """
    existing_inputs = [path for path in inputs if path.exists()]
    identities: set[Hashable] = set()
    for output in filter(None, outputs):
        identity = _get_identity(output)
        if identity in identities:
            raise DeciError(f"{output} is given for two outputs. Give each output its own path.")
        identities.add(identity)
        if output.exists():
            _check_existing_output(output, existing_inputs)


def _check_existing_output(output: Path, inputs: list[Path]) -> None:
    is_directory = output.is_dir()
    if not is_directory and not output.is_file():
        raise DeciError(f"{output} is not an ordinary file.")
    ancestors = _identify_ancestors(output)
    identity = _get_identity(output)
    for path in inputs:
        input_identity = _get_identity(path)
        if input_identity == identity:
            raise DeciError(f"{output} is one of the inputs. Choose another output path.")
        if is_directory and identity in _identify_ancestors(path):
            raise DeciError(f"{output} contains the input {path}. Choose another output path.")
        if not is_directory and path.is_dir():
            linked_files = (file for file in path.rglob("*") if file.is_symlink())
            if input_identity in ancestors or identity in map(_get_identity, linked_files):
                raise DeciError(
                    f"{output} is one of the inputs, since it is in the directory {path}. "
                    "Choose another output path."
                )


def _identify_ancestors(path: Path) -> set[Hashable]:
    """Identify the directories that contain `path` or, if it is a symbolic link, its target."""
    parent = path.parent.resolve()
    return set(map(_get_identity, (parent, *parent.parents, *path.resolve().parents)))


def _get_identity(path: Path) -> Hashable:
    """Return a value that is equal for all paths to one file, through symbolic or hard links."""
    if not path.exists():
        return path.resolve()
    status = path.stat()
    return status.st_dev, status.st_ino
