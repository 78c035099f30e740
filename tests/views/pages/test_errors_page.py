"""The page of `deci evaluate --errors`."""

from spacy_deci.views.pages import generate_errors_page

from .helpers import build_record, get_link_names, get_listed_titles

TEXT = "[*A*] [*B*] [*C*] [*D*] [*E*]"
DOCUMENTS = [
    (build_record(TEXT, [(0, 1)], id="first"), ["right"]),
    (
        build_record(TEXT, [(3, 4), (0, 1), (1, 2), (2, 3)], id="second"),
        ["missed", "right", "reversed", "wrong"],
    ),
]


def test_totals_filter_documents_and_links(browser, open_page):
    open_page(generate_errors_page(DOCUMENTS))
    expected = ["All 5", "✓ 2 right", "⇄ 1 reversed", "✕ 1 wrong", "? 1 missed"]
    assert browser.get_texts("#verdicts a") == expected
    browser.click_element("[data-verdict=missed]")
    assert get_listed_titles(browser) == ["second"]
    browser.click_element("#documents a")
    assert get_link_names(browser) == browser.get_texts(".edge title") == ["D → E"]
    browser.click_element("[data-verdict=all]")
    assert len(get_link_names(browser)) == 4
    assert not browser.find_elements("#download, #add-link, #links .actions")


def test_each_verdict_has_distinct_edge_style(browser, open_page):
    open_page(generate_errors_page(DOCUMENTS), "doc=2")
    assert browser.get_texts(".edge text") == ["✓", "⇄", "✕", "?"]
    for name in ("stroke", "strokeDasharray"):
        styles = browser.evaluate(
            f"[...document.querySelectorAll('.edge .line')].map((x) => getComputedStyle(x).{name})"
        )
        assert len(set(styles)) == 4
