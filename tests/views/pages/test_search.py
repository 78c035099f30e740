"""Search, the list of documents, and the browser's history."""

from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

from spacy_deci.views.pages import generate_report_page

from .helpers import build_record, get_listed_titles, in_both_browsers

RECORDS = [
    build_record("🪜 [The ladder\n*slipped*] on ice, so [he *fell*].", [(0, 1)], id="r1"),
    build_record("[He *fell*] and [*bent* the ladder].", [(0, 1)], id="r2", meta={"site": "North"}),
    build_record("The police didn’t go north (C++).", id="r3", meta={"site": "South"}),
]


def search_titles(browser, query):
    browser.fill_input("#search input", query, Keys.ENTER)
    return get_listed_titles(browser)


@in_both_browsers
def test_search_covers_text_phrases_and_fields(browser, open_page):
    open_page(generate_report_page(RECORDS))
    assert search_titles(browser, "LADDER") == ["r1", "r2"]
    assert browser.get_texts("#documents .match") == ["ladder", "ladder"]
    assert search_titles(browser, "north") == ["r2", "r3"]
    scope = Select(*browser.find_elements("#search select"))
    for label, query, expected in [
        ("Field: site", "north", ["r2"]),
        ("Text", "north", ["r3"]),
        ("Causes", "ladder", ["r1"]),
        ("Effects", "ladder", ["r2"]),
    ]:
        scope.select_by_visible_text(label)
        assert search_titles(browser, query) == expected
    browser.reload_page()
    assert get_listed_titles(browser) == ["r2"]


def test_query_syntax(browser, open_page):
    open_page(generate_report_page(RECORDS))
    expected = {
        "ice": ["r1"],
        "fell slip": ["r1"],
        '"ladder slipped"': ["r1"],
        '"slipped ladder"': [],
        "didn't (c++": ["r3"],
        ".*": [],
        "r2": ["r2"],
        '"': ["r1", "r2", "r3"],
    }
    for query, titles in expected.items():
        browser.evaluate("document.querySelector('#search input').value = arguments[0]", query)
        browser.evaluate("document.getElementById('search').requestSubmit()")
        browser.wait_for_render()
        assert get_listed_titles(browser) == titles, query


@in_both_browsers
def test_back_and_forward_restore_title_with_text(browser, open_page):
    def assert_shows(record):
        assert (browser.get_text("h2"), browser.get_text("#text")) == (record.id, record.text)

    open_page(generate_report_page(RECORDS))
    search_titles(browser, "ladder")
    browser.click_element("#documents a")
    browser.click_element("[rel=next]")
    browser.click_element("#links .select")
    assert not browser.find_elements("[rel=next]")
    browser.traverse_history(-1)
    assert_shows(RECORDS[0])
    browser.traverse_history(1)
    assert_shows(RECORDS[1])
    browser.driver.get("about:blank")
    browser.driver.back()
    browser.wait_for_render()
    assert_shows(RECORDS[1])
    assert browser.get_text("#text .cause") == "fell"
    browser.traverse_history(-2)
    assert get_listed_titles(browser) == ["r1", "r2"]
    assert browser.evaluate("document.querySelector('#search input').value") == "ladder"


def test_pagination_spans_chunks_and_back_restores_scroll_position(browser, open_page):
    records = [build_record(f"Report number {index}.", id=index) for index in range(130)]
    open_page(generate_report_page(records), "page=2")
    browser.click_element("[rel=next]")
    assert get_listed_titles(browser) == list(map(str, range(50, 75)))
    browser.click_element("#documents a", 20)
    assert browser.get_text("#text") == "Report number 70."
    browser.traverse_history(-1)
    assert browser.evaluate("scrollY") > 500
    assert search_titles(browser, "129") == ["129"]
