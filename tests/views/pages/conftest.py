from functools import cache
from itertools import count

import pytest

from .browser import DESKTOP_SIZE, PROGRAMS, Browser, find_programs


@pytest.fixture(scope="package")
def get_browser(tmp_path_factory):
    """Return a function that starts the browser of a given name on its first call."""
    browsers = []

    @cache
    def start_browser(name):
        if None in find_programs(name):
            pytest.skip(f"{name} and {PROGRAMS[name][1][0]} must be on the PATH")
        browsers.append(Browser(name, tmp_path_factory.mktemp("downloads")))
        return browsers[-1]

    yield start_browser
    for browser in browsers:
        browser.driver.quit()


@pytest.fixture
def browser(request, get_browser):
    """Chromium, or the browser that `in_both_browsers` names. Fails if the page logs an error,
    which includes any request that its Content Security Policy blocks."""
    browser = get_browser(getattr(request, "param", "chromium"))
    yield browser
    failure = browser.get_text("#failure")
    browser.driver.switch_to.default_content()
    browser.evaluate("localStorage.clear()")
    if browser.name == "chromium":
        browser.set_viewport(*DESKTOP_SIZE)
        browser.emulate_media({})
        assert browser.driver.get_log("browser") == []
    assert failure == ""


@pytest.fixture
def open_page(browser, tmp_path):
    """Return a function that writes the parts of a page to a file and opens it in `browser`."""

    paths = (tmp_path / f"page{index}.html" for index in count())

    def write_and_open(parts, fragment=""):
        path = next(paths)
        path.write_text("".join(parts), encoding="utf-8")
        browser.open_file(path, fragment)
        return path

    return write_and_open
