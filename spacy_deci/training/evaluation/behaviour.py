"""Behavioural test cases: short texts with the causal links that are expected, or none."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from .table import Table

MARKED_SPAN = re.compile(r"\{(?P<cause>.*?)\}|\[(?P<effect>.*?)\]")


class Case(NamedTuple):
    """A text, and for each expected link the character ranges of its cause and effect."""

    kind: str
    text: str
    links: list[tuple[range, range]]

    def check(self, doc: Doc) -> list[bool]:
        """Return whether each expected link is predicted or, if there are none, that no link is."""
        predicted = doc._.causal_links
        return [
            any(
                link.cause.root.idx in cause
                and link.effect.root.idx in effect
                and (link.certainty == "hedged") == (self.kind == "hedged")
                for link in predicted
            )
            for cause, effect in self.links
        ] or [not predicted]


class PhraseCase(NamedTuple):
    """A text, and for each expected link a word of its cause's phrase and one of its effect's."""

    kind: str
    text: str
    links: list[list[str]]

    def check(self, doc: Doc) -> list[bool]:
        """Return one result: whether every link was found or, if there are none, no link was."""
        phrases = [(x.cause_phrase.text, x.effect_phrase.text) for x in doc._.causal_links]
        predicted = [any(a in x and b in y for x, y in phrases) for a, b in self.links]
        return [all(predicted) if predicted else not phrases]


def read_phrase_cases(path: Path) -> Iterator[PhraseCase]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            kind, links, text = line.split("\t")
            yield PhraseCase(kind, text, [x.split(">") for x in links.split(";") if x != "-"])


def read_cases(path: Path) -> Iterator[Case]:
    kind = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            kind = line[3:]
        elif line and not line.startswith("#"):
            ranges: dict[str | None, list[range]] = {"cause": [], "effect": []}
            for i, match in enumerate(MARKED_SPAN.finditer(line)):
                ranges[match.lastgroup].append(
                    range(match.start() - 2 * i, match.end() - 2 * i - 2)
                )
            text = MARKED_SPAN.sub(lambda match: match[0][1:-1], line)
            yield Case(kind, text, list(product(ranges["cause"], ranges["effect"])))


def tabulate_behaviour(results: Iterable[tuple[Case | PhraseCase, list[bool]]]) -> Table:
    """Tabulate the passed checks by kind of case."""
    table = Table(["Kind", "Expected", "Passed", "Total"])
    totals: dict[str, list[bool]] = {"links": [], "no links": []}
    for kind, group in groupby(results, lambda result: result[0].kind):
        cases, checks = zip(*group, strict=True)
        expected, passed = (
            "links" if cases[0].links else "no links",
            [c for cs in checks for c in cs],
        )
        totals[expected] += passed
        table.add([kind, expected, str(sum(passed)), str(len(passed))])
    for expected, passed in totals.items():
        share = sum(passed) / max(len(passed), 1)
        table.add(
            ["**all**", expected, f"{sum(passed)} ({share:.0%})", str(len(passed))], share=share
        )
    return table
