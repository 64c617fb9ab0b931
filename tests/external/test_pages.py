"""The examples on the pages about a game of one's own."""

import json
import re
from pathlib import Path

import pytest
from manual import Page

from sparmate.games.external.gamefile import load_game_file
from sparmate.games.external.messages import Codec
from sparmate.games.load import load_game
from sparmate.games.protocol import GameInfo, Match
from sparmate.scripts.declare import Phase, phases
from sparmate.scripts.text import parse_script


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_tutorial():
    page = Page("your-game.md")
    page.run_commands("new game")
    text = Path("pig/game.toml").read_text()
    Path("pig/four.toml").write_text(text.replace("players = 2 ", "players = [2, 4] "))
    page.save("auction.py", "python", having="class Auction")
    page.run_commands(
        new=None, train="--budget 150 --workers 1", spar="--games 4 --runs 1", match="--games 4"
    )
    assert load_game("pig").info.name == "pig"
    page.save("pig/shown.toml", "toml")
    rules = load_game_file("pig/shown.toml").info.rules
    assert rules == load_game_file("pig/game.toml").info.rules
    assert len(parse_script(page.blocks("text", having="bank")[0].text, rules)) == 4


def test_the_starter_conforms_under_any_name(cli):
    path = "-Mein Spiel ä.toml"
    written = cli("new", "game", f"./{path}", "--json").json["path"]
    assert cli("check", f"./{written}", "--json").json["warnings"] == []
    assert cli("new", "game", f"./{path}").status == 2


@pytest.mark.filterwarnings("error")
def test_the_game_files():
    page, games = Page("game-file.md"), []
    for block in page.blocks("toml"):
        Path("game.toml").write_text('command = ["python"]\n' * ("command" not in block.text) + block.text)
        games.append(load_game_file("game.toml"))
    rules = games[0].info.rules
    assert rules.settings(parse_script(page.blocks("text")[0].text, rules)) == {
        "squad": 12,
        "share.1tnk": 0.25,
        "expand": False,
        "reserve": 500,
        "buy": ("smithy", "gold", "silver"),
    }


def test_each_knob_reaches_an_engine_as_the_protocol_says():
    page = Page("protocol.md")
    choices = {"squad": [4, 8], "aim": ["player"], "expand": [True, False]}
    rules = phases(
        [Phase(name="all", numbers={"risk": (0.0, 1.0)}, choices=choices, orders={"buy": ["gold", "silver"]})]
    )
    rows = re.findall(r'\| `([^`]+)` \| `(\{"verb".*)` \|', page.path.read_text(encoding="utf-8"))
    assert len(rows) == 5
    for line, shown in rows:
        script = parse_script(line, rules)
        message = json.loads(Codec(GameInfo(name="toy", rules=rules)).play(1, Match(script, ())))
        (gene,) = message["players"][0]["script"][0]["genes"]
        assert json.dumps(gene) == shown
        assert json.dumps(page.run_python("gene.get", gene=gene)["value"]) == json.dumps(script[0].value)
