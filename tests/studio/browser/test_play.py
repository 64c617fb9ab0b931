"""Play: the way in, orders, what is kept, and the debrief."""

import json
import re
import socket
import sys
from pathlib import Path

import pytest
from browsing import answer, ask, button, link, outage, put, start_game, studio
from playwright.sync_api import expect

TAKEN = ".log li:not(.pending)"  # the last orders that the server has confirmed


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


def paused_game(page, url):
    game = start_game(url)
    page.goto(url)
    button(page, "Attack").wait_for()
    return game


def keys(page, *pressed):
    for key in pressed:
        page.keyboard.press(key)


def test_a_newcomer_is_guided_from_the_start_page_to_an_attack(page, url):
    page.goto(url)
    expect(page.get_by_text("Sparmate gives a strategy game an opponent")).to_be_visible()
    button(page, "Play a guided first game").click()
    guide = page.get_by_role("region", name="Guide")
    expect(guide).to_contain_text("Step 1 of 6")
    expect(page.locator(".orders button:visible")).to_have_count(2)
    expect(page.locator(".controls")).to_contain_text("0:00of 30:00")
    for step, pressed in enumerate(["wwww", "d", " ", "b", "1111a"], 2):
        keys(page, *pressed)
        expect(guide).to_contain_text(f"Step {step} of 6")
    expect(page.locator(TAKEN).last).to_have_text("attack soldier 8")
    button(page, "One more flyer").hover()
    expect(page.locator(".help")).to_contain_text("only archers, mages, flyers and towers can hit it")
    button(page, "64×").click()
    expect(page.locator(".side.a [title=soldier]")).to_be_visible()


def test_orders_are_taken_back_or_refused_with_the_reason(page, url):
    paused_game(page, url)
    waiting, toast = page.locator(".waiting button"), page.locator("#toast")
    keys(page, "o")
    expect(toast).to_have_text("No tower now: first build mill.")
    keys(page, "m")
    button(page, "build tower").click()
    keys(page, "a")
    expect(waiting).to_have_count(3)
    button(page, "Take back build mill").click()
    expect(toast).to_contain_text('"build tower" needs the mill')
    for left in (2, 1, 0):
        keys(page, "Control+z")
        expect(waiting).to_have_count(left)
    expect(button(page, "build tower")).to_contain_text("needs mill")
    while button(page, "build hall").is_enabled():
        ordered = waiting.count()
        keys(page, "h")
        expect(waiting).to_have_count(ordered + 1)
    keys(page, "h")
    expect(toast).to_contain_text("no room")
    with outage(page):
        keys(page, "w")
        expect(toast).to_have_text('"workers 6" was not ordered: the studio does not answer.')


def test_a_reload_keeps_the_force_and_the_speed_and_space_always_pauses(page, url):
    paused_game(page, url)
    keys(page, "1", "1", "Shift+Digit1")
    button(page, "2×").click()
    page.reload()
    expect(button(page, "2×")).to_have_attribute("aria-pressed", "true")
    button(page, "Attack").focus()
    for label in ("Pause", "Go on"):
        keys(page, " ")
        expect(button(page, label)).to_be_visible()
    keys(page, "d")
    expect(page.locator(TAKEN)).to_have_text(["defend soldier 5"])


def test_a_paused_game_is_where_it_was_after_the_studio_is_killed(page, tmp_path, port):
    time, saved = page.locator(".time"), tmp_path / "game-in-progress.json"
    with studio(tmp_path, port) as url:
        paused_game(page, url)
        keys(page, "m")
        button(page, "16×").click()
        keys(page, " ")
        expect(time).not_to_have_text("0:00")
        with page.expect_response(lambda answer: '"speed":0' in answer.request.post_data) as pause:
            keys(page, " ")
        cycle = pause.value.json()["cycle"]
    assert json.loads(saved.read_text())["cycle"] == cycle > 0
    expect(page.locator("#offline")).to_be_visible()
    with studio(tmp_path, port):
        expect(page.locator("#offline")).to_be_hidden()
        keys(page, "w")
        expect(page.locator(TAKEN)).to_have_text(["build mill", "workers 6"])
        assert json.loads(saved.read_text())["orders"][-1] == [cycle, "workers 6"]


def test_an_old_tab_cannot_give_up_a_newer_game(page, url, workspace):
    old = paused_game(page, url)
    button(page, "Give up").click()
    ask(url, "play/give-up", game=old)
    page.route("**/api/catalog", lambda route: route.fulfill(body="null"))  # it has not noticed yet
    new = start_game(url)
    page.locator("dialog").get_by_role("button", name="Give up").click()
    expect(page.locator("#toast")).to_contain_text("that game has already ended")
    assert ask(url, "catalog")["playing"]["id"] == new
    page.unroute("**/api/catalog")
    expect(link(page, "Back to your game")).to_be_visible()


def test_a_lost_game_is_explained_and_its_advice_can_be_tried(page, url, workspace):
    page.goto(f"{url}/#play")
    button(page, "Hard").click()
    button(page, "Start game").click()
    button(page, "64×").click()
    keys(page, "w")
    expect(page.get_by_role("heading", name="You lost")).to_be_visible()
    expect(page.locator(".story")).to_contain_text(
        re.compile(r"Your last building fell at \d+:\d\d.*you trained no fighter")
    )
    recording = json.loads((workspace / "games" / "game-001.json").read_text())
    expect(page.locator(".belief")).to_have_text(recording["belief"])
    pick = recording["picks"][0]
    row = page.locator("li.pick").first
    expect(row.locator(".chip")).to_have_text(pick["genes"])
    expect(row.locator("b.now")).to_have_text(after := f"{int(pick['after'] + 0.5)}%")
    (workspace / "profiles" / "starter.json").unlink()
    expect(row.locator("b.now")).to_have_text(f"{int(pick['before'] + 0.5)}%")
    expect(row.locator(".weight b")).to_have_text(after)
    expect(page.locator(".advice")).to_contain_text("your orders win 0%")
    expect(page.locator(".advice li").first).to_contain_text(re.compile(r"\d+:\d\d"))
    button(page, "Try it against this plan").click()
    expect(page.get_by_role("region", name="Guide")).to_contain_text(
        re.compile(r"The advised orders.*0:0\d ")
    )
    page.goto(f"{url}/#watch?game=game-001")
    expect(page.locator(".timeline")).to_contain_text("Youstarter")
    keys(page, "End")
    expect(page.locator(".banner:visible")).to_have_text("Orange wins (starter)")


def test_a_level_and_a_persona_are_chosen_and_reactions_are_told_with_their_times(page, url, workspace):
    stored = Path(__file__).parents[2] / "stored" / "v2" / "game.json"
    put(workspace, "games/past.json", stored.read_text())
    page.goto(f"{url}/#play?game=past")
    expect(page.locator(".fired li")).to_contain_text([re.compile(r"^0:00It sends 8 soldiers if .*when ")])
    link(page, "All games").click()
    page.get_by_label("Persona").select_option("rusher")
    expect(page.locator(".persona")).to_contain_text("Attacks early")
    button(page, "3").click()
    button(page, "Start game").click()
    button(page, "Give up").click()
    answer(page, "Give up")
    expect(page.get_by_text("starter · rusher · level 3 · small")).to_be_visible()
    expect(page.get_by_text("played at level 3")).to_be_visible()
