"""Reading the user's categories, from a CSV file or a mapping."""

import re
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path

from ..formats.delimited import read_delimited
from ..formats.fields import find_key, normalize_name
from ..formats.problems import Problem
from ..util.errors import DeciError
from ..util.text import format_value

type CategorySource = str | PathLike[str] | Mapping[str, str | Iterable[str]]

OTHER = "other"
"""The category of the phrases that fit none of the user's."""

COLUMNS = ("category", "example")
OPTION_ADVICE = re.compile(r"\. [^.]* --(?:text-field|encoding)\b.*")
"""The end of a CSV reader's message, if it names an option that does not apply to this file."""


def load_categories(source: CategorySource) -> dict[str, list[str]]:
    """Map each category to its phrases, starting with its name. Names ignore letter case."""
    if isinstance(source, Mapping):
        lists = {name: [v] if isinstance(v, str) else list(v) for name, v in source.items()}
        pairs = [(name, text) for name, texts in lists.items() for text in texts or [""]]
    else:
        pairs = list(_read_examples(Path(source)))
    names: dict[str, str] = {}
    categories: dict[str, list[str]] = {}
    for name, example in pairs:
        if normalize_name(name) != OTHER:
            name = names.setdefault(normalize_name(name), " ".join(name.split()))
            categories.setdefault(name, [name]).extend(filter(None, [example.strip()]))
    if not categories:
        raise DeciError(f"Expected at least one category besides {OTHER!r} in {source}.")
    return categories


def _read_examples(path: Path) -> Iterator[tuple[str, str]]:
    """Yield (category, example) for each row. Raise a DeciError at the first invalid one."""
    try:
        rows = list(read_delimited(path, "utf-8", COLUMNS))
    except DeciError as error:
        rows = [Problem(str(path), str(error))]
    for row in rows:
        if not isinstance(row, Problem):
            name, example = (row.fields.get(find_key(row.fields, c) or c) for c in COLUMNS)
            if not format_value(name).strip():
                raise DeciError(f"{row.location}: the example {example!r} has no category.")
            yield format_value(name), format_value(example)
        elif row.is_error:
            cause = OPTION_ADVICE.sub("", str(row))
            raise DeciError(f"{cause}. Expected a UTF-8 CSV with the columns category and example.")
