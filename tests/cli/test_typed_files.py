"""Files as people save and mistype them, and the files to start from."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import TREE

import sparmate
from sparmate.base.errors import InputError
from sparmate.base.files import read_text
from sparmate.scripts.text import parse_script

EXAMPLES = Path(__file__).parents[2] / "examples"
SAVED_AS = ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"]
KINDS = {"rules": "mine.toml", "map": "mine.map", "script": "mine.txt", "mission": "raid.toml"}
OPPONENT = {
    "format": "sparmate-opponent",
    "version": 1,
    "states": {"1": [{"genes": ["workers 9", "attack soldier 4"], "name": "Zoë"}]},
}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(path, text, encoding):
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    Path(path).write_bytes((mark + text.replace("\n", "\r\n")).encode(encoding))


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), min_size=1),
    st.sampled_from(["utf-8", *SAVED_AS[:3]]),
)
def test_unicode_is_never_misread(tmp_path_factory, text, encoding):
    save(path := tmp_path_factory.getbasetemp() / "any.txt", text, encoding)
    assert read_text(path) == text


@pytest.mark.parametrize(
    "text", ["é", "# ñ\n", "# Größe", "# l’été…", "# 5 €", "# à 2°", "# <meta charset=koi8-r> é"]
)
def test_a_short_ansi_file_is_never_misread(text):
    save("short.txt", text, "cp1252")
    assert read_text("short.txt") == text


@pytest.mark.parametrize(("kind", "name"), KINDS.items())
def test_a_new_file_is_sound_however_it_is_saved_and_is_never_overwritten(cli, kind, name):
    assert cli("new", kind, name, "--json").json["path"] == name
    clean, text = cli("check", name, "--json").json, Path(name).read_text(encoding="utf-8")
    assert (clean["kind"], clean["warnings"], text[0]) == (kind, [], "#")
    for encoding in SAVED_AS:
        save(name, f"# Café\n{text}", encoding)
        assert cli("check", name, "--json").json == clean
    assert cli("new", kind, name).status == 2
    assert read_text(name).startswith("# Café")


@pytest.mark.parametrize("encoding", SAVED_AS)
def test_opponents_and_games_are_read_however_they_are_saved(encoding):
    save("mine.json", json.dumps(OPPONENT, ensure_ascii=False), encoding)
    assert sparmate.runtime.load("mine.json").begin().choose("1").genes
    sparmate.export("mine.json", "python", "out")
    assert sparmate.runtime.read_opponent("out").tactics[0].name == "Zoë"
    for file in (EXAMPLES / "blotto.py", EXAMPLES / "duel" / "game.toml"):
        save(file.name, f"# Café\n{file.read_text(encoding='utf-8')}", encoding)
        assert sparmate.load_game(file.name).info == sparmate.load_game(file).info


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        (r'command = "python C:\Users\me\duel.py"', "single quotes"),
        (r'command = ["python", "C:\temp\bots.py"]', "single quotes"),
        (r'command = ["bin\run.exe"]', "single quotes"),
        ("command = [“python”, “duel.py”]\n", "curly quotes"),
        ("name =\N{NO-BREAK SPACE}1\n", "no-break space"),
        ("```toml\nname = 1\n```\n", "backticks"),
        ('name = "duel”\n', "curly quotes"),
        ('name = "a “fine” name" # “fine”\nbots = 1 2 # “fine”\n', "Expected newline"),
        ("[start]\ngold = 5\n[units.soldier]\nhp = 5\n", 'engine = "skirmish"'),
    ],
)
def test_slips_in_toml_get_their_cure(cli, text, cure):
    Path("mine.toml").write_text(text, encoding="utf-8")
    for outcome in (cli("check", "mine.toml"), cli("train", "--game", "mine.toml")):
        assert outcome.status == 2 and cure in outcome.err


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("{“states”: {}}", "curly quotes"),
        (r'{"states": "C:\Users"}', "Windows path"),
        ('{"a": [1,\n]}', "comma"),
        ("// mine\n{}", "comments"),
    ],
)
def test_slips_in_json_get_their_cure(cli, text, cure):
    Path("mine.json").write_text(text, encoding="utf-8")
    assert cure in cli("check", "mine.json").err


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("build 2 barracks", 'build takes no number; write "build barracks", a line for each one'),
        ("build barracks x2", 'write "build barracks", a line for each one'),
        ("build 2 mills", 'write "build mill"'),
        ("attack 6 soldiers", 'write "attack soldier 6"'),
        ("attack soldier x6", 'write "attack soldier 6"'),
        ("attack with 6 soldiers and 4 archers", 'write "attack soldier 6, archer 4"'),
        ("defend 3 dragons", "flyer"),
        ("attack 6000 soldiers", 'like "attack soldier \\d+"'),
    ],
)
def test_a_count_in_the_wrong_place_gets_a_cure_that_works(line, cure):
    with pytest.raises(InputError, match=f"{cure}$"):
        parse_script(line, TREE)


@pytest.mark.parametrize("command", ["check", "export --to lua --out out", "spar --against balanced"])
def test_an_opponent_with_an_unknown_unit_fails_everywhere(cli, command):
    Path("mine.json").write_text(json.dumps(OPPONENT).replace("soldier", "dragon"))
    name, *options = command.split()
    outcome = cli(name, "mine.json", *options)
    assert outcome.status == 2 and '"dragon" is no name that attack takes' in outcome.err


def test_an_opponent_for_another_game_can_say_so():
    Path("mine.json").write_text(
        json.dumps(OPPONENT | {"game": {"name": "mine"}}).replace("soldier", "dragon")
    )
    assert sparmate.check("mine.json").warnings and sparmate.export("mine.json", "lua", "out").files


def test_an_opponent_or_its_folder_is_a_side_in_a_match():
    Path("run").mkdir()
    Path("run/opponent.json").write_text(json.dumps(OPPONENT))
    Path("same.txt").write_text("workers 9\nattack soldier 4")

    def ends(a, b):
        return [(result.winner, result.cycles) for _, result in sparmate.match(a, b, games=2).games]

    assert ends("run", "balanced") == ends("same.txt", "balanced")
    assert ends("balanced", "run/opponent.json@open") == ends("balanced", "same.txt@open")


def test_the_rivals_rules_count_beside_a_game_object():
    text = sparmate.new("rules", "orcs.toml").path.read_text(encoding="utf-8")
    Path("orcs.toml").write_text(text.replace("soldier", "grunt"), encoding="utf-8")
    assert "grunt" in sparmate.load_game(sparmate.Skirmish(), "orcs.toml").info.rules_b.verbs["attack"].names
    with pytest.raises(InputError, match="only Skirmish"):
        sparmate.load_game(sparmate.load_game(EXAMPLES / "blotto.py"), "orcs.toml")


def test_an_opponent_holds_no_path_and_still_finds_its_game(tmp_path, monkeypatch):
    monkeypatch.setenv("SPARMATE_CACHE", str(tmp_path / "cache"))
    Path("project").mkdir()
    shutil.copy(EXAMPLES / "blotto.py", "project")
    run = sparmate.train(game="project/blotto.py", budget=20, out="project/runs/first")
    assert "project" not in run.opponent.read_text()
    assert sparmate.match(shutil.copy(run.opponent, "copy.json"), "even").games
    Path("project").rename("moved")
    assert sparmate.match("moved/runs/first", "even").games


def test_a_path_that_the_console_cannot_show_is_printed_with_escapes(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = subprocess.run([sys.executable, "-m", "sparmate", "new", "script", "弓.txt"], capture_output=True)
    assert done.returncode == 0 and rb"\u5f13.txt" in done.stdout
