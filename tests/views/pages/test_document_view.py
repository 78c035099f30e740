"""The view of one document."""

import random
from itertools import permutations

from selenium.webdriver import Keys

import spacy_deci
from spacy_deci.views.pages import generate_report_page

from ...helpers import make_gold_docs
from .helpers import (
    build_flood_record,
    build_record,
    get_link_names,
    get_marked_texts,
    set_threshold,
)

IS_VISIBLE = """(() => {
    const box = arguments[0].getClientRects()[0];
    const element = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return arguments[0].contains(element);
})()"""


def build_long_record(link_count):
    candidates = [(a, b) for a in range(60) for b in range(a + 1, a + 4)]
    pairs = random.Random(0).sample(candidates, link_count)
    text = " ".join(f"Then [electrohydraulic valve {index} *failed*]." for index in range(64))
    return build_record(text, [(a, b, 0.5 + b / 200) for a, b in pairs])


def test_keyboard_selects_links(browser, open_page):
    open_page(generate_report_page([build_flood_record()]))
    browser.click_element("#links .select")
    assert get_marked_texts(browser) == ["Heavy rain", "caused", "a flood"]
    browser.press_keys(Keys.DOWN)
    assert get_marked_texts(browser) == ["The deluge", "", "cut the power"]
    assert browser.get_texts("#text :is(.cause, .effect)") == ["deluge", "cut"]
    assert browser.get_texts(".node.effect title") == ["cut the power"]
    browser.press_keys(Keys.ESCAPE)
    assert get_marked_texts(browser) == ["", "", ""]


def test_click_on_text_or_node_cycles_through_links_of_event(browser, open_page):
    open_page(generate_report_page([build_flood_record()]))
    browser.click_element("#text .linked", 3)
    assert get_marked_texts(browser)[0] == "The deluge"
    browser.click_element(".node.effect")
    assert get_marked_texts(browser) == ["cut the power", "", "Shops closed"]


def test_event_has_one_name_in_every_pane(browser, open_page):
    open_page(generate_report_page([build_flood_record()]))
    names = {"Heavy rain", "a flood", "cut the power", "Shops closed"}
    assert {name for link in get_link_names(browser) for name in link.split(" → ")} == names
    assert set(browser.get_texts(".node title")) == set(browser.get_texts("#timeline li")) == names
    assert "written as “The deluge”" in browser.get_texts("#links .note")[1]


def test_slider_starts_at_extraction_threshold_and_compares_displayed_scores(browser, open_page):
    open_page(generate_report_page([build_flood_record(threshold=0.35)]))
    assert browser.get_text("#threshold-value") == "0.35"
    assert browser.get_text("#link-count") == "3 of 3 links"
    set_threshold(browser, 0.8)
    assert [note.split()[0] for note in browser.get_texts("#links .note")] == ["0.90", "0.80"]
    browser.reload_page()
    assert browser.get_text("#threshold-value") == "0.80"
    set_threshold(browser, 0.81)
    assert len(get_link_names(browser)) == len(browser.find_elements(".edge")) == 1
    set_threshold(browser, 1)
    assert browser.get_text("#links") == "No link reaches the threshold."


def test_hidden_link_does_not_constrain_timeline(browser, open_page):
    record = build_record("[*A*] [*B*] [*C*] [*D*]", [(0, 1, 0.9), (2, 3, 0.9), (3, 0, 0.5)])
    open_page(generate_report_page([record]))
    assert browser.get_text("#timeline") == "CDAB"
    set_threshold(browser, 0.6)
    assert browser.get_text("#timeline") == "ABCD"


def test_timeline_puts_causes_first_in_random_graphs(browser, open_page):
    open_page(generate_report_page([]))
    generator = random.Random(0)
    cases = []
    for _ in range(200):
        order = generator.sample(range(8), 8)
        links = [sorted(generator.sample(order, 2), key=order.index) for _ in range(7)]
        cases.append((links, [generator.sample(order, 2) for _ in range(6)]))
    timelines = browser.evaluate(
        """import("deci/timeline.js").then(({ buildTimeline }) => {
            const events = [...Array(8).keys()].map((i) => ({ index: i, node: i, start: i }));
            return arguments[0].map(([links, temporalLinks]) => buildTimeline(
                events,
                links.map(([a, b]) => ({ cause: events[a], effect: events[b] })),
                temporalLinks.map(([before, after]) => ({ before, after })),
            ));
        })""",
        cases,
    )
    for (links, _), timeline in zip(cases, timelines, strict=True):
        assert sorted(timeline) == sorted({node for link in links for node in link})
        assert all(timeline.index(cause) < timeline.index(effect) for cause, effect in links)


