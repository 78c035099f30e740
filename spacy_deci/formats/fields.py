"""Rows of named fields, as the readers of tables and JSON yield them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from ..util.errors import DeciError

MAX_LISTED_FIELDS = 30


class Row(NamedTuple):
    location: str
    fields: dict[str, Any]


def normalize_name(name: str) -> str:
    """Return a field name in the form that ignores letter case and differences in white space."""
    return " ".join(name.split()).casefold()


def is_same_name(first: str, second: str) -> bool:
    return normalize_name(first) == normalize_name(second)


def find_key(fields: Mapping[str, Any], name: str) -> str | None:
    """Return the key of `fields` that has this name, preferring an exact match."""
    return name if name in fields else next((k for k in fields if is_same_name(k, name)), None)


def make_missing_field_error(
    noun: str, names: Sequence[str], sample: Iterable[Mapping[str, Any]]
) -> DeciError:
    """Return the error for missing text fields, which lists those in `sample`, longest first.

    noun: What the format calls a field.
    """
    lengths = defaultdict(list)
    for fields in sample:
        for name, value in fields.items():
            lengths[name].append(0 if value is None else len(str(value).strip()))
    means = sorted(((name, fmean(values)) for name, values in lengths.items()), key=lambda x: -x[1])
    listed = ", ".join(f"{name[:60]!r} ({mean:,.0f})" for name, mean in means[:MAX_LISTED_FIELDS])
    message = f"no {noun} is called {' or '.join(map(repr, names))}"
    if listed:
        message += f". The {noun}s, with their mean lengths in characters, are {listed}"
    return DeciError(f"{message}. Select one with --text-field")
