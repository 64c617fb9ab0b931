"""The four routes of the manual, run as a developer would run them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from export.hosts import compile_csharp
from service.harness import Server

from sparmate import runtime
from sparmate.api.exporting import export
from sparmate.games.load import load_game
from sparmate.scripts.text import parse_script
from sparmate.training.league.mining import paper_opponent

ROOT = Path(__file__).parents[2]
SCRIPT = (
    "workers 1\ndefend soldier 1\nbuild mill\nresearch arrows\nattack soldier 2, archer 1\nattack archer 9\n"
)


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(ROOT / "examples" / "shipping", tmp_path, dirs_exist_ok=True)
    game = load_game()
    opponent = paper_opponent(game, [], [parse_script(SCRIPT, game.info.rules)])
    runtime.write_opponent(opponent, tmp_path / "opponent.json")
    return tmp_path


def play_twice(folder, *command):
    """Checks what the executor did in two games."""
    for _ in range(2):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        log = [line.split(" ", 1) for line in done.stdout.splitlines()]
        assert [" ".join(line) for line in log if "have archer" not in line[1]] == [
            *("5 have worker", "6 have mill", "6 have soldier"),
            "7 research arrows",  # it has waited for the mill
            *(
                "11 have soldier",
                "14 have soldier",
                "14 send soldier 2",
                "14 send archer 1",
            ),  # the guard stays
            *("40 lose barracks", "42 send archer 9", "43 have barracks"),
            *("70 send archer 9", "98 send archer 9", "126 send archer 9"),
        ]


def games_saved(folder):
    return json.loads((folder / "profile.txt").read_text())["games"]


def test_python(folder):
    play_twice(folder, sys.executable, "play.py")
    assert games_saved(folder) == 2


@pytest.mark.parametrize("version", ["lua51", "lua54"])
def test_lua(folder, version):
    export(folder / "opponent.json", "lua", folder)
    play_twice(
        folder,
        sys.executable,
        "-c",
        f"import lupa.{version} as l; l.LuaRuntime().execute('dofile \"play.lua\"')",
    )
    assert games_saved(folder) == 2


def test_csharp(folder, mono):
    export(folder / "opponent.json", "csharp", folder)
    compile_csharp(folder / "Play.exe", *folder.glob("*.cs"))
    play_twice(folder, "mono", "Play.exe")
    assert games_saved(folder) == 2


def test_http(folder, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server(folder / "opponent.json") as server, server.client() as client:
        play_twice(folder, sys.executable, "play_http.py", server.url)
        assert client.get("/players/p1").json()["games"] == 2


def test_the_manual_shows_the_examples_as_they_are():
    pages = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("shipping*.md"))
    shown = re.findall(r"\]\(\.\./(examples/shipping/[\w.]+)\):\n\n```\w+\n(.*?)```", pages, re.DOTALL)
    assert len(shown) >= 5
    for name, code in shown:
        assert code in (ROOT / name).read_text(encoding="utf-8"), name
