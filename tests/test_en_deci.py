"""The installed pipeline with the shipped weights."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import networkx
import pytest

from spacy_deci.components.encoder_files import SHIPPED_DIRECTORY

from .helpers import ROOT, STORY, get_causal_pairs, get_link_scores, get_temporal_pairs

ARTICLE = (ROOT / "examples/flood.txt").read_text()
QUAKE = "An earthquake struck Aceh. Hundreds of homes collapsed because of the quake."


def run_script(script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=240).stdout


def test_finds_links_within_and_across_sentences(en_deci):
    assert get_causal_pairs(en_deci(QUAKE)) == [("quake", "collapsed")]
    accident = "The roofer lost his balance. He fell to the ground and sustained a concussion."
    assert get_causal_pairs(en_deci(accident)) == [("lost", "fell"), ("fell", "concussion")]


def test_scores_are_independent_of_batch(en_deci):
    texts = [QUAKE, ARTICLE, "", STORY]
    for text, batched in zip(texts, en_deci.pipe(texts), strict=True):
        assert get_link_scores(batched) == pytest.approx(get_link_scores(en_deci(text)), abs=0.01)


def test_pipeline_is_thread_safe(en_deci):
    texts = [QUAKE, ARTICLE, STORY] * 8
    expected = {text: get_link_scores(en_deci(text)) for text in set(texts)}
    with ThreadPoolExecutor(4) as pool:
        for doc in pool.map(en_deci, texts):
            assert get_link_scores(doc) == pytest.approx(expected[doc.text], abs=0.01)


@pytest.mark.parametrize(
    "text", ["", " ", "\n\n\n", ".", "The red door.", "It exploded.", "🔥", "地震"]
)
def test_text_without_events_has_no_links(en_deci, text):
    doc = en_deci(text)
    assert doc._.causal_links == doc._.temporal_links == []


@pytest.mark.parametrize(
    "noise",
    [
        "he told it that she saw them and they ran to him " * 150,
        "https://example.org/" + "a1B2/" * 1000,
        "🔥🌊👩‍🚒 " * 400,
        "Землетрясение разрушило дома. 地震で家が倒れた。زلزال " * 60,
        "<s> </s> <pad> <mask> \x00 \u200b " * 50,
        "\t \n" * 2000,
        "=" * 8000,
    ],
    ids=["no punctuation", "url", "emoji", "scripts", "special pieces", "white space", "rule"],
)
def test_text_after_noise_is_analysed(en_deci, noise):
    assert ("quake", "collapsed") in get_causal_pairs(en_deci(f"{noise}\n\n{QUAKE}"))


def test_text_over_max_length_raises_error(en_deci):
    with pytest.raises(ValueError, match="exceeds maximum of 1000000"):
        en_deci("a" * 1_000_001)


def test_phrase_is_within_trigger_sentence(en_deci):
    links = en_deci(ARTICLE * 3)._.causal_links
    phrases = [phrase for link in links for phrase in (link.cause_phrase, link.effect_phrase)]
    assert phrases
    assert all(phrase[0].sent == phrase[-1].sent for phrase in phrases)


def test_a_headline_is_a_sentence(en_deci):
    assert next(en_deci(ARTICLE).sents).text.strip() == ARTICLE.splitlines()[0]


def test_multiprocessing_after_first_call_with_each_start_method(en_deci):
    script = """
import json, multiprocessing, sys
import spacy
nlp = spacy.load("en_deci")
nlp(sys.argv[1])
for method in ("fork", "forkserver", "spawn"):
    multiprocessing.set_start_method(method, force=True)
    docs = nlp.pipe(sys.argv[1:], n_process=2, batch_size=1)
    print(json.dumps([[link.score for link in doc._.causal_links] for doc in docs]))
