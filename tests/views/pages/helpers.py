"""Records and page queries for the tests of the HTML pages."""

import re

import pytest

from spacy_deci.formats.records import Record

in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

EVENT_PATTERN = re.compile(r"\[([^\]*]*)\*([^*]+)\*([^\]]*)\]")


def build_record(marked_text, links=(), **members):
    """Build a record from text whose events are marked as "[the ladder *slipped*]".

    A link is (cause, effect) or (cause, effect, score).
    """
    text, events, position = "", [], 0
    for match in EVENT_PATTERN.finditer(marked_text):
        text += marked_text[position : match.start()]
        start = len(text) + len(match[1])
        event = {"phrase_start": len(text), "start": start, "end": start + len(match[2])}
        text += "".join(match.groups())
        events.append(event | {"phrase_end": len(text), "lemma": match[2].lower()})
        position = match.end()
    text += marked_text[position:]
    for event in events:
        sentences = (match.span() for match in re.finditer(r"\S[^.]*\.?", text))
        event["sentence"] = next(extent for extent in sentences if extent[1] >= event["end"])
    causal_links = [dict(zip(("cause", "effect", "score"), link, strict=False)) for link in links]
    return Record(text=text, events=events, causal_links=causal_links, **members)


def build_flood_record(**members):
    """The emoji makes every later offset differ between code points and UTF-16 units."""
    record = build_record(
        "🌧🌧 [Heavy *rain*] caused [a *flood*]. [The *deluge*] [*cut* the power]. "
        "[Shops *closed*]. A blocked drain made the damage worse.",
        [(0, 1, 0.9), (2, 3, 0.796), (3, 4, 0.45)],
        **{"event_chains": [[1, 2]], "temporal_links": [{"before": 4, "after": 0}]} | members,
    )
    signal = {"start": 14, "end": 20}
    data = record.model_dump()
    data["causal_links"][0] |= {"kind": "stated", "signal": signal}
    return Record.parse(data)


def get_link_names(browser):
    return browser.get_texts("#links .names")


def get_marked_texts(browser):
    """Return the selected link's cause phrase, signal and effect phrase, as the text marks them."""
    return [
        browser.get_text(f"#text .{name}") for name in ("cause-phrase", "signal", "effect-phrase")
    ]


def get_listed_titles(browser):
    return browser.get_texts("#documents header a")


def set_threshold(browser, threshold):
    browser.driver.execute_script(
        """const slider = document.getElementById("threshold");
        slider.value = arguments[0];
        for (const type of ["input", "change"]) slider.dispatchEvent(new Event(type));""",
        threshold,
    )
