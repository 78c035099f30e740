import re
from collections import Counter

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_deci.formats.annotations.detokenize import guess_spaces
from spacy_deci.research.pairwise.training.cache import FrozenStages
from spacy_deci.research.pairwise.training.examples import make_examples
from spacy_deci.training.corpora import ctb, ecb, esl
from spacy_deci.training.corpora.convert import READERS, convert_corpora

from ...cat_files import write_corpora
from ...helpers import get_causal_pairs, get_span_texts, round_trip_docbin

ESL_FILE = f"{esl.DIRECTORY}/1/1_1ecbplus.xml.xml"
LINKS_FILE = f"{esl.LINKS}/1/1_1ecbplus.tab"
ECB_FILE = f"{ecb.DIRECTORY}/1/1_1ecbplus.xml"


@pytest.fixture
def root(tmp_path):
    return write_corpora(tmp_path / "assets")


def read_corpus(name, root):
    counts = Counter()
    return list(READERS[name](root, spacy.blank("en").vocab, counts)), counts


def test_esl_has_links_chains_and_annotation_scope(root):
    [doc], counts = read_corpus("esl", root)
    doc = round_trip_docbin(doc)
    heading = "http://example.org/fire\n\nFire guts mill"
    sentence = "A blaze set the mill alight, killing 1,200 hens, police said."
    assert doc.text == f"{heading}\n\n{sentence} Nobody annotated this sentence."
    assert get_causal_pairs(doc) == [
        ("Fire", "killing"),
        ("blaze", "set the mill alight"),
        ("blaze", "killing"),
    ]
    assert [event.id_ for event in doc.spans["events"]] == ["10", "14", "15_18", "20", "27"]
    assert get_span_texts(doc._.event_chains) == [["Fire", "blaze"]]
    annotated = doc._.annotated
    assert [stretch.text.strip() for stretch in annotated.stretches] == ["Fire guts mill", sentence]
    assert get_span_texts(annotated.undirected) == [["Fire", "killing"]]
    assert (annotated.pairs, annotated.scheme, annotated.name, annotated.topic) == (
        "all",
        "esl",
        "1_1ecbplus",
        "1",
    )
    assert counts["unused: links to unknown events"] == counts["discontinuous events"] == 1


def test_ecb_has_chains_and_no_links(root):
    (doc, _), counts = read_corpus("ecb", root)
    assert doc._.causal_links is None
    assert get_span_texts(doc._.event_chains) == [["Fire", "blaze"]]
    assert doc.text.endswith("police said.")
    assert counts["unused: tokens after the last annotated sentence"] == 10


def test_ctb_has_links_within_sentences_and_no_chains(root):
    [doc], counts = read_corpus("ctb", root)
    assert get_causal_pairs(doc) == [("blaze", "killing")]
    assert (doc._.annotated.pairs, doc._.event_chains) == ("sentence", None)
    assert counts["unused: links to unknown events"] == 1


def test_bom_and_crlf_give_same_doc(root):
    [clean], _ = read_corpus("esl", root)
    for name in (ESL_FILE, LINKS_FILE, ECB_FILE):
        (root / name).write_text((root / name).read_text() + "\n", "utf-8-sig", newline="\r\n")
    [doc], _ = read_corpus("esl", root)
    assert (doc.text, get_causal_pairs(doc)) == (clean.text, get_causal_pairs(clean))


@pytest.mark.parametrize("name", [ESL_FILE, LINKS_FILE, ECB_FILE, ctb.ARCHIVE])
def test_truncated_file_raises_error_and_writes_no_output(root, tmp_path, name):
    (root / name).write_bytes((root / name).read_bytes()[:-8])
    with pytest.raises(ValueError, match=re.escape(name)):
        convert_corpora(root, tmp_path / "corpus")
    assert not (tmp_path / "corpus").exists()


@pytest.mark.parametrize("name", [ECB_FILE, ctb.ARCHIVE])
def test_error_names_missing_file(root, tmp_path, name):
    (root / name).unlink()
    with pytest.raises(ValueError, match=re.escape(name)):
        convert_corpora(root, tmp_path / "corpus")


