import shutil

import oihan as library
import pytest

sync_api = pytest.importorskip("playwright.sync_api")

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


@pytest.fixture(scope="package")
def chromium():
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("Chromium is not installed")

    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


@pytest.fixture
def new_page(chromium):
    """Opens pages, and fails the test if a script in one of them does."""
    errors = []
    contexts = []

    def open_page(url, phone=False):
        contexts.append(chromium.new_context(**(PHONE if phone else DESKTOP)))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Starts boards that save their games in the test's folder."""
    monkeypatch.chdir(tmp_path)
    servers = []

    def start(subject=None, **options):
        servers.append(library.board(subject, browser=False, wait=False, **options))
        return servers[-1].url

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def board(serve, new_page):
    def open_board(subject=None, phone=False, **options):
        return Board(new_page(serve(subject, **options), phone), phone)

    return open_board


class Board:
    """The board's page as a person uses it. Each action waits for its answer."""

    def __init__(self, page, phone):
        self.page = page
        self.phone = phone
        page.wait_for_selector("#tabs button")

    def settle(self):
        self.page.wait_for_selector("body:not([aria-busy=true])")

    def spot(self, name):
        return self.page.locator(f'[data-spot="{name}"]')

    def touch(self, locator):
        locator.tap() if self.phone else locator.click()
        self.settle()

    def click(self, *names):
        for name in names:
            self.touch(self.spot(name))

    def drag(self, start, end):
        self.spot(start).drag_to(self.spot(end))
        self.settle()

    def press(self, label, within="body"):
        buttons = self.page.locator(within).get_by_role(
            "button", name=label, exact=True
        )
        self.touch(buttons)

    def tab(self, name):
        self.press(name, "#tabs")

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(label=option)
        self.settle()

    def enter(self, label, text):
        self.page.get_by_label(label).fill(text)
        self.page.keyboard.press("Enter")
        self.settle()

    def marked(self, mark):
        spots = self.page.locator(f"[data-spot].{mark}").all()
        return {spot.get_attribute("data-spot") for spot in spots}

    def text(self, region):
        return self.page.locator(f"#{region}").inner_text()

    def wait_for(self, text, region="actions"):
        self.page.locator(f"#{region}").get_by_text(text).first.wait_for()

    @property
    def position(self):
        return self.page.locator("#picture title").text_content()

    @property
    def fits(self):
        return self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
