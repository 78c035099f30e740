"""The readers of CAT XML, TimeML, MECI and MAVEN-ERE."""

from spacy_deci.formats.annotations.collection import read_collection

from ...cat_files import format_anchors, format_cat_xml
from ...helpers import get_causal_pairs, get_temporal_pairs
from ...timeml_files import TIMEML
from .helpers import CONTEXT, read_files

MECI = """Text\tRain fell , so roads closed .\tShops shut .
Event\tT0\tfell\tEVENT\t5
Event\tT1\tclosed\tEVENT\t21
Event\tT2\tshut\tEVENT\t36
Relation\tT1\tT0\tEffectCause\ttrue\tclosed\tfell
Relation\tT0\tT1\tCauseEffect\ttrue\tfell\tclosed
Relation\tT0\tT2\tNoRel\ttrue\tfell\tshut
"""
MAVEN_TEXT = {
    "tokens": [["war", "came", "."], ["the", "fight", "ruined", "``", "rome", "''", "."]],
    "sentences": ["War came.", 'The fight ruined "Rome".'],
}
WAR, FIGHT, RUINED = (
    {"id": word, "trigger_word": word, "sent_id": sentence, "offset": [index, index + 1]}
    for word, sentence, index in (("war", 0, 0), ("fight", 1, 1), ("ruined", 1, 2))
)


def test_meci_text_is_detokenized(tmp_path):
    [doc], problems = read_files(tmp_path, a_tsvx=MECI)
    assert (doc.text, problems) == ("Rain fell, so roads closed. Shops shut. ", [])
    assert (get_causal_pairs(doc), doc.spans["events"][2].text) == ([("fell", "closed")], "shut")


def test_meci_development_set_has_published_counts(corpora):
    directory = corpora / "meci-dataset/meci-v0.1-public/causal-en/dev"
    docs, problems = read_collection([directory], CONTEXT)
    assert (sum(len(doc._.causal_links) for doc in docs), problems) == (448, [])
    assert len({doc._.annotated.topic for doc in docs}) == 77


def test_cat_falling_action_is_reversed(tmp_path):
    events = "".join(
        f'<EVENT id="{m}">{format_anchors([t], "id")}</EVENT>' for m, t in ((1, 14), (2, 20))
    )
    links = '<PLOT_LINK relType="FALLING_ACTION"><source id="2"/><target id="1"/></PLOT_LINK>\n'
    links += '<CLINK><source id="1"/><target id="7"/></CLINK><SLINK/>'
    [doc], problems = read_files(tmp_path, a_xml=format_cat_xml(events, links, "id"))
    assert get_causal_pairs(doc) == [("blaze", "killing")]
    assert problems == [
        "a.xml, line 36: this link is dangling: there is no event 7",
        "a.xml, line 36: ignored 1 SLINK",
    ]


def test_timeml_links_join_event_instances(tmp_path):
    clink = '<CLINK eventInstanceID="ei13" relatedToEventInstance="ei11"/></TimeML>'
    [doc], problems = read_files(tmp_path, a_tml=TIMEML.replace("</TimeML>", clink))
    assert get_causal_pairs(doc) == [("flood", "left")]
    assert get_temporal_pairs(doc) == [("warned", "left"), ("flood", "warned")]
    assert problems == [
        "a.tml, line 17: this link is dangling: there is no event ei99",
        "a.tml, line 6: ignored 1 TIMEX3",
        "a.tml, line 16: ignored 1 TLINK: not between two events",
    ]


def test_timeml_needs_neither_text_nor_makeinstance_elements(tmp_path):
    content = """<TimeML><DOCID>r7</DOCID>The <EVENT eid="e1" eiid="ei1">leak</EVENT> caused a
    <EVENT eid="e2">fire</EVENT>.<CLINK eventInstanceID="ei1" relatedToEvent="e2"/></TimeML>"""
    [doc], problems = read_files(tmp_path, a_xml=content)
    assert (doc.text, get_causal_pairs(doc), problems) == (
        "The leak caused a fire.",
        [("leak", "fire")],
        [],
    )


def test_maven_relation_joins_all_mentions(tmp_path):
    article = MAVEN_TEXT | {
        "events": [{"id": "A", "mention": [WAR, FIGHT]}, {"id": "B", "mention": [RUINED]}],
        "TIMEX": [{"id": "T"}],
        "temporal_relations": {"BEFORE": [["T", "A"]], "SIMULTANEOUS": [["A", "B"]]},
        "causal_relations": {"CAUSE": [["A", "B"]], "PRECONDITION": []},
    }
    [doc], notes = read_files(tmp_path, a_jsonl=article)
    assert doc.text == 'War came. The fight ruined "Rome". '
    assert get_causal_pairs(doc) == [("War", "ruined"), ("fight", "ruined")]
    assert [note.removeprefix("a.jsonl, line 1: ignored 1 ") for note in notes] == [
        "relation: not between two events",
        "'SIMULTANEOUS' relation",
        "time expression",
    ]


def test_maven_event_mentions_are_events_without_labels(tmp_path):
    [doc], problems = read_files(tmp_path, a_jsonl=MAVEN_TEXT | {"event_mentions": [WAR, RUINED]})
    assert ([event.text for event in doc.spans["events"]], problems) == (["War", "ruined"], [])
    assert (doc._.causal_links, doc._.event_chains) == (None, None)
