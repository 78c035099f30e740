"""`summarize` and `find_root_causes`: queries, chains, coverage and categories."""

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_deci import find_root_causes, summarize

from ..helpers import make_gold_docs
from .helpers import get_ids_by_name, make_chain_record, make_collection

FATAL_FALL = "worn [feet] > the ladder [slipped] > he [fell] > head [injuries] > he [died]"


@pytest.mark.parametrize(
    ("query", "matches", "others"),
    [
        ("death", ["he was [killed]", "she [died]"], ["he did not [die]", "he [exited]"]),
        ("fall", ["he [fell]", "[falling] 3 m"], ["fall [protection]", "he [descended]"]),
        ("outage", ["an hour of [downtime]", "it was [unavailable]"], ["[caused] an outage"]),
        ("injury", ["a [fracture]", "he was [hurt]"], ["his [death]"]),
        ("fire", ["a fire [started]", "his vest [caught] on fire"], ["a fire [drill]"]),
        ("pump failure", ["the pump [failed]"], ["a brake [failure]", "the pump [started]"]),
        ("valve opened", ["[opened] the valve"], ["the valve [closed]"]),
        ("did not start", ["the pump [failed] to start"], ["the pump [started]"]),
        ("ladder", ["the ladder [broke]", "[fell] off a ladder"], ["the plank [broke]"]),
    ],
)
def test_effect_matches_by_meaning(query, matches, others):
    records = make_collection(*(f"[frost] > {effect}" for effect in matches + others))
    [row] = summarize(records, effect=query).causes
    assert [evidence.document_index for evidence in row.evidence] == list(range(len(matches)))


def test_queries_combine():
    records = make_collection("[rain] > a [flood]", "[frost] > a [crack]", "[rain] > a [delay]")
    assert summarize(records, effect=["flood", "crack"]).coverage.linked_count == 2
    effects = summarize(records, cause="rainfall").effects
    assert get_ids_by_name(effects) == {"flood": ["r1"], "delay": ["r3"]}
    pairs = summarize(records, cause="rain", effect="delay").pairs
    assert get_ids_by_name(pairs) == {"rain → delay": ["r3"]}


def test_blank_query_is_rejected():
    with pytest.raises(ValueError, match="Expected a word"):
        summarize([], effect=" ")


def test_coverage_counts_mentions_without_a_cause():
    records = make_collection("[ice] > he [fell]", "she [fell] > a [bruise]", "[rain] > a [flood]")
    assert summarize(records, effect="fall").coverage == (3, 2, 1)


def test_document_counts_once_and_evidence_points_into_its_text():
    records = [make_chain_record("[Rain] > a [flood]", "more [rain] > a [delay]", id=7)]
    [row] = summarize(iter(records)).causes
    [evidence] = row.evidence
    assert (row.documents, row.share, row.ids) == (1, 1.0, [7])
    assert records[0].text[evidence.effect_start : evidence.effect_end] == "a flood"
    assert evidence.sentences == "Rain. … a flood."


def test_docs_without_ids_are_identified_by_index():
    assert {id for row in summarize(make_gold_docs()[:1]).causes for id in row.ids} == {0}


def test_roots_are_the_starts_of_chains():
    records = make_collection(FATAL_FALL)
    assert [row.name for row in summarize(records, effect="death").causes] == ["head injuries"]
    assert [row.name for row in summarize(records, "death", roots=True).causes] == ["worn feet"]
    assert [row.name for row in summarize(records, roots=True).pairs] == ["worn feet → he died"]


def test_root_cause_has_offsets_and_chain():
    record = make_chain_record(FATAL_FALL, "a missing [rail] > he [fell]")
    first, second = find_root_causes(record, "fall")
    assert (str(first), record.text[second.start : second.end]) == ("worn feet", "a missing rail")
    assert first.chain == ["worn feet", "the ladder slipped", "he fell"]
    assert find_root_causes(record, "flood") == []


