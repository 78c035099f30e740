"""The readers of Label Studio, doccano, Prodigy, WebAnno TSV and tagged CSV."""

import csv
import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_deci.formats.annotations.collection import is_unreviewed, read_collection

from ...helpers import get_causal_pairs, get_span_texts
from .helpers import CONTEXT, SAMPLES, list_nonfactual_links, read_files

TEXT = "Fog caused a delay."
FOG, DELAY = (0, 3), (13, 18)


def count_utf16_units(text):
    return len(text.encode("utf-16-le")) // 2


def make_label_studio_task(text=TEXT, ranges=(FOG, DELAY), labels=("Event", "Event"), **relation):
    result = [
        {
            "id": f"r{index}",
            "type": "labels",
            "to_name": "text",
            "value": {
                "start": start,
                "end": end,
                "text": re.sub("[\n\r]", r"\\n", text[start:end]),
                "labels": [labels[index]],
            },
        }
        for index, (start, end) in enumerate(ranges)
    ]
    link = {"type": "relation", "from_id": "r0", "to_id": "r1"} | relation
    link["labels"] = link.pop("relation_labels", ["Cause"])
    return {"data": {"text": text}, "annotations": [{"result": [*result, link]}]}


def make_doccano_example(text, ranges, count_units=count_utf16_units):
    offsets = [[count_units(text[:offset]) for offset in range_] for range_ in ranges]
    entities = [
        {"id": index, "label": "Event", "start_offset": start, "end_offset": end}
        for index, (start, end) in enumerate(offsets)
    ]
    relations = [{"id": 0, "from_id": 0, "to_id": 1, "type": "Cause"}]
    return {"text": text, "entities": entities, "relations": relations}


def make_prodigy_task(text, ranges):
    head, child = ({"start": start, "end": end, "label": None} for start, end in ranges)
    relations = [{"head_span": head, "child_span": child, "label": "CAUSE"}]
    return {"text": text, "relations": relations, "answer": "accept"}


def format_webanno(text, ranges):
    lines = ["#FORMAT=WebAnno TSV 3.3", "#T_SP=a.Span|", "#T_RL=a.Relation|label|BT_a.Span", ""]
    lines += [f"#Text={line}" for line in text.replace("\r", r"\r").split("\n")]
    words = [match.span() for match in re.finditer(r"\w+|\S", text)]
    for index, range_ in enumerate(words):
        start, end = (count_utf16_units(text[:offset]) for offset in range_)
        relation = f"Cause\t1-{words.index(ranges[0])}" if range_ == ranges[1] else "_\t_"
        span = "*" if range_ in ranges else "_"
        lines.append(f"1-{index}\t{start}-{end}\t{text[slice(*range_)]}\t{span}\t{relation}\t")
    return "\n".join(lines)


def format_tagged_csv(text, ranges):
    tagged = text
    for (start, end), tag in sorted(zip(ranges, ("ARG0", "ARG1"), strict=True), reverse=True):
        tagged = f"{tagged[:start]}<{tag}>{tagged[start:end]}</{tag}>{tagged[end:]}"
    file = io.StringIO()
    csv.writer(file).writerows([("text", "causal_text_w_pairs"), (text, [tagged])])
    return file.getvalue()


def make_brat_files(text, ranges):
    spans = (f"T{i}\tEvent {a} {b}\t{text[a:b]}\n" for i, (a, b) in enumerate(ranges))
    return {"a_txt": text, "a_ann": "".join(spans) + "R1\tCause Arg1:T0 Arg2:T1"}


@settings(max_examples=15)
@given(st.data())
def test_offsets_point_at_original_text_in_every_format(tmp_path_factory, data):
    text, words = "", []
    for _ in range(4):
        word = data.draw(st.sampled_from(["pump", "café", "failure", "ﬂood"]))
        words.append((len(text), len(text) + len(word)))
        text += word + data.draw(st.sampled_from([" ", " 🌧 ", "\r\n", ". ", "](", "\xa0", "/"]))
    text += "end"
    ranges = data.draw(st.lists(st.sampled_from(words), min_size=2, max_size=2, unique=True))
    docs, problems = read_files(
        tmp_path_factory.mktemp("offsets"),
        **make_brat_files(text, ranges),
        b_json=[make_label_studio_task(text, ranges)],
        c_jsonl=make_doccano_example(text, ranges),
        d_jsonl=make_prodigy_task(text, ranges),
        e_tsv=format_webanno(text, ranges),
        f_csv=format_tagged_csv(text, ranges),
    )
    assert ([doc.text for doc in docs], problems) == ([text] * 6, [])
    for doc in docs:
        [link] = doc._.causal_links
        assert [(end.start_char, end.end_char) for end in link.ends] == ranges


