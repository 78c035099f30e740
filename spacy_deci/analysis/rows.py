"""Counting labelled findings into the rows of a summary."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .category_files import OTHER
from .concepts import Phrase
from .selection import Finding
from .summary_data import Coverage, Evidence, Row, Section, Tables

WORDING_COUNT = 3
ARROW = " → "
SECTION_ENDS: dict[Section, tuple[int, ...]] = {"cause": (0,), "effect": (1,), "pair": (0, 1)}
"""The indices, in (cause, effect), of the ends that a section counts."""


class Label(NamedTuple):
    name: str
    category: str | None


def build_tables(
    findings: Sequence[Finding], labels: Mapping[Phrase, Label], coverage: Coverage
) -> Tables:
    """Return the rows of each section: the user's categories first, then by document count."""
    keys = [(labels[finding.cause], labels[finding.effect]) for finding in findings]
    tables = []
    for section, ends in SECTION_ENDS.items():
        members: dict[tuple[Label, ...], list[Finding]] = defaultdict(list)
        for key, finding in zip(keys, findings, strict=True):
            members[tuple(key[i] for i in ends)].append(finding)
        rows = [_build_row(section, key, part, coverage) for key, part in members.items()]
        rows.sort(key=lambda row: (row.category == OTHER, -row.documents, len(row.name), row.name))
        tables.append(rows)
    return Tables(coverage, *tables)


def _rank_evidence(evidence: Evidence) -> tuple[bool, float]:
    return evidence.kind == "stated", evidence.score


def _build_row(
    section: Section, labels: tuple[Label, ...], findings: list[Finding], coverage: Coverage
) -> Row:
    """Keep the best finding of each document."""
    best: dict[int, Finding] = {}
    for finding in findings:
        previous = best.setdefault(finding.evidence.document_index, finding)
        if _rank_evidence(finding.evidence) > _rank_evidence(previous.evidence):
            best[finding.evidence.document_index] = finding
    evidence = [finding.evidence for finding in best.values()]
    texts = [
        ARROW.join((f.cause, f.effect)[i].text for i in SECTION_ENDS[section])
        for f in best.values()
    ]
    wordings = Counter(texts)
    ranks = [(wordings[text], *_rank_evidence(e)) for text, e in zip(texts, evidence, strict=True)]
    return Row(
        section=section,
        name=ARROW.join(label.name for label in labels),
        cause=None if section == "effect" else labels[0].name,
        effect=None if section == "cause" else labels[-1].name,
        category=None if section == "pair" else labels[0].category,
        share=len(evidence) / coverage.document_count,
        wordings=sorted(wordings, key=lambda wording: -wordings[wording])[:WORDING_COUNT],
        evidence=evidence,
        example=evidence[ranks.index(max(ranks))],
    )
