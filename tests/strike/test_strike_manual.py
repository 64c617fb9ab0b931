import shutil
from pathlib import Path

import pytest
from manual import Page

import sparmate
from sparmate.papers.gap_experiments import TEACHER

FEW = "--evaluations 300"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_page_on_missions_and_plans():
    page = Page("strike.md", swap={'start_planning("campaign")': 'start_planning("pincer", evaluations=300)'})
    page.run_commands(strike_plan=FEW, strike_fly=FEW)
    assert Path("plan.png").read_bytes().startswith(b"\x89PNG")
    assert page.run_python()["search"].best().fitness > 0
    page.save("mission.toml", "toml")
    page.save("plan.json", "json")
    assert sparmate.score_plan("mission.toml", "plan.json").damage_red == pytest.approx(80)


def test_the_page_on_styles(capsys):
    shutil.copy(TEACHER, "mine.json")
    page = Page("strike-style.md")
    page.run_commands(strike_plan=FEW, strike_red=f"{FEW} --missions 1")
    printed = " ".join(capsys.readouterr().out.split())
    for shown in page.blocks("text"):
        assert " ".join(shown.text.split()) in printed
    assert (
        sparmate.score_plan("corridor", "better.json").fitness
        >= sparmate.score_plan("corridor", TEACHER).fitness
    )
