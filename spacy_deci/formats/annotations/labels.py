"""What the labels, roles and attributes that annotators choose mean for a link."""

import re
from collections.abc import Iterable
from typing import Literal

type RelationType = Literal["cause", "effect", "before", "after", "coreference"]
"""What the source of a relation is to its target."""

UNLABELLED = "unlabelled"
"""The label of a relation that has none."""

RELATION_LABELS: dict[RelationType, tuple[str, ...]] = {
    "cause": (
        *("cause", "causes", "caused", "causeof", "causal", "causality", "causation"),
        *("causeeffect", "leadsto", "resultsin", "precondition", "clink"),
    ),
    "effect": ("causedby", "effectcause", "effectof", "resultof", "resultsfrom", "dueto"),
    "before": ("before",),
    "after": ("after",),
    "coreference": ("coref", "coreference", "equiv", "same"),
}
NONCAUSAL_LABELS = ("noncausal", "notcausal", "nocause", "norel", "norelation")
CAUSE_ROLES = ("cause", "reason")
EFFECT_ROLES = ("effect", "result", "consequence")
NON_EVENT_LABELS = (
    *("signal", "connective", "note", "person", "per", "organization", "organisation", "org"),
    *("location", "loc", "gpe", "date", "time"),
)

CERTAINTY_LABELS = {
    "denied": ("negation", "negated", "denied"),
    "hypothetical": ("hypothetical",),
    "hedged": ("speculation", "speculated", "hedged", "uncertain"),
}
"""In order of precedence."""


def normalize_label(label: str) -> str:
    """Keep only letters and digits, in lower case: "Caused_by" becomes "causedby"."""
    return re.sub(r"[\W_]", "", label.lower())


def classify_relation(label: str, cause_labels: Iterable[str]) -> RelationType | None:
    name = normalize_label(label)
    if name in map(normalize_label, cause_labels):
        return "cause"
    return next((type_ for type_, names in RELATION_LABELS.items() if name in names), None)


def classify_attribute(name: str, value: str = "true") -> str | None:
    """Return the certainty that an attribute of a link expresses, or None if it is about something
    else. Both `Negation=true` and `Certainty=denied` give "denied"."""
    name, value = normalize_label(name), normalize_label(value)
    if name == "polarity":
        return "denied" if value in ("neg", "negative") else "asserted"
    for certainty, labels in CERTAINTY_LABELS.items():
        if name in labels or value in labels:
            return "asserted" if value in ("false", "no", "0") else certainty
    return None


def combine_certainties(certainties: Iterable[str | None]) -> str:
    present = set(certainties)
    return next((certainty for certainty in CERTAINTY_LABELS if certainty in present), "asserted")
