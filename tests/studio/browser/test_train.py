"""Train: runs, marks and the script editor."""

import json
import re
import shutil
from pathlib import Path

from browsing import MARKUP, answer, ask, asks_before_closing, button, link, outage, put
from playwright.sync_api import expect

from sparmate.runtime import read_opponent

DUEL = Path(__file__).parents[3] / "examples" / "duel"


def start_run(page, name, budget):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Matches", exact=True).fill(str(budget))
    button(page, "Start training").click()


def test_a_run_is_marked_while_it_goes_and_resumes_from_its_count(page, url, workspace):
    page.goto(f"{url}/#train")
    expect(page.get_by_text("No run yet")).to_be_visible()
    start_run(page, "mine", 1_000_000)
    link(page, "Its tactics").click()
    button(page, "Ban").first.click()
    expect(page.locator(".tactic.ban")).to_have_count(1)
    link(page, "Runs").click()
    button(page, "Delete mine").click()
    answer(page, "Delete")
    expect(page.locator("#toast")).to_have_text('Not deleted: "mine" is under way; stop it first.')
    expect(page.locator(".wins .legend")).to_contain_text("balanced")
    button(page, "Stop").click()
    button(page, "Resume").wait_for()
    stopped = ask(url, "train/look", name="mine")["done"]
    button(page, "Resume").click()
    button(page, "Stop").wait_for()
    assert ask(url, "train/look", name="mine")["done"] >= stopped > 0
    assert any(tactic.ban for tactic in read_opponent(workspace / "opponents" / "mine").states["1"])


def test_a_finished_run_has_its_report_and_outlives_an_edit_of_its_rival(page, url, workspace):
    put(workspace, "scripts/foe.txt", "attack soldier 2")
    page.goto(f"{url}/#train")
    page.get_by_label("Train against").select_option("script:foe")
    start_run(page, "mine", 100)
    with page.expect_popup() as opened:
        link(page, "Open report").click()
    expect(opened.value.locator("h1")).to_be_visible()
    opened.value.close()
    expect(page.locator(".matches")).to_have_text(re.compile(r"^\d+ matches$"))
    expect(button(page, "Open mine")).to_contain_text(re.compile(r"wins \d+% .* \d\d:\d\d"))
    put(workspace, "scripts/foe.txt", "attack soldier 3")
    expect(page.locator(".message")).to_contain_text("foe has since changed")
    button(page, "Rename mine").click()
    answer(page, "Rename", "yours")
    expect(page.locator(".job h1")).to_have_text("yours")
    button(page, "Train more").click()
    expect(page.locator(".matches")).to_have_text(re.compile(r"^(1[1-9]\d|200) matches$"))
    button(page, "Delete yours").click()
    answer(page, "Delete")
    expect(page.get_by_text("No run yet")).to_be_visible()
    assert (workspace / "trash/001 yours/opponents/yours/opponent.json").is_file()


def test_a_game_of_ones_own_is_trained(page, url, workspace):
    shutil.copytree(DUEL, workspace / "duel")
    page.goto(f"{url}/#train")
    page.get_by_role("combobox", name="Game").select_option("duel/game.toml")
    expect(page.get_by_label("Train against")).to_contain_text("burn")
    start_run(page, "duelist", 100)
    expect(link(page, "Open report")).to_be_visible()
    expect(link(page, "Play it")).to_have_count(0)
    assert read_opponent(workspace / "opponents" / "duelist").game["name"] == "duel"


