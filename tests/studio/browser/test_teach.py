"""Teach: drawing, missions of one's own, styles and pop-ups."""

import json
import re
from importlib.resources import files

import pytest
from browsing import answer, asks_before_closing, button, draw_way_round, link, on_mission, outage, put
from playwright.sync_api import expect

from sparmate.api.strike import score_plan

CORRIDOR = (files("sparmate.strike") / "missions" / "corridor.toml").read_text()
MOVED = CORRIDOR.replace("[100, 100, 0]", "[100, 106, 0]")


@pytest.fixture
def draw(page, url):
    page.goto(f"{url}/#teach")
    expect(page.get_by_text("Click the map")).to_be_visible()
    return page


def save(page, name):
    button(page, "Save plan").click()
    answer(page, "Save", name)
    expect(button(page, f"Open {name}")).to_contain_text("score")


def test_a_drawing_is_scored_undone_saved_and_opened_as_it_was(draw, workspace):
    page, fitness = draw, draw.locator("#fitness")
    draw_way_round(page)
    assert asks_before_closing(page)
    save(page, "round")
    assert not asks_before_closing(page)
    plan = workspace / "plans" / "corridor" / "round.json"
    saved, score = plan.read_text(), f"{score_plan('corridor', plan).fitness:.0f}"
    expect(fitness).to_have_text(score)
    page.mouse.move(*on_mission(page, 12, 66))
    page.mouse.down()
    page.mouse.move(*on_mission(page, 30, 57), steps=3)
    expect(fitness).not_to_have_text(score)  # while the button is still down
    page.mouse.up()
    page.keyboard.press("Control+z")
    expect(fitness).to_have_text(score)
    asset = page.locator(".assets select").first
    target = asset.input_value()
    for other in ("", "bunker-1"):
        asset.select_option(other)
        expect(fitness).not_to_have_text(score)
        asset.select_option(target)
        expect(fitness).to_have_text(score)
    button(page, "Clear").click()
    page.get_by_label("Come home the way it went").uncheck()
    button(page, "Open round").click()
    expect(page.get_by_label("Come home the way it went")).to_be_checked()
    expect(fitness).to_have_text(score)
    save(page, "again")
    assert plan.with_stem("again").read_text() == saved


def test_remove_takes_the_stop_that_is_named(draw):
    page, stop = draw, draw.locator(".stop")
    for place in ((8, 48), (48, 8)):
        page.mouse.click(*on_mission(page, *place))
    page.get_by_label("Height").click()
    page.mouse.click(*on_mission(page, 8, 48))
    expect(stop).to_contain_text("Waypoint at 8, 48")
    stop.get_by_role("button").click()
    page.mouse.click(*on_mission(page, 48, 8))
    expect(stop).to_contain_text("Waypoint at 48, 8")
    expect(page.locator("#distance")).to_have_text("80")


def test_a_route_can_be_drawn_by_keys_alone_and_a_failed_score_is_asked_for_again(draw):
    page, distance = draw, draw.locator("#distance")
    page.get_by_role("application").focus()
    with outage(page):
        for key in ("Enter", "Shift+ArrowRight", "Shift+ArrowUp"):
            page.keyboard.press(key)
        expect(distance).to_have_text("–")
    expect(distance).to_have_text("161")  # from (8, 8) to (65, 65), and back
    page.keyboard.press("Delete")
    expect(distance).to_have_text("0")


def test_a_mission_is_copied_and_every_page_follows_its_file(page, url, workspace):
    page.goto(f"{url}/#teach/missions")
    expect(page.get_by_label("Mission file")).to_have_value(CORRIDOR)
    button(page, "Save to the workspace").click()
    expect(page.get_by_text("The file missions/my-corridor.toml")).to_be_visible()
    button(page, "Draw on it").click()
    expect(page.get_by_role("combobox", name="Mission")).to_have_value("my-corridor")
    expect(page.get_by_text("Click the map")).to_be_visible()
    page.mouse.click(*on_mission(page, 100, 100))
    save(page, "first")
    put(workspace, "missions/my-corridor.toml", MOVED)
    expect(page.locator("#distance")).to_have_text("269")  # to (100, 106) and back
    expect(button(page, "Open first")).to_contain_text("needs mending")
    button(page, "Clear").click()
    button(page, "Open first").click()
    save(page, "first")
    assert [100, 106, 0] in json.loads((workspace / "plans/my-corridor/first.json").read_text())["platforms"][
        0
    ]["route"]
    put(workspace, "missions/my-corridor.toml", "size = [")
    expect(page.locator(".cover:visible")).to_contain_text("bad TOML")
    expect(button(page, "Save plan")).to_be_disabled()
    expect(page.locator("#fitness")).to_have_text("–")
    put(workspace, "missions/my-corridor.toml", CORRIDOR)
    link(page, "3 Ambush").click()
    expect(page.get_by_text("Nothing is in its way")).to_be_visible()
    page.get_by_role("combobox", name="Mission").select_option("my-corridor")
    expect(page.locator(".cover:visible")).to_have_count(0)
    events = page.get_by_text("Blue expects a score")
    before = events.inner_text()
    put(
        workspace,
        "missions/my-corridor.toml",
        CORRIDOR.replace("distance_cost = 0.25", "distance_cost = 0.1"),
    )
    expect(events).not_to_have_text(before)


