"""CAT XML, the format that EventStoryLine, ECB+ and Causal-TimeBank share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import Path as ZipPath

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...util.errors import DeciError
from .detokenize import guess_spaces
from .xml import parse_xml

SENTENCE_FINAL_CHARACTERS = tuple(".!?\"'”’")


class Word(NamedTuple):
    id: str
    sentence: str
    text: str


class Event(NamedTuple):
    """An event mention. Its `key` is its words' IDs joined by "_"."""

    key: str
    label: str


class Relation(NamedTuple):
    tag: str
    sources: list[str]
    targets: list[str]
    label: str
    line: int


@dataclass
class CatFile:
    """One file's words, its event mentions by markable ID, the IDs of its other markables, and its
    relations between markables."""

    path: str
    words: list[Word]
    events: dict[str, Event]
    others: set[str]
    relations: list[Relation]


def parse_cat(path: Path | ZipPath) -> CatFile:
    root, lines = parse_xml(path)
    try:
        words = [
            Word(_get_id(token), token.attrib["sentence"], (token.text or "").strip())
            for token in root.iter("token")
        ]
        events = {
            _get_id(markable): Event("_".join(map(_get_id, markable)), _get_event_class(markable))
            for markable in root.findall("Markables/*")
            if len(markable) and (markable.tag == "EVENT" or "ACTION_" in markable.tag)
        }
        others = set(map(_get_id, root.findall("Markables/*"))) - set(events)
        relations = [
            Relation(
                link.tag,
                [_get_id(end) for end in link.iter("source")],
                [_get_id(end) for end in link.iter("target")],
                link.get("relType", ""),
                lines[link],
            )
            for link in root.findall("Relations/*")
        ]
    except KeyError as error:
        raise DeciError(f"Can't read {path}: an element lacks the attribute {error}") from error
    if not any(word.text for word in words):
        raise DeciError(f"Can't read {path}: it has no <token> elements, so it is not CAT XML")
    return CatFile(str(path), words, events, others, relations)


def _get_id(element: ElementTree.Element) -> str:
    return element.get("t_id") or element.get("m_id") or element.attrib["id"]


def _get_event_class(markable: ElementTree.Element) -> str:
    return markable.get("class") or markable.tag.rpartition("ACTION_")[2]


def build_doc(vocab: Vocab, cat: CatFile, counts: Counter[str]) -> tuple[Doc, dict[str, Span]]:
    """Make a Doc with the file's tokens, sentences and events. Return the events by key too.

    An event's label is its class and its ID is its key. A discontinuous mention ("set it on
    fire") becomes the span from its first word to its last.
    """
    words: list[str] = []
    spaces: list[bool] = []
    starts: list[bool | int | None] = []
    token_indices = {}
    for sentence in _group_sentences(cat.words):
        if words and not words[-1].endswith(SENTENCE_FINAL_CHARACTERS):  # a headline or a caption
            words.append("\n\n")
            spaces.append(False)
            starts.append(False)
        elif words:
            spaces[-1] = True
        token_indices.update({word.id: len(words) + i for i, word in enumerate(sentence)})
        words.extend(word.text for word in sentence)
        spaces.extend(guess_spaces([word.text for word in sentence]))
        starts.extend(i == 0 for i in range(len(sentence)))
    doc = Doc(vocab, words=words, spaces=spaces, sent_starts=starts)

    events = {}
    for key, label in cat.events.values():
        tokens = [token_indices[id_] for id_ in key.split("_") if id_ in token_indices]
        if not tokens:
            counts["unused: events on no word"] += 1
        elif key in events:
            counts["unused: repeated events"] += 1
        else:
            events[key] = Span(doc, min(tokens), max(tokens) + 1, label=label, span_id=key)
            counts["discontinuous events"] += len(events[key]) > len(tokens)
    doc.spans["events"] = sorted(events.values())
    counts["documents"] += 1
    counts["events"] += len(events)
    counts["unused: empty tokens"] += sum(not word.text for word in cat.words)
    return doc, events


def _group_sentences(words: Iterable[Word]) -> Iterator[list[Word]]:
    for _, sentence in groupby((word for word in words if word.text), lambda word: word.sentence):
        yield list(sentence)


def find_event_sentences(doc: Doc) -> list[Span]:
    starts = {event.sent.start for event in doc.spans["events"]}
    return [sentence for sentence in doc.sents if sentence.start in starts]


def list_xml_files(directory: Path) -> list[Path]:
    """List a corpus's files, which are in one subdirectory for each topic."""
    paths = sorted(directory.glob("*/*.xml"))
    if not paths:
        raise DeciError(f"There are no corpus files in {directory}")
    return paths