def test_a_games_balance_is_judged_and_a_later_change_is_noticed(page, url, workspace):
    game = shutil.copytree(DUEL, workspace / "duel") / "game.toml"
    page.goto(f"{url}/#train/balance")
    page.get_by_role("combobox", name="Game").select_option("duel/game.toml")
    page.get_by_label("Matches", exact=True).fill("300")
    button(page, "Judge the balance").click()
    with page.expect_popup() as opened:
        link(page, "Open report").click()
    expect(opened.value.locator("h1")).to_contain_text("duel")
    opened.value.close()
    found = json.loads((workspace / "balance/balance-1/balance.json").read_text())
    expect(page.locator(".findings li")).to_have_text(found["summary"])
    game.write_text(f"# Edited\n{game.read_text()}")
    expect(page.get_by_text("duel/game.toml has changed since")).to_be_visible()
    button(page, "Judge again").click()
    expect(page.get_by_text("has changed since")).to_be_hidden()


def test_quick_marks_reach_the_server_one_after_the_other_and_a_refusal_is_shown(page, url, workspace):
    click_twice = """() => {
        for (const label of ["pin", "ban"]) document.querySelector(`[data-key^=${label}]`).click();
    }"""
    page.goto(f"{url}/#train/tactics")
    expect(button(page, "Pin").first).to_be_visible()
    with outage(page):
        button(page, "Pin").first.click()
        expect(page.locator("#toast")).to_have_text("Not pinned: the studio does not answer.")
    page.evaluate(click_twice)
    expect(page.locator(".tactic.ban")).to_have_count(1)
    assert read_opponent(workspace / "opponents" / "starter").states["1"][0].ban


def test_the_editor_shows_a_fault_on_its_line_and_markup_as_text(page, url, workspace):
    page.goto(f"{url}/#train/scripts")
    expect(page.get_by_text("no faults")).to_be_visible()
    text = page.get_by_label("Script", exact=True)
    text.fill(f"# {MARKUP}\nworkers 10\nattack archer 4\n{MARKUP}\nwhen their.flier > 1: hold")
    lines = page.locator(".lines > div")
    expect(lines.nth(2).locator(".note")).to_have_text('archer needs mill; add "build mill" above')
    expect(lines.nth(3).locator(".note")).to_contain_text(MARKUP[:8])
    expect(lines.nth(4).locator(".note")).to_contain_text("their.flyer")
    assert page.locator("main img").count() == 0
    text.fill("build mill\nattack archer 4\n")
    assert asks_before_closing(page)
    page.reload()
    expect(lines.first.locator(".note")).to_have_text("state 1 → 2")
    page.get_by_text("Reactions", exact=True).click()
    page.get_by_text("go by the clock").click()
    expect(page.get_by_text("2 genes, 1 reaction, no faults")).to_be_visible()
    button(page, "Watch it play").click()
    expect(page.locator(".side.a h2")).to_have_text("my-balanced")
    saved = (workspace / "scripts" / "my-balanced.txt").read_text()
    assert saved == "build mill\nattack archer 4\nwhen time > 5:00: workers 20\n"


def test_the_editor_follows_the_file_and_never_overwrites_a_newer_one(page, url, workspace):
    file = put(workspace, "scripts/mine.txt", "workers 5")
    page.goto(f"{url}/#train/scripts")
    text, toast = page.get_by_label("Script", exact=True), page.locator("#toast")
    expect(text).to_have_value("workers 5")
    expect(button(page, "Open mine")).to_contain_text("wins 0%")
    file.write_text("workers 6")
    page.reload()
    expect(text).to_have_value("workers 6")
    text.fill("workers 7")
    with outage(page):
        button(page, "Save changes").click()
        expect(toast).to_have_text("Not saved: the studio does not answer.")
    file.write_text("workers 8")
    button(page, "Save changes").click()
    expect(toast).to_have_text('Not saved: "mine" has changed in the meantime.')
    assert file.read_text() == "workers 8"
    button(page, "Replace it with mine").click()
    expect(toast).to_contain_text("Saved")
    button(page, "Rename mine").click()
    answer(page, "Rename", "a/b", closes=False)
    expect(page.locator("dialog")).to_contain_text("cannot be a name")
    answer(page, "Rename", "ours")
    expect(page.get_by_text("The file scripts/ours.txt")).to_be_visible()
    assert file.with_stem("ours").read_text() == "workers 7"
