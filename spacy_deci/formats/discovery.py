"""Listing the input files in the paths that the user gave."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from ..util.errors import DeciError
from ..util.text import format_count
from .problems import STDIN, Problem, format_location

WRAPPER_SUFFIXES = (".gz", ".erb")
"""These follow the suffix of the content's format, as in a.csv.gz and a.md.erb."""

HIDDEN_PREFIXES = (".", "~$")  # Office's lock files start with ~$


def get_suffix(path: Path) -> str:
    """Return the lowercase suffix that identifies the format of a file's content."""
    suffix = path.suffix.lower()
    return get_suffix(Path(path.stem)) if suffix in WRAPPER_SUFFIXES else suffix


def matches_any(path: Path, patterns: Iterable[str]) -> bool:
    """Return whether the end of `path` matches one of the glob `patterns`, in any letter case."""
    relative = path.relative_to(path.anchor)
    return any(relative.full_match(f"**/{pattern}", case_sensitive=False) for pattern in patterns)


def find_files(
    paths: Iterable[Path], suffixes: Collection[str], include: Sequence[str] = ()
) -> tuple[list[Path], list[Problem]]:
    """Return each input file once, and a warning for each directory that has skipped files.

    A directory contributes the files below it that match a glob in `include` or, if that is empty,
    have one of `suffixes`. Hidden files and links to directories are skipped.
    """
    files: dict[Path, Path] = {}
    warnings = []
    for path in paths:
        selected = [path]
        if path != STDIN and path.is_dir():
            selected, skipped = _scan_directory(path, suffixes, include)
            if skipped:
                warnings.append(Problem(format_location(path), _format_skipped(skipped), "warning"))
        elif path != STDIN and not path.exists():
            raise DeciError(f"{path} does not exist.")
        for file in selected:
            files.setdefault(file.resolve(), file)
    return list(files.values()), warnings


def _scan_directory(
    directory: Path, suffixes: Collection[str], include: Sequence[str]
) -> tuple[list[Path], Counter[str]]:
    """Return the selected files, and the number of skipped ones in each category."""
    selected = []
    skipped: Counter[str] = Counter()
    for path in _walk_directory(directory):
        if path.name.startswith(HIDDEN_PREFIXES):
            skipped["hidden"] += 1
        elif path.is_dir():
            skipped["linked directory"] += 1
        elif path.exists() and not path.is_file():
            skipped["device or pipe"] += 1
        elif matches_any(path, include) if include else get_suffix(path) in suffixes:
            selected.append(path)
        else:
            skipped[path.suffix.lower() or "without a suffix"] += 1
    if not selected:
        criterion = (
            f"matches {' or '.join(include)}" if include else f"ends in {', '.join(suffixes)}"
        )
        details = f": {_format_skipped(skipped)}" if skipped else ""
        raise DeciError(f"{directory} holds no file that {criterion}{details}.")
    return selected, skipped


def _walk_directory(directory: Path) -> Iterator[Path]:
    """Yield the entries below `directory` in order, without entering hidden or linked ones."""
    for path in sorted(directory.iterdir()):
        if path.is_dir(follow_symlinks=False) and not path.name.startswith(HIDDEN_PREFIXES):
            yield from _walk_directory(path)
        else:
            yield path


def _format_skipped(skipped: Counter[str]) -> str:
    counts = ", ".join(f"{count:,} {category}" for category, count in skipped.most_common())
    return f"skipped {format_count(skipped.total(), 'file')} ({counts})"
