import json

import pytest
from toys import Hands

import sparmate
from sparmate.base.errors import SparmateError
from sparmate.games.protocol import Match
from sparmate.scripts.genes import setting
from sparmate.training.league.payoffs import PayoffTable
from sparmate.training.matches.arena import Arena

ROCK, PAPER, SCISSORS = ((setting("hand", hand),) for hand in ("rock", "paper", "scissors"))

BUGGY = """
from toys import Hands

class Buggy(Hands):
    def play(self, matches):
        if any(match.seed % 50 == 0 for match in matches):
            raise KeyError("rare")
        return super().play(matches)
"""


class Failing(Hands):
    def __init__(self, fails):
        self.fails = fails

    def play(self, matches):
        if any(map(self.fails, matches)):
            raise KeyError("rare")
        return super().play(matches)


def test_a_failing_match_is_played_on_another_seed_and_the_rest_are_untouched():
    matches = [Match(PAPER, ROCK, seed=seed) for seed in range(300)]
    arena = Arena(Failing(lambda match: match.seed in (0, 7, 299)))
    results, sound = arena.play(matches), Hands().play(matches)
    assert [seed for seed in range(300) if results[seed] != sound[seed]] == [0, 7, 299]
    assert results[7].played and results[7].failures == 1
    assert (arena.failures.count, arena.matches) == (3, 300)


def test_a_script_that_always_breaks_the_game_loses_nothing():
    arena = Arena(Failing(lambda match: match.a == SCISSORS))
    results = arena.play([Match(a, ROCK, seed=seed) for a in (SCISSORS, PAPER) for seed in range(8)])
    assert [(result.winner, result.played) for result in results[:8]] == [(None, False)] * 8
    assert all(result.played for result in results[8:])


def test_such_a_script_leaves_the_league():
    table = PayoffTable(Arena(Failing(lambda match: SCISSORS in match.sides)), [""], [], 0, mirrored=True)
    for script in (ROCK, SCISSORS, PAPER):
        table.add(script, "a")
    table.play([(row, column, 2) for row in range(3) for column in range(3)], 99)
    assert table.standings().scripts == (ROCK, PAPER)


@pytest.mark.parametrize(
    ("fails", "words"),
    [
        (lambda match: True, "No match can be played"),
        (lambda match: match.seed % 3 == 0, "Failures are common"),
    ],
)
def test_common_failures_stop_a_command(fails, words):
    with pytest.raises(SparmateError, match=f"(?s)KeyError.*{words}"):
        sparmate.match(PAPER, ROCK, game=Failing(fails), games=200, workers=1)


def test_a_run_goes_on_resumes_and_can_repeat_what_it_set_aside(cli, tmp_path):
    (game := tmp_path / "buggy.py").write_text(BUGGY)

    def train(out, budget, workers):
        return cli("train", "--game", game, "--out", tmp_path / out, "--budget", budget, "--workers", workers)

    assert "set aside" in train("resumed", 400, 1).out
    assert train("resumed", 900, 1).status == train("whole", 900, 2).status == 0
    runs = [json.loads((tmp_path / out / "run.json").read_text())["summary"] for out in ("resumed", "whole")]
    assert runs[0] == runs[1]
    saved = next((tmp_path / "whole" / "failed").iterdir())
    assert json.loads(saved.read_text())["seed"] % 50 == 0
    repeated = cli("check", saved)
    assert (repeated.status, "KeyError: 'rare'" in repeated.err) == (1, True)
    game.write_text(BUGGY.replace("% 50 == 0", "< 0"))
    assert cli("check", saved).status == 0


def test_an_engine_that_fails_on_one_seed_has_its_play_message_saved(faulty, tmp_path):
    arena = Arena(faulty("unlucky"))
    arena.failures.folder = tmp_path / "failed"
    results = arena.play([Match((), (), seed=seed) for seed in range(10, 20)])
    assert [result.failures for result in results] == [0, 0, 0, 1, 0, 0, 0, 0, 0, 0]
    saved = [json.loads(file.read_text()) for file in arena.failures.folder.iterdir()]
    assert [(one["sparmate"], one["seed"]) for one in saved if "out of mana" in one["cause"]] == [
        ("play", 13)
    ]
