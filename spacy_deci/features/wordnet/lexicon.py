"""WordNet sense lookup and similarity."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np

from ...util.errors import DeciError

TABLES = Path(__file__).with_name("tables.npz")
NO_SENSE = -1


class Lexicon:
    """WordNet's senses, with integer IDs. Use `load_lexicon` to share one."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as tables:
            self._names: list[str] = _split_strings(tables["names"])
            self._lexnames = np.append(tables["lexnames"].astype(np.int64), NO_SENSE)
            self._content = np.append(tables["content"], np.float32(0))
            self._parents = tables["parents"]
            self._parent_starts = np.append(0, tables["parent_counts"].cumsum(dtype=np.int64))
            senses = tables["first_senses"].tolist()
            self._first_senses = dict(zip(_split_strings(tables["lemmas"]), senses, strict=True))
        self._sense_ids = {name: i for i, name in enumerate(self._names)}
        self._subsumers: dict[int, set[int]] = {NO_SENSE: set()}

    def __len__(self) -> int:
        return len(self._names)

    def get_first_sense(self, lemma: str, pos: str) -> str | None:
        """Return the most frequent sense of a lemma. `pos` is "n", "v", "a" or "r"."""
        sense_id = self._first_senses.get(f"{lemma.lower()}.{pos}")
        return None if sense_id is None else self._names[sense_id]

    def get_sense_ids(self, senses: Iterable[str | None]) -> np.ndarray:
        try:
            return np.array([self._sense_ids[s] if s else NO_SENSE for s in senses], dtype=np.int64)
        except KeyError as error:
            raise DeciError(f"{error} is not the name of a WordNet 3.0 synset.") from None

    def get_lexnames(self, senses: np.ndarray) -> np.ndarray:
        """Return the index of each sense's lexicographer file, such as noun.event."""
        return self._lexnames[senses]

    def get_hypernyms(self, senses: np.ndarray) -> np.ndarray:
        """Return the index of each sense's first direct hypernym, or NO_SENSE."""
        starts, ends = self._parent_starts[senses], self._parent_starts[senses + 1]
        hypernyms = np.full(len(senses), NO_SENSE, dtype=np.int64)
        has_hypernym = (senses != NO_SENSE) & (starts < ends)
        hypernyms[has_hypernym] = self._parents[starts[has_hypernym]]
        return hypernyms

    def get_root_senses(self, sense: str) -> list[str]:
        """Return the senses at the top of a sense's hierarchies."""
        starts, subsumers = self._parent_starts, self._find_subsumers(self._sense_ids[sense])
        return sorted(self._names[i] for i in subsumers if starts[i] == starts[i + 1])

    def compute_lin_similarity(self, senses: np.ndarray) -> np.ndarray:
        """Return the Lin similarity of every two of n senses, (n, n).

        It is 2 IC(least common subsumer) / (IC(a) + IC(b)), and 0 unless both senses are nouns
        or both are verbs.
        """
        distinct, inverse = np.unique(senses, return_inverse=True)
        rows_by_subsumer = defaultdict(list)
        for row, sense in enumerate(distinct.tolist()):
            for subsumer in self._find_subsumers(sense):
                rows_by_subsumer[subsumer].append(row)
        content = self._content[distinct]
        shared = np.diag(content)
        common = [subsumer for subsumer, rows in rows_by_subsumer.items() if len(rows) > 1]
        for subsumer in sorted(common, key=self._content.__getitem__):  # the most specific last
            rows = np.array(rows_by_subsumer[subsumer])
            shared[rows[:, None], rows] = self._content[subsumer]
        np.fill_diagonal(shared, content)
        similarity = 2 * shared / np.maximum(content[:, None] + content, 1e-9)
        return similarity[inverse][:, inverse]

    def _find_subsumers(self, sense: int) -> set[int]:
        if sense not in self._subsumers:
            subsumers, queue = {sense}, [sense]
            while queue:  # iterative, because the verb hierarchy has a cycle
                child = queue.pop()
                start, end = self._parent_starts[child : child + 2]
                unvisited = set(self._parents[start:end].tolist()) - subsumers
                subsumers |= unvisited
                queue.extend(unvisited)
            self._subsumers[sense] = subsumers
        return self._subsumers[sense]


def _split_strings(joined: np.ndarray) -> list[str]:
    return joined.tobytes().decode().split("\n")


@cache
def load_lexicon() -> Lexicon:
    return Lexicon(TABLES)
