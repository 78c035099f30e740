"""EventStoryLine 0.9 (Caselli and Vossen 2017), with its event coreference from ECB+."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...doc.annotated import Annotated, Pair
from ...doc.links import CausalLink
from ...formats.annotations.cat import build_doc, find_event_sentences, list_xml_files, parse_cat
from ...util.errors import DeciError
from . import ecb
from .counting import count_pairs, deduplicate_links

DIRECTORY = "EventStoryLine/annotated_data/v0.9"
LINKS = "EventStoryLine/evaluation_format/full_corpus/v0.9/event_mentions_extended"
RELATIONS = ("PRECONDITION", "FALLING_ACTION", "null")

LEFT_OUT_BY_PAPER = ("ASPECTUAL", "CAUSATIVE", "PERCEPTION", "REPORTING")
"""The event classes that published results don't score."""


def read_esl(corpora: Path, vocab: Vocab, counts: Counter[str]) -> Iterator[Doc]:
    topics = set()
    for path in list_xml_files(corpora / DIRECTORY):
        topic, name = path.parent.name, path.name.split(".")[0]
        doc, events = build_doc(vocab, parse_cat(path), counts)
        coref = parse_cat(corpora / ecb.DIRECTORY / topic / f"{name}.xml")
        doc._.event_chains = ecb.read_chains(coref, events, counts)
        links, undirected = _read_links(corpora / LINKS / topic / f"{name}.tab", events, counts)
        doc._.causal_links = deduplicate_links(links, counts)
        stretches = find_event_sentences(doc)
        doc._.annotated = Annotated(
            stretches, "all", "esl", undirected, name, topic, has_details=False
        )

        topics.add(topic)
        scored = [event for event in events.values() if event.label_ not in LEFT_OUT_BY_PAPER]
        within, across = count_pairs(scored)
        counts["topics"] = len(topics)
        counts["sentences"] += sum(1 for _ in doc.sents)
        counts["sentences with events"] += len(stretches)
        counts["links without a direction"] += len(undirected)
        counts["the paper's events"] += len(scored)
        counts["the paper's pairs within a sentence"] += within
        counts["the paper's pairs across sentences"] += across
        yield doc


def _read_links(
    path: Path, events: dict[str, Span], counts: Counter[str]
) -> tuple[list[CausalLink], list[Pair]]:
    """Read the benchmark's links: the annotated ones, copied along event coreference."""
    if not path.exists():
        counts["documents without a links file"] += 1
        return [], []
    links, undirected = [], []
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    for line_number, fields in enumerate(map(str.split, lines), start=1):
        if not fields:
            continue
        if len(fields) != 3 or fields[2] not in RELATIONS:
            raise DeciError(
                f"Can't read {path}, line {line_number}: expected two events and one of "
                f"{', '.join(RELATIONS)}, but got {' '.join(fields)!r}"
            )
        if fields[0] not in events or fields[1] not in events:
            counts["unused: links to unknown events"] += 1
            continue
        first, second = events[fields[0]], events[fields[1]]
        if fields[2] == "null":  # text order, which implies no direction
            first, second = sorted((first, second))
            undirected.append((first, second))
        elif fields[2] == "FALLING_ACTION":
            first, second = second, first
        links.append(CausalLink(first, second))
    return links, undirected
