"""ECB+ (Cybulska and Vossen 2014): events and event coreference."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...doc.annotated import Annotated
from ...doc.chains import merge_groups
from ...formats.annotations.cat import (
    CatFile,
    build_doc,
    find_event_sentences,
    list_xml_files,
    parse_cat,
)

DIRECTORY = "EventStoryLine/ECB+_LREC2014/ECB+"


def read_ecb(corpora: Path, vocab: Vocab, counts: Counter[str]) -> Iterator[Doc]:
    """Yield each document, truncated after its last annotated sentence."""
    for path in list_xml_files(corpora / DIRECTORY):
        cat = parse_cat(path)
        counts["unused: tokens after the last annotated sentence"] += _trim_unannotated_suffix(cat)
        doc, events = build_doc(vocab, cat, counts)
        doc._.event_chains = read_chains(cat, events, counts)
        stretches = find_event_sentences(doc)
        doc._.annotated = Annotated(stretches, name=path.stem, topic=path.parent.name)
        counts["sentences with events"] += len(stretches)
        yield doc


def read_chains(cat: CatFile, events: dict[str, Span], counts: Counter[str]) -> list[list[Span]]:
    """Return the file's coreference chains over `events`, which are looked up by key."""
    groups = []
    for relation in cat.relations:
        if relation.tag.endswith("_COREF"):
            keys = [cat.events[id_].key for id_ in relation.sources if id_ in cat.events]
            groups.append([key for key in keys if key in events])
            counts["unused: chain members that are not events"] += len(keys) - len(groups[-1])
    chains = sorted(sorted(events[key] for key in group) for group in merge_groups(groups))
    counts["chains"] += len(chains)
    return chains


def _trim_unannotated_suffix(cat: CatFile) -> int:
    """Remove the tokens after the last sentence with an event, and return their count."""
    event_token_ids = {id_ for event in cat.events.values() for id_ in event.key.split("_")}
    annotated = {word.sentence for word in cat.words if word.id in event_token_ids}
    token_count = len(cat.words)
    while annotated and cat.words[-1].sentence not in annotated:
        cat.words.pop()
    return token_count - len(cat.words)
