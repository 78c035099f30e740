import spacy
from coreferee.annotation import Annotator
from coreferee.lang.en.language_specific_rules import LanguageSpecificRulesAnalyzer
from coreferee.rules import RulesAnalyzerFactory

from spacy_deci.components import coreferee_annotator
from spacy_deci.components.entity_coref import EntityCoref, rank_by_rules

from ..helpers import ROOT, get_span_texts, round_trip_docbin

TEXT = (
    "Maria Lopez joined Acme Corp. in 2019. The company said that it had hired her to fix a pump. "
    "Lopez inspected the pump, and she found that its valve had failed. The engineers thanked her "
    "before they left."
)


def annotate_chains(doc, ranker=rank_by_rules):
    return EntityCoref("entity_coref", ranker=ranker)(doc)


def test_finds_names_nouns_and_pronouns(parser):
    chains = get_span_texts(round_trip_docbin(annotate_chains(parser(TEXT)))._.entity_chains)
    assert ["Maria Lopez", "her", "Lopez", "she", "her"] in chains
    assert ["engineers", "they"] in chains


def test_ranker_is_configurable(parser):
    spacy.registry.misc.register("tests.reversed", func=lambda: lambda *x: rank_by_rules(*x)[::-1])
    stage = spacy.blank("en").add_pipe(
        "entity_coref", config={"ranker": {"@misc": "tests.reversed"}}
    )
    text = "The truck hit the wall. It was old."
    assert get_span_texts(annotate_chains(parser(text))._.entity_chains) == [["truck", "It"]]
    assert get_span_texts(stage(parser(text))._.entity_chains) == [["wall", "It"]]


def test_chain_spans_chunks_of_long_document(parser):
    [chain] = annotate_chains(parser("Maria Lopez arrived late and slept. " * 200))._.entity_chains
    assert len(chain) == 200


def test_optimizations_preserve_coreferee_chains(parser, monkeypatch):
    text = TEXT + (ROOT / "examples/flood.txt").read_text()
    expected = coreferee_annotator.find_chains(parser(text), rank_by_rules)
    rules = RulesAnalyzerFactory.get_rules_analyzer(parser)
    assert type(rules) is LanguageSpecificRulesAnalyzer
    distance = "maximum_anaphora_sentence_referential_distance"
    monkeypatch.setattr(
        LanguageSpecificRulesAnalyzer,
        distance,
        getattr(coreferee_annotator.MemoizedRules, distance),
    )
    monkeypatch.setattr(coreferee_annotator, "MemoizedRules", lambda: rules)
    link = "temp_annotate_any_coreferring_noun_link"
    monkeypatch.setattr(coreferee_annotator.RankedAnnotator, link, getattr(Annotator, link))
    assert coreferee_annotator.find_chains(parser(text), rank_by_rules) == expected != []
