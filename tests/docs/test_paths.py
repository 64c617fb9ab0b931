"""The three paths through the manual, followed from an empty folder with small budgets."""

import subprocess
import sys
from pathlib import Path

import pytest
from manual import Page

from sparmate import runtime

FEW_GAMES = "--games 2 --runs 1 --workers 1"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_developer_ships_an_opponent_that_remembers():
    page = Page("for-developers.md")
    page.run_commands(train="--budget 60 --workers 1", spar=FEW_GAMES)
    page.save("play.py", "python")
    for _ in range(2):
        without_packages = [sys.executable, "-E", "-S", "play.py"]
        played = subprocess.run(without_packages, capture_output=True, text=True, check=True)
    assert "After 2 games" in played.stdout
    assert runtime.load("runs/pig").begin(Path("profile.txt").read_text()).belief() in played.stdout


def test_a_researcher_brings_an_operator_and_an_agent():
    page = Page(
        "for-researchers.md",
        swap={"budget=2000": "budget=600", "    workers =": "    parents.append(first)\n    workers ="},
    )
    page.run_commands(paper=None, train="--budget 30 --workers 1", spar=FEW_GAMES)  # papers/ runs `paper`
    names = page.run_python(__name__="__main__", parents=[])
    assert names["parents"]
    assert names["reward"] in (-1, 0, 1)


def test_a_designer_breaks_the_rules_and_asks_about_them():
    page = Page("for-designers.md")
    page.run_commands("new rules")
    rules, shown = Path("mine.toml"), page.blocks("toml")[0].text
    rules.write_text(rules.read_text().replace(shown.replace("hp = 100", "hp = 44"), shown))
    assert shown in rules.read_text()
    page.run_commands("check")
    for folder, budget in {"runs/judged": 200, "runs/compared": 200, "runs/tuned": 2000}.items():
        page.run_commands(folder, balance=f"--budget {budget} --workers 1")
        assert Path(folder, "report.html").exists()
    page.run_commands("opponents/archers", train="--budget 30 --workers 1")
    assert Path("game.html").exists()
