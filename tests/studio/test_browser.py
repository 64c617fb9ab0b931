"""The four parts, as a person uses them in Chromium."""

import json
import re
import socket
import sys

import pytest
from browsing import CHROMIUM, PATIENCE, button, chromium, draw_way_round, link, new_page, on_mission, studio
from playwright.sync_api import expect

from sparmate.api.strike import score_plan
from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.reports.replay import record_replay, write_replay
from sparmate.runtime import read_opponent
from sparmate.scripts.text import read_script
from sparmate.training.rivals import load_rival

TAKEN = ".log li:not(.pending)"  # the last orders that the server has confirmed
MARKUP = "</script><img src=x onerror=alert(1)>"
# The server draws a live game's seed unless it is sent one.
SEEDED = """{
    const send = fetch;
    window.fetch = (route, request) => {
        if (route === "api/play/start") request.body = JSON.stringify({ ...JSON.parse(request.body), seed: 1 });
        return send(route, request);
    };
}"""

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser(need):
    need(CHROMIUM, "install Chromium")
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("workspace")


@pytest.fixture(scope="module")
def url(browser, workspace):
    with studio(workspace) as address:
        yield address


@pytest.fixture
def page(browser):
    """Fails its test on any console error, and on any request that would leave this machine."""
    page = new_page(browser, reduced_motion="reduce")
    page.add_init_script(SEEDED)
    page.faults = []
    page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(error.stack))
    own = re.compile(r"http://127\.0\.0\.1:|file:|data:")
    page.on("request", lambda request: own.match(request.url) or page.faults.append(request.url))
    yield page
    page.close()
    assert page.faults == []


