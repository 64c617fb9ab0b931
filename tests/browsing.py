"""A real studio in a real Chromium, for the tests, the benchmark and the manual's pictures."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")

MARKUP = "</script><img src=x onerror=alert(1)>"
PATIENCE = int(
    os.environ.get("SPARMATE_PATIENCE", 600_000)
)  # milliseconds; the first match compiles the game, on a machine that may be slow

_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_MAP_PADDING = 18  # pixels round a mission


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE, timeout=PATIENCE)
        yield browser
        browser.close()


@contextmanager
def studio(workspace, port=0):
    """Runs the command, and gives its address. At the end it is killed, with no chance to save anything."""
    options = ["--workspace", str(workspace), "--port", str(port), "--workers", "1", "--no-browser", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "sparmate", "studio", *options], stdout=subprocess.PIPE
    ) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.kill()


def ask(url, route, **fields):
    """Calls the studio as another page would."""
    request = Request(f"{url}/api/{route}", json.dumps(fields).encode(), {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request) as answer:
        return json.load(answer)


def start_game(url, level="normal"):
    """Gives the id of a seeded game, which a page then finds paused."""
    return ask(url, "play/start", opponent={"name": "starter"}, level=level, map={"name": "small"}, seed=1)[
        "id"
    ]


def put(folder, name, text):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def new_page(browser, width=1280, height=720, **options):
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(PATIENCE)
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def answer(page, choice, name=None, closes=True):
    """Answers the question that the page asks, with a name if it asks for one."""
    dialog = page.locator("dialog")
    if name:
        dialog.get_by_label("Name").fill(name)
    button(dialog, choice).click()
    if closes:
        dialog.wait_for(state="detached")


def asks_before_closing(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


@contextmanager
def outage(page):
    """No call of this page gets through."""
    page.route("**/api/**", lambda route: route.abort())
    yield
    page.unroute("**/api/**")


def on_mission(page, x, y, voxels=128):
    """The pixel of a place on the square mission that is shown."""
    box = page.locator(".mission canvas:visible").bounding_box()
    scale, middle = (min(box["width"], box["height"]) - 2 * _MAP_PADDING) / voxels, (voxels - 1) / 2
    return box["x"] + box["width"] / 2 + (x - middle) * scale, box["y"] + box["height"] / 2 - (
        y - middle
    ) * scale


def draw_way_round(page):
    """Draws a plan for `corridor` that passes north of the threats, and strikes every target."""
    page.locator(".cover:visible").wait_for(state="detached")
    targets = [(100, 100), (94, 67), (106, 84), (120, 88), (112, 98), (118, 112), (106, 119), (92, 112)]
    for place in [(12, 66), (46, 102), *targets]:
        page.mouse.click(*on_mission(page, *place))
