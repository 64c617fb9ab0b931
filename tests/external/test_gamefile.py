import json
import sys

import pytest

from sparmate.base.errors import InputError
from sparmate.games.external.gamefile import load_game_file
from sparmate.games.external.messages import Codec
from sparmate.games.load import describe_game, load_game, restore_game
from sparmate.games.protocol import Match
from sparmate.scripts.text import parse_script

FACTIONS = """\
command = "python 'my engine.py' --fast"
maps = ["Plain", "Cave"]
bots = ["Rusher"]
rivals = ["rusher@cave", "swarm"]
time_limit = 120
budget = 300

[scripts]
swarm = "build nest\\nattack wasp 4"

[rules]
units = { soldier = [], archer = ["mill"] }
buildings = { mill = [] }

[rival_rules]
units = { ant = [], wasp = ["nest"] }
buildings = { nest = [] }
"""

CARDS = """
from sparmate.games.protocol import GameInfo
from sparmate.scripts.declare import Phase, phases

class Card:
    def play(self): ...

class Cards:
    def __init__(self):
        self.info = GameInfo(name="cards", rules=phases([Phase(name="deal", numbers={"aces": (0, 4)})]))

    def play(self, matches): ...
"""


@pytest.fixture
def load(tmp_path):
    def write_and_load(text):
        (tmp_path / "war.toml").write_bytes(text.encode())
        return load_game(tmp_path / "war.toml")

    return write_and_load


def test_a_game_file_declares_everything(load, tmp_path):
    game = load(FACTIONS)
    assert (game.info.name, game.info.maps, game.info.budget) == ("war", ("Plain", "Cave"), 300)
    assert game.engine.command == (sys.executable, "my engine.py", "--fast")
    assert (game.engine.folder, game.engine.time_limit) == (str(tmp_path.resolve()), 120)


def test_each_faction_is_cut_into_tactics_by_its_own_rules(load):
    info = load(FACTIONS).info
    a, b = parse_script("attack soldier 2", info.rules), parse_script(info.scripts["swarm"], info.rules_b)
    sent = json.loads(Codec(info).play(5, Match(a, b, seat=1, seed=9)))
    assert (sent["id"], sent["map"], sent["seed"]) == (5, "Plain", 9)
    assert [player["side"] for player in sent["players"]] == ["b", "a"]
    assert sent["players"][0]["script"] == [
        {
            "state": "1",
            "next": "2",
            "genes": [{"verb": "build", "items": [{"name": "nest", "number": None}]}],
        },
        {"state": "2", "next": None, "genes": [{"verb": "attack", "items": [{"name": "wasp", "number": 4}]}]},
    ]


def test_a_game_file_is_remembered_by_path_and_never_by_command(load):
    game = load(FACTIONS)
    described = describe_game(game)
    assert "engine.py" not in json.dumps(described)
    assert restore_game(described).info == game.info


def test_typing_habits_change_nothing(load):
    typed = "\ufeff" + FACTIONS.replace("\n", "  \r\n").replace("units", "Units").replace("mill", "Mill")
    assert load(typed).info == load(FACTIONS).info


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("time_limit", "timelimit", ':5: timelimit: unknown key; did you mean "time_limit"'),
        ("= 120", "= 0", ":5: time_limit: should be greater than 0"),
        ("= 120", "= nan", ":5: time_limit"),
        ("python", "no-such-engine", ':1: command: no program "no-such-engine"'),
        ("python", "war.toml", "put its interpreter first"),
        ("python 'my engine.py' --fast", " ", ":1: command: name the program"),
        ("py'", "py", ":1: command: No closing quotation"),
        ("--fast", r"\u0000", ":1: command"),
        ('["nest"]', '["nets"]', ':16: rival_rules.units.wasp: .*did you mean "nest"'),
        ("wasp 4", "archer 4", ":9: scripts.swarm: line 2 of this script"),
        ("rusher@cave", "rusher@caev", ':4: rivals: "caev" is no map'),
        ("rusher@cave", "rushr", ':4: rivals: "rushr" is no bot or script'),
        ('["Rusher"]', '["Rusher", "Swarm"]', "a bot has this name too"),
        ('"Plain"', '"cave"', ':2: maps: "Cave" stands twice'),
    ],
)
def test_a_fault_names_its_line_and_cure(tmp_path, old, new, message):
    (tmp_path / "war.toml").write_text(FACTIONS.replace(old, new))
    with pytest.raises(InputError, match=message):
        load_game_file(tmp_path / "war.toml")


def test_a_python_game_is_told_from_its_helpers_that_play(tmp_path):
    (tmp_path / "cards.py").write_text(CARDS)
    assert load_game(tmp_path / "cards.py").info.name == "cards"
    (tmp_path / "vague.py").write_text(CARDS.replace("self.info", "self.about"))
    with pytest.raises(InputError, match="this file has Card, Cards"):
        load_game(tmp_path / "vague.py")
