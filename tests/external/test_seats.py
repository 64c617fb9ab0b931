import csv
import json
from collections import Counter
from random import Random

import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

import sparmate
from sparmate.base.errors import InputError
from sparmate.games.conformance import check_game
from sparmate.games.external.messages import Codec
from sparmate.games.external.process import Fault
from sparmate.games.protocol import Bot, GameInfo, Match, Points
from sparmate.games.seats import in_turn
from sparmate.scripts.declare import Phase, phases
from sparmate.scripts.genes import setting
from sparmate.training.league.payoffs import PayoffTable
from sparmate.training.matches.arena import Arena
from sparmate.training.rivals import Rival

RULES = phases([Phase(name="race", numbers={"pace": (0, 20)}, defaults={"pace": 5})])
BOTS = tuple(map(Bot, "wxyz"))


class Race:
    """The pace nearest to 13 mostly comes first."""

    def __init__(self, players=4):
        self.info = GameInfo(name="race", rules=RULES, players=players, bots=("slow",), batch=64)

    def play(self, matches):
        return [self._one(match) for match in matches]

    def _one(self, match):
        rng = Random(match.seed)
        paces = [7 if isinstance(side, Bot) else RULES.settings(side)["pace"] for side in match.sides]
        return match.result(scores=[rng.gauss(-abs(pace - 13), 1) for pace in paces])


def table(seat=0):
    return Match(*BOTS[:2], seat=seat, others=BOTS[2:])


def test_the_sides_sit_round_the_table_from_a():
    assert "".join(side.name for side in table(seat=1).sides) == "zwxy"
    assert Match(*BOTS[:2], seat=1).sides == [BOTS[1], BOTS[0]]


@given(st.integers(0, 3), st.lists(st.integers(-3, 3), min_size=4, max_size=4))
def test_a_wins_only_by_being_first_alone(seat, scores):
    result = table(seat).result(scores=scores)
    best_rival = max(scores[:seat] + scores[seat + 1 :])
    assert result.winner == ("a" if scores[seat] > best_rival else "b" if scores[seat] < best_rival else None)
    assert result.ranks[0] == 1 + sum(score > scores[seat] for score in scores)
    assert result.a.points.military - result.b.points.military == scores[seat] - best_rival
    assert min(result.a.points + result.b.points) >= 0


def read(**keys):
    info = GameInfo(name="race", rules=RULES, players=4)
    return Codec(info).result({"sparmate": "result", "id": 1, **keys}, 1, table(seat=1))


def test_an_engine_gives_a_winner_or_ranks_by_seat():
    assert (read(winner=3).winner, read(winner=3).ranks) == ("b", (2, 2, 1, 2))
    assert read(winner=1).winner == read(ranks=[2, 1, 2, 4], winner=None).winner == "a"
    assert read(ranks=[1, 1, 3, 4]).winner is read(winner=None, scores=[0, 9, 0, 0]).winner is None
    assert read(ranks=[1, 3, 1, 4]).winner == "b"
    players = [{"points": [seat, 0]} for seat in range(4)]
    assert read(ranks=[3, 2, 4, 1], players=players).b.points == Points(3, 0)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, 'no "winner", "ranks" or "scores"'),
        ({"winner": 4}, "from 0 to 3"),
        ({"ranks": [1, 2]}, "each of the 4 seats"),
        ({"ranks": [0, 1, 2, 3]}, "the best is 1"),
        ({"ranks": [1, 2, 3, 4], "winner": 2}, "has the rank 3"),
    ],
)
def test_results_that_make_no_sense(keys, words):
    with pytest.raises(Fault, match=words):
        read(**keys)


def test_an_arena_fills_every_size_of_table_and_moves_a_through_every_seat():
    arena, seen = Arena(Race((2, 4))), Counter()
    arena.watch = lambda matches, _: seen.update((len(one.sides), one.seat) for one in matches)
    results = arena.play([Match((), (), seed=seed) for seed in range(1800)])
    assert seen == pytest.approx({(n, seat): 600 / n for n in (2, 3, 4) for seat in range(n)}, rel=0.2)
    won = sum(result.winner == "a" for result in results) / len(results)
    assert won == pytest.approx(arena.game.info.even_share, abs=0.03)


def test_in_a_league_for_four_a_half_still_means_equals():
    table = PayoffTable(Arena(Race()), [""], [], 0, mirrored=True)
    for script in ((), (setting("pace", 5),), (setting("pace", 13),)):
        table.add(script, "a")
    table.play([(row, column, 1000) for row in range(3) for column in range(3)], 9999)
    assert table.chances() == pytest.approx(np.array([[0.5, 0.5, 0], [0.5, 0.5, 0], [1, 1, 0.5]]), abs=0.07)


def test_a_series_meets_each_map_from_each_seat():
    info, rival = Race().info, Rival("slow", Bot("slow"))
    matches = [in_turn(info, rival.match((), ["hill", "dale"], number, 0), number) for number in range(16)]
    assert set(Counter((match.map, match.seat) for match in matches).values()) == {2}


def test_match_seats_the_named_sides_in_turn():
    best = (setting("pace", 13),)
    games = sparmate.match("slow", "defaults", best, game=Race((2, 4)), games=3, workers=1).to_json()["games"]
    assert [game["players"].index("slow") for game in games] == [game["seat"] for game in games] == [0, 1, 2]
    assert {(game["winner"], game["players"][game["ranks"].index(1)]) for game in games} == {("b", "script")}
    with pytest.raises(InputError, match="a game for 2 to 4 players, not 5"):
        sparmate.match("slow", "slow", game=Race((2, 4)), players=5)


@pytest.mark.parametrize("players", [1, 9, (4, 2), [2, 3, 4], "4", True])
def test_bad_numbers_of_players(players):
    with pytest.raises(InputError, match="from 2 to 8"):
        Race(players)


def test_a_game_for_four_is_checked_trained_and_sparred(tmp_path):
    assert [one for one in check_game(Race()).findings if one.status != "ok"] == []
    run = sparmate.train(game=Race(), budget=1500, out=tmp_path, workers=1)
    assert sparmate.spar(run.opponent, ["slow"], game=Race(), games=20, runs=2, workers=1).win_rate > 0.85
    assert "its equal wins 25%" in run.seating and run.seating in run.report.read_text(encoding="utf-8")
    with zstandard.open(tmp_path / "matches.csv.zst", "rt") as file:
        rows = list(csv.DictReader(file))
    assert {row["seat"] for row in rows} == set("0123")
    assert {(row["outcome"], row["rank"] == "1") for row in rows} == {("won", True), ("lost", False)}


def test_a_game_file_for_three_sends_a_player_for_each_seat():
    message = json.loads(Codec(Race(3).info).play(1, Match((), Bot("slow"), seat=2, others=(Bot("slow"),))))
    assert [player["side"] for player in message["players"]] == ["b", "b", "a"]
