"""An Example's gold data, as arrays over the words of its predicted Doc."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch
from spacy.tokens import Span
from spacy.training import Example

from ..doc.annotated import Pair
from ..doc.gold import GoldAlignment, project_span
from ..doc.links import CauseEffectLink
from ..models.link_loss import UNKNOWN, LinkTargets
from ..models.link_scorer import CERTAINTIES
from ..models.link_table import Column
from .encoding import Encoding
from .pieces import pad_arrays
from .windows import Window


class WindowLinks(NamedTuple):
    """One window's part of `LinkTargets`. links: (m, len(Column))."""

    judged: np.ndarray
    complete: np.ndarray
    links: np.ndarray


class GoldWords:
    """Aligns gold Spans with the predicted Doc's words by their character offsets."""

    def __init__(self, example: Example, encoding: Encoding, *, use_scores: bool = False) -> None:
        """use_scores: Take each gold link's score as its probability, and not 1."""
        self.gold, self.encoding, self.use_scores = GoldAlignment(example), encoding, use_scores
        offsets = example.predicted.to_array("IDX").astype(np.int64)
        self.offsets = offsets[encoding.words.token_indices]
        self.is_annotated = self.gold.is_annotated(self.offsets)

    def locate_head(self, span: Span) -> int:
        word = self.encoding.locate_word(project_span(span, self.gold.predicted))
        return UNKNOWN if word is None else word

    def locate_bounds(self, span: Span | None) -> tuple[int, int]:
        """Return a span's first and last word."""
        if span is None:
            return UNKNOWN, UNKNOWN
        tokens = project_span(span, self.gold.predicted)
        indices = self.encoding.words.find_range(tokens.start, tokens.end)
        return (indices[0], indices[-1]) if indices else (UNKNOWN, UNKNOWN)

    def locate_pairs(self, pairs: Iterable[Pair]) -> np.ndarray:
        heads = [(self.locate_head(first), self.locate_head(second)) for first, second in pairs]
        return np.array(heads, dtype=np.int64).reshape(-1, 2)

    @cached_property
    def events(self) -> np.ndarray:
        """The sorted head words of the gold events."""
        heads = list(map(self.locate_head, self.gold.reference.spans.get("events", ())))
        return np.setdiff1d(heads, [UNKNOWN]).astype(np.int64)

    @cached_property
    def link_table(self) -> np.ndarray:
        reference = self.gold.reference
        links = [*(reference._.causal_links or ()), *(reference._.nonfactual_links or ())]
        rows = [self._describe_link(link) for link in links]
        return np.array(rows, dtype=np.float32).reshape(-1, len(Column))

    def _describe_link(self, link: CauseEffectLink) -> list[float]:
        cause, effect = map(self.locate_head, link.ends)
        phrases = [index for span in link.explicit_phrases for index in self.locate_bounds(span)]
        certainty = [float(link.certainty == name) for name in CERTAINTIES]
        signal, stated = (UNKNOWN, UNKNOWN), UNKNOWN
        if self.gold.annotated.has_details:
            signal = (cause, cause) if link.signal is None else self.locate_bounds(link.signal)
            stated = link.kind == "stated"
        weight = link.score if self.use_scores else 1.0
        return [cause, effect, *phrases, *signal, weight, stated, *certainty]

    @cached_property
    def _listed_pairs(self) -> np.ndarray | None:
        pairs = self.gold.annotated.pairs
        return None if isinstance(pairs, str) else self.locate_pairs(pairs)

    @cached_property
    def _undirected_pairs(self) -> np.ndarray:
        return self.locate_pairs(self.gold.annotated.undirected)

    @cached_property
    def _sentences(self) -> np.ndarray:
        return self.gold.get_sentence_indices(self.offsets)

    def slice_links(self, window: Window) -> WindowLinks:
        """Return the targets within `window`. An undirected pair is masked out."""
        words = slice(window.start, window.end)
        complete = self.is_annotated[words].copy()
        judged = complete[:, None] & complete
        if self._listed_pairs is not None:
            first, second = slice_pairs(self._listed_pairs, window).T
            judged[:], complete[:] = False, False
            judged[first, second] = judged[second, first] = True
        elif self.gold.annotated.pairs == "sentence":
            judged &= self._sentences[words, None] == self._sentences[words]
        first, second = slice_pairs(self._undirected_pairs, window).T
        judged[first, second] = judged[second, first] = complete[first] = complete[second] = False
        links = slice_link_table(self.link_table, window)
        return WindowLinks(judged, complete, links[judged[*links[:, :2].astype(int).T]])


def slice_pairs(table: np.ndarray, window: Window) -> np.ndarray:
    """Return the rows whose first two columns are different words of the window, with those
    columns counted from its start."""
    ends = table[:, :2]
    is_inside = ((ends >= window.start) & (ends < window.end)).all(1)
    rows = table[is_inside & (ends[:, 0] != ends[:, 1])]
    rows[:, :2] -= window.start
    return rows


def slice_link_table(table: np.ndarray, window: Window) -> np.ndarray:
    """Like `slice_pairs`. A boundary outside the window becomes UNKNOWN."""
    rows = slice_pairs(table, window)
    boundaries = rows[:, Column.CAUSE_START : Column.LINK]
    is_inside = (boundaries >= window.start) & (boundaries < window.end)
    rows[:, Column.CAUSE_START : Column.LINK] = np.where(
        is_inside, boundaries - window.start, UNKNOWN
    )
    return rows


def stack_tables(tables: Sequence[np.ndarray]) -> torch.Tensor:
    """Concatenate each window's table, with the window's index as a new first column."""
    windows = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    return torch.from_numpy(np.column_stack([windows, np.concatenate(tables)])).float()


def collate_links(windows: Sequence[WindowLinks], device: torch.device) -> LinkTargets:
    table = stack_tables([window.links for window in windows]).to(device)
    ends, boundaries, weights, stated, certainties = table.split([3, 6, 1, 1, len(CERTAINTIES)], 1)
    return LinkTargets(
        judged=pad_arrays([window.judged for window in windows]).to(device),
        complete=pad_arrays([window.complete for window in windows]).to(device),
        ends=ends.long(),
        boundaries=boundaries.long(),
        weights=weights[:, 0],
        stated=stated[:, 0],
        certainties=certainties,
    )
