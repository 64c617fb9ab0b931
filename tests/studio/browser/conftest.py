import re
import shutil

import pytest
from browsing import CHROMIUM, PATIENCE, ask, chromium, new_page, studio
from playwright.sync_api import expect

# The server draws a live game's seed unless it is sent one.
SEEDED = """{
    const send = fetch;
    window.fetch = (route, request) => {
        if (route === "api/play/start") request.body = JSON.stringify({ ...JSON.parse(request.body), seed: 1 });
        return send(route, request);
    };
}"""
REFUSED = re.compile(r"Failed to load resource: .*(status of 4\d\d|net::ERR_)")

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser(need):
    need(CHROMIUM, "install Chromium")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def served(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    with studio(folder) as address:
        yield address, folder


@pytest.fixture
def url(served):
    return served[0]


@pytest.fixture
def workspace(served):
    """Empty at the start of each test."""
    url, folder = served
    yield folder
    catalog = ask(url, "catalog")
    if catalog["playing"]:
        ask(url, "play/set-aside", game=catalog["playing"]["id"])
    if catalog["busy"]:
        ask(url, "train/stop", kind=catalog["busy"][0], name=catalog["busy"][1])
    for path in folder.glob("[!.]*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.fixture
def open_page(browser, workspace):
    """A page fails its test on any error in its scripts, and on any request that would leave this machine."""
    pages, faults = [], []

    def note(message):
        if message.type == "error" and not REFUSED.match(message.text):
            faults.append(message.text)

    def opened(*size):
        page = new_page(browser, *size, reduced_motion="reduce")
        page.add_init_script(SEEDED)
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error.stack))
        own = re.compile(r"http://127\.0\.0\.1:|file:|data:")
        page.on("request", lambda request: own.match(request.url) or faults.append(request.url))
        pages.append(page)
        return page

    yield opened
    for page in pages:
        page.context.close()
    assert faults == []


@pytest.fixture
def page(open_page):
    return open_page()