@settings(max_examples=25)
@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=8))
def test_root_causes_cover_exactly_the_source_components(pairs):
    names = ["flood", "rain", "frost", "wind", "rust", "noise"]
    graph = networkx.DiGraph((a, b) for a, b in pairs if a > b or (a < b and (b, a) not in pairs))
    graph.add_node(0)
    record = make_chain_record(*(f"[{names[a]}] > [{names[b]}]" for a, b in graph.edges))
    sources = {
        node
        for node in networkx.ancestors(graph, 0)
        if networkx.ancestors(graph, node) <= networkx.descendants(graph, node)
    }
    roots = {names.index(root.text) for root in find_root_causes(record, "flood")}
    assert roots <= sources
    assert all(roots & {node, *networkx.descendants(graph, node)} for node in sources)


def test_placeholder_is_replaced_by_its_cause():
    records = make_collection("a memory [leak] > the [issue] > an [outage]")
    assert [row.name for row in summarize(records, effect="outage").causes] == ["memory leak"]


def test_reference_is_counted_as_the_mention_that_describes_it():
    chains = ["[rust] > the pump [failed]", "the [failure] > a [flood]"]
    record = make_chain_record(*chains, event_chains=[[1, 2]])
    assert [row.name for row in summarize(record, effect="flood").causes] == ["pump failed"]


def test_effect_is_not_listed_as_its_own_cause():
    records = make_collection("he [fell] > [fell] into the water", "the ladder [fell] > he [fell]")
    assert get_ids_by_name(summarize(records, effect="fall").causes) == {"ladder fell": ["r2"]}


def test_by_ignores_letter_case_and_keeps_the_whole_collection():
    metas = [{"site": "York"}, {"Site": " york"}, {"site": "YORK"}, {}]
    records = [make_chain_record("[frost] > a [crack]", meta=meta) for meta in metas]
    summary = summarize(records, by="SITE")
    counts = {value: tables.causes[0].documents for value, tables in summary.groups.items()}
    assert (summary.causes[0].documents, counts) == (4, {"York": 3, "(none)": 1})
    with pytest.raises(ValueError, match=r"'plant'.*'site'"):
        summarize(records, by="plant")


def test_categories_come_first_and_the_rest_is_grouped():
    categories = {"falls": ["fell from a height"], "explosions": "an explosion"}
    causes = ["he [fell] off the roof", "the tank [exploded]", "the tank did not [explode]"]
    causes += ["a budget [cut]", "budget [cuts]"]
    records = make_collection(*(f"{cause} > a [delay]" for cause in causes))
    rows = summarize(records, categories=categories).causes
    assert [(row.name, row.category, row.ids) for row in rows] == [
        ("falls", "falls", ["r1"]),
        ("explosions", "explosions", ["r2"]),
        ("other: budget cut", "other", ["r4", "r5"]),
        ("other: tank did not explode", "other", ["r3"]),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "category,example\nFalls,fell from a height\nfalls,slipped\n",
        "\ufeffOur types\r\n\r\nExample;Category\r\nfell from a height;Falls\r\n;\r\n",
    ],
)
def test_category_file_variants_are_equivalent(tmp_path, content):
    (tmp_path / "types.csv").write_text(content, newline="")
    summary = summarize(make_collection("he [fell] > a [delay]"), categories=tmp_path / "types.csv")
    assert [row.name for row in summary.causes] == ["Falls"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,phrase\nfalls,fell\n", "columns category and example"),
        ("category,example\n", "at least one category"),
        ("category,example\n,fell\n", "line 2: the example 'fell' has no category"),
        ("category,example\nfalls,slipped, or fell\n", "line 2"),
        ("category,example\nchute,tombé\n", "line 2: this is not UTF-8"),
    ],
)
def test_invalid_category_file_is_rejected(tmp_path, content, message):
    (tmp_path / "types.csv").write_text(content, "cp1252")
    with pytest.raises(ValueError, match=message) as error:
        summarize([], categories=tmp_path / "types.csv")
    assert " --" not in str(error.value)
