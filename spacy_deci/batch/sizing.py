"""Choosing the number of worker processes from the input's size and the machine's resources."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

lazy import joblib
lazy import psutil

from ..formats.documents import Document
from .shards import Shard

MIN_WORK_PER_PROCESS = 60_000
"""In characters. Analyzing this much text takes about as long as loading the pipeline."""

WORK_PER_DOCUMENT = 40
"""The fixed cost of a document, as an equivalent number of characters."""

PROCESS_MEMORY = 1_500_000_000
MEMORY_PER_CHARACTER = 3_000
"""A worker's peak memory in bytes is about PROCESS_MEMORY, plus this for its longest document."""

USABLE_MEMORY_RATIO = 0.75
CGROUP_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def choose_process_count(shards: Iterator[Shard]) -> tuple[int, Iterator[Shard]]:
    """Read ahead until there is enough work for every core. Return the number of processes that
    the work and the memory justify, and an iterator of all the shards."""
    buffered: list[Shard] = []
    work = longest_text = process_count = 0
    for shard in shards:
        buffered.append(shard)
        lengths = [len(item.text) for item in shard if isinstance(item, Document)]
        # The cap keeps one long document, which cannot be shared, from counting as several.
        work += min(sum(lengths) + WORK_PER_DOCUMENT * len(lengths), MIN_WORK_PER_PROCESS)
        longest_text = max([longest_text, *lengths])
        process_count = work // MIN_WORK_PER_PROCESS
        if process_count > 1 and process_count >= count_cores():
            break
    if process_count > 1:
        process_memory = PROCESS_MEMORY + MEMORY_PER_CHARACTER * longest_text
        memory_capacity = int(USABLE_MEMORY_RATIO * get_available_memory() / process_memory)
        process_count = min(process_count, count_cores(), memory_capacity)
    return max(process_count, 1), chain(buffered, shards)


def count_cores() -> int:
    """Return the number of physical cores, within any affinity mask or container quota."""
    return joblib.cpu_count(only_physical_cores=True)


def get_available_memory() -> int:
    """Return the available memory in bytes, within any container limit."""
    limits = (path.read_text().strip() for path in map(Path, CGROUP_MEMORY_LIMITS) if path.exists())
    return min([psutil.virtual_memory().available, *map(int, filter(str.isdigit, limits))])
