import subprocess
import sys

import pytest

from sparmate.api.training import train
from sparmate.games.skirmish.game import packaged


def test_match_alternates_seats_and_repeats_by_seed(cli):
    arguments = ["match", "Balanced", "soldier-rush@open", "--games", 4, "--json"]
    games = cli(*arguments).json["games"]
    assert [(game["seat"], game["map"]) for game in games] == [(0, "open"), (1, "open")] * 2
    assert all(game["mean_units"] > 8 and len(game["first_attack"]) == 2 for game in games)
    assert (
        cli(*arguments, "--workers", 1).json["games"] == games != cli(*arguments, "--seed", 1).json["games"]
    )


@pytest.mark.parametrize("method", ["default", "paper"])
def test_evolve_writes_a_script_that_beats_a_weak_rival(cli, tmp_path, method):
    (tmp_path / "weak.txt").write_text("workers 2\nattack soldier 1\n")
    arguments = ["--against", tmp_path / "weak.txt", "--out", tmp_path / "counter.txt", "--method", method]
    found = cli("evolve", *arguments, "--budget", 300, "--json").json
    assert found["matches"] <= 300 and found["win_rate"] >= 0.7
    games = cli("match", tmp_path / "counter.txt", tmp_path / "weak.txt", "--games", 10, "--json").json[
        "games"
    ]
    assert sum(game["winner"] == "a" for game in games) >= 7


def test_evolve_beats_a_weak_frozen_opponent(cli, tmp_path):
    opponent = train(budget=20, out=tmp_path).opponent
    assert cli("evolve", "--against", opponent, "--budget", 600, "--json").json["win_rate"] > 0.5


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("match balanced soldier-rsh", 'did you mean "soldier-rush"'),
        ("match balanced balanced --map larg", 'did you mean "large"'),
        ("match balanced@open balanced@large", "different maps"),
        ("match balanced balanced --games 0", "games must be from 1"),
        ("match balanced balanced --seed -1", "seed must be from 0"),
        ("match balanced balanced --workers 0", "workers must be from 1"),
        ("match balanced balanced --game skirmsh", 'did you mean "skirmish"'),
        ("match balanced balanced --games many", "many"),
        ("train --budget 0", "budget"),
        ("evolve --against balanced --out .", "not a regular file"),
        ("check nothing.txt", "nothing.txt: cannot read"),
        ("trian", "train"),
    ],
)
def test_bad_input_is_status_2_with_a_cause(cli, tmp_path, monkeypatch, line, words):
    monkeypatch.chdir(tmp_path)
    outcome = cli(*line.split())
    assert (outcome.status, outcome.out) == (2, "") and words in outcome.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("source", "name", "kind"),
    [
        ("balanced.txt", "mine.txt", "script"),
        ("open.map", "mine.map", "map"),
        ("open.map", "mine.txt", "map"),
        ("rules.toml", "mine.toml", "rules"),
    ],
)
def test_check_tells_a_files_kind(cli, tmp_path, source, name, kind):
    (tmp_path / name).write_text(packaged(source), encoding="utf-8")
    assert cli("check", tmp_path / name, "--json").json["kind"] == kind


def test_help_loads_nothing_heavy():
    code = "import sys; from sparmate.cli.main import run; run(['--help']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "sparmate.cli.commands.train" in loaded
    assert not {"numpy", "numba", "pydantic", "fastapi"} & set(loaded)
