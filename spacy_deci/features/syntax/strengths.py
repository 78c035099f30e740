"""The strength levels of causal constructions."""

VERY_HIGH, HIGH, MEDIUM, LOW, VERY_LOW, NON_CAUSAL = 0.85, 0.7, 0.52, 0.3, 0.1, 0.0
"""The prior probability that a construction is causal. NON_CAUSAL suppresses a link."""