def test_a_style_comes_from_the_newest_plan_and_says_what_the_flight_shows(draw, workspace):
    page = draw
    page.mouse.click(*on_mission(page, 12, 66))
    save(page, "aimless")
    button(page, "Learn a style").click()
    expect(page.locator("#toast")).to_contain_text('"aimless" strikes nothing')
    button(page, "Clear").click()
    page.mouse.click(*on_mission(page, 100, 100))
    save(page, "straight")
    button(page, "Clear").click()
    draw_way_round(page)
    save(page, "round")
    ticks = page.locator(".saved [type=checkbox]")
    assert [tick.is_checked() for tick in ticks.all()] == [True, False, False]
    page.get_by_label("Learn from straight").check()
    button(page, "Learn a style").click()
    expect(page.locator("dialog")).to_contain_text(
        re.compile("disagree.*go round confined places, as in round but not in straight")
    )
    answer(page, "Cancel")
    page.get_by_label("Learn from straight").uncheck()
    button(page, "Learn a style").click()
    answer(page, "Learn", "wary")
    expect(page.locator(".words li").first).to_contain_text("In this flightAvoids confined places")
    untaught, taught = (
        int(half.locator(".figure b").last.inner_text()) for half in page.locator(".half").all()
    )
    assert taught > untaught  # the way round is longer
    style = workspace / "styles" / "wary.json"
    style.write_text(json.dumps(json.loads(style.read_text()) | {"room": 3.0, "allowance": 0.0}))
    expect(page.locator(".words")).to_contain_text("Not in this flightKeeps room from threats, 3.00 times")
    page.get_by_text("All styles").click()
    button(page, "Rename wary").click()
    answer(page, "Rename", "shy")
    expect(page.get_by_role("combobox", name="Style")).to_have_value("shy")


def test_pop_ups_are_kept_moved_removed_and_limited(page, url):
    page.goto(f"{url}/#teach/ambush")
    expect(page.get_by_text("Nothing is in its way")).to_be_visible()
    page.mouse.click(*on_mission(page, 58, 58))
    page.reload()
    expect(page.get_by_text("Blue sees pop-up 1, and plans again")).to_be_visible()
    page.mouse.move(*on_mission(page, 58, 58))
    page.mouse.down()
    page.mouse.move(*on_mission(page, 10, 110), steps=2)
    page.mouse.up()
    expect(page.locator(".popups")).to_contain_text("at 10, 110")
    expect(page.get_by_text("Blue never enters a pop-up")).to_be_visible()
    fill = """async () => {
        const { remember } = await import("./shared/memory.js");
        remember("pop-ups corridor", Array(20).fill({ at: [120, 5] }));
    }"""
    page.evaluate(fill)
    page.mouse.click(*on_mission(page, 58, 58))
    expect(page.locator("#toast")).to_contain_text("at most 20 pop-ups")
    button(page, "Remove pop-up 1").click()
    expect(page.locator(".popups button")).to_have_count(19)


def test_a_large_mission_has_labels_and_zoom(draw):
    page = draw
    note_labels = """() => {
        const draw = CanvasRenderingContext2D.prototype.fillText;
        window.labels = new Set();
        CanvasRenderingContext2D.prototype.fillText = function (text, ...at) {
            labels.add(text);
            draw.call(this, text, ...at);
        };
    }"""
    page.evaluate(note_labels)
    page.get_by_role("combobox", name="Mission").select_option("campaign")
    page.wait_for_function("() => labels.size >= 35")
    page.mouse.move(*(place := on_mission(page, 20, 20, voxels=160)))
    page.mouse.wheel(0, -555)  # four times as close
    page.mouse.click(place[0] + on_mission(page, 40, 0, 160)[0] - on_mission(page, 0, 0, 160)[0], place[1])
    expect(page.locator(".stop")).to_contain_text("Waypoint at 30, 20")
