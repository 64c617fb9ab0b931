import math
import threading
from dataclasses import replace

import pytest
from toys import Hands

from sparmate.games import conformance
from sparmate.games.conformance import check_game
from sparmate.games.protocol import Points, Result, Step, Tally

DAYS = """
import json, sys
say = lambda kind, **keys: print(json.dumps({"sparmate": kind, **keys}), flush=True)
say("ready", protocol=1)
for match in map(json.loads, sys.stdin):
    for seat in (seat for seat, player in enumerate(match["players"]) if "policy" in player):
        for phase in ("day", "night", "day"):
            say("choose", id=match["id"], seat=seat, state=phase)
            input()
    say("result", id=match["id"], winner=match["seed"] % 2)
"""


def problems(game):
    return {f.check: f"{f.status}: {f.message}" for f in check_game(game).findings if f.status != "ok"}


class Changed(Hands):
    processes = False

    def __init__(self, change=lambda match, result: result, **info):
        self.change, self.info = change, replace(Hands.info, **info)

    def play(self, matches):
        return list(map(self.change, matches, super().play(matches)))

    def __reduce__(self):
        return Hands, ()


def test_sound_games_pass(faulty):
    assert problems(Hands()) == {}
    assert problems(faulty("none", bots=["two"], maps=["plain", "cave"], interactive=True)) == {}


@pytest.mark.parametrize(
    ("fault", "keys", "check", "words"),
    [
        ("crash", {}, "a first match", "out of mana"),
        ("no-bots", {"bots": ["two"]}, "bot two", "KeyError: 'two'"),
        ("no-cave", {"maps": ["plain", "cave"]}, "map cave", "exit status 1"),
        ("never-asks", {"interactive": True}, "policies", "interactive = false"),
        ("unseeded", {}, "repeating a seed", "from the seed"),
        ("by-process", {}, "other processes", "in another process"),
        ("none", {"end_cycle": 1}, "a first match", "raise end_cycle"),
        ("seat-0-wins", {}, "outcomes", "warning: the same seat won every match"),
        ("all-draws", {}, "outcomes", "warning: all 24 matches were draws"),
    ],
)
def test_each_fault_of_an_engine_is_found_once(faulty, fault, keys, check, words):
    found = problems(faulty(fault, **keys))
    assert list(found) == [check]
    assert words in found[check]


def test_a_failure_that_a_second_try_hides_is_found(faulty):
    found = problems(faulty("one-match", 1))
    assert list(found) == ["random scripts"]
    assert "keep reading" in found["random scripts"]


def test_a_game_may_declare_that_seeds_do_not_repeat(faulty):
    assert problems(faulty("unseeded", repeatable=False)) == {}


@pytest.mark.parametrize(
    ("result", "words"),
    [
        ("a", "give a Result"),
        (Result(0), 'name the side, "a" or "b"'),
        (Result("a", Tally(Points(float("nan")))), "points must be numbers"),
        (Result("a", Tally(activated=99)), "99 genes were activated"),
        (Result("a", Tally(steps=(Step("finish"),))), "report the start state"),
        (Result("a", Tally(steps=(Step("opening"), Step("opening")))), "no gene leads"),
        (Result("a", Tally(steps=(Step("opening", 5), Step("finish", 2)))), "go backwards"),
    ],
)
def test_bad_results_of_a_python_game(result, words):
    assert words in problems(Changed(lambda match, _: result))["a first match"]


def test_a_game_that_needs_every_gene_is_told_to_have_defaults():
    found = problems(Changed(lambda match, result: match.a[2] and result))
    assert "give every choice a default" in found["short scripts"]
    assert "IndexError" in found["short scripts"]


def test_a_name_for_a_tuple_of_names():
    assert '("name",)' in problems(Changed(bots="rocky"))["declarations"]


def test_a_result_that_depends_on_the_thread():
    game = Changed(lambda _, result: result._replace(cycles=threading.get_native_id()))
    assert list(problems(game)) == ["two threads at once"]


def test_a_python_game_that_depends_on_the_order_of_a_set(monkeypatch):
    class Unordered(Hands):
        def play(self, matches):
            return [
                result._replace(cycles=list(set("abcdefghij")).index("a")) for result in super().play(matches)
            ]

    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    monkeypatch.setattr(conformance, "_PROCESS_SECONDS", math.inf)
    assert "sort a set" in problems(Unordered())["other processes"]


def test_a_game_that_cannot_be_pickled_only_gets_a_warning():
    game = Hands()
    game.lock = threading.Lock()
    report = check_game(game)
    assert report.ok
    assert report.findings[-1].status == "warning"


@pytest.mark.parametrize(("back", "sound"), [(["day"], True), ([], False)])
def test_an_engine_may_ask_again_only_for_a_phase_that_recurs(faulty, tmp_path, back, sound):
    (tmp_path / "days.py").write_text(DAYS)
    tables = f'rules.phases = [{{ name = "day", numbers.x = [0, 9] }}, {{ name = "night", next = {back} }}]'
    found = problems(faulty(command=["python", "-S", "days.py"], tables=tables, interactive=True))
    assert ("policies" not in found) == sound
