"""Generated sentences whose connective or tense gives the order of two events.

MATRES and TempEval-3 have too few cases of "before", "until" or "earlier" to teach those words.
The clauses are combined at random, so only the construction predicts the order.
"""

import re
from collections.abc import Iterator
from random import Random

from spacy.language import Language
from spacy.tokens import Doc

from ..doc.annotated import Annotated
from ..doc.links import TemporalLink

SUBJECTS = (
    *("he", "she", "they", "we", "the driver", "the nurse", "the operator", "the firm"),
    *("the manager", "our neighbour", "the children", "the engineer", "the bank", "the patient"),
)
PREDICATES = """
    closed/closed/closing the valve; signed/signed/signing the lease; rang/rung/ringing the office;
    ate/eaten/eating lunch; sold/sold/selling the van; wrote/written/writing a note;
    cleaned/cleaned/cleaning the tank; paid/paid/paying the bill; moved/moved/moving to Leeds;
    took/taken/taking the pills; opened/opened/opening the gate; called/called/calling a doctor;
    fainted/fainted/fainting; slept/slept/sleeping; complained/complained/complaining;
    restarted/restarted/restarting the server; bought/bought/buying a ticket; quit/quit/quitting;
    lost/lost/losing the keys; inspected/inspected/inspecting the roof; spoke/spoken/speaking;
    went/gone/going home; broke/broken/breaking the seal; hired/hired/hiring a lawyer;
    shouted/shouted/shouting; crossed/crossed/crossing the river; won/won/winning a prize;
    returned/returned/returning; loaded/loaded/loading the truck; cancelled/cancelled/cancelling it
"""
NOUNS = """
    meeting crash surgery audit wedding fire inspection merger strike launch trial flood upgrade
    interview explosion takeoff outage vote ceremony repair accident attack delivery match
""".split()  # noqa: SIM905

TEMPLATES = (
    *("{1:past} before {2:past}.", "Before {2:past}, {1:past}.", "{1:past} just before {2:past}."),
    *("{2:past} after {1:past}.", "After {1:past}, {2:past}.", "{2:past} soon after {1:past}."),
    *("{1:past} before the {2:noun}.", "Before the {2:noun}, {1:past}."),
    *("{2:past} after the {1:noun}.", "After the {1:noun}, {2:past}."),
    *("{1:past} prior to the {2:noun}.", "Following the {1:noun}, {2:past}."),
    *("{1:past} ahead of the {2:noun}.", "{2:past} following the {1:noun}."),
    *("{1:past} before {2:gerund}.", "Before {2:gerund}, {1:past}."),
    *("{2:past} after {1:gerund}.", "After {1:gerund}, {2:past}."),
    *("Once {1:past}, {2:past}.", "{2:past} as soon as {1:past}.", "{1:past} until {2:past}."),
    *("When {2:past}, {1:perfect}.", "By the time {2:past}, {1:perfect}."),
    *("{1:perfect} when {2:past}.", "{2:past}. {1:perfect}.", "{2:past} because {1:perfect}."),
    *("{2:past}. Earlier, {1:past}.", "{2:past}. Before that, {1:past}."),
    *("{2:past}. Previously, {1:past}.", "{2:past} today. {1:past} last month."),
    *("{2:past} on Monday. {1:past} years ago.", "{1:past} last year. {2:past} yesterday."),
    *("{1:past}. Later, {2:past}.", "{1:past}. Then {2:past}.", "{1:past}, and then {2:past}."),
    *("{1:past}. Afterwards, {2:past}.", "{1:past}, and {2:past}.", "When {1:past}, {2:past}."),
)
"""Event 1 begins before event 2."""

SLOT = re.compile(r"\{([12]):(\w+)\}")
TRIGGER_MARKER = "\0"


def generate_order_docs(nlp: Language, count: int, random: Random) -> Iterator[Doc]:
    """Yield gold Docs, each with two events and the temporal link between them."""
    predicates = [[*x.split(maxsplit=1), ""][:2] for x in map(str.strip, PREDICATES.split(";"))]

    def fill_slot(slot: re.Match[str]) -> str:
        (verbs, rest), subject = random.choice(predicates), random.choice(SUBJECTS)
        past, participle, gerund = verbs.split("/")
        clauses = {
            "past": f"{subject} {TRIGGER_MARKER}{past} {rest}",
            "perfect": f"{subject} had {TRIGGER_MARKER}{participle} {rest}",
            "gerund": f"{TRIGGER_MARKER}{gerund} {rest}",
            "noun": TRIGGER_MARKER + random.choice(NOUNS),
        }
        return clauses[slot[2]].strip()

    for template in random.choices(TEMPLATES, k=count):
        marked = re.sub(r"(?:^|\. )\w", lambda x: x[0].upper(), SLOT.sub(fill_slot, template))
        starts = [
            mark.start() - index for index, mark in enumerate(re.finditer(TRIGGER_MARKER, marked))
        ]
        doc = nlp.make_doc(marked.replace(TRIGGER_MARKER, ""))
        events = [doc[token.i : token.i + 1] for token in doc if token.idx in starts]
        is_forward = SLOT.findall(template)[0][0] == "1"
        before, after = events if is_forward else reversed(events)
        doc.spans["events"] = events
        doc._.temporal_links = [TemporalLink(before, after)]
        doc._.annotated = Annotated(ordered=[(before, after)])
        yield doc
