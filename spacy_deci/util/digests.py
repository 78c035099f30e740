"""Content hashes for cache invalidation."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).parents[1]


def compute_digest(data: object) -> str:
    """Return a truncated SHA-256 of `data`, which is bytes or a JSON-serializable value."""
    encoded = data if isinstance(data, bytes) else json.dumps(data, sort_keys=True).encode()
    return hashlib.sha256(encoded).hexdigest()[:24]


def compute_source_digest(patterns: Iterable[str]) -> str:
    """Hash the files and subpackages that the glob `patterns` match in this package.

    Raises FileNotFoundError for a pattern that matches no source file.
    """
    digests = {}
    for pattern in patterns:
        paths = [path for match in PACKAGE.glob(pattern) for path in _list_source_files(match)]
        if not paths:
            raise FileNotFoundError(f"No source file matches {pattern!r} in {PACKAGE}.")
        for path in paths:
            digests[path.relative_to(PACKAGE).as_posix()] = compute_digest(path.read_bytes())
    return compute_digest(digests)


def _list_source_files(path: Path) -> list[Path]:
    candidates = path.rglob("[!.]*") if path.is_dir() else [path]
    return [file for file in candidates if file.is_file() and file.parent.name != "__pycache__"]
