"""Grouping documents into shards, the unit of work that a worker receives."""

from collections.abc import Iterable, Iterator

from ..formats.documents import Document
from ..formats.problems import Problem

Item = Document | Problem
Shard = list[Item]

SHARD_CHARACTERS = 30_000
SHARD_DOCUMENTS = 32


def make_shards(items: Iterable[Item]) -> Iterator[Shard]:
    shard: Shard = []
    character_count = 0
    for item in items:
        shard.append(item)
        character_count += len(item.text) if isinstance(item, Document) else 0
        if character_count >= SHARD_CHARACTERS or len(shard) == SHARD_DOCUMENTS:
            yield shard
            shard, character_count = [], 0
    if shard:
        yield shard
