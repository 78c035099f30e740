"""Counting the annotations that a reader does not use, and reporting the totals."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...util.text import format_count
from ..problems import Problem


class Ignored(NamedTuple):
    """Valid annotations that are left out of the gold data.

    noun: What they are, in the singular. reason: Why they are left out, or how to include them.
    """

    location: str
    noun: str
    reason: str = ""
    total: int = 1


def summarize_ignored(items: Iterable[Ignored]) -> Iterator[Problem]:
    """Yield one note for each noun and reason, with the total and the first location."""
    groups: dict[tuple[str, str], list[Ignored]] = {}
    for item in items:
        if item.total:
            groups.setdefault((item.noun, item.reason), []).append(item)
    for (noun, reason), group in groups.items():
        location = group[0].location
        if any(item.location != location for item in group):
            location += " and elsewhere"
        message = f"ignored {format_count(sum(item.total for item in group), noun)}"
        yield Problem(location, f"{message}: {reason}" if reason else message, "note")
