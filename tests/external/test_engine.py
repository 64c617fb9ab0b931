"""The pool of engine processes, against an engine that fails in each way on request."""

import logging
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from external.processes import LONG_ENOUGH, alive

from sparmate.base.errors import InputError, SparmateError
from sparmate.games.external import engine, process
from sparmate.games.external.process import TRIES, EngineError, clock
from sparmate.games.protocol import Bot, Match, Points, Step
from sparmate.scripts.genes import split_gene

LONG = tuple(map(split_gene, ["workers 5", "build mill", "attack soldier 6, archer 4"]))
SHORT = LONG[:1]
MATCH = Match(LONG, SHORT)


def started(folder, kind="pid"):
    return [int(file.stem) for file in folder.glob(f"*.{kind}")]


def eventually(condition):
    deadline = time.monotonic() + LONG_ENOUGH
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def all_gone(folder):
    return not any(map(alive, started(folder) + started(folder, "child")))


class Asked:
    def __init__(self):
        self.states = []

    def choose(self, state, observation):
        self.states.append(state)
        return LONG[:2] if state == "1" else LONG[2:]


def test_seats_are_translated_to_sides_and_one_process_plays_all(faulty, tmp_path):
    game = faulty("none", bots=["two"])
    matches = [
        MATCH,
        MATCH._replace(seat=1),
        Match(SHORT, Bot("two"), seat=1),
        Match(SHORT, SHORT, seed=1007),
    ]
    results = game.play(matches)
    assert [result.winner for result in results] == ["a", "a", "b", None]
    assert (results[1].a.points, results[1].b.points) == (Points(3, 1), Points(1, 0))
    assert results[3].cycles == 7
    assert len(started(tmp_path)) == 1


def test_threads_get_their_own_results(faulty, tmp_path):
    game = faulty("none")
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda seed: game.play([MATCH._replace(seed=seed)])[0], range(200)))
    assert [result.cycles for result in results] == list(range(200))
    assert len(started(tmp_path)) <= 3


def test_banners_are_logged_and_skipped(faulty, caplog):
    with caplog.at_level(logging.DEBUG, "sparmate.engine"):
        assert faulty("banners").play([MATCH])[0].winner == "a"
    assert "Engine 1.0" in caplog.text


@pytest.mark.parametrize("fault", ["crash", "hang", "wrong-id", "error"])
def test_a_failed_match_is_played_again_and_is_no_loss(faulty, tmp_path, fault):
    assert faulty(fault, 1).play([MATCH])[0].winner == "a"
    assert sorted(map(alive, started(tmp_path))) == [False, True]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("crash", "exit status 1. That was try 3 of 3. Its last words:\n  . out of mana"),
        ("error", "no such map"),
        ("wrong-id", 'copy "id"'),
        ("named-winner", 'winner: should be a seat, counted from 0 .* not "a"'),
        ("true-winner", "not true"),
        ("nan", r"players\[0\].points\[0\]: should be a finite number"),
        ("misspelt", 'did you mean "cycles"'),
        ("wrong-state", 'unknown state "99"'),
        ("repr", "JSON library"),
        ("javascript", "JSON library"),
        ("aborts", r"signal 15 \(Terminated|exit status 15"),
        ("pretty", "on one line"),
    ],
)
def test_an_engine_that_keeps_failing_stops_the_run(faulty, tmp_path, fault, words):
    with pytest.raises(EngineError, match=words):
        faulty(fault).play([MATCH])
    assert len(started(tmp_path)) == TRIES
    assert all_gone(tmp_path)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("unflushed", "never flushed"),
        ("unflushed-result", "never flushed"),
        ("no-line-end", "line end"),
        ("mute", "must first print"),
        ("version", '"protocol": 1'),
    ],
)
def test_silence_is_diagnosed(faulty, monkeypatch, fault, words):
    monkeypatch.setattr(process, "_GRACE", LONG_ENOUGH)  # each of these exits when its input ends
    with pytest.raises(EngineError, match=words):
        faulty(fault).play([MATCH])


