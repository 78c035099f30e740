"""The result types of `summarize`."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Section = Literal["cause", "effect", "pair"]


class Evidence(NamedTuple):
    """The link that puts one document in a row.

    document_index: The document's index in the input of `summarize`. IDs need not be unique.
    cause_event, effect_event: Indices into the record's `events`. With `roots`, the cause starts
        a chain and the effect ends it, so no single link need join them.
    cause_start, cause_end, effect_start, effect_end: The character offsets of the phrases.
    sentences: The one or two sentences that contain the phrases, joined by " … ".
    score: The link's score, or the lowest score in the chain.
    """

    document_index: int
    id: Any
    cause: str
    effect: str
    cause_event: int
    effect_event: int
    cause_start: int
    cause_end: int
    effect_start: int
    effect_end: int
    sentences: str
    score: float
    kind: str
    certainty: str


@dataclass(frozen=True)
class Row:
    """A group of causes or of effects, or a pair of such groups.

    name: The group's name or the user's category. For a pair, "`cause` → `effect`".
    cause, effect: The names of the cause row and the effect row. One is None, except in a pair.
    category: The user's category of a cause or effect, "other" if none fits, or else None.
    share: The proportion of `Coverage.document_count` that the row counts.
    wordings: The most frequent phrases, in lower case.
    evidence: One item for each document, in input order.
    example: The best item among those with the most frequent wording.
    """

    section: Section
    name: str
    cause: str | None
    effect: str | None
    category: str | None
    share: float
    wordings: list[str]
    evidence: list[Evidence]
    example: Evidence

    @property
    def documents(self) -> int:
        """The number of documents that the row counts."""
        return len(self.evidence)

    @property
    def ids(self) -> list[Any]:
        """The ID of each document, in input order."""
        return [item.id for item in self.evidence]


class Coverage(NamedTuple):
    """How much of a collection the rows account for.

    mention_count: The documents that mention the effect and the cause that were asked for, or
        all of them if none was.
    linked_count: Those that have a matching link, and so are in some row.
    """

    document_count: int
    mention_count: int
    linked_count: int


@dataclass(frozen=True)
class Tables:
    """The rows for a set of documents, each list in descending order of `Row.documents`."""

    coverage: Coverage
    causes: list[Row]
    effects: list[Row]
    pairs: list[Row]


@dataclass(frozen=True)
class Summary(Tables):
    """The tables of the whole collection, and the arguments that selected their links.

    groups: With `by`, the tables for each value of that field, largest first. A name means the
        same in all of them.
    """

    groups: dict[str, Tables]
    effect: tuple[str, ...]
    cause: tuple[str, ...]
    by: str | None
    roots: bool
