"""Dividing gold Docs into training, development and test splits, and recording their scope."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ...doc.chains import merge_groups
from ...util.errors import DeciError
from ..docbins import read_docs
from .cat import find_event_sentences


def restrict_scope(doc: Doc, *, sentence_pairs: bool, event_sentences: bool) -> None:
    """Record that only the pairs within a sentence were judged, or that only the sentences with
    events were annotated."""
    annotated = doc._.annotated
    if sentence_pairs:
        annotated = replace(annotated, pairs="sentence")
    if event_sentences:
        segmented = doc if doc.has_annotation("SENT_START") else Sentencizer()(doc.copy())
        stretches = [doc[span.start : span.end] for span in find_event_sentences(segmented)]
        annotated = replace(annotated, stretches=stretches)
    doc._.annotated = annotated


def split_docs(docs: Sequence[Doc], shares: Mapping[str, float], seed: int) -> dict[str, list[Doc]]:
    """Assign documents to splits with these `shares`, and the rest to "train". Documents with the
    same topic or the same text stay in one split."""
    keys = [_get_group_keys(doc) for doc in docs]
    group_ids = {key: max(group) for group in merge_groups(keys) for key in group}
    groups: dict[tuple[str, str], list[Doc]] = {}
    for doc, (key, *_) in zip(docs, keys, strict=True):
        groups.setdefault(group_ids.get(key, key), []).append(doc)
    remaining = [groups[key] for key in sorted(groups)]
    random.Random(seed).shuffle(remaining)
    splits = {name: list[Doc]() for name, share in shares.items() if share}
    for name, split in splits.items():
        while len(remaining) > 1 and len(split) < max(round(shares[name] * len(docs)), 1):
            split += remaining.pop()
    return {"train": [doc for group in remaining for doc in group], **splits}


def is_superseded(path: Path, docs: Sequence[Doc]) -> bool:
    """Return whether every document of the existing split `path` is among `docs`, and False if it
    has none in common with them. Raise a DeciError if it overlaps them in part."""
    existing = read_docs(path, docs[0].vocab)
    keys = {key for doc in docs for key in _get_group_keys(doc)}
    if all(("text", doc.text) in keys for doc in existing):
        return True
    if overlap_count := sum(not keys.isdisjoint(_get_group_keys(doc)) for doc in existing):
        raise DeciError(
            f"{path} is from an earlier split, and {overlap_count:,} of its {len(existing):,} "
            "documents overlap the new splits. Delete it, or choose another --output."
        )
    return False


def _get_group_keys(doc: Doc) -> list[tuple[str, str]]:
    topic = doc._.annotated.topic
    return [("text", doc.text), *([("topic", topic)] if topic else ())]
