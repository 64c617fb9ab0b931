"""What the replay page shows of reactions and names, in Chromium."""

import json
from pathlib import Path

import pytest
from browsing import CHROMIUM, PATIENCE, chromium, new_page
from playwright.sync_api import expect

import sparmate
from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.reports.replay import record_replay, write_replay
from sparmate.scripts.text import parse_script

STORED = Path(__file__).parents[1] / "stored"

expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def show(need, tmp_path_factory):
    need(CHROMIUM, "install Chromium")
    path, faults = tmp_path_factory.mktemp("viewer") / "replay.html", []
    with chromium() as browser:
        page = new_page(browser, reduced_motion="reduce")
        page.on("pageerror", lambda error: faults.append(error))

        def opened(replay):
            write_replay(replay, path)
            assert sparmate.check(path).kind == "replay"
            page.goto(path.as_uri())
            expect(page.locator(".time")).to_contain_text("0:00")
            return page

        yield opened
    assert faults == []


def test_a_reaction_is_marked_while_in_force_and_told_when_it_fires(show):
    game, last = Skirmish(), "when time == 20: workers 8"
    lines = ["attack soldier 4", *(f"when their.flyer > {n}: hold" for n in range(31)), last]
    script = parse_script("\n".join(lines), game.info.rules)
    page = show(record_replay(game, Match(script, ()), ("You", "You")))
    told = [f"0:20 Blue {last}"]
    for second, marked, news in ((19, [], []), (21, [last], told), (36, [], told), (90, [], [])):
        page.get_by_role("slider").fill(str(30 * second))
        expect(page.locator(".side.a .in-force")).to_have_text(marked)
        expect(page.locator(".news li")).to_have_text(news)
    expect(page.locator(".side h2")).to_have_text(["Blue: You", "Orange: You"])
    page.keyboard.press("End")
    expect(page.locator(".banner")).to_have_text("Blue wins (You)")


@pytest.mark.parametrize(("version", "reactions"), [("v1", 0), ("v2", 2)])
def test_a_stored_replay_opens(show, version, reactions):
    page = show(json.loads((STORED / version / "replay.json").read_text(encoding="utf-8")))
    page.keyboard.press("End")
    expect(page.locator(".side.a [aria-current]")).to_have_text("workers 6")
    expect(page.locator(".in-force")).to_have_count(reactions)