@pytest.fixture
def port():
    """A free port for a server that restarts. On Linux it can be kept from others in between."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        number = holder.getsockname()[1]
        if sys.platform != "linux":
            holder.close()
        yield number


def built_in_match(game, seat=0):
    return Match(load_rival(game, "balanced").side, load_rival(game, "knight-rush").side, seat=seat, seed=3)


def test_a_replay_file_shows_the_match_as_the_game_had_it(page, tmp_path):
    game, path = Skirmish(), tmp_path / "replay.html"
    match = built_in_match(game, seat=1)
    write_replay(record_replay(game, match, [MARKUP, "rival"]), path)
    page.goto(path.as_uri())
    running = game.start(match)
    for cycle in (1600, 6400):
        running.advance(cycle)
        page.get_by_role("slider").fill(str(cycle))
        for side in "ab":
            status, panel = running.status(side), page.locator(f".side.{side}")
            expect(panel.locator("span.gold")).to_have_text(f"{status['gold']:,}")
            expect(panel.locator("[aria-current]")).to_have_text(status["gene"])
            expect(panel.locator("[title=worker] b")).to_have_text(str(status["counts"]["worker"]))
    expect(page.locator(".side.a h2")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0


def test_the_page_unpacks_every_unit_exactly(page, url):
    game = Skirmish()
    match = built_in_match(game)
    running = game.start(match)
    while not any(unit["target"] for unit in running.snapshot()["units"]):
        running.advance(running.cycle + 160)
    page.goto(f"{url}/#train")
    unpack = """async ([replay, cycle]) => {
        const { Tracks } = await import("./viewer/tracks.js");
        return (await Tracks.read(replay)).unitsAt(cycle);
    }"""
    shown = page.evaluate(unpack, [json.loads(json.dumps(record_replay(game, match))), running.cycle])
    units = sorted(running.snapshot()["units"], key=lambda unit: unit["id"])
    assert shown == [unit | {"target": unit["target"] or 0} for unit in units]


def test_watch(page, url):
    page.goto(f"{url}/#watch")
    page.get_by_label("Blue").select_option("built-in:balanced")
    button(page, "Watch").click()
    expect(page.locator(".side.a h2")).to_have_text("balanced")
    picture = "document.querySelector('canvas[role=img]').toDataURL()"
    first = page.evaluate(picture)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".time")).to_contain_text("0:10 /")
    button(page, "1×").click()  # slow enough to be still playing at the next click
    page.keyboard.press(" ")
    expect(page.locator(".time")).not_to_contain_text("0:10 /")
    button(page, "Pause").click()
    paused = page.locator(".time").inner_text()
    button(page, "64×").click()
    button(page, "Play").click()
    expect(page.locator(".time")).not_to_have_text(paused)
    page.keyboard.press("End")
    expect(page.locator(".banner")).to_contain_text(re.compile("wins|draw"))
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    assert page.evaluate(picture) != first


def test_play_from_two_clicks_to_the_debrief(page, url, workspace):
    page.goto(url)
    link(page, "Play").click()
    button(page, "Start game").click()
    expect(page.locator(".time:visible")).not_to_have_text("0:00")
    for key in "ww ":
        page.keyboard.press(key)
    expect(button(page, "research weapons")).to_be_disabled()
    page.keyboard.press("s")
    button(page, "research weapons").click()
    for key in ("1", "1", "Shift+Digit1", "a"):
        page.keyboard.press(key)
    orders = ["workers 6", "workers 8", "build smithy", "research weapons", "attack soldier 5"]
    expect(page.locator(TAKEN)).to_have_text(orders[1:])
    page.reload()
    expect(page.locator(TAKEN)).to_have_text(orders[1:])
    button(page, "Give up").click()
    page.locator("dialog").get_by_role("button", name="Give up").click()
    expect(page.get_by_role("heading", name="You gave up")).to_be_visible()
    pick = json.loads((workspace / "games" / "game-001.json").read_text())["picks"][0]
    expect(page.locator(".pick").first.locator(".chip")).to_have_text(pick["genes"])
    expect(page.locator(".pick .weight b").first).to_have_text(str(int(pick["after"] + 0.5)))
    expect(page.locator(".advice li").first).to_contain_text("your orders win")
    saved = read_script(workspace / "games" / "game-001.txt", Skirmish().info.rules)
    assert list(map(str, saved)) == orders[1:]
    link(page, "Watch replay").click()
    expect(page.locator(".side.a .genes li")).to_have_text(orders)


def test_a_game_goes_on_after_the_studio_is_killed(page, tmp_path, port):
    # The page itself looks, since at this speed the mill may not stand for long.
    note_the_mill = """(tile) => new MutationObserver(() => (window.built ||= tile.textContent.includes("have 1")))
        .observe(tile, { subtree: true, childList: true })"""
    with studio(tmp_path, port) as url:
        page.goto(f"{url}/#play")
        button(page, "Start game").click()
        button(page, "build mill").evaluate(note_the_mill)
        button(page, "build mill").click()
        expect(page.locator(TAKEN)).to_have_text(["build mill"])
    expect(page.locator("#offline")).to_be_visible()
    with studio(tmp_path, port):
        expect(page.locator("#offline")).to_be_hidden()
        page.keyboard.press("w")
        expect(page.locator(TAKEN)).to_have_text(["build mill", "workers 6"])
        button(page, "16×").click()
        page.wait_for_function("() => window.built")
        page.goto("about:blank")
    page.faults[:] = [fault for fault in page.faults if "net::ERR_" not in fault]


def test_teach(page, url, workspace):
    page.goto(f"{url}/#teach")
    expect(page.get_by_text("Click the map")).to_be_visible()
    draw_way_round(page)
    button(page, "Save plan").click()
    expect(page.locator("#toast")).to_contain_text("plan-001")
    score = score_plan("corridor", workspace / "plans" / "corridor" / "plan-001.json")
    assert score.damage_red > 600
    fitness = page.locator("#fitness")
    expect(fitness).to_have_text(f"{score.fitness:.0f}")
    page.mouse.move(*on_mission(page, 12, 66))
    page.mouse.down()
    page.mouse.move(*on_mission(page, 30, 57), steps=3)
    expect(fitness).not_to_have_text(f"{score.fitness:.0f}")  # while the button is still down
    page.mouse.up()
    page.keyboard.press("z")
    expect(fitness).to_have_text(f"{score.fitness:.0f}")
    page.locator(".assets select").first.select_option("")
    expect(page.locator("#damage_red")).not_to_have_text(f"{score.damage_red:.0f}")

    button(page, "Learn a style").click()
    expect(page.locator(".words")).to_contain_text("Avoids confined places")
    untaught, taught = (
        int(half.locator(".figure b").last.inner_text()) for half in page.locator(".half").all()
    )
    assert taught > untaught  # the way round is longer

    link(page, "3 Ambush").click()
    expect(page.get_by_text("Nothing is in its way")).to_be_visible()
    page.mouse.click(*on_mission(page, 58, 58))
    expect(page.get_by_text("Blue sees pop-up 1, and plans again")).to_be_visible()


def test_a_route_can_be_drawn_by_keys_alone(page, url):
    page.goto(f"{url}/#teach")
    expect(page.get_by_text("Click the map")).to_be_visible()
    page.get_by_role("application").focus()
    for key in ("Enter", "Shift+ArrowRight", "Shift+ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator("#distance")).to_have_text("161")  # from (8, 8) to (65, 65), and back
    page.keyboard.press("Delete")
    expect(page.locator("#distance")).to_have_text("0")


def test_train_then_pin_and_ban(page, url, workspace):
    page.goto(f"{url}/#train")
    expect(page.get_by_text("No run yet")).to_be_visible()
    page.get_by_label("Name").fill("mine")
    page.get_by_label("Matches", exact=True).fill("1000000")
    button(page, "Start training").click()
    expect(page.locator(".wins path.line[d*=L]").and_(page.locator(".chart path"))).to_have_count(3)
    button(page, "Stop").click()
    expect(button(page, "Resume")).to_be_visible()
    link(page, "Its tactics").click()
    button(page, "Pin").first.click()
    expect(page.locator(".tactic.pin")).to_have_count(
        1
    )  # the list is drawn anew, which could swallow a click
    button(page, "Ban").nth(1).click()
    expect(page.locator(".tactic.pin, .tactic.ban")).to_have_count(2)
    first, second, *_ = read_opponent(workspace / "opponents" / "mine").states["1"]
    assert (first.pin, first.ban, second.pin, second.ban) == (True, False, False, True)


def test_quick_marks_reach_the_server_one_after_the_other(page, tmp_path):
    click_twice = """() => {
        const [send, sent] = [fetch, []];
        window.fetch = (...request) => sent.push(request) && send(...request);
        for (const label of ["pin", "ban"]) document.querySelector(`[data-key^=${label}]`).click();
        return new Promise((later) => queueMicrotask(() => later(sent.length)));
    }"""
    with studio(tmp_path) as url:
        page.goto(f"{url}/#train/tactics")
        expect(button(page, "Pin").first).to_be_visible()
        assert page.evaluate(click_twice) == 1
        expect(page.locator(".tactic.ban")).to_have_count(1)
        assert read_opponent(tmp_path / "opponents" / "starter").states["1"][0].ban


def test_the_editor_shows_a_fault_on_its_line_and_markup_as_text(page, url, workspace):
    page.goto(f"{url}/#train/scripts")
    expect(page.get_by_text("no faults")).to_be_visible()
    text = page.get_by_label("Script", exact=True)
    text.fill(f"# {MARKUP}\nworkers 10\nattack archer 4\n{MARKUP}")
    lines = page.locator(".lines > div")
    expect(lines.nth(2).locator(".note")).to_have_text('archer needs mill; add "build mill" above')
    expect(lines.nth(3).locator(".note")).to_contain_text(MARKUP[:8])
    assert page.locator("main img").count() == 0
    text.fill("build mill\nattack archer 4\n")
    page.reload()
    expect(lines.first.locator(".note")).to_have_text("state 1 → 2")
    button(page, "Watch it play").click()
    expect(page.locator(".side.a h2")).to_have_text("my-balanced")
    assert (workspace / "scripts" / "my-balanced.txt").read_text() == "build mill\nattack archer 4\n"
