"""The page of `deci summary`: its charts, map and comparison, and the documents behind them."""

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from spacy_deci.analysis.summary import summarize
from spacy_deci.views.pages import generate_collection_page

from .helpers import build_record, get_listed_titles, get_marked_texts, in_both_browsers

TEXTS = {
    "ice": "🧊 It was cold. [*Ice*] caused [a *fall*], and so [a *fracture*].",
    "wind": "[*Wind*] caused [a *fall*], and so [a *fracture*].",
}
ROWS = [
    ("ice", "North", "day"),
    ("ice", "north", "night"),
    ("ice", "South", "night"),
    ("wind", "South", "night"),
    ("wind", "", "night"),
]
RECORDS = [
    build_record(TEXTS[cause], [(0, 1), (1, 2)], id=f"r{i}", meta={"site": site, "shift": shift})
    for i, (cause, site, shift) in enumerate(ROWS)
] + [build_record("Nobody was hurt.", id="r5", meta={"Site": "NORTH", "shift": "day"})]


def generate_page(records=RECORDS, top=10, **arguments):
    return generate_collection_page(summarize(records, **arguments), records, top)


def get_bars(browser, section):
    names, counts = (browser.get_texts(f"#{section} .{name}") for name in ("name", "count"))
    return dict(zip(names, map(int, counts), strict=True))


def click_edge(browser, name):
    (label,) = browser.find_elements(f'.edge[aria-label^="{name}"] text')
    browser.evaluate("arguments[0].scrollIntoView({ block: 'center' })", label)
    ActionChains(browser.driver, duration=0).click(label).perform()
    browser.wait_for_render()


@in_both_browsers
def test_row_and_edge_open_documents_and_back_returns(browser, open_page):
    open_page(generate_page(effect="fall"))
    expected = ["6 documents", '5 mentioning "fall"', "5 with a cause for it"]
    assert browser.get_texts("#coverage li") == expected
    assert get_bars(browser, "causes") == {"ice": 3, "wind": 2}
    browser.click_element("#causes .bars a")
    assert get_listed_titles(browser) == ["r0", "r1", "r2"]
    assert browser.get_texts(".excerpt") == ["Ice caused a fall, and so a fracture."] * 3
    assert browser.get_texts(".excerpt .cause") == ["Ice"] * 3
    browser.click_element("#documents a", 2)
    assert (browser.get_text("h2"), get_marked_texts(browser)) == ("r2", ["Ice", "", "a fall"])
    browser.traverse_history(-2)
    click_edge(browser, "wind → fall")
    assert get_listed_titles(browser) == ["r3", "r4"]


def test_map_weights_edges_and_focuses_on_node(browser, open_page):
    open_page(generate_page())
    widths = browser.evaluate(
        """Object.fromEntries([...document.querySelectorAll(".edge")].map((edge) =>
            [edge.ariaLabel, Number(edge.querySelector(".line").getAttribute("stroke-width"))]))"""
    )
    assert {label: round(5 * width / max(widths.values())) for label, width in widths.items()} == {
        "fall → fracture: 5 documents": 5,
        "ice → fall: 3 documents": 3,
        "wind → fall: 2 documents": 2,
    }
    browser.click_element(".node[aria-label=wind]")
    assert browser.get_texts(".edge title") == ["wind → fall: 2 documents"]
    browser.click_element(".node.focus")
    assert get_listed_titles(browser) == ["r3", "r4"]


def test_comparison_agrees_with_summary_groups_and_opens_cells(browser, open_page):
    summary = summarize(RECORDS, effect="fall", by="SITE")
    open_page(generate_collection_page(summary, RECORDS, 10))
    assert browser.get_texts("thead a") == list(summary.groups) == ["North", "South", "(none)"]
    assert browser.get_texts("tbody td") == ["2 (67%)", "1 (50%)", "0", "0", "1 (50%)", "1 (100%)"]
    browser.click_element("tbody td a")
    assert get_listed_titles(browser) == ["r0", "r1"]
    browser.traverse_history(-1)
    Select(*browser.find_elements("#compare-by")).select_by_visible_text("shift")
    browser.reload_page()
    assert browser.get_texts("thead a") == ["night", "day"]


def test_chart_states_cut_rows_and_recounts_search_results(browser, open_page):
    open_page(generate_page(top=1))
    assert get_bars(browser, "causes") == {"fall": 5}
    assert browser.get_text("#causes footer span") == "1 of 3 rows"
    browser.click_element("#causes-more")
    assert list(get_bars(browser, "causes")) == ["fall", "ice", "wind"]
    browser.fill_input("#search input", "north", Keys.ENTER)
    browser.click_element("#summarize-matches")
    assert browser.get_texts("#coverage strong") == ["6", "3", "2"]
    assert get_bars(browser, "causes") == {"fall": 2}
    browser.click_element("#causes .bars a")
    assert get_listed_titles(browser) == ["r0", "r1"]


def test_root_cause_opens_first_link_of_its_chain(browser, open_page):
    text = "[*Ice*] caused [a *delay*] and [a *fall*]. He got [a *fracture*]."
    record = build_record(text, [(0, 1), (0, 2), (2, 3)])
    open_page(generate_page([record], effect="fracture", roots=True), "view=documents&cause=ice")
    assert browser.get_texts(".excerpt :is(.cause, .effect)") == ["Ice", "fracture"]
    browser.click_element("#documents a")
    assert get_marked_texts(browser) == ["Ice", "", "a fall"]


def test_summary_without_matching_links_says_so(browser, open_page):
    open_page(generate_page(effect="explosion"))
    assert browser.get_text(".overview .empty") == "No matching causal links were found."


def test_markup_stays_text_in_every_view(browser, open_page):
    markup = '</script></title><img src=x onerror="document.title=1"> <!-- &amp; #%'
    text = f"[{markup} *valve*] made [it *leak*]."
    records = [build_record(text, [(0, 1)], id=markup, meta={markup: markup})]
    categories = {markup: ["valve"]}
    open_page(generate_page(records, effect=["leak", markup], by=markup, categories=categories))
    assert markup in browser.get_text("h1")
    for link, selector in [("tbody td a", "thead a"), ("#documents a", "#documents a")]:
        assert browser.get_text(selector) == markup
        assert not browser.find_elements("img")
        browser.click_element(link)
    assert browser.get_text("#text") == records[0].text
    assert browser.get_texts("h2, dt, dd") == [markup] * 3
    assert not browser.find_elements("img")
