"""What counts as a change to a game, and what does not."""

import os
from pathlib import Path

import pytest
from toys import Hands

from sparmate.games.identity import changed_parts, game_identity
from sparmate.games.load import load_game

GAME_FILE = """
command = ["python", "../engine/main.py"]
sources = ["../art"]
[[rules.phases]]
name = "only"
numbers = { n = [0, 1] }
"""
PYTHON_GAME = """
import costs_of_cards
from toys import Hands

class Mine(Hands):  # train_it has the result
    damage = costs_of_cards.DAMAGE
    table = "cards.csv"
"""
FILES = {
    "game/game.toml": GAME_FILE,
    "game/mine.py": PYTHON_GAME,
    "game/costs_of_cards.py": "DAMAGE = 1",
    "game/cards.csv": "",
    "game/train_it.py": "",
    "game/notes.txt": "",
    "game/result.json": "",
    "game/runs/first/run.json": "",
    "game/runs/first/kept.py": "",
    "engine/main.py": "read('levels', 'engine.log', 'log.txt', 'tally.csv')",
    "engine/rules/combat.lua": "",
    "engine/levels/one.json": "",
    "engine/engine.log": "",
    "engine/log.txt": "",
    "engine/__pycache__/main.py": "",
    "art/tiles.png": "",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path / "project" / "game")
    for name, text in FILES.items():
        (path := Path("project", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return Path("project")


def counted(project, game):
    """The files whose change is noticed."""
    found = []
    for name in FILES:
        before = game_identity(load_game(project / game))
        (project / name).write_text(f"{'version = 2' if name.endswith('.toml') else '#'}\n{FILES[name]}")
        found += [name] if changed_parts(before, game_identity(load_game(project / game))) else []
    return {Path(name).name for name in found}


def test_a_game_file_is_made_of_what_it_names_and_the_sources_beside_that(project):
    beside = {"game.toml", "mine.py", "costs_of_cards.py", "train_it.py", "cards.csv"}
    assert counted(project, "game/game.toml") == beside | {"main.py", "combat.lua", "one.json", "tiles.png"}


def test_a_python_file_is_made_of_what_it_uses(project):
    assert counted(project, "game/mine.py") == {"mine.py", "costs_of_cards.py", "cards.csv"}


def test_a_game_may_move_write_files_and_get_more_time(project):
    before = game_identity(load_game(project / "game/game.toml"))
    moved = project.rename("moved")
    (moved / "engine/tally.csv").write_text("written in play")
    (moved / "game/game.toml").write_text(f"time_limit = 900 # slow\n{GAME_FILE}")
    assert changed_parts(before, game_identity(load_game(moved / "game/game.toml"))) == []


def test_a_python_file_that_is_loaded_again_has_its_neighbours_new_code(project):
    assert load_game(project / "game/mine.py")._game.damage == 1
    (helper := project / "game/costs_of_cards.py").write_text("DAMAGE = 20")
    os.utime(helper, (0, 0))
    assert load_game(project / "game/mine.py")._game.damage == 20


def made(source="", **settings):
    """A game as a notebook's cell would define it."""
    names = {"Hands": Hands, "__name__": "__main__"}
    cell = """
COSTS = {"imp": 1}
def cost(card): return COSTS[card] + 0
class Mine(Hands):
    def __init__(self, bonus=1): self.bonus, self.calls, self.seen = bonus, 0, []
    def play(self, matches):
        self.calls += 1
        self.seen.append(cost("imp"))
BUDGET = 3000
"""
    exec(cell.replace(*source.split(" -> ")) if source else cell, names)
    return names["Mine"](**settings)


def test_an_object_is_made_of_its_settings_and_the_code_that_it_uses():
    first = game_identity(game := made())
    game.play([])
    assert game_identity(game) == game_identity(made("3000 -> 3100")) == first
    for other in (made(bonus=2), made("+ 0 -> + 1"), made('"imp": 1 -> "imp": 2'), made("+= 1 -> += 2")):
        assert changed_parts(first, game_identity(other)) == ["its code"]