@pytest.mark.parametrize(
    "text",
    [
        "A 6.1-magnitude quake (the worst) cost $170,000, or 5%.",
        'He said, "It was bad," at 9:30 in the U.S.',
        "On May 2, 2013, they left.",
    ],
)
def test_spacing_is_restored(text):
    words = re.findall(r"\w+|\S", text)
    spaced = (word + " " * space for word, space in zip(words, guess_spaces(words), strict=True))
    assert "".join(spaced) == text


@given(st.lists(st.sampled_from(['"', "-", ".", ",", "1", "000", "a", "(", "'s"]), min_size=1))
def test_guess_spaces_returns_one_flag_per_word(words):
    assert len(guess_spaces(words)) == len(words)


PUBLISHED = {
    "esl": {
        "documents": 258,
        "topics": 22,
        "events": 5334,
        "discontinuous events": 30,
        "links within a sentence": 1770,
        "links across sentences": 3855,
        "links without a direction": 23,
        "documents without a links file": 5,
        "the paper's events": 4695,
        "the paper's pairs within a sentence": 7805,
        "the paper's pairs across sentences": 46251,
        "sentences": 4574,
        "sentences with events": 1418,
    },
    "ecb": {"documents": 982},
    "ctb": {
        "documents": 183,
        "events": 6811,
        "CLINKs": 318,
        "pairs within a sentence": 9721,
        "links within a sentence": 298,
    },
    "cnc": {"passages": 3415, "causal relations": 2506},
    "semeval": {"causal relations": 1331, "other relations": 2335},
    "because": {"passages": 15},
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_full_corpus_has_published_counts(corpora, name):
    _, counts = read_corpus(name, corpora)
    assert {label: counts[label] for label in PUBLISHED[name]} == PUBLISHED[name]


def get_judged_pairs(doc):
    return [(first.text, second.text) for first, second in doc._.annotated.pairs]


def test_cnc_has_links_signals_and_phrases(root):
    [doc], _ = read_corpus("cnc", root)
    doc = round_trip_docbin(doc)
    assert doc.text.startswith("Drivers walked out and blocked roads because the firm cut wages.\n")
    assert get_causal_pairs(doc) == [("cut", "walked"), ("cut", "blocked")]
    assert {link.signal.text for link in doc._.causal_links} == {"because"}
    assert {("walked", "blocked"), ("sang", "left")} < set(get_judged_pairs(doc))
    assert ("cut", "sang") not in get_judged_pairs(doc)
    assert {(link.cause_phrase.text, link.effect_phrase.text) for link in doc._.causal_links} == {
        ("the firm cut wages", "Drivers walked out and blocked roads")
    }
    assert not doc._.annotated.has_details


def test_semeval_judges_only_its_own_pairs(root):
    [doc], counts = read_corpus("semeval", root)
    assert get_causal_pairs(doc) == [("fire", "smoke")]
    assert get_judged_pairs(doc) == [("fire", "smoke")] * 2
    assert (counts["other relations"], counts["unused: other relations"]) == (1, 2)


def test_because_has_links_and_phrases(root):
    [doc], _ = read_corpus("because", root)
    assert get_causal_pairs(doc) == [("fled", "failed")]
    phrases = doc._.causal_links[0].explicit_phrases
    assert [phrase.text for phrase in phrases] == ["its clients fled", "The bank failed"]
    assert get_judged_pairs(doc) == [("failed", "fled")]
    assert (doc._.annotated.name, doc._.annotated.scheme) == ("hearing", "because")


@pytest.mark.parametrize("name", ["cnc", "semeval", "because"])
def test_relation_corpus_yields_no_detector_instances(root, name, tiny):
    [doc], _ = read_corpus(name, root)
    annotated = FrozenStages(tiny, None).annotate(doc)
    examples = make_examples(tiny, annotated, doc, ["text", "events", "chains"])
    assert list(examples) == ["events"]
    assert not list(tiny.get_pipe("event_detector").make_training_instances(examples["events"]))
