"""The published games' glue, and the tutorial's commands."""

from importlib.util import find_spec
from pathlib import Path

import pytest
from manual import Page

from sparmate import parse_script
from sparmate.games.load import open_game
from sparmate.games.protocol import Bot, Match
from sparmate.training.matches.arena import Arena

EXAMPLES = Path(__file__).parents[2] / "examples"


def results(name, text, rival, games, map_name=""):
    with open_game(EXAMPLES / name / "game.toml") as game:
        script = parse_script(text, game.info.rules) if text else ()
        return Arena(game).play([Match(script, rival, map_name, seed % 2, seed) for seed in range(games)])


def wins(played):
    return sum(result.winner == "a" for result in played)


def test_dominion_obeys_genes_and_reactions(need):
    need(find_spec("pyminion"), "pip install pyminion")
    plain, witch, reacting = (
        results("dominion", text, Bot("bigmoneyultimate"), 30, "fixed")
        for text in ("", "witch 2", "when has.witch > 0: witch 2")
    )
    assert wins(witch) > wins(plain) + 8
    assert [result.a.points for result in reacting] == [result.a.points for result in witch]


def test_dominion_plays_a_script_that_wants_every_card(need):
    need(find_spec("pyminion"), "pip install pyminion")
    with open_game(EXAMPLES / "dominion" / "game.toml") as game:
        text = "\n".join(f"{word} 1" for word in game.info.rules.verbs if word != "phase")
    assert not any(result.failures for result in results("dominion", text, Bot("bigmoney"), 20, "random"))


def test_catan_obeys_genes_and_repeats_in_another_process(need):
    need(find_spec("catanatron"), "pip install catanatron")
    text = "spend card, road, city, settlement\nknights false\nore 0.25"
    first, again, plain = (results("catan", one, (), 3) for one in (text, text, ""))
    assert first == again != plain
    assert all(len(result.ranks) == 4 for result in first)


@pytest.mark.parametrize("name", ["dominion", "catan"])
def test_the_tutorial_runs(name, need, tmp_path, monkeypatch):
    need(find_spec("pyminion") and find_spec("catanatron"), "pip install pyminion catanatron")
    monkeypatch.chdir(tmp_path)
    page = Page("published-games.md", swap={"examples/": f"{EXAMPLES.as_posix()}/"})
    page.run_commands(
        name, train="--budget 20 --workers 1", spar="--games 2 --runs 1 --workers 1", check=None
    )
    assert (tmp_path / "runs" / name / "opponent.json").exists()


def test_the_page_on_knobs_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = Page("knobs.md", swap={"examples/": f"{EXAMPLES.as_posix()}/"})
    page.run_commands(train="--budget 60 --workers 1", evolve="--budget 60 --workers 1")
    assert (tmp_path / "runs" / "blotto" / "scripts" / "defaults.txt").exists()
