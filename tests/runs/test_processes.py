"""A game that is a Python class gets processes, wherever it was defined, and gives the same results."""

import os
import subprocess
import sys
import threading

import psutil
import pytest
from external.processes import LONG_ENOUGH, alive
from toys import Hands

from sparmate.base.errors import SparmateError
from sparmate.games.protocol import Bot, Match, Result
from sparmate.runs import processes
from sparmate.training.matches.arena import Arena, open_workers

MATCHES = [Match(Bot("rocky"), Bot("rocky"), seed=seed) for seed in range(40)]

UNGUARDED = """
import os, sys, time, sparmate

class Slow:
    rules = sparmate.phases([sparmate.Phase(name="p", numbers={"n": (0, 1)})])
    info = sparmate.GameInfo(name="slow", rules=rules, bots=("bot",))

    def play(self, matches):
        time.sleep(0.01)
        if os.getpid() != COMMAND:
            print("in a worker", flush=True)
            time.sleep(600)
        return [sparmate.Result("a") for _ in matches]

COMMAND = os.getpid()
print("started", flush=True)
sparmate.match("bot", "bot", game=Slow(), games=6000, workers=2)
"""


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr(processes, "_START_AFTER", 0)
    monkeypatch.setattr(processes, "_LEAST_PACE", 0)


def settled(game):
    """The results of matches that were played once the executor had chosen."""
    with open_workers(game, 2, None) as executor:
        arena = Arena(game, executor)
        arena.play(MATCHES[:2])
        if executor._proof:
            executor._proof.exception(LONG_ENOUGH)
        arena.play(MATCHES[:2])
        return arena.play(MATCHES[2:])


def test_a_class_in_a_function_plays_in_processes_which_close_it(tmp_path):
    class Placed(Hands):
        def play(self, matches):
            (tmp_path / f"{os.getpid()}.played").touch()
            return super().play(matches)

        def close(self):
            (tmp_path / f"{os.getpid()}.closed").touch()

    assert settled(Placed()) == Hands().play(MATCHES[2:])
    workers = {int(path.stem) for path in tmp_path.glob("*.played")} - {os.getpid()}
    assert workers and workers <= {int(path.stem) for path in tmp_path.glob("*.closed")}
    assert not any(map(alive, workers))


def test_a_game_that_cannot_be_sent_stays_on_threads():
    game = Hands()
    game.lock = threading.Lock()
    assert settled(game) == Hands().play(MATCHES[2:])


def test_a_game_that_plays_otherwise_in_a_process_stays_on_threads(monkeypatch):
    monkeypatch.setattr(Hands, "_one", lambda self, match: Result(None))
    assert settled(Hands()) == [Result(None)] * 38


def test_a_process_that_dies_is_an_error_and_no_loss():
    class Fatal(Hands):
        def play(self, matches):
            if matches[0].seed > 1:
                os._exit(1) if os.getpid() != command else pytest.fail("it stayed on threads")
            return super().play(matches)

    command = os.getpid()
    with pytest.raises(SparmateError, match="has died"):
        settled(Fatal())


def test_a_script_without_a_main_guard_runs_once_and_its_workers_end_when_it_is_killed(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {"SPARMATE_CACHE": str(tmp_path)}
    with psutil.Popen([sys.executable, tmp_path / "script.py"], env=environment, **pipes) as script:
        said = script.stderr.readline()
        script.kill()
        assert "in a worker" in said
        assert (
            script.communicate(timeout=LONG_ENOUGH)[0] == "started\n"
        )  # the pipes close with the last worker
