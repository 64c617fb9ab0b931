"""The commands, unchanged, on games that are not ours."""

import json
import signal
import subprocess
import sys
from pathlib import Path
from random import Random

import psutil
import pytest
from external.processes import LONG_ENOUGH, alive

from sparmate.api.sparring import spar
from sparmate.games.load import open_game
from sparmate.games.protocol import Bot, Match
from sparmate.scripts.drawing import random_script

EXAMPLES = Path(__file__).parents[2] / "examples"
DUEL = EXAMPLES / "duel" / "game.toml"

FACTIONS = """
[rules]
units = { soldier = [], archer = ["mill"] }
buildings = { mill = [] }

[rival_rules]
units = { ant = [], wasp = ["nest"] }
buildings = { nest = [] }
"""


def wins(game, side, rivals, games):
    matches = [Match(side, rival, seat=n % 2, seed=n) for rival in rivals for n in range(games)]
    return sum(result.winner == "a" for result in game.play(matches)) / len(matches)


@pytest.mark.parametrize("file", [DUEL, EXAMPLES / "blotto.py"])
def test_the_examples_conform(cli, file):
    assert cli("check", file, "--json").json["warnings"] == []


def test_the_duel_is_short_and_its_bots_beat_each_other_in_a_circle():
    assert sum(len(file.read_text().splitlines()) for file in (DUEL, DUEL.with_name("duel.py"))) < 150
    with open_game(DUEL) as game:
        for winner, loser in (("swarm", "burn"), ("burn", "control"), ("control", "swarm")):
            assert wins(game, Bot(winner), [Bot(loser)], 100) > 0.55


def test_the_trained_duellist_beats_the_best_of_100_random_scripts(cli, tmp_path):
    options = ["--budget", 6000, "--no-reactions", "--out", tmp_path, "--workers", 1]
    assert cli("train", "--game", DUEL, *options).status == 0
    with open_game(DUEL) as game:
        scripts = [random_script(game.info.rules, Random(seed)) for seed in range(100)]
        best = max(scripts, key=lambda script: wins(game, script, scripts[::7], 2))
    assert spar(tmp_path, [best], runs=3, workers=1).win_rate >= 0.6


def test_factions_and_several_maps_in_one_run(cli, faulty, tmp_path):
    path, out = faulty("none", tables=FACTIONS, maps=["plain", "cave"]).path, tmp_path / "run"
    options = ["--map", "plain", "--map", "cave", "--budget", 300, "--out", out, "--workers", 1]
    assert cli("train", "--game", path, *options, "--json").json["matches"] > 200
    stored = (out / "opponent.json").read_text()
    assert json.loads(stored)["maps"] == ["plain", "cave"]
    assert "soldier" in stored
    assert "wasp" not in json.dumps(json.loads(stored)["states"])
    assert "faulty_engine" not in stored


def test_a_run_stops_with_the_last_words_and_resumes_as_if_nothing_had_happened(
    cli, faulty, tmp_path, monkeypatch
):
    def train(out):
        path = faulty("tires", bots=["two"], time_limit=100).path
        return cli(
            "train", "--game", path, "--budget", 200, "--out", tmp_path / out, "--workers", 1, "--json"
        )

    stopped = train("resumed")
    assert stopped.status == 1
    assert "out of mana" in stopped.err
    monkeypatch.setenv("RESTED", "yes")
    assert train("resumed").json["matches_reused"] > train("whole").json["matches_reused"]
    assert len({(tmp_path / out / "opponent.json").read_text() for out in ("resumed", "whole")}) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_or_a_request_to_end_leaves_no_process_behind(faulty, tmp_path, stop):
    game = faulty("family", start_limit=LONG_ENOUGH, time_limit=LONG_ENOUGH)
    options = ["--game", game.path, "--out", tmp_path / "run", "--workers", "2"]
    # A test run in the background ignores Ctrl-C, and so would its children.
    main = (
        "from signal import *; signal(SIGINT, default_int_handler); from sparmate.cli.main import *; main()"
    )
    run = psutil.Popen([sys.executable, "-c", main, "train", *options], stderr=subprocess.PIPE, text=True)
    while not list(tmp_path.glob("*.child")):
        with pytest.raises(psutil.TimeoutExpired):
            run.wait(0.05)
    family = run.children(recursive=True)
    run.send_signal(stop)
    assert "Traceback" not in run.communicate(timeout=LONG_ENOUGH)[1]
    assert len(family) >= 2
    assert not any(alive(member.pid) for member in family)
