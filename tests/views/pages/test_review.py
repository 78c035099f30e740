"""Reviewing links, storing the reviews, and downloading corrected JSONL."""

import json
import random
from itertools import combinations

from selenium.webdriver import ActionChains, Keys
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_deci.formats.records import Record
from spacy_deci.views.pages import generate_report_page

from ...records import run_deci
from .helpers import (
    build_flood_record,
    build_record,
    get_link_names,
    get_listed_titles,
    in_both_browsers,
    set_threshold,
)

GET_CHARACTER_POINT = """(() => {
    const spans = [...document.querySelectorAll("#text span")];
    const node = spans.find((span) => span.textContent.includes(arguments[0])).firstChild;
    const range = new Range();
    range.setStart(node, node.data.indexOf(arguments[0]) + arguments[1]);
    const box = range.getBoundingClientRect();
    return [Math.round(box.x), Math.round(box.y + box.height / 2)];
})()"""


def build_records():
    return [
        build_flood_record(id="flood", threshold=0.4),
        build_record("[*Ice*]\u2028[*broke* it].", [(0, 1, 0.7)], id=2**63 + 1, meta={"n": 1.0}),
        build_record("Nothing happened.", id="quiet"),
    ]


def drag_over_words(browser, words):
    """Drag the mouse from inside the first of `words` to inside the last."""
    actions = ActionChains(browser.driver, duration=0)
    pointer = actions.w3c_actions.pointer_action
    pointer.move_to_location(*browser.evaluate(GET_CHARACTER_POINT, words, 1)).pointer_down()
    pointer.move_to_location(*browser.evaluate(GET_CHARACTER_POINT, words, len(words) - 1))
    pointer.pointer_up()
    actions.perform()


def get_statuses(browser):
    return browser.evaluate(
        "[...document.querySelectorAll('#links li')].map((x) => x.dataset.status)"
    )


def download_records(browser):
    lines = browser.download_corrections().read_text(encoding="utf-8").splitlines()
    return [Record.parse(json.loads(line)) for line in lines]


def get_trigger_pairs(record):
    return [
        (record.events[x.cause].text, record.events[x.effect].text) for x in record.causal_links
    ]


@in_both_browsers
def test_edits_survive_reload_and_convert_to_gold(browser, open_page, tmp_path):
    records = build_records()
    open_page(generate_report_page(records), "doc=1")
    browser.click_element("#links .accept")
    browser.press_keys(Keys.DOWN, "r", Keys.DOWN, "x")
    browser.click_element("#add-link")
    drag_over_words(browser, "blocked drain")
    browser.click_element("#text .event", 1)
    browser.press_keys(Keys.ENTER)
    browser.reload_page()
    assert get_statuses(browser) == ["accepted", "reversed", "rejected", "added"]
    assert get_link_names(browser)[1::2] == ["cut the power → a flood", "blocked drain → a flood"]
    browser.click_element("[rel=next]")
    browser.click_element("[rel=next]")
    browser.click_element("#mark-reviewed")
    assert browser.get_text("#review-status") == "2 reviewed · not downloaded"

    corrected = download_records(browser)
    assert browser.get_text("#review-status") == "2 reviewed"
    assert [record.reviewed for record in corrected] == [True, False, True]
    assert corrected[1].model_dump_json(exclude={"reviewed"}) == records[1].model_dump_json()
    corrected[0].validate_offsets()

    path = browser.download_directory / "corrected.jsonl"
    assert run_deci("convert", path, "--output", tmp_path / "data", "--dev", 0) == 0
    docs = DocBin().from_disk(tmp_path / "data/train.spacy").get_docs(Vocab())
    gold = {
        doc._.annotated.name: {(x.cause_phrase.text, x.effect_phrase.text) for x in links}
        for doc in docs
        if (links := doc._.causal_links) is not None
    }
    expected = {
        ("Heavy rain", "a flood"),
        ("cut the power", "The deluge"),
        ("blocked drain", "a flood"),
    }
    assert gold == {"flood": expected, "quiet": set()}


def test_repeated_action_is_undone_and_discarded_review_can_be_restored(browser, open_page):
    open_page(generate_report_page(build_records()), "doc=1&link=0-1")
    browser.press_keys("rr", Keys.DOWN, "xx", Keys.DOWN, "ra")
    assert get_statuses(browser) == ["kept", "kept", "accepted"]
    assert get_link_names(browser)[2] == "cut the power → Shops closed"
    browser.click_element("#discard-review")
    assert get_statuses(browser) == ["extracted"] * 3
    assert [record.reviewed for record in download_records(browser)] == [False] * 3
    browser.click_element("#restore-review")
    assert get_statuses(browser) == ["kept", "kept", "accepted"]


def test_links_hidden_at_first_edit_are_not_gold(browser, open_page):
    open_page(generate_report_page(build_records()), "doc=1&threshold=0.5")
    browser.click_element("#mark-reviewed")
    assert "2 links saved as correct, 1 rejected" in browser.get_text("#review-state")
    set_threshold(browser, 0.85)
    browser.click_element("#links .accept")
    assert get_trigger_pairs(download_records(browser)[0]) == [("rain", "flood"), ("deluge", "cut")]


