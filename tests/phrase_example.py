"""A Doc whose phrases contain a quote marker, a line break and a double space."""

from spacy_deci import CausalLink

from .helpers import find_span, make_blank_doc

TEXT = "> Worn rubber\n> feet meant that the ladder  slipped. He fell."
CAUSE, EFFECT = "Worn rubber feet", "the ladder slipped"


def make_doc():
    doc = make_blank_doc(TEXT)
    cause, effect, other = (find_span(doc, word) for word in ("feet", "slipped", "fell"))
    doc.spans["events"] = [cause, effect, other]
    doc._.causal_links = [
        CausalLink(
            cause,
            effect,
            0.9,
            "stated",
            signal=find_span(doc, "meant"),
            cause_phrase=find_span(doc, "Worn rubber\n> feet"),
            effect_phrase=find_span(doc, "the ladder  slipped"),
        )
    ]
    return doc
