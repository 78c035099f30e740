"""brat's standoff format: a .ann file beside each .txt."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ...util.errors import DeciError
from ..problems import format_location
from ..streams import read_text
from .builder import GoldBuilder
from .context import ReaderContext, get_document_name
from .ignored import Ignored
from .labels import (
    CAUSE_ROLES,
    EFFECT_ROLES,
    NONCAUSAL_LABELS,
    classify_attribute,
    classify_relation,
    combine_certainties,
    normalize_label,
)
from .offsets import QuotedRange, count_aligned, matches_quote
from .standoff import Mention, Relation, StandoffDocument, convert_standoff

LINE_END = re.compile(r"\r?\n|\r(?=[\r\s]{0,9}[TERAMN#*]\S*\t)")
"""A carriage return in a span's quoted text does not end the line."""

ANNOTATION = re.compile(r"(?:[TERAMN#]\d\S*\s|[TERAMN#]\S*\t|[#*]\s)\s*\S")
TEXT_BOUND = re.compile(
    r"(T\S*)\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s(.*))?", re.DOTALL
)
SOURCE_ROLES = ("source", "from", "head", "governor")
TARGET_ROLES = ("target", "to", "child", "dependent")


class Row(NamedTuple):
    """An annotation other than a span: its ID, its type and the cells that follow."""

    line: int
    id: str
    type: str
    cells: list[str]


class TextBound(NamedTuple):
    line: int
    id: str
    label: str
    fragments: list[tuple[int, int]]
    quote: str | None


def read_brat(path: Path, context: ReaderContext) -> Iterator[GoldBuilder]:
    """Read a .ann file. A link is a relation with a causal label or with Cause and Effect roles, or
    an event with a Cause and an Effect or Theme, whose trigger is then the signal."""
    bounds, rows, invalid_lines = _parse_lines(read_text(path, context.encoding))
    text = _read_matching_text(path, context, bounds)
    parser = _RowParser(rows, path, context)
    relations = list(parser.parse_relations())
    mentions = [
        Mention(x.id, _get_range(x, text), x.label, x.line, x.id not in parser.connectives)
        for x in bounds
    ]
    document = StandoffDocument(text, mentions, relations)
    builder = convert_standoff(document, context, format_location(path), get_document_name(path))
    builder.ignored += parser.ignored
    for line, content in invalid_lines:
        builder.report_problem(f"this is not a brat annotation: {content[:40]!r}", line)
    yield builder


def get_text_path(path: Path) -> Path:
    """Return the path of the text that the .ann file `path` annotates."""
    name = get_document_name(path)
    candidates = [path.with_name(name + suffix) for suffix in (".txt", ".TXT", ".txt.gz")]
    return next(filter(Path.exists, candidates), candidates[0])


def _parse_lines(content: str) -> tuple[list[TextBound], list[Row], list[tuple[int, str]]]:
    """Return the spans, the other annotations and the invalid lines."""
    bounds: list[TextBound] = []
    rows, invalid_lines = [], []
    for line, text in enumerate(map(str.strip, LINE_END.split(content)), start=1):
        if match := TEXT_BOUND.fullmatch(text):
            fragments = [(int(a), int(b)) for a, b in map(str.split, match[3].split(";"))]
            bounds.append(TextBound(line, match[1], match[2], fragments, match[4]))
        elif ANNOTATION.match(text) and text[0] != "T":
            id_, type_, *cells = text.split()
            rows.append(Row(line, id_, type_, cells))
        elif text and bounds and _is_truncated(bounds[-1]):
            bounds[-1] = bounds[-1]._replace(quote=f"{bounds[-1].quote}\n{text}")
        elif text:
            invalid_lines.append((line, text))
    return bounds, rows, invalid_lines


def _is_truncated(bound: TextBound) -> bool:
    """Return whether the quoted text is shorter than the span: it continues on the next line."""
    length = sum(end - start for start, end in bound.fragments)
    return bound.quote is not None and len(bound.quote) + 1 < length


def _get_range(bound: TextBound, text: str) -> QuotedRange:
    """A discontinuous span extends from its first fragment to its last."""
    start, end = min(bound.fragments)[0], max(end for _, end in bound.fragments)
    joined = "".join(text[slice(*fragment)] for fragment in bound.fragments)
    is_verified = bound.quote is None or matches_quote(joined, bound.quote)
    return QuotedRange(start, end, None if is_verified else bound.quote)


def _read_matching_text(path: Path, context: ReaderContext, bounds: Sequence[TextBound]) -> str:
    """Read the .txt file, with the line ends and byte-order mark that match most offsets. Editors
    and git change both after the offsets were counted."""
    text_path = get_text_path(path)
    try:
        saved = read_text(text_path, context.encoding)
    except DeciError as error:
        raise DeciError(f"can't read {text_path.name}: {error}") from error
    unix = re.sub(r"\r\n?", "\n", saved)
    variants = (saved, unix, unix.replace("\n", "\r\n"))
    ranges = [
        QuotedRange(*fragment, bound.quote if len(bound.fragments) == 1 else None)
        for bound in bounds
        for fragment in bound.fragments
    ]
    candidates = (mark + text for mark in ("", "\ufeff") for text in variants)
    return max(candidates, key=lambda text: count_aligned(text, ranges))


