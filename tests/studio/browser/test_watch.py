"""Watch, and the replay viewer."""

import json
import re

from browsing import MARKUP, ask, button, put
from playwright.sync_api import expect

from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.reports.replay import record_replay, write_replay
from sparmate.training.rivals import load_rival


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
    page.goto(url)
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


def test_watch_keeps_its_sides_through_a_reload_and_follows_their_changes(page, url, workspace):
    put(workspace, "scripts/mine.txt", "workers 7")
    page.goto(f"{url}/#watch")
    page.get_by_label("Orange").select_option("script:mine")
    page.get_by_label("Map").select_option("open")
    page.reload()
    expect(page.get_by_label("Map")).to_have_value("open")
    expect(page.locator(".side.b .genes li")).to_have_text(["workers 7"])
    put(workspace, "scripts/mine.txt", "workers 8")
    expect(page.locator(".side.b .genes li")).to_have_text(["workers 8"])
    shown = page.locator(".side.a .genes li").all_inner_texts()
    tactics = ask(url, "opponent/read", opponent={"name": "starter"})["states"][0]["tactics"]
    other = next(tactic for tactic in tactics if tactic["genes"][0] != shown[0])
    ask(url, "opponent/mark", name="starter", tactic=other["id"], mark="pin")
    expect(page.locator(".side.a .genes li").first).to_have_text(other["genes"][0])
