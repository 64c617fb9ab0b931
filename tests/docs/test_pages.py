"""The examples on pages that have no tests beside their topic's."""

import re
import shlex
from pathlib import Path

import pytest
from cyclopts import CycloptsError
from manual import PAGES, Page

import sparmate
from sparmate.cli.main import _app
from sparmate.evolution import CaseBase

QUICK = "--budget 40 --workers 1"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_command_line_in_the_manual_is_understood():
    """Also those that no test can run, since they need an engine, a cluster or a person."""
    pages = [page for page in PAGES if re.search(r"(?m)^ *sparmate ", page.read_text(encoding="utf-8"))]
    app, lines = _app([]), [line for page in pages for line in Page(page).commands()]
    assert len(lines) > 50
    for line in lines:
        try:
            app.parse_args(line, exit_on_error=False)
        except CycloptsError:
            pytest.fail(f"sparmate {shlex.join(line)}")


def test_scripts(cli):
    page, info = Page("scripts.md"), sparmate.Skirmish().info
    page.save("mine.txt", "text")
    page.run_commands()
    runner = sparmate.ScriptRunner(sparmate.read_script("mine.txt", info.rules), info)
    orders = runner.look({"time": 0, "my.hall": 1, "my.barracks": 1, "their.air": 3})
    pictured = {"workers 10", "defend archer 4", "build smithy", "build mill"}
    assert {str(gene) for gene in orders} == pictured

    Path("mine.txt").write_text("workers 10\nbuild keep\nbuild smithy\nattack knight 4\n\n\n14 barracks\n")
    assert cli("check", "mine.txt").err == page.blocks("text", having="mine.txt:")[0].text


def test_training():
    Page("scripts.md").save("mine.txt", "text")
    page = Page("training.md", swap={"budget=2000": "budget=30", "runs=2": "runs=1, games=2"})
    page.run_commands(train=QUICK, evolve=QUICK, match="--games 2")
    assert Path("counter.txt").read_text().startswith("# Evolved against the frozen opponent")
    assert page.run_python()["run"].matches <= 30


def test_styles():
    page = Page("style.md", swap={"--cases runs/skirmish": "--cases runs/skirmish --out runs/new"})
    for name in ("monday.txt", "tuesday.txt"):
        page.save(name, "text")
    sparmate.new("rules", "new-costs.toml")
    page.run_commands(train=QUICK, evolve=QUICK, advise="--budget 100 --workers 1")
    assert "Fields 73% archer, 27% soldier" in Path("style.json").read_text()


def test_skirmish():
    sparmate.new("rules", "theirs.toml")
    Page("skirmish.md").run_commands(train=QUICK, match="--games 1")
    assert Path("game.html").exists()


def test_the_search_engine():
    names = Page("evolution.md").run_python()
    assert names["best"].fitness == 32
    assert names["search"].best.member == pytest.approx(45, abs=0.1)
    assert len(CaseBase.load("angles.json").encode(names["Degrees"]())) > 1


def test_a_replay_from_python():
    Page("studio.md").run_python()
    assert "knight-rush" in Path("replay.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["league.md", "studio.md"])
def test_the_script_on_a_page_is_legal(name):
    Page(name).save("shown.txt", "text", having="when ")
    assert sparmate.check("shown.txt").warnings == ()
