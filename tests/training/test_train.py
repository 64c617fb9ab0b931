import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
import zstandard
from toys import Hands

from sparmate.api.training import train
from sparmate.base.errors import InputError
from sparmate.games.skirmish.game import packaged


def files_of(folder):
    return {
        str(p.relative_to(folder)): p.read_bytes()
        for p in folder.rglob("*")
        if p.suffix in (".json", ".txt", ".zst")
    }


def lines_of(cell):
    opening, *reactions = cell.split(" | ")
    return "\n".join([*opening.split("; "), *reactions])


def rows_of(folder):
    with zstandard.open(folder / "matches.csv.zst", "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_main_job_on_one_worker_and_on_two(cli, tmp_path, method):
    runs = [
        cli(
            "train", "--budget", 400, "--method", method, "--workers", n, "--out", tmp_path / str(n), "--json"
        ).json
        for n in (1, 2)
    ]
    assert files_of(tmp_path / "1") == files_of(tmp_path / "2")
    assert runs[0]["matches_reused"] == 0 < runs[0]["seconds"]
    rows = rows_of(tmp_path / "1")
    assert 300 < len(rows) == runs[0]["matches"] <= 400
    assert {row["seat"] for row in rows} == {"0", "1"}
    assert "<svg" in (tmp_path / "1" / "report.html").read_text(encoding="utf-8")
    for path in [
        tmp_path / "1" / "opponent.json",
        tmp_path / "1" / "run.json",
        *tmp_path.glob("1/scripts/*"),
    ]:
        assert cli("check", path, "--json").json["ok"]


def test_a_row_of_the_log_can_be_played_again(tmp_path):
    from sparmate.games.protocol import Match
    from sparmate.games.skirmish.game import Skirmish
    from sparmate.scripts.text import parse_script

    train(budget=30, out=tmp_path)
    row = rows_of(tmp_path)[-1]
    game = Skirmish()
    a, b = (parse_script(lines_of(row[key]), game.info.rules) for key in ("script_a", "script_b"))
    (result,) = game.play([Match(a, b, row["map"], int(row["seat"]), int(row["seed"]))])
    assert (result.cycles, result.winner == "a") == (int(row["cycles"]), row["outcome"] == "won")


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("stop", [5, 333, 1100])
def test_a_stopped_run_resumes_to_the_same_files(tmp_path, method, stop):
    def interrupt(task, done, total):
        if done >= stop:
            raise KeyboardInterrupt

    options = {"game": Hands(), "budget": 1200, "method": method}
    train(out=tmp_path / "whole", **options)
    with pytest.raises(KeyboardInterrupt):
        train(out=tmp_path / "broken", progress=interrupt, **options)
    assert train(out=tmp_path / "broken", **options).matches_reused >= stop
    assert files_of(tmp_path / "broken") == files_of(tmp_path / "whole")


def test_a_killed_run_resumes_and_shuts_others_out_meanwhile(cli, tmp_path):
    arguments = ["train", "--budget", "1500", "--json", "--out"]
    cli(*arguments, tmp_path / "whole")
    halting = (
        "import sys, sparmate\n"
        "halt = lambda task, done, total: done > 700 and input('halted\\n')\n"
        "sparmate.train(budget=1500, out=sys.argv[1], progress=halt)"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", halting, tmp_path / "killed"], **pipes) as child:
        assert child.stdout.readline() == "halted\n"
        second = cli(*arguments, tmp_path / "killed")
        child.kill()
    assert second.status == 1 and "another command" in second.err
    assert cli(*arguments, tmp_path / "killed").json["matches_reused"] > 700
    assert files_of(tmp_path / "killed") == files_of(tmp_path / "whole")
    assert not list(tmp_path.rglob("*.tmp"))


def test_edits_to_the_opponent_outlive_reruns(tmp_path):
    first = train(game=Hands(), budget=500, out=tmp_path)
    edited = first.opponent.read_text() + "\n"
    first.opponent.write_text(edited)
    again = train(game=Hands(), budget=300, out=tmp_path)
    assert again.matches == again.matches_reused == first.matches
    assert first.opponent.read_text() == edited
    longer = train(game=Hands(), budget=1000, out=tmp_path)
    assert longer.matches > first.matches and longer.matches_reused > 0.75 * first.matches
    assert [path.read_text() for path in tmp_path.glob("opponent-edited-*.json")] == [edited]


@pytest.mark.parametrize(
    ("option", "word"),
    [
        ("--seed 1", "seed"),
        ("--map open", "maps"),
        ("--method paper", "method"),
        ("--against balanced", "rivals"),
    ],
)
def test_another_run_is_refused_and_overwrites_nothing(cli, tmp_path, option, word):
    train(budget=20, out=tmp_path)
    before = files_of(tmp_path)
    refused = cli("train", "--budget", 40, "--out", tmp_path, *option.split())
    assert refused.status == 2 and word in refused.err
    assert files_of(tmp_path) == before


def test_a_strangers_opponent_is_not_overwritten(tmp_path):
    (tmp_path / "opponent.json").write_text("mine")
    with pytest.raises(InputError, match="would be lost"):
        train(game=Hands(), out=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["opponent.json"]


def test_without_out_it_picks_a_folder_that_fits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [train(game=Hands(), budget=50, seed=seed).folder for seed in (0, 1, 0)]
    assert folders == [Path("runs/hands"), Path("runs/hands-2"), Path("runs/hands")]


def test_two_factions_train_on_two_maps(cli, tmp_path):
    (tmp_path / "orcs.toml").write_text(packaged("rules.toml").replace("soldier", "grunt"))
    arguments = ["--rival-game", tmp_path / "orcs.toml", "--map", "small", "open", "--out", tmp_path / "run"]
    assert cli("train", "--budget", 400, *arguments).status == 0
    rows = rows_of(tmp_path / "run")
    assert {row["map"] for row in rows} == {"small", "open"}
    assert any("grunt" in row["script_b"] for row in rows)
    assert not any("grunt" in row["script_a"] or "soldier" in row["script_b"] for row in rows)
    assert "grunt" not in json.dumps(json.loads((tmp_path / "run" / "opponent.json").read_text())["states"])