def test_label_studio_bidirectional_relation_has_no_direction(tmp_path):
    [doc], problems = read_files(tmp_path, a_json=make_label_studio_task(direction="bi"))
    assert (get_span_texts(doc._.annotated.undirected), problems) == ([["Fog", "delay"]], [])


def test_label_studio_unlabelled_relation_needs_cause_and_effect_spans(tmp_path):
    tasks = [
        make_label_studio_task(labels=labels, relation_labels=None)
        for labels in (("Effect", "Cause"), ("Event", "Event"))
    ]
    docs, [note] = read_files(tmp_path, a_json=tasks)
    assert list(map(get_causal_pairs, docs)) == [[("delay", "Fog")], []]
    assert note.endswith("if causal, pass --cause-label 'unlabelled'")


def test_label_studio_negation_label_denies_link(tmp_path):
    task = make_label_studio_task(relation_labels=["Cause", "Negated"])
    [doc], _ = read_files(tmp_path, a_json=[task])
    assert (get_causal_pairs(doc), list_nonfactual_links(doc)) == ([], [("Fog", "delay", "denied")])


def test_label_studio_uses_one_submitted_annotation(tmp_path):
    [forward], [backward] = (
        make_label_studio_task(direction=direction)["annotations"]
        for direction in ("right", "left")
    )
    annotation_lists = [
        [forward | {"updated_at": "2026-02"}, backward | {"updated_at": "2026-01"}],
        [backward | {"ground_truth": True}, forward],
        [{"result": []}],
        [forward | {"was_cancelled": True}],
    ]
    tasks = [
        {"data": {"text": TEXT}, "annotations": x, "predictions": [1]} for x in annotation_lists
    ]
    (*docs, cancelled), notes = read_files(tmp_path, a_json=tasks)
    assert list(map(get_causal_pairs, docs)) == [[("Fog", "delay")], [("delay", "Fog")], []]
    assert is_unreviewed(cancelled) and cancelled._.causal_links is None
    assert [re.search(r"ignored ([^:]*)", note)[1] for note in notes] == [
        "2 further annotations",
        "4 predictions",
        "1 cancelled annotation",
    ]


def test_label_studio_text_field_is_identified_by_quotes(tmp_path):
    text = "Thick\nfog caused a delay."
    task = make_label_studio_task(text, [(0, 10), (19, 24)])
    task["data"] = {"text": "A title that is longer than the report", "report": text}
    [doc], problems = read_files(tmp_path, a_json=[task])
    assert (get_causal_pairs(doc), problems) == ([("Thick\nfog", "delay")], [])


@pytest.mark.parametrize("count_units", [count_utf16_units, len, lambda text: len(text) - 4])
def test_doccano_offsets_may_count_utf16_units_code_points_or_graphemes(tmp_path, count_units):
    text = f"👩\u200d👩\u200d👧 {TEXT}"
    example = make_doccano_example(text, [(6, 9), (19, 24)], count_units)
    [doc], problems = read_files(tmp_path, a_jsonl=example)
    assert (get_causal_pairs(doc), problems) == ([("Fog", "delay")], [])


def test_doccano_example_without_spans_is_unreviewed(tmp_path):
    empty = {"text": TEXT, "entities": [], "relations": [], "answer": "metadata"}
    docs, _ = read_files(tmp_path, a_jsonl=make_doccano_example(TEXT, [FOG, DELAY]), b_jsonl=empty)
    assert list(map(is_unreviewed, docs)) == [False, True]


def test_prodigy_reads_token_indices_and_accepted_tasks_without_links(tmp_path):
    tokens = [{"start": x.start(), "end": x.end()} for x in re.finditer(r"\w+", TEXT)]
    task = {"text": TEXT, "tokens": tokens, "spans": [{"start": 11, "end": 18}]}
    linked = task | {"relations": [{"head": 3, "child": 0, "label": "CAUSED_BY"}]}
    no_links = {"text": TEXT, "relations": [], "answer": "accept"}
    tasks = [linked, no_links, task, linked | {"answer": "ignore"}]
    docs, problems = read_files(tmp_path, a_jsonl="\n".join(map(json.dumps, tasks)))
    assert list(map(get_causal_pairs, docs[:2])) == [[("Fog", "a delay")], []]
    assert docs[2]._.causal_links is None
    assert problems == ["a.jsonl, line 4: ignored 1 task: the answer is 'ignore'"]


def test_prodigy_text_that_differs_from_its_tokens_is_rejected(tmp_path):
    task = json.loads((SAMPLES / "prodigy.jsonl").read_text().splitlines()[0])
    result = read_files(tmp_path, a_jsonl=task | {"text": f"**{task['text']}**"})
    assert result == ([], ["a.jsonl, line 1: the token 'Corrosion' is not at 0 to 9"])


