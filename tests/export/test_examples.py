"""The manual's examples, run in their real hosts as a developer would run them."""

import json
import os
import re
import shutil
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from browsing import CHROMIUM, chromium, new_page
from export.hosts import GODOT, NEEDS, compile_csharp, run, run_godot
from gdtoolkit.parser import parser
from service.harness import Server

from sparmate import export

ROOT = Path(__file__).parents[2]
SCRIPT = """\
workers 1
defend soldier 1
build mill
research arrows
attack soldier 2, archer 1
attack archer 9

when their.flyer >= 2: build tower
when their.flyer >= 2 and time < 400: hold
"""
# The research waits for the mill, the guard stays at home, and a force is held until 400 has passed.
EVENTS = [
    *(
        "20 have mill",
        "20 have soldier",
        "20 have worker",
        "35 have arrows",
        "35 have soldier",
        "50 have soldier",
    ),
    *(
        "50 send soldier 2",
        "50 send archer 1",
        "190 send archer 9",
        "215 have tower",
        "410 send archer 9",
        "550 send archer 9",
    ),
]


@pytest.fixture
def example(tmp_path):
    """Copies an example's folder, and exports the script into it."""

    def make(name, target, out="."):
        shutil.copytree(ROOT / "examples" / name, tmp_path, dirs_exist_ok=True)
        (tmp_path / "script.txt").write_text(SCRIPT)
        export(tmp_path / "script.txt", target, tmp_path / out)
        return tmp_path

    return make


def check_twice(play, profile):
    """`play` gives the toy's log. The second game must go on from the first one's profile."""
    for _ in range(2):
        assert re.findall(r"^\d+ (?!have archer)(?:have|send) .*", play(), re.MULTILINE) == EVENTS
    assert json.loads(profile())["games"] == 2


def check_command(folder, *command):
    check_twice(lambda: run(*command, cwd=folder).stdout, (folder / "profile.txt").read_text)


def test_python(example):
    check_command(example("shipping", "python"), sys.executable, "play.py")


def test_the_single_python_file(example):
    play = (folder := example("shipping", "python")) / "play.py"
    play.write_text(
        play.read_text().replace("from sparmate import runtime", "import sparmate_runtime as runtime")
    )
    check_command(folder, sys.executable, "-E", "-S", "play.py")


def test_lua(example):
    program = "import lupa.lua54 as lua; lua.LuaRuntime().execute('dofile \"play.lua\"')"
    check_command(example("love", "lua"), sys.executable, "-c", program)


def test_csharp(example, mono):
    folder = example("shipping", "csharp")
    compile_csharp(folder / "Play.exe", *folder.glob("*.cs"))
    check_command(folder, "mono", "Play.exe")


def test_http(example, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = example("shipping", "python")
    with Server(folder / "opponent.json") as server, server.client() as client:
        check_twice(
            lambda: run(sys.executable, "play_http.py", server.url, cwd=folder).stdout,
            lambda: client.get("/players/p1").json()["profile"],
        )


@pytest.fixture
def love(need, tmp_path, monkeypatch):
    need(shutil.which("love") and shutil.which("xvfb-run"), "install LÖVE (Debian: love lua-dkjson xvfb)")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


def test_love(example, love):
    folder = example("love", "lua")
    check_twice(
        lambda: run("xvfb-run", "--auto-servernum", "love", ".", "--once", cwd=folder).stdout,
        (folder / "love" / "sparmate-example" / "profile.txt").read_text,
    )


def test_godot(example, need):
    need(*NEEDS["godot"])
    folder = example("godot", "gdscript", "addons/sparmate")
    check_twice(
        lambda: run_godot(folder, "--once").stdout,
        lambda: json.loads(next(folder.rglob("save.cfg")).read_text().partition("=")[2]),
    )
    for file in folder.glob("*.gd"):
        assert parser.parse(file.read_text()).children  # by the grammar of Godot 4


def test_a_web_page(example, need):
    need(CHROMIUM, "install Chromium")
    handler = partial(SimpleHTTPRequestHandler, directory=example("web", "js"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, chromium() as browser:
        Thread(target=server.serve_forever, daemon=True).start()
        page = new_page(browser)

        def play():
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            page.get_by_role("button").click()
            return page.locator("pre").text_content()

        try:
            check_twice(play, lambda: page.evaluate("localStorage.getItem('profile')"))
        finally:
            server.shutdown()


@pytest.mark.parametrize("name", ["love", "godot", "web"])
def test_each_engine_speaks_the_training_protocol(name, cli, need, request, tmp_path, monkeypatch):
    folder = shutil.copytree(ROOT / "examples" / name, tmp_path / name)
    if name == "love":
        request.getfixturevalue("love")
    else:
        need(*NEEDS["godot" if name == "godot" else "node"])
    if name == "godot":
        monkeypatch.setenv("HOME", str(tmp_path))
        for_this_godot(folder)
    (tmp_path / "few.txt").write_text("attack soldier 30\n")
    (tmp_path / "many.txt").write_text("attack soldier 30\nwhen time > 100: attack soldier 2\n")
    sides = tmp_path / "many.txt", tmp_path / "few.txt"
    outcome = cli("match", *sides, "--game", folder / "game.toml", "--games", 2, "--workers", 1, "--json")
    assert [game["winner"] for game in outcome.json["games"]] == ["a", "a"]


def for_this_godot(folder):
    """Godot 3 has other names for JSON, and needs another program to read its input."""
    game, engine = folder / "game.toml", folder / "engine.gd"
    game.write_text(game.read_text().replace('"godot"', json.dumps(GODOT)))
    if not os.environ.get("GODOT"):
        text = (
            engine.read_text().replace("JSON.parse_string", "parse_json").replace("JSON.stringify", "to_json")
        )
        reading = (
            'func read_line():\n\tvar out = []\n\tOS.execute("head", ["-n1"], true, out)\n\treturn out[0]\n'
        )
        engine.write_text(text.partition("func read_line")[0] + reading)


def test_the_manual_shows_the_examples_as_they_are():
    pages = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("shipping*.md"))
    shown = re.findall(r"\]\(\.\./(examples/\w+/[\w.]+)\):\n\n```\w+\n(.*?)```", pages, re.DOTALL)
    assert len(shown) >= 12
    for name, code in shown:
        assert code in (ROOT / name).read_text(encoding="utf-8"), name
