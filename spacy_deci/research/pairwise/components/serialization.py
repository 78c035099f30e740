"""Disk serialization for components whose state is one byte string."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self

from spacy.pipeline import Pipe


class SingleFilePipe(Pipe):
    """Stores the result of `to_bytes` in a file named "model" in the component's directory."""

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        raise NotImplementedError

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        raise NotImplementedError

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, "model").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, "model").read_bytes())