WEBANNO = r"""#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value
#T_SP=webanno.custom.Event|label
#T_CH=webanno.custom.Coref|referenceType|referenceRelation
#T_RL=webanno.custom.Link|negated|type|BT_webanno.custom.Event

#Sentence.id=s1
#Text=Heavy rain and a_b
#Text=shut York.
1-1,0-5,Heavy,_,_,Weather[1],_,_,_,_,_
1-2,6-10,rain,_,_,Weather[1]|Weather[2],_,_,_,_,_
1-3,11-14,and,_,_,_,_,_,_,_,_
1-4,15-18,a\_b,_,_,*,_,_,_,_,_
1-5,19-23,shut,_,_,*,_,_,false|true,Cause|Cause,1-1[1_0]|1-4
1-6,24-28,York,*,LOC,_,*[1],*->1-1,_,_,_

#Text=Post-storm floods.
2-1,31-41,Post-storm,_,_,_,_,_,_,_,_
2-1.1,36-41,storm,_,_,*,_,_,false,Caused\_by,2-2
2-2,42-48,floods,_,_,*,_,_,_,_,_
""".replace(",", "\t")


def test_webanno_reads_stacked_spans_subtokens_and_several_layers(tmp_path):
    [doc], notes = read_files(tmp_path, a_tsv=WEBANNO)
    assert doc.text == "Heavy rain and a_b\nshut York.\n\nPost-storm floods."
    assert get_causal_pairs(doc) == [("Heavy rain", "shut"), ("storm", "floods")]
    assert list_nonfactual_links(doc) == [("a_b", "shut", "denied")]
    assert notes == [
        "a.tsv, line 15: ignored 1 'NamedEntity' span: not an event or a signal",
        "a.tsv, line 15: ignored 1 'Coref' annotation",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("19-23", "20-24", "line 14 has the token 'shut', but the #Text at its offsets is 'hut '"),
        ("and\t_\t", "and\t", "line 12 has 7 annotation columns, but the header declares 8"),
        ("\t2-2\n", "\tx\n", "line 19 has the invalid relation source 'x'"),
        ("31-41", "999999990-999999999", "line 18 has an offset over 1,000,000"),
    ],
)
def test_invalid_webanno_file_is_rejected(tmp_path, old, new, message):
    assert read_files(tmp_path, a_tsv=WEBANNO.replace(old, new)) == ([], [f"a.tsv: {message}"])


def test_ungrouped_tagged_rows_of_one_sentence_are_merged(tmp_path):
    content = """Doc_ID;Text;Text_W_Pairs
d1;Fog and ice caused delays;<ARG0>Fog</ARG0> and ice <SIG0>caused</SIG0> <ARG1>delays</ARG1>
d1;Fog and ice caused delays;Fog and <ARG0>ice</ARG0> caused <ARG1>delays</ARG1>
d2;It rained;
d3;Ice caused delays;<ARG0>Fog</ARG0> caused <ARG1>delays</ARG1>
d4;Ice caused delays;<ARG0>Ice</ARG0> caused <ARG1>delays
"""
    docs, problems = read_files(tmp_path, a_csv=content)
    assert list(map(get_causal_pairs, docs)) == [[("Fog", "delays"), ("ice", "delays")], []]
    assert (docs[0]._.annotated.topic, docs[0]._.annotated.all_events) == ("d1", False)
    assert re.fullmatch("a.csv, line 5: .* differs from the text column", problems[0])
    assert re.fullmatch("a.csv, line 6: .* no text between <ARG1> and </ARG1>", problems[1])


def test_causal_news_corpus_gives_one_link_for_each_tagged_copy(corpora):
    path = corpora / "CausalNewsCorpus/data/V2/dev_subtask2_grouped.csv"
    docs, problems = read_collection([path], CONTEXT)
    assert (len(docs), sum(len(doc._.causal_links) for doc in docs)) == (340, 249)
    assert not any(problem.is_error for problem in problems)


def list_mutations(value):
    """Yield copies of a JSON value in which one node has another type or an invalid value."""
    yield from (None, "x", -1, 10**6, [], {})
    if isinstance(value, dict):
        for key, child in value.items():
            yield from (value | {key: mutation} for mutation in list_mutations(child))
    elif isinstance(value, list) and value:
        for index in {0, len(value) - 1}:
            for mutation in list_mutations(value[index]):
                yield [*value[:index], mutation, *value[index + 1 :]]


@pytest.mark.parametrize("name", ["label-studio.json", "doccano.jsonl", "prodigy.jsonl"])
def test_malformed_records_are_reported_without_exception(tmp_path, name):
    content = (SAMPLES / name).read_text()
    record = json.loads(content)[0] if name.endswith("n") else json.loads(content.splitlines()[0])
    lines = list(map(json.dumps, list_mutations(record)))
    docs, problems = read_files(tmp_path, a_jsonl="\n".join(lines))
    assert 0 < len(docs) < len(lines)
    assert any(re.search(r"line \d+: invalid \w+( Studio)? data at \w", x) for x in problems)