class _RowParser:
    """Converts events and relations to `Relation`s, and counts what they leave unused.

    triggers: The ID of each event's span. An argument that names an event stands for that span.
    connectives: The triggers that relate a cause and an effect, and are not events themselves.
    attributes: The attribute rows that are not used yet, by the ID that they describe.
    """

    def __init__(self, rows: Sequence[Row], path: Path, context: ReaderContext) -> None:
        self.rows, self.path, self.context = rows, path, context
        self.triggers = {row.id: row.type.partition(":")[2] for row in rows if row.id[0] == "E"}
        self.connectives: set[str] = set()
        self.ignored: list[Ignored] = []
        self.attributes: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            if row.id[0] in "AM":
                self.attributes[row.cells[0] if row.cells else ""].append(row)

    def parse_relations(self) -> Iterator[Relation]:
        for row in self.rows:
            if row.id[0] == "E":
                yield from self._parse_event(row)
            elif row.id[0] in "R*":
                yield self._parse_relation(row)
            elif row.id[0] in "N#":
                self._count_ignored(row, "normalization" if row.id[0] == "N" else "comment")
        for rows in self.attributes.values():
            for row in rows:
                self._count_ignored(row, f"{row.type!r} attribute")

    def _parse_event(self, row: Row) -> Iterator[Relation]:
        label, trigger = row.type.partition(":")[0], self.triggers[row.id]
        arguments = [(role.rstrip("0123456789"), key) for role, key in self._parse_arguments(row)]
        roles = {role for role, _ in arguments}
        effect_roles = roles.intersection(EFFECT_ROLES) or {"theme"}
        causes = [key for role, key in arguments if role in CAUSE_ROLES]
        effects = [key for role, key in arguments if role in effect_roles]
        if roles.intersection((*CAUSE_ROLES, *EFFECT_ROLES, "arg")):
            self.connectives.add(trigger)
        noun = f"{label!r} event"
        if normalize_label(label) in NONCAUSAL_LABELS:
            self._count_ignored(row, noun, "not causal")
        elif not (causes and effects):
            if arguments:
                self._count_ignored(row, noun, "a link needs a Cause role and an Effect or Theme")
        elif any(x.cells[1:] == ["Inhibit"] for x in self.attributes.get(row.id, ())):
            self._count_ignored(row, noun, "marked Inhibit, so the effect did not happen")
        else:
            certainty = self._pop_certainty(row.id, trigger)
            for ends in product(causes, effects):
                yield Relation(ends, "cause", row.line, trigger, certainty)
            for role, _ in arguments:
                if role not in (*CAUSE_ROLES, *effect_roles):
                    self._count_ignored(row, f"{role.capitalize()!r} role")

    def _parse_relation(self, row: Row) -> Relation:
        """Order the arguments by their roles. Cause and Effect roles override the label."""
        arguments, label = self._parse_arguments(row), row.type
        roles = {role for role, _ in arguments}
        if not roles.isdisjoint((*CAUSE_ROLES, *EFFECT_ROLES)):
            is_causal = classify_relation(label, self.context.cause_labels) in (None, "effect")
            if is_causal and normalize_label(label) not in NONCAUSAL_LABELS:
                label = "cause"
        ends = [key for _, key in sorted(arguments, key=lambda argument: _rank_role(argument[0]))]
        return Relation(ends, label, row.line, certainty=self._pop_certainty(row.id))

    def _parse_arguments(self, row: Row) -> list[tuple[str, str]]:
        """Return each argument's normalized role and the ID of its span."""
        cells = (cell.rpartition(":") for cell in row.cells)
        return [(normalize_label(role), self.triggers.get(id_, id_)) for role, _, id_ in cells]

    def _pop_certainty(self, *ids: str) -> str:
        """Return the certainty that the attributes of `ids` express, and mark those as used."""
        certainties = []
        for id_ in ids:
            for row in self.attributes.pop(id_, ()):
                certainties.append(classify_attribute(row.type, *row.cells[1:2]))
                if certainties[-1] is None:
                    self._count_ignored(row, f"{row.type!r} attribute")
        return combine_certainties(certainties)

    def _count_ignored(self, row: Row, noun: str, reason: str = "") -> None:
        self.ignored.append(Ignored(format_location(self.path, row.line), noun, reason))


def _rank_role(role: str) -> tuple[int, str]:
    """Return a sort key that puts the source first. Unknown roles keep the file's order."""
    if role in (*CAUSE_ROLES, *SOURCE_ROLES):
        return 0, ""
    if role in (*EFFECT_ROLES, *TARGET_ROLES):
        return 2, ""
    return 1, role if role.startswith("arg") else ""
