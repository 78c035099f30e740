"""Literal records, for the commands and outputs that need no model."""

import json
import re
import sys

import pytest

from spacy_deci.cli import main
from spacy_deci.formats.records import Record


def make_record(marked, links, chains=(), order=(), **fields):
    """Build a record from text with [trigger] or [trigger|phrase] marks.

    Each link is (cause, effect) or (cause, effect, fields).
    """
    events, text = [], ""
    for before, trigger, phrase in re.findall(r"([^\[]*)(?:\[([^|\]]*)\|?([^\]]*)\]|$)", marked):
        text += before + trigger
        if trigger:
            offsets = {"start": len(text) - len(trigger), "end": len(text)}
            events.append({**offsets, "phrase": phrase or trigger, "lemma": trigger.lower()})
    for event in events:
        sentences = (match.span() for match in re.finditer(r"[^.]+\.?", text))
        event["sentence"] = next(bounds for bounds in sentences if bounds[1] >= event["end"])
    return Record(
        text=text,
        events=events,
        causal_links=[{"cause": a, "effect": b, **dict(*rest)} for a, b, *rest in links],
        temporal_links=[{"before": a, "after": b} for a, b in order],
        event_chains=list(chains),
        **fields,
    )


def make_flood_record(**fields):
    return make_record(
        "🌧 [Rain|heavy rain] caused a [flood]. The [deluge] [cut|deluge cut power] power. "
        "Shops [closed|shops closed].",
        [
            (0, 1, {"score": 0.9, "kind": "stated", "signal": {"start": 7, "end": 13}}),
            (0, 2, {"score": 0.95}),
            (2, 3, {"score": 0.8, "certainty": "hedged"}),
            (3, 4, {"score": 0.55}),
        ],
        chains=[[1, 2]],
        order=[(4, 3)],
        **fields,
    )


def write_lines(path, rows):
    lines = (row.model_dump_json() if isinstance(row, Record) else json.dumps(row) for row in rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def run_deci(*arguments):
    """Run a command in this process. Return its exit status, or the error that it ends with."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as exit_info:
        patch.setattr(sys, "argv", ["deci", *map(str, arguments)])
        main()
    return exit_info.value.code
