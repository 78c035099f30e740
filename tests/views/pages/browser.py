"""Headless browsers, driven by Selenium, for the tests and the benchmark of the HTML pages."""

import os
import shutil

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

PROGRAMS = {
    "chromium": (
        ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
        ("chromedriver",),
    ),
    "firefox": (("firefox-esr", "firefox"), ("geckodriver",)),
}
"""The names of each browser's executable and of its driver's, in order of preference.
Chromium's headless shell is the same engine, and uses much less CPU time."""

CHROMIUM_ARGUMENTS = [
    "--headless",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    "--disable-extensions",
    "--disable-smooth-scrolling",
    "--disable-dev-shm-usage",
]
TIMEOUT_SECONDS = 120
DESKTOP_SIZE = 1280, 800


def find_programs(name):
    """Return the paths of the browser `name` and of its driver. A missing one is None."""
    return [next(filter(None, map(shutil.which, names)), None) for names in PROGRAMS[name]]


def start_chromium(browser_path, driver_path):
    options = webdriver.ChromeOptions()
    options.binary_location = browser_path
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in CHROMIUM_ARGUMENTS + ["--no-sandbox"] * is_root:
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(options, webdriver.ChromeService(driver_path))


def start_firefox(browser_path, driver_path, download_directory):
    options = webdriver.FirefoxOptions()
    options.binary_location = browser_path
    options.add_argument("--headless")
    options.set_preference("security.fileuri.strict_origin_policy", True)  # as users have it
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", download_directory)
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver_path))


class Browser:
    """A browser whose actions return once the page has rendered their result."""

    def __init__(self, name, download_directory):
        self.name, self.download_directory = name, download_directory
        if name == "chromium":
            self.driver = start_chromium(*find_programs(name))
        else:
            self.driver = start_firefox(*find_programs(name), str(download_directory))
        self.set_viewport(*DESKTOP_SIZE)

    def evaluate(self, expression, *arguments):
        return self.driver.execute_script(f"return {expression}", *arguments)

    def wait_until(self, condition):
        wait = WebDriverWait(self.driver, TIMEOUT_SECONDS, 0.02, [StaleElementReferenceException])
        return wait.until(lambda driver: condition())

    def wait_for_render(self):
        self.wait_until(
            lambda: self.evaluate("document.querySelector('main')?.ariaBusy === 'false'")
        )

    def open_file(self, path, fragment=""):
        self.driver.get(f"{path.as_uri()}#{fragment}" if fragment else path.as_uri())
        self.wait_for_render()

    def reload_page(self):
        self.driver.refresh()
        self.wait_for_render()

    def traverse_history(self, delta):
        self.evaluate(
            "new Promise((resolve) => { addEventListener('popstate', () => resolve());"
            f" history.go({delta}); }})"
        )
        self.wait_for_render()

    def find_elements(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def get_texts(self, selector):
        """Return the text content of each element that matches `selector`."""
        return self.evaluate(
            "[...document.querySelectorAll(arguments[0])].map((node) => node.textContent)", selector
        )

    def get_text(self, selector):
        return "".join(self.get_texts(selector))

    def click_element(self, selector, index=0):
        self.find_elements(selector)[index].click()
        self.wait_for_render()

    def press_keys(self, *keys):
        ActionChains(self.driver, duration=0).send_keys(*keys).perform()
        self.wait_for_render()

    def fill_input(self, selector, *keys):
        element = self.find_elements(selector)[0]
        element.clear()
        element.send_keys(*keys)
        self.wait_for_render()

    def download_corrections(self):
        """Click the download button, and return the path of the complete file."""
        path = self.download_directory / "corrected.jsonl"
        path.unlink(missing_ok=True)
        if self.name == "chromium":  # chromedriver resets this whenever it attaches to a window
            behavior = {"behavior": "allow", "downloadPath": str(self.download_directory)}
            self.driver.execute_cdp_cmd("Browser.setDownloadBehavior", behavior)
        self.click_element("#download")
        # Firefox creates an empty file first. Both browsers rename a complete one into place.
        self.wait_until(lambda: path.exists() and path.stat().st_size)
        return path

    def set_viewport(self, width, height):
        if self.name == "chromium":
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        else:
            self.driver.set_window_size(width, height)

    def emulate_media(self, features):
        """Override the media `features`, such as "forced-colors". Only Chromium supports it."""
        overrides = [{"name": name, "value": value} for name, value in features.items()]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": overrides})
