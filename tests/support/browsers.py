"""The system's Chromium and Firefox, headless, and a page in either."""

import base64
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser")
    options.enable_bidi = True
    options.add_argument("--headless")
    options.add_argument("--no-sandbox")  # which root cannot have
    # Given no driver, Selenium would download one.
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


class GeckoService(webdriver.FirefoxService):
    def send_remote_shutdown_command(self):
        """geckodriver has none, and Selenium leaves its refusal unclosed. A signal stops it."""


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.enable_bidi = True
    options.add_argument("-headless")
    return webdriver.Firefox(options, GeckoService(program("geckodriver")))


class Tab:
    """Elements are given by CSS selectors. `complaints` has every message and request."""

    def __init__(self, driver):
        self.driver, self.run, self.complaints = driver, driver.execute_script, []
        driver.script.add_console_message_handler(self.complaints.append)
        driver.script.add_javascript_error_handler(self.complaints.append)
        driver.network.add_event_handler("before_request_sent", self.on_request)

    def on_request(self, event):
        if not event["navigation"] and not event["request"]["url"].startswith("data:"):
            self.complaints.append(event["request"]["url"])

    def open(self, path, width=1280):
        self.resize(width)
        self.driver.get(path.absolute().as_uri())
        self.wait_until(lambda: not self.texts("#view noscript"))

    def resize(self, width):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": 900}
        )

    def wait_until(self, condition):
        WebDriverWait(self.driver, 30, poll_frequency=0.02).until(lambda _: condition())

    def each(self, selector, expression):
        """The value of some JavaScript for each element, which it calls `e`."""
        script = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
        return self.run(script, selector)

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def text(self, selector):
        (text,) = self.texts(selector)
        return text

    def column(self, table, title):
        place = self.texts(f".{table} thead th").index(title) + 1
        return self.texts(f".{table} td:nth-child({place})")

    def find(self, selector, start=""):
        """The first one whose text starts so."""
        place = [text.startswith(start) for text in self.texts(selector)].index(True)
        return self.driver.find_elements(By.CSS_SELECTOR, selector)[place]

    def click(self, selector, start=""):
        self.find(selector, start).click()

    def choose(self, selector, index):
        Select(self.find(selector)).select_by_index(index)

    def press(self, key):
        self.driver.switch_to.active_element.send_keys(getattr(Keys, key))

    def search(self, query):
        box = self.find("#search")
        box.send_keys(Keys.BACKSPACE * len(box.get_property("value")) + query)

    def pdf(self):
        a4 = PrintOptions()
        a4.set_page_size(PrintOptions.A4)
        return base64.b64decode(self.driver.print_page(a4))

    def printed(self):
        """The words that land on the paper, with a space between each two."""
        command = [program("pdftotext"), "-layout", "-", "-"]
        text = subprocess.run(command, input=self.pdf(), capture_output=True, check=True).stdout
        return " ".join(text.decode().split())
