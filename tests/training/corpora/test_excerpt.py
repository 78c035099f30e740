"""Excerpts of gold Docs."""

from spacy_deci import Annotated, NonfactualLink
from spacy_deci.training.corpora.excerpt import extract_annotated_excerpt

from ...helpers import make_phrase_docs


def test_excerpt_keeps_details_and_resets_cut_phrase():
    doc = make_phrase_docs()[0]
    doc._.nonfactual_links = [NonfactualLink(doc[5:6], doc[11:12], certainty="denied")]
    doc._.annotated = Annotated([doc[1:]], all_events=False)
    excerpt = extract_annotated_excerpt(doc)
    link = excerpt._.causal_links[0]
    assert (link.cause_phrase.text, link.effect_phrase.text) == ("feet", "the ladder slip")
    assert (link.kind, link.signal.text) == ("stated", "made")
    assert excerpt._.nonfactual_links[0].certainty == "denied"
    assert not excerpt._.annotated.all_events
