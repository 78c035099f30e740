"""The `causal_statements` component, which applies the rules for stated causes.

`event_detector` adds the statements' endpoints to the events. `event_causality` uses the statements
as features, and merges them with its predictions.
"""

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from spacy_deci.util.errors import DeciError

from ..grammar.calibration import WEIGHT_NAMES
from ..grammar.extraction import find_statements
from ..grammar.statement import StatementAnnotation, set_statements
from .requirements import check_factory_requirements


class CausalStatements(Pipe):
    """Stores a Doc's statements. `StatementAnnotation` describes the settings."""

    def __init__(
        self, name: str, *, joins: bool, caution: float, calibration: dict[str, float] | None
    ) -> None:
        if caution < 0:
            raise DeciError(f"Expected a caution of 0 or more for '{name}', but got {caution}.")
        if unknown := sorted(set(calibration or ()) - set(WEIGHT_NAMES)):
            raise DeciError(
                f"Unknown calibration weight {unknown[0]!r} for '{name}'. "
                f"Expected one of {', '.join(WEIGHT_NAMES)}."
            )
        self.name = name
        self.calibration = calibration
        self.joins = joins
        self.caution = caution

    def __call__(self, doc: Doc) -> Doc:
        check_factory_requirements(doc, self.name, "causal_statements")
        statements = list(find_statements(doc))
        set_statements(
            doc, StatementAnnotation(statements, self.joins, self.caution, self.calibration)
        )
        return doc
