"""Formatting scores for the terminal."""

from ...components.scorers import Scores
from .bootstrap import Estimate
from .examples import Given

TITLES: dict[Given, str] = {
    "chains": "Gold events, gold event coreference",
    "events": "Gold events, predicted event coreference",
    "text": "Raw text",
}
ROWS = {
    "causal_within": "Links within a sentence",
    "causal_across": "Links across sentences",
    "causal": "Links, both kinds",
    "causal_directed": "Links, both kinds, directed",
    "causal_likely": "Links, both kinds, scored 0.5 or more",
    "temporal": "Temporal links, directed",
    "event_coref": "Event coreference, pairwise",
    "events": "Event detection",
}


def format_estimate(estimate: Estimate, sign: str = "") -> str:
    value, low, high = (f"{100 * number:{sign}z.1f}" for number in estimate)
    return f"{value} ({low} to {high})"


def format_scores(title: str, scores: Scores) -> str:
    lines = [f"{title:42}{'P':>6}{'R':>6}{'F1':>6}"]
    for key, label in ROWS.items():
        if scores.get(f"{key}_f") is not None:
            values = "".join(f"{100 * scores[f'{key}_{measure}']:6.1f}" for measure in "prf")
            lines.append(f"  {label:40}{values}")
            if interval := scores.get(f"{key}_f_interval"):
                lines[-1] += f"  ({100 * interval[0]:.1f} to {100 * interval[1]:.1f})"
    return "\n".join(lines)