def test_random_cyclic_graphs_are_drawn_inside_their_view_box(browser, open_page):
    open_page(generate_report_page([]))
    generator = random.Random(0)
    graphs = [generator.sample(list(permutations(range(7), 2)), 10) for _ in range(20)]
    margins = browser.evaluate(
        """import("deci/graph.js").then(({ drawGraph }) => arguments[0].map((pairs) => {
            const wrap = (children) => children;
            const nodes = [...new Set(pairs.flat())].map((id) => ({ id, label: "node", wrap }));
            const edges = pairs.map(([source, target]) => ({ source, target, thickness: 9, wrap }));
            const svg = drawGraph(nodes, edges, { availableWidth: 900, minGap: 40, maxGap: 200 });
            document.body.append(svg);
            const [{ x, y, width, height }, viewBox] = [svg.getBBox(), svg.viewBox.baseVal];
            return [x, y, viewBox.width - x - width, viewBox.height - y - height];
        }))""",
        graphs,
    )
    assert all(0 <= margin <= 20 for graph_margins in margins for margin in graph_margins)


def test_pages_without_links_say_so(browser, open_page):
    open_page(generate_report_page([build_record("")]))
    assert browser.get_text("#links") == "No causal links were found in this document."
    open_page(generate_report_page([]))
    assert browser.get_text("#documents") == "No documents match."
    open_page(generate_report_page([]), "doc=3")
    assert browser.get_text("main") == "This page has no document 3."


def test_large_graph_is_limited_to_edges_near_selection(browser, open_page):
    open_page(generate_report_page([build_long_record(80)]))
    assert (len(get_link_names(browser)), len(browser.find_elements(".edge"))) == (80, 40)
    browser.click_element("#links .select")
    assert len(browser.find_elements(".edge.selected")) == 1
    browser.click_element("#show-more")
    assert len(browser.find_elements(".edge")) == 80


def test_selected_link_is_visible_on_narrow_screen(browser, open_page):
    browser.set_viewport(420, 740)
    open_page(generate_report_page([build_long_record(30)]))
    browser.click_element("#links .select")
    for key in (Keys.END, Keys.PAGE_UP, Keys.HOME):
        browser.press_keys(key)
        for selector in ("#links [aria-current]", "#text .cause", "#text .effect"):
            assert browser.evaluate(IS_VISIBLE, *browser.find_elements(selector)), (key, selector)
    assert browser.evaluate("document.documentElement.scrollWidth") <= 420
    words = {word for line in browser.get_texts(".node text") for word in line.split()}
    assert {word for word in words if not word.isdigit()} == {"electrohydraulic", "valve", "failed"}


def test_marks_differ_in_every_colour_mode(browser, open_page):
    open_page(generate_report_page([build_flood_record()]), "link=0-1")
    modes = [{}, {"prefers-color-scheme": "dark"}, {"forced-colors": "active"}]
    page_colours = []
    for features in modes:
        browser.emulate_media(features)
        styles = browser.evaluate(
            """[".cause", ".effect", ".signal", "span"].map((selector) => {
                const style = getComputedStyle(document.querySelector(`#text ${selector}`));
                const isPainted = !arguments[0] || style.forcedColorAdjust === "none";
                return `${isPainted && style.backgroundColor} ${style.borderBottomStyle}`;
            })""",
            "forced-colors" in features,
        )
        assert len(set(styles)) == 4, features
        page_colours.append(browser.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert page_colours[0] != page_colours[1]


def test_notebook_frame_supports_navigation_and_review(browser, tmp_path):
    path = tmp_path / "notebook.html"
    path.write_text(spacy_deci.render(make_gold_docs())._repr_html_(), encoding="utf-8")
    browser.driver.get(path.as_uri())
    browser.driver.switch_to.frame(0)
    browser.wait_for_render()
    browser.click_element("#documents a")
    assert browser.get_text("#link-count") == "3 of 3 links"
    browser.click_element("#links .reject")
    assert "could not store your edits" in browser.get_text("[role=alert]")
    assert '"reviewed":true' in browser.download_corrections().read_text(encoding="utf-8")
    assert not browser.find_elements("[role=alert]")