"""
    texts = [ARTICLE, QUAKE, ""]
    expected = [
        pytest.approx(list(get_link_scores(en_deci(text)).values()), abs=0.01) for text in texts
    ]
    assert list(map(json.loads, run_script(script, *texts).splitlines())) == [expected] * 3


def test_needs_only_spacy_and_no_network_or_nltk(en_deci):
    script = """
import sys
def forbid(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit(f"{event} {arguments}")
sys.addaudithook(forbid)
import spacy
print(len(spacy.load("en_deci")(sys.argv[1])._.causal_links), "nltk" in sys.modules)
"""
    assert run_script(script, QUAKE).split() == [str(len(en_deci(QUAKE)._.causal_links)), "False"]


def test_the_shipped_weights_are_small():
    assert 0 < sum(path.stat().st_size for path in SHIPPED_DIRECTORY.rglob("*")) < 45e6


ORDERED = [
    ("She was arrested after she robbed the bank.", "robbed", "arrested"),
    pytest.param(
        *("After he finished dinner, he washed the dishes.", "finished", "washed"),
        marks=pytest.mark.xfail(reason="The shipped weights reverse this pair", strict=True),
    ),
    ("The bridge collapsed after the storm.", "storm", "collapsed"),
    ("The patient recovered after taking antibiotics.", "taking", "recovered"),
    ("He locked the door before he left.", "locked", "left"),
    ("Before the plane landed, the crew checked the cabin.", "checked", "landed"),
    ("Before the election, she resigned.", "resigned", "election"),
    ("They evacuated the village before the eruption.", "evacuated", "eruption"),
    ("The dog barked before the visitor knocked.", "barked", "knocked"),
    ("The dog barked after the visitor knocked.", "knocked", "barked"),
    ("When we arrived, the train had departed.", "departed", "arrived"),
    ("The river flooded the town. It had rained for weeks.", "rained", "flooded"),
    ("Max fell. John had pushed him.", "pushed", "fell"),
    ("He died on Sunday. Earlier, he suffered a stroke.", "suffered", "died"),
    ("The company fired him on Friday. He stole money last year.", "stole", "fired"),
    ("The engine failed, and the pilot landed in a field.", "failed", "landed"),
]


@pytest.mark.parametrize(("text", "before", "after"), ORDERED)
def test_orders_events_in_raw_text(en_deci, text, before, after):
    assert (before, after) in get_temporal_pairs(en_deci(text))


def test_temporal_links_are_acyclic(en_deci):
    links = en_deci(" ".join([ARTICLE] * 8))._.temporal_links
    assert len(links) > 100
    assert networkx.is_directed_acyclic_graph(networkx.DiGraph(link.ends for link in links))


UNRELATED = (
    "The museum opened a gallery of Dutch maps on Saturday. Visitors queued from nine, and the "
    "curator gave a talk about engraving.\n\nRovers signed a goalkeeper from Leeds. He starts "
    "training next week.\n\n"
)


def test_links_are_stable_under_unrelated_context(en_deci):
    def get_link_offsets(before, after):
        links = en_deci(f"{before}{ARTICLE}\n\n{after}")._.causal_links
        return {tuple(end.start_char - len(before) for end in link.ends) for link in links}

    isolated, embedded = get_link_offsets("", ""), get_link_offsets(UNRELATED, UNRELATED)
    assert len(isolated & embedded) >= 0.75 * len(isolated | embedded)
    assert all(0 <= start < len(ARTICLE) for ends in embedded for start in ends)


def test_link_count_is_linear_in_length(en_deci):
    short, long = (len(en_deci((ARTICLE + UNRELATED) * n)._.causal_links) for n in (5, 15))
    assert 2 * short < long < 4 * short


def test_indexed_lemmatizer_matches_spacy(en_deci, parser):
    lookups = en_deci.get_pipe("lemmatizer").lookups
    assert isinstance(lookups.get_table("lemma_index")["noun"], dict)
    text = " ".join(ARTICLE.split("\n\n")[1:])
    assert [word.lemma_ for word in en_deci(text)] == [word.lemma_ for word in parser(text)]
