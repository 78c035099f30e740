"""TimeML: text with inline events, and the links between their instances."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from spacy.tokens import Doc, Span

from ...doc.annotated import Pair
from ...doc.links import TemporalLink
from ...doc.storage import get_offsets
from ...util.errors import DeciError
from .xml import parse_xml

EARLIER = ("BEFORE", "IBEFORE", "INCLUDES", "ENDED_BY")
LATER = ("AFTER", "IAFTER", "IS_INCLUDED", "ENDS")
"""The relations in which the first event begins before the second does, and after it. In every
other, neither begins first."""

OPEN, CLOSE = "\x01", "\x02"
"""These delimit the events while white space is normalized. XML text cannot contain them."""

HEADER_TAGS = ("DOCID", "DOCNO", "DCT", "EXTRAINFO")


class Relation(NamedTuple):
    first: Span
    second: Span
    label: str


class TimeMLFile(NamedTuple):
    """instances: Each event by its own and its instances' IDs.
    relations: The TLINKs between two events.
    """

    doc: Doc
    instances: dict[str, Span]
    relations: list[Relation]


def read_timeml(path: Path, tokenizer: Callable[[str], Doc], counts: Counter[str]) -> TimeMLFile:
    """Read a file. Wrapped lines are joined, and an event's label is its class."""
    root, _ = parse_xml(path)
    if root.tag.lower() != "timeml":
        raise DeciError(f"Can't read {path}: its root element is <{root.tag}>, so it is not TimeML")
    body = _find_body(root)
    marked = [event for event in body.iter("EVENT") if "".join(event.itertext()).strip()]
    for event in marked:
        event.text, event.tail = OPEN + (event.text or ""), CLOSE + (event.tail or "")
    paragraphs = re.split(r"\n\s*\n", "".join(body.itertext()).strip())
    parts = re.split(f"[{OPEN}{CLOSE}]", "\n\n".join(" ".join(p.split()) for p in paragraphs))
    doc, offset, events = tokenizer("".join(parts)), 0, {}
    for event, before, text in zip(marked, parts[::2], parts[1::2], strict=False):
        start = offset + len(before) + len(text) - len(text.lstrip())
        offset += len(before) + len(text)
        if span := doc.char_span(
            start, start + len(text.strip()), event.get("class", ""), alignment_mode="expand"
        ):
            events[event.get("eid", "")] = span
    doc.spans["events"] = sorted({get_offsets(event): event for event in events.values()}.values())
    instances = events | {
        element.attrib["eiid"]: events[event_id]
        for element in (*root.iter("MAKEINSTANCE"), *marked)
        if "eiid" in element.attrib
        and (event_id := element.get("eventID") or element.get("eid", "")) in events
    }
    relations = []
    for link in root.iter("TLINK"):
        first, second = get_link_ends(link)
        if first in instances and second in instances:
            relations.append(Relation(instances[first], instances[second], link.get("relType", "")))
        elif first and second:
            counts["unused: links to unknown events"] += 1
    counts["documents"] += 1
    counts["events"] += len(doc.spans["events"])
    return TimeMLFile(doc, instances, relations)


def get_link_ends(link: Element) -> tuple[str, str]:
    """Return the IDs of a link's source and target, with "" for one that is not an event."""
    return (
        link.get("eventInstanceID") or link.get("eventID", ""),
        link.get("relatedToEventInstance") or link.get("relatedToEvent", ""),
    )


def _find_body(root: Element) -> Element:
    """Return <TEXT>. A file without one has its text in the root, beside any header elements."""
    if (body := root.find(".//TEXT")) is not None:
        return body
    for element in root:
        if element.tag in HEADER_TAGS:
            tail = element.tail
            element.clear()
            element.tail = tail
    return root


def deduplicate_relations(
    relations: Iterable[Relation], counts: Counter[str]
) -> Iterator[Relation]:
    """Keep the first relation between each two distinct mentions."""
    seen = set()
    for relation in relations:
        pair = frozenset(map(get_offsets, relation[:2]))
        if len(pair) == 1 or pair in seen:
            counts["unused: further temporal links on one pair"] += 1
        else:
            seen.add(pair)
            yield relation


def set_temporal_links(doc: Doc, relations: Iterable[Relation]) -> list[Pair]:
    """Set a Doc's temporal links. Return the pairs that were judged, each in text order."""
    links, judged = [], []
    for first, second, label in relations:
        judged.append((min(first, second), max(first, second)))
        if label in EARLIER:
            links.append(TemporalLink(first, second))
        elif label in LATER:
            links.append(TemporalLink(second, first))
    doc._.temporal_links = links
    return sorted(judged)
