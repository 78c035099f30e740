"""Records built from phrases, for the analysis that needs no pipeline."""

import re
from itertools import pairwise

from spacy_deci.formats.records import Record


def make_chain_record(*chains, **fields):
    """Build a record from strings such as "worn [feet] > the ladder [slipped] > he [fell]".

    Each distinct phrase is an event and a sentence, with its trigger in brackets. Each ">" is a
    stated link.
    """
    paths = [chain.split(" > ") for chain in chains]
    phrases = list(dict.fromkeys(phrase for path in paths for phrase in path))
    text, events = "", []
    for marked in phrases:
        before, trigger, after = re.split(r"[\[\]]", marked)
        start, text = len(text), f"{text}{before}{trigger}{after}. "
        events.append(
            {
                "start": start + len(before),
                "end": start + len(before + trigger),
                "phrase_start": start,
                "phrase_end": len(text) - 2,
                "lemma": trigger.lower(),
                "sentence": (start, len(text) - 1),
            }
        )
    links = [
        {"cause": phrases.index(cause), "effect": phrases.index(effect), "kind": "stated"}
        for path in paths
        for cause, effect in pairwise(path)
    ]
    return Record(text=text, events=events, causal_links=links, **fields)


def make_collection(*chains):
    """Return one record for each chain, with the IDs r1, r2 and so on."""
    return [make_chain_record(chain, id=f"r{index}") for index, chain in enumerate(chains, 1)]


def get_ids_by_name(rows):
    return {row.name: row.ids for row in rows}
