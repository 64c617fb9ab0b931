import json
import time
from pathlib import Path

import psutil
import pytest
from external.processes import LONG_ENOUGH

from sparmate.games import conformance
from sparmate.games.external import engine, process
from sparmate.games.external.boswars import game as boswars
from sparmate.games.external.gamefile import load_game_file

RULES = """
[rules]
units = { soldier = [], archer = ["mill"] }
buildings = { mill = [] }
"""


SLOWER = 10
DAY = 86_400


@pytest.fixture(autouse=True)
def unhurried(monkeypatch, request, tmp_path):
    """No outcome depends on the machine's speed: engines' time crawls, but leaps while one says it is stuck."""

    def clock():
        nonlocal skipped
        if can_stick and any(psutil.pid_exists(int(file.stem)) for file in tmp_path.glob("*.stuck")):
            skipped += DAY
        return skipped + time.monotonic() / SLOWER

    skipped, can_stick = 0, "faulty" in request.fixturenames
    for module in (boswars, engine, process):
        monkeypatch.setattr(module, "clock", clock)
    for module in (conformance, process):
        monkeypatch.setattr(module, "_PATIENCE", LONG_ENOUGH)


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
