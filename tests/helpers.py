import re
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from spacy_deci import CausalLink, NonfactualLink, TemporalLink

ROOT = Path(__file__).parents[1]
STORY = (
    "An earthquake struck the town on Monday. Hundreds of homes collapsed because of the quake. "
    "The mayor said that she ordered an evacuation, and residents watched the news."
)


def find_span(doc, text, occurrence=0):
    match = list(re.finditer(rf"(?<!\w){re.escape(text)}(?!\w)", doc.text))[occurrence]
    return doc.char_span(*match.span(), alignment_mode="expand")


def annotate_doc(doc, events, links=None, chains=None):
    """Set gold events, links and chains on `doc`, identified by their text."""
    doc.spans["events"] = [find_span(doc, event) for event in events]
    if links is not None:
        doc._.causal_links = [
            CausalLink(find_span(doc, a), find_span(doc, b), *rest) for a, b, *rest in links
        ]
    if chains is not None:
        doc._.event_chains = [[find_span(doc, mention) for mention in chain] for chain in chains]
    return doc


def make_blank_doc(text):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    return nlp(text)


def make_gold_docs():
    return [
        annotate_doc(
            make_blank_doc(STORY),
            [
                "earthquake",
                "struck",
                "collapsed",
                "quake",
                "said",
                "ordered",
                "evacuation",
                "watched",
            ],
            [("quake", "collapsed"), ("earthquake", "collapsed"), ("ordered", "evacuation")],
            [["earthquake", "quake"]],
        ),
        annotate_doc(
            make_blank_doc(
                "The strike closed the port. Prices rose after the walkout, officials said."
            ),
            ["strike", "closed", "rose", "walkout", "said"],
            [("strike", "closed"), ("walkout", "rose")],
            [["strike", "walkout"]],
        ),
    ]


LADDER = "Worn feet made the ladder slip. The slip caused a fall."
DENIAL = "The leak was not due to frost."


def make_phrase_docs():
    """Gold Docs with every annotation that the product's heads train on."""
    ladder = make_blank_doc(LADDER)
    feet, slip, slip_again, fall = ladder[1:2], ladder[5:6], ladder[8:9], ladder[11:12]
    ladder.spans["events"] = [feet, slip, slip_again, fall]
    ladder._.causal_links = [
        CausalLink(feet, slip, 1, "stated", "asserted", ladder[2:3], ladder[0:2], ladder[3:6]),
        CausalLink(slip_again, fall, 1, "implied", "hedged", None, ladder[7:9], ladder[10:12]),
    ]
    ladder._.event_chains = [[slip, slip_again]]
    ladder._.temporal_links = [TemporalLink(feet, slip), TemporalLink(slip_again, fall)]
    denial = annotate_doc(make_blank_doc(DENIAL), ["leak", "frost"], [])
    denial._.nonfactual_links = [NonfactualLink(denial[6:7], denial[1:2], certainty="denied")]
    return [ladder, denial]


def get_causal_pairs(doc):
    return [(link.cause.text, link.effect.text) for link in doc._.causal_links]


def get_temporal_pairs(doc):
    return [(link.before.text, link.after.text) for link in doc._.temporal_links]


def get_link_scores(doc):
    return {link.pair: link.score for link in doc._.causal_links}


def get_span_texts(chains):
    return [[mention.text for mention in chain] for chain in chains]


def round_trip_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab))


def round_trip_bytes(doc):
    return Doc(spacy.blank("en").vocab).from_bytes(doc.to_bytes())
