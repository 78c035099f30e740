"""`Statement`, and the storage of statements in `Doc.user_data`."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from spacy.tokens import Doc, Span, Token

from spacy_deci.doc.storage import read_blocks, write_block
from spacy_deci.features.syntax.strengths import NON_CAUSAL

BLOCK_NAME = "deci_statements"

Factuality = Literal["asserted", "hedged", "unreal"]
"""A relation that is denied, questioned, predicted or only possible is "unreal"."""


class Statement(NamedTuple):
    """A causal relation that a rule matched.

    cause, effect: The head tokens.
    signal: The tokens that express the relation, if any.
    """

    cause: Token
    effect: Token
    signal: Span | None
    strength: float
    factuality: Factuality

    @property
    def is_factual(self) -> bool:
        return self.strength > NON_CAUSAL and self.factuality != "unreal"


class StatementAnnotation(NamedTuple):
    """A Doc's statements, with the settings of the `causal_statements` component.

    joins: Whether the statements become links, in addition to being model features.
    caution: The discount of a link that no statement supports. 0 disables it.
    calibration: The logistic regression weights for link scores, if any.
    """

    statements: Sequence[Statement]
    joins: bool
    caution: float
    calibration: Mapping[str, float] | None


def get_statements(doc: Doc) -> StatementAnnotation | None:
    """Return the stored statements, or None if there are none or the tokenization has changed."""
    blocks = [block for _, block in read_blocks(doc, BLOCK_NAME)]
    if len(blocks) != 1 or blocks[0]["tokens"] != len(doc):
        return None
    statements = [
        Statement(doc[cause], doc[effect], signal and doc[signal[0] : signal[1]], *fields)
        for cause, effect, signal, *fields in blocks[0]["rows"]
    ]
    settings = {"joins": True, "calibration": None} | blocks[0]
    return StatementAnnotation(
        statements, *(settings[name] for name in StatementAnnotation._fields[1:])
    )


def set_statements(doc: Doc, annotation: StatementAnnotation | None) -> None:
    """Store `annotation` in `doc.user_data`. None removes it."""
    block = annotation and {
        "tokens": len(doc),
        "joins": annotation.joins,
        "caution": annotation.caution,
        "calibration": annotation.calibration,
        "rows": [
            (cause.i, effect.i, signal and (signal.start, signal.end), *fields)
            for cause, effect, signal, *fields in annotation.statements
        ],
    }
    write_block(doc, BLOCK_NAME, block)
