"""The `export` command."""

import json
from pathlib import Path

import pytest
from export.hosts import LuaHost
from export.vectors import sample_data

from sparmate import runtime
from sparmate.games.load import load_game
from sparmate.scripts.text import parse_script
from sparmate.training.league.mining import paper_opponent


@pytest.mark.parametrize(
    ("target", "names"),
    [
        ("lua", ["sparmate.lua", "sparmate_opponent.lua"]),
        ("csharp", ["Sparmate.cs", "SparmateOpponent.json"]),
        ("js", ["sparmate.mjs", "sparmate_opponent.mjs", "sparmate.d.mts", "sparmate_opponent.d.mts"]),
        ("gdscript", ["sparmate.gd", "sparmate_opponent.gd", "sparmate_core.gd", "sparmate_json.gd"]),
    ],
)
def test_it_writes_a_run_time_and_data_in_ascii(cli, tmp_path, target, names):
    (tmp_path / "opponent.json").write_text(json.dumps(sample_data("default")))
    for source in (tmp_path / "opponent.json", tmp_path):
        files = cli("export", source, "--to", target, "--out", tmp_path / "out", "--json").json["files"]
        assert files == [str(tmp_path / "out" / name) for name in names]
        assert all(Path(file).read_bytes().isascii() for file in files)


def test_a_script_becomes_an_opponent_that_plays_just_that(cli, tmp_path):
    (tmp_path / "calm.txt").write_text("Workers 9\nbuild mill\ndefend archer 2\nbuild smithy\n")
    assert cli("export", tmp_path / "calm.txt", "--to", "lua", "--out", tmp_path).status == 0
    lua = LuaHost("lua51").execute
    played = lua(
        b"""return function(sparmate, data)
          local opponent = sparmate.load(data)
          local game, state, lines = opponent:begin(), opponent.start, {}
          while state do
            local choice = game:choose(state)
            for _, gene in ipairs(choice.genes) do lines[#lines + 1] = gene.text end
            state = choice.next
          end
          return table.concat(lines, "; ")
        end"""
    )(*(lua((tmp_path / name).read_bytes()) for name in ("sparmate.lua", "sparmate_opponent.lua")))
    assert played == b"workers 9; build mill; defend archer 2; build smithy"


@pytest.mark.parametrize("command", [["export", "--to", "lua", "--out", "out"], ["serve", "--port", "0"]])
def test_an_illegal_edit_is_not_shipped(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    game, path = load_game(), Path("opponent.json")
    runtime.write_opponent(
        paper_opponent(game, [], [parse_script("attack soldier 4", game.info.rules)]), path
    )
    path.write_text(path.read_text().replace("attack soldier 4", "attack knight 4", 1))
    outcome = cli(command[0], path, *command[1:])
    assert outcome.status == 2
    assert outcome.err.startswith("opponent.json:")
    assert "knight needs" in outcome.err
    assert list(Path().iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", None, "cannot read"),
        ("a.txt", None, "no such file"),
        ("a.json", '{"format": "sparmate-opponent", ', "cut off"),
        ("a", '{"format": "sparmate-profile"}', "no Sparmate opponent"),
        ("a.txt", "attack dragon 1", "a.txt:1"),
        ("SparmateOpponent.json", json.dumps(sample_data("paper")), "would overwrite"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_writes_nothing(cli, tmp_path, name, text, cause):
    if text:
        (tmp_path / name).write_text(text)
    outcome = cli("export", tmp_path / name, "--to", "csharp", "--out", tmp_path)
    assert outcome.status == 2
    assert cause in outcome.err
    assert [file.read_text() for file in tmp_path.iterdir()] == ([text] if text else [])


@pytest.mark.parametrize("target", ["lua", "wargus"])
def test_a_script_is_checked_against_the_game_that_is_named(cli, tmp_path, target):
    (script := tmp_path / "rush.txt").write_text("attack soldier 4\n")
    arguments = ["export", script, "--to", target, "--out", tmp_path / "out", "--seed", 1, "--workers", 1]
    outcome = cli(*arguments, "--game", Path(__file__).parents[2] / "examples" / "blotto.py")
    assert outcome.status == 2 and "rush.txt:1" in outcome.err and not (tmp_path / "out").exists()
    assert cli(*arguments, "--game", "skirmish").status == 0


def test_a_python_export_replaces_only_its_own_copy_of_an_opponent(cli, tmp_path):
    run, game, script = tmp_path / "run", tmp_path / "game", tmp_path / "rush.txt"
    run.mkdir()
    (run / "opponent.json").write_text(trained := json.dumps(sample_data("default")))
    script.write_text("attack soldier 4\n")

    def status(source, out):
        return cli("export", source, "--to", "python", "--out", out).status

    assert [status(script, game), status(run, game)] == [0, 0]
    assert runtime.read_opponent(game) == runtime.read_opponent(run)
    assert [status(script, run), status(run, run), status(script, run)] == [2, 0, 2]
    assert (run / "opponent.json").read_text() == trained and (run / "sparmate_runtime.py").exists()
    (game / "opponent.json").write_text(trained)  # as an edit would
    assert status(script, game) == 2