def test_typed_link_is_validated_and_replaces_link_between_same_events(browser, open_page):
    open_page(generate_report_page(build_records()), "doc=1")
    browser.click_element("#add-link")
    for cause, effect, message in [
        ("", "", "Enter the cause."),
        ("hail", "", "“hail” is not in the text."),
        ("A FLOOD", "the", "“the” occurs 3 times. Type more words, or select them."),
        ("A FLOOD", "flood", "The cause and the effect must not overlap."),
    ]:
        browser.fill_input("[name=cause]", cause)
        browser.fill_input("[name=effect]", effect, Keys.ENTER)
        assert browser.get_text("#link-form .error") == message
    browser.fill_input("[name=effect]", "heavy  rain", Keys.ENTER)
    assert get_statuses(browser) == ["reversed", "kept", "kept"]


def test_added_event_that_contains_extracted_trigger_converts(browser, open_page, tmp_path):
    open_page(generate_report_page(build_records()), "doc=1")
    browser.click_element("#add-link")
    browser.press_keys("blocked drain", Keys.TAB, "deluge cut the power", Keys.ENTER)
    path = browser.download_corrections()
    assert run_deci("convert", path, "--output", tmp_path / "data", "--dev", 0) == 0
    docs = DocBin().from_disk(tmp_path / "data/train.spacy").get_docs(Vocab())
    assert sum(len(doc._.causal_links or ()) for doc in docs) == 4


def test_reviews_apply_to_reextracted_collection_but_not_to_another(browser, open_page):
    records = build_records()
    open_page(generate_report_page(records), "doc=1&link=3-4")
    browser.press_keys("x")
    records[0].causal_links.pop(0)
    open_page(generate_report_page(records), "doc=1")
    assert get_statuses(browser) == ["added", "kept", "rejected"]

    other_text = build_record("[*Wind*] [*felled* a tree].", [(0, 1)], id="flood")
    open_page(generate_report_page([other_text, *records[1:]]), "doc=1")
    assert (get_statuses(browser), browser.get_text("#notices")) == (["extracted"], "")

    open_page(generate_report_page([*records, other_text]), "status=reviewed")
    assert get_listed_titles(browser) == []
    browser.click_element("#notices button")
    assert (get_listed_titles(browser), browser.get_text("#notices")) == (["flood"], "")


def test_identical_documents_have_separate_reviews(browser, open_page):
    open_page(generate_report_page([build_flood_record(), build_flood_record()]), "doc=2")
    browser.click_element("#mark-reviewed")
    assert [record.reviewed for record in download_records(browser)] == [False, True]


def test_document_reviewed_in_input_stays_reviewed(browser, open_page):
    records = [build_flood_record(id="a", reviewed=True), build_flood_record(id="b")]
    open_page(generate_report_page(records), "status=unreviewed")
    assert get_listed_titles(browser) == ["b"]
    assert [record.reviewed for record in download_records(browser)] == [True, False]


def test_edit_in_second_tab_is_not_overwritten(browser, open_page):
    path = open_page(generate_report_page(build_records()), "doc=1")
    first_tab = browser.driver.current_window_handle
    browser.driver.switch_to.new_window()
    browser.open_file(path, "doc=1")
    browser.click_element("#links .reject", 2)
    browser.driver.close()
    browser.driver.switch_to.window(first_tab)
    browser.wait_until(lambda: "1 reviewed" in browser.get_text("#review-status"))
    browser.click_element("#links .accept")
    assert get_statuses(browser) == ["accepted", "kept", "rejected"]


def test_full_storage_shows_warning_and_keeps_edits_for_download(browser, open_page):
    open_page(generate_report_page(build_records()), "doc=1")
    browser.driver.execute_script(
        """for (let size = 2 ** 23; size >= 1; size /= 2) {
            try { localStorage.setItem(size, "x".repeat(size)); } catch {}
        }"""
    )
    browser.click_element("#links .reject")
    assert "could not store your edits" in browser.get_text("[role=alert]")
    assert not browser.evaluate("dispatchEvent(new Event('beforeunload', { cancelable: true }))")
    assert len(download_records(browser)[0].causal_links) == 2


def test_random_actions_round_trip_through_stored_review(browser, open_page):
    generator = random.Random(0)
    pairs = generator.sample(list(combinations(range(5), 2)), 6)
    open_page(generate_report_page([build_record("😀 [*a*] [*b*] [*c*] [*d*] [*e*]", pairs)]))
    actions, expected = [], []
    statuses = dict.fromkeys(pairs, "kept")
    for _ in range(300):
        pair, action = generator.choice(pairs), generator.choice(["accept", "reject", "reverse"])
        statuses[pair] = "kept" if statuses[pair] == action else action
        actions.append(["{}-{}".format(*pair), action])
        retained = {pair: status for pair, status in statuses.items() if status != "reject"}
        expected.append({p[::-1] if status == "reverse" else p for p, status in retained.items()})
    actual = browser.evaluate(
        """(async (actions) => {
            const model = await import("deci/document_model.js");
            const doc = await (await import("deci/data.js")).loadDocument(0);
            let { links } = model.buildModel(doc, null);
            return actions.map(([id, action]) => {
                const edited = links.map((x) => (x.id === id ? model.applyAction(x, action) : x));
                links = model.buildModel(doc, model.buildReview(edited)).links;
                return links.filter(model.isRetained).map((x) => [x.cause.index, x.effect.index]);
            });
        })(arguments[0])""",
        actions,
    )
    assert [set(map(tuple, links)) for links in actual] == expected
