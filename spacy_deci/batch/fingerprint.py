"""Fingerprinting a stored pipeline by the content of its files, without importing spaCy."""

import hashlib
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

from ..util.digests import compute_digest


def compute_model_fingerprint(model: str) -> str | None:
    """Return a digest of the pipeline that `spacy.load(model)` loads, or None if there is none."""
    directory = _find_model_directory(model)
    if directory is None:
        return None
    digests = {}
    for path in directory.rglob("[!.]*", recurse_symlinks=True):
        if path.is_file() and path.parent.name != "__pycache__":
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            digests[path.relative_to(directory).as_posix()] = digest
    return compute_digest(digests)


def _find_model_directory(model: str) -> Path | None:
    """As in spaCy, an installed package takes precedence over a directory of the same name."""
    is_package = model.isidentifier() and any(distributions(name=model))
    if is_package and (spec := find_spec(model)) and spec.origin:
        return Path(spec.origin).parent
    return Path(model) if Path(model, "config.cfg").is_file() else None
