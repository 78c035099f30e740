"""Regenerate the pictures in docs/ from the examples, with the installed en_deci and Chromium.

python -m docs.take_screenshots
"""

import io
import shlex
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from PIL import Image

from tests.records import run_deci
from tests.views.pages.browser import Browser

DOCS_DIRECTORY = Path(__file__).parent
WIDTH = 1200
COLOR_COUNT = 128
COMMANDS = [
    "extract examples/accidents.csv -o accidents.jsonl",
    "summary accidents.jsonl --effect fall --by site -o accidents.html",
    "extract examples/postmortems -o outages.jsonl",
    "summary outages.jsonl --effect outage --roots -o outages.html",
    "extract examples/flood.txt -o report.html",
    "evaluate examples/labelled --errors errors.html",
]


def save_screenshot(browser: Browser, name: str, last_selector: str = "main") -> None:
    """Save the page down to the element `last_selector`, with a palette to keep the file small."""
    bottom = browser.evaluate(
        "document.querySelector(arguments[0]).getBoundingClientRect().bottom", last_selector
    )
    browser.evaluate("document.activeElement.blur()")
    image = Image.open(io.BytesIO(browser.driver.get_screenshot_as_png())).convert("RGB")
    image = image.crop((0, 0, image.width, min(round(bottom) + 12, image.height)))
    image = image.quantize(COLOR_COUNT, Image.Quantize.MAXCOVERAGE, 1, dither=Image.Dither.NONE)
    image.save(DOCS_DIRECTORY / f"{name}.png", optimize=True)


def take_screenshots(browser: Browser, directory: Path) -> None:
    browser.driver.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
    browser.set_viewport(WIDTH, 1400)
    browser.open_file(directory / "outages.html")
    save_screenshot(browser, "summary-outages", "#map")
    browser.open_file(directory / "accidents.html")
    save_screenshot(browser, "summary-accidents", "#comparison")
    browser.click_element("#causes .bars a")
    save_screenshot(browser, "documents", "#documents")
    browser.set_viewport(1440, 840)
    browser.open_file(directory / "report.html")
    browser.click_element("#links .select", 2)
    save_screenshot(browser, "report")
    browser.set_viewport(WIDTH, 560)
    browser.open_file(directory / "errors.html", "doc=1")
    save_screenshot(browser, "errors")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chdir(name):
        shutil.copytree(DOCS_DIRECTORY.parent / "examples", "examples")
        for command in COMMANDS:
            if status := run_deci(*shlex.split(command)):
                raise SystemExit(f"`deci {command}` failed: {status}")
        browser = Browser("chromium", Path(name))
        try:
            take_screenshots(browser, Path(name))
        finally:
            browser.driver.quit()


if __name__ == "__main__":
    main()
