"""The Fields corpus's labelled datasets, by name."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ....util.errors import DeciError
from .rows import FieldsRow, read_rows
from .standoff import read_standoff

SYNTHETIC = "synthetic"


def read_fields(labels_directory: Path, assets_directory: Path, name: str) -> Iterator[FieldsRow]:
    """Yield the rows of a dataset, with their text.

    Args:
        labels_directory: The directory of the label files, `corpus/fields` in the repository.
        assets_directory: The directory into which `FIELDS_SOURCES` were fetched.
        name: The stem of a file in `labels_directory`, such as `passages-train`, or `synthetic`
            for every `synthetic-*.jsonl` in alphabetical order.

    Raises:
        DeciError: If there is no such dataset, a line is invalid, a source is missing, or a
            text does not match its checksum.
    """
    paths = {path.stem: path for path in sorted(labels_directory.glob("*.jsonl"))}
    synthetic_paths = [path for stem, path in paths.items() if stem.startswith(f"{SYNTHETIC}-")]
    if name == SYNTHETIC and synthetic_paths:
        return chain.from_iterable(map(read_rows, synthetic_paths))
    if name not in paths:
        available = ", ".join(paths) or "none"
        raise DeciError(f"{labels_directory} has no dataset {name!r}. Available: {available}.")
    if paths[name] in synthetic_paths:
        return read_rows(paths[name])
    return read_standoff(paths[name], assets_directory)
