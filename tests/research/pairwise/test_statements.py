"""The rules for stated causes."""

import random

import pytest
from spacy.tokens import Doc

from spacy_deci import CausalLink
from spacy_deci.features.syntax import events
from spacy_deci.research.pairwise.grammar.extraction import find_statements
from spacy_deci.util.errors import DeciError

from ...helpers import find_span, make_blank_doc, round_trip_docbin


@pytest.mark.parametrize(
    ("text", "cause", "effect", "signal", "certainty"),
    [
        ("Homes collapsed because of the quake.", "quake", "collapsed", "because of", "asserted"),
        ("The leak led to an explosion.", "leak", "explosion", "led to", "asserted"),
        ("The car skidded because the road was icy.", "icy", "skidded", "because", "asserted"),
        ("The delay was probably due to fog.", "fog", "delay", "due to", "hedged"),
        ("The wall collapsed, killing two men.", "collapsed", "killing", None, "asserted"),
    ],
)
def test_statement_has_expected_endpoints_signal_and_factuality(
    parser, text, cause, effect, signal, certainty
):
    doc = parser(text)
    [match] = [statement for statement in find_statements(doc) if statement.is_factual]
    assert (match.cause.text, match.effect.text) == (cause, effect)
    assert (match.signal and match.signal.text, match.factuality) == (signal, certainty)


def get_factual_pairs(doc):
    statements = [statement for statement in find_statements(doc) if statement.is_factual]
    return [(statement.cause.text, statement.effect.text) for statement in statements]


def test_lexname_matches_wordnet(parser):
    doc = parser("The surgeon saw an explosion in the city after an hour.")
    lexnames = [events.get_lexname(word) for word in doc if word.pos_ == "NOUN"]
    assert lexnames == ["person", "event", "location", "time"]


WORDS = "because of so due to caused by not the rain fell after that this , . was cause as which"
TAGS = {"VBD": "VERB", "VBG": "VERB", "VBN": "VERB", "NN": "NOUN", "IN": "ADP", "DT": "PRON"}
DEPS = "nsubj dobj pobj prep mark advcl conj cc xcomp ccomp acl relcl attr neg aux advmod agent"


def test_random_trees_give_statements_with_distinct_endpoints(parser):
    statements = [
        statement
        for seed in range(500)
        for statement in find_statements(make_random_doc(parser.vocab, random.Random(seed)))
    ]
    assert len(statements) > 20
    assert all(statement.cause != statement.effect for statement in statements)


def make_random_doc(vocab, generator, length=12):
    words, tags, deps = (
        generator.choices(values, k=length) for values in (WORDS.split(), list(TAGS), DEPS.split())
    )
    order = generator.sample(range(length), length)
    heads = {token: generator.choice(order[: max(rank, 1)]) for rank, token in enumerate(order)}
    deps[order[0]] = "ROOT"
    return Doc(
        vocab,
        words,
        tags=tags,
        pos=[TAGS[tag] for tag in tags],
        lemmas=[{"was": "be", "caused": "cause"}.get(word, word) for word in words],
        heads=[heads[index] for index in range(length)],
        deps=deps,
    )


def test_kind_certainty_and_signal_are_serialized():
    doc = make_blank_doc("Homes fell, probably because of rain.")
    ends = find_span(doc, "rain"), find_span(doc, "fell")
    doc._.causal_links = [CausalLink(*ends, 0.5, "stated", "hedged", find_span(doc, "because of"))]
    joined = Doc.from_docs([round_trip_docbin(doc)] * 2)
    link = joined._.causal_links[1]
    assert (link.kind, link.certainty, link.signal) == (
        "stated",
        "hedged",
        find_span(joined, "because of", 1),
    )
    with pytest.raises(DeciError, match="'stated' or 'implied'"):
        doc._.causal_links = [CausalLink(*ends, 0.5, "said")]


@pytest.mark.parametrize(
    ("non_causal_text", "causal_text", "expected_pair"),
    [
        (
            "Surgeons at the hospital postponed the operations.",
            "A strike at the hospital postponed the operations.",
            ("strike", "postponed"),
        ),
        (
            "The plane was due to land in Lima.",
            "The delay was due to fog in Lima.",
            ("fog", "delay"),
        ),
        (
            "He was hospitalized for several months.",
            "He was hospitalized for an infection.",
            ("infection", "hospitalized"),
        ),
        (
            "The night shift kept working.",
            "The storm kept the crews working.",
            ("storm", "working"),
        ),
        (
            "The court set a date. The family thus far has refused to sign.",
            "The court set a date. The family thus refused to sign.",
            ("set", "refused"),
        ),
        (
            "They treated the raid as though it were a battle.",
            "They cancelled the raid as it was illegal.",
            ("illegal", "cancelled"),
        ),
        (
            "The law made it a crime to block a clinic.",
            "The storm made the clinic lose power.",
            ("storm", "lose"),
        ),
        (
            "He distrusts the court, which is weighing an appeal.",
            "Shares fell, weighed by weak demand.",
            ("demand", "fell"),
        ),
        (
            "He praised the plan. Even so, the board met on Friday.",
            "He rejected the plan, so the board met on Friday.",
            ("rejected", "met"),
        ),
        ("She applied a patch to induce sleep.", "The patch induced sleep.", ("patch", "sleep")),
        (
            "The crews are tired, as you know.",
            "The crews rested, as they were tired.",
            ("tired", "rested"),
        ),
        (
            "The seeds travelled on the back of sheep.",
            "Profits rose on the back of strong sales.",
            ("sales", "rose"),
        ),
        (
            "Sheds were destroyed in a number of locations.",
            "Sheds were destroyed in a number of fires.",
            ("fires", "destroyed"),
        ),
        (
            "The growth must reduce the deficit.",
            "The growth reduced the deficit.",
            ("growth", "reduced"),
        ),
        (
            "The council increased spending on repairs.",
            "The shares fell on the announcement.",
            ("announcement", "fell"),
        ),
        (
            "The crack was not found until after the crash.",
            "The road was closed after the crash.",
            ("crash", "closed"),
        ),
        (
            "Surgeons can stop the flow without causing damage.",
            "The wall collapsed, causing damage.",
            ("collapsed", "damage"),
        ),
        ("The trail leads to a hill.", "The leak leads to a fire.", ("leak", "fire")),
        (
            "The senator led the opposition to the ban.",
            "The opposition led to the ban.",
            ("opposition", "ban"),
        ),
    ],
)
def test_rules_distinguish_causal_from_non_causal_use(
    parser, non_causal_text, causal_text, expected_pair
):
    assert get_factual_pairs(parser(non_causal_text)) == []
    assert get_factual_pairs(parser(causal_text)) == [expected_pair]


def test_period_comparison_has_low_strength(parser):
    [statement] = find_statements(parser("Output rose 2 percent after falling 1 percent in May."))
    assert statement.strength < 0.5
