"""Assignment of source documents to splits."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Literal

type Split = Literal["reserved", "test", "dev", "train"]

_HELD_OUT_SPLITS: dict[int, Split] = {0: "reserved", 1: "test", 2: "dev"}


def get_split(field: str, document: str) -> Split:
    """Return the split given by the SHA-256 of `field` followed by `document`, modulo 10.

    The accidents in `reserved_accidents.txt`, which evaluate categorization by accident type,
    are reserved whatever their hash.
    """
    if field == "accident" and document in _load_reserved_accidents():
        return "reserved"
    digest = hashlib.sha256(f"{field}{document}".encode()).digest()
    return _HELD_OUT_SPLITS.get(int.from_bytes(digest) % 10, "train")


@cache
def _load_reserved_accidents() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("reserved_accidents.txt").read_text("utf-8").split())