def test_the_time_limit_holds_by_the_real_clock(faulty, monkeypatch):
    game = faulty("family", time_limit=0.01, start_limit=LONG_ENOUGH)
    for module in (engine, process):
        monkeypatch.setattr(module, "clock", clock)
    monkeypatch.setattr(process, "_GRACE", 0)
    with pytest.raises(EngineError, match=r"no result within 0\.01 s"):
        game.play([MATCH])


def test_an_answer_that_is_waiting_is_not_late(tmp_path):
    running = process.Process([sys.executable, "-S", "-c", 'print(\'{"sparmate": "ready"}\')'], tmp_path, {})
    assert eventually(lambda: not running.running)
    assert running.receive(deadline=-1) == {"sparmate": "ready"}


def test_null_stands_for_a_key_that_is_left_out_and_a_state_may_be_a_number(faulty):
    result = faulty("nulls").play([MATCH])[0]
    assert (result.winner, result.cycles, result.a.steps, result.b.steps) == ("a", 0, (), (Step("1"),))


def test_an_engine_that_often_fails_does_not_flood_the_log(faulty, caplog):
    assert len(faulty("one-match").play([MATCH] * 15)) == 15
    assert len(caplog.messages) == 10
    assert "failed 10 times" in caplog.messages[-1]


def test_a_full_pipe_does_not_block_the_deadline(faulty):
    huge = LONG[:2] + LONG[2:] * 998
    assert faulty("deaf", 1).play([Match(huge, SHORT)])[0].winner == "a"


def test_a_policy_is_asked_once_for_each_state_even_if_the_match_is_played_again(faulty):
    policy = Asked()
    result = faulty("crash", 1, interactive=True).play([Match(policy, SHORT, seat=1, detail=True)])[0]
    assert policy.states == ["1", "2"]
    assert result.winner == "a"
    assert result.a.steps == (Step("1", seen={"soldier": 4}), Step("2", seen={"soldier": 4}))


def test_asking_twice_is_a_breach(faulty):
    with pytest.raises(EngineError, match="asked twice"):
        faulty("asks-twice", interactive=True).play([Match(Asked(), SHORT)])


def test_sides_that_the_game_lacks_start_no_engine(faulty, tmp_path):
    game = faulty("none", bots=["rusher"])
    with pytest.raises(InputError, match='did you mean "rusher"'):
        game.play([Match(LONG, Bot("rushr"))])
    with pytest.raises(InputError, match="not interactive"):
        game.play([Match(Asked(), LONG)])
    assert not started(tmp_path)


def test_close_ends_children_and_grandchildren_and_queued_work(faulty, tmp_path):
    game = faulty("family")
    with ThreadPoolExecutor(2) as pool:
        tasks = [pool.submit(game.play, [MATCH]) for _ in range(5)]
        assert eventually(lambda: len(started(tmp_path, "child")) == 2)
        game.close()
    assert all(isinstance(task.exception(), SparmateError) for task in tasks)
    assert len(started(tmp_path)) == 2
    assert all_gone(tmp_path)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no process groups to find orphans by")
def test_the_orphans_of_a_crashed_engine_are_ended(faulty, tmp_path):
    with pytest.raises(EngineError, match="out of mana"):
        faulty("orphan").play([MATCH])
    assert len(started(tmp_path, "child")) == TRIES
    assert eventually(lambda: all_gone(tmp_path))


def test_a_program_that_forgets_to_close_leaves_no_engine(faulty, tmp_path):
    code = "import pickle, sys; game, match = pickle.load(sys.stdin.buffer); game.play([match])"
    game = faulty("lingers", start_limit=LONG_ENOUGH)
    subprocess.run([sys.executable, "-c", code], input=pickle.dumps((game, MATCH)), check=True)
    assert started(tmp_path)
    assert eventually(lambda: all_gone(tmp_path))


def test_an_unpickled_copy_has_processes_of_its_own(faulty, tmp_path):
    game = faulty("none")
    expected = game.play([MATCH])
    with pickle.loads(pickle.dumps(game)) as copy:
        assert copy.play([MATCH]) == expected
    assert game.play([MATCH]) == expected
    assert len(started(tmp_path)) == 2
