"""Computes a link's score from the evidence of the rules and the model."""

import math
from collections.abc import Callable
from typing import NamedTuple

from spacy.tokens import Token

from spacy_deci.doc.links import CausalLink
from spacy_deci.features.syntax import words
from spacy_deci.features.syntax.events import is_event_word
from spacy_deci.features.syntax.tree import NOUNS, get_lemma

from .statement import StatementAnnotation

FEATURE_NAMES = {
    "stated": ("bias", "strength", "model", "signal", "length", "buried"),
    "within": ("bias", "inferring", "stating", "repeats", "harm", "signal"),
    "across": (
        *("bias", "inferring", "known_cause", "repeats", "harm", "things"),
        *("distance", "main", "cohesion"),
    ),
}
"""The calibration features of rule-based links, and of other links within and across sentences.

The names are the keys of the `calibration` setting in stored pipelines.
"""

CONTEXT_TOKEN_COUNT = 30

WEIGHT_NAMES = tuple(f"{group}_{name}" for group, names in FEATURE_NAMES.items() for name in names)


class LinkEvidence(NamedTuple):
    """The evidence for one causal link. The field names are calibration feature names.

    link: The link, with the model's highest probability as its score, or 0.
    inferring: The directed probability in the schemes that link across sentences.
    stating: The directed probability in the schemes that link only within a sentence.
    strength: The strength of the construction that states the link, or 0.
    known_cause: Whether a nearby stated link has the same cause.
    repeats: Whether a nearby stated link has the same cause and the same effect.
    """

    link: CausalLink
    inferring: float = 0.0
    stating: float = 0.0
    strength: float = 0.0
    known_cause: bool = False
    repeats: bool = False

    @property
    def crosses_sentences(self) -> bool:
        return self.link.cause.sent != self.link.effect.sent

    def compute_features(self) -> dict[str, float]:
        """Return the values of the features in this link's group, keyed as in WEIGHT_NAMES."""
        cause, effect = (end.root for end in self.link.ends)
        extractors: dict[str, Callable[[], float]] = {
            "bias": lambda: 1,
            "model": lambda: self.link.score,
            "signal": lambda: self.link.signal is not None,
            "harm": lambda: (
                (get_lemma(cause) in words.ADVERSE_EVENT_WORDS)
                + (get_lemma(effect) in words.OUTCOME_WORDS)
            ),
            "things": lambda: sum(
                token.pos_ != "ADJ" and not is_event_word(token) for token in (cause, effect)
            ),
            "length": lambda: math.log(len(effect.sent) / 20),
            "distance": lambda: math.log(abs(cause.i - effect.i) / 20 + 1),
            "main": lambda: effect.dep_ in ("ROOT", "ccomp"),
            "buried": lambda: effect.dep_ in ("dobj", "pobj", "compound"),
            "cohesion": lambda: (
                not _get_context_nouns(cause).isdisjoint(_get_context_nouns(effect))
            ),
        }
        group = "stated" if self.strength else "across" if self.crosses_sentences else "within"
        return {
            f"{group}_{name}": float(
                extractors[name]() if name in extractors else getattr(self, name)
            )
            for name in FEATURE_NAMES[group]
        }


def _get_context_nouns(word: Token) -> set[int]:
    """Return the lemma hashes of the nouns within CONTEXT_TOKEN_COUNT of `word` in its sentence."""
    sentence = word.sent
    context = word.doc[
        max(sentence.start, word.i - CONTEXT_TOKEN_COUNT) : min(
            sentence.end, word.i + CONTEXT_TOKEN_COUNT
        )
    ]
    return {token.lemma for token in context if token.pos_ in NOUNS}


def compute_link_score(evidence: LinkEvidence, annotation: StatementAnnotation) -> float:
    """Return the link's score, discounted by `annotation.caution` unless a rule found the link.

    With calibration weights it is a logistic regression. Without them it is the noisy-OR of the
    construction's strength and the model's probability.
    """
    if weights := annotation.calibration:
        logit = sum(
            weights.get(name, 0) * value for name, value in evidence.compute_features().items()
        )
        probability = (1 + math.tanh(logit / 2)) / 2
    else:
        probability = 1 - (1 - evidence.strength) * (1 - evidence.link.score)
    if evidence.strength:
        return probability
    return probability ** (1 + annotation.caution * (1 + evidence.crosses_sentences))
