"""Model features from the statements that the rules extract."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from spacy.tokens import Doc, Span

from spacy_deci.doc.storage import get_offsets

from ..grammar.alignment import align_statements
from ..grammar.statement import Statement
from ..models.inputs import StatementInputs
from .words import hash_features, hash_string

NO_STATEMENT = (0, 0)


class StatementFeaturizer:
    """Computes pair features from a Doc's statements. The strongest statement of a pair wins."""

    def __init__(self, doc: Doc, statements: Sequence[Statement]) -> None:
        self.effects: dict[object, dict[object, tuple[int, int]]] = defaultdict(dict)
        for statement, cause, effect in align_statements(doc, statements):
            kind = 1 + 2 * round(100 * statement.strength) + (statement.factuality == "unreal")
            signal = int(hash_string(statement.signal[0].lemma_.lower())) if statement.signal else 1
            effects = self.effects[get_offsets(cause)]
            effects[get_offsets(effect)] = max(
                effects.get(get_offsets(effect), NO_STATEMENT), (kind, signal)
            )

    def extract_features(self, spans: Sequence[Span]) -> StatementInputs:
        """Return the feature IDs of the pairs of `spans` with a statement in either direction."""
        event_indices: dict[object, int] = {
            get_offsets(span): index for index, span in enumerate(spans)
        }
        table = np.zeros((2, len(spans), len(spans)), dtype=np.int64)
        for cause, index in event_indices.items():
            for effect in self.effects[cause].keys() & event_indices.keys():
                table[:, index, event_indices[effect]] = self.effects[cause][effect]
        rows, columns = np.nonzero(table[0] + table[0].T)
        (kind, signal), (reverse, reverse_signal) = table[:, rows, columns], table[:, columns, rows]
        features = hash_features(
            kind=kind,
            signal=signal,
            reverse=reverse,
            reverse_signal=reverse_signal,
            way=np.sign(kind) + 2 * np.sign(reverse),
        )
        return StatementInputs(torch.from_numpy(rows * len(spans) + columns), features)
