import json
from pathlib import Path

import pytest

from sparmate.games.external.gamefile import load_game_file

RULES = """
[rules]
units = { soldier = [], archer = ["mill"] }
buildings = { mill = [] }
"""


@pytest.fixture
def faulty(tmp_path):
    """Loads a game file around faulty_engine.py; keyword arguments become its keys."""
    games = []

    def load(*fault, tables=RULES, **keys):
        command = ["python", "-S", str(Path(__file__).with_name("faulty_engine.py")), *map(str, fault)]
        lines = [f"{key} = {json.dumps(value)}" for key, value in {"command": command, **keys}.items()]
        (tmp_path / "toy.toml").write_text("\n".join([*lines, tables]))
        games.append(load_game_file(tmp_path / "toy.toml"))
        return games[-1]

    yield load
    for game in games:
        game.close()
