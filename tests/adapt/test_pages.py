"""The manual's pages on adaptation and on the opponent's file."""

from pathlib import Path

from manual import Page

import sparmate
from sparmate import runtime


def test_the_opponent_of_one_page_does_all_that_the_other_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("runs/skirmish").mkdir(parents=True)
    Page("opponent.md").save("runs/skirmish/opponent.json", "json")
    assert sparmate.check("runs/skirmish/opponent.json", game="skirmish").warnings == ()
    small = ", games=3, runs=1, workers=1)"
    page = Page(
        "adaptation.md", swap={"copycat)": f"copycat{small}", "method=method)": f"method=method{small}"}
    )
    page.run_commands(spar="--games 2 --runs 1 --workers 1")
    names = page.run_python()
    assert (
        runtime.load("runs/skirmish").begin(names["saved"]).belief().startswith("After 1 game, it believes")
    )
