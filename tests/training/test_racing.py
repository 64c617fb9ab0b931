"""One search, on a hill whose top is known."""

from random import Random

import numpy as np
import pytest

from sparmate import GameInfo, Phase, Result, phases
from sparmate.games.protocol import Bot, Points, Tally
from sparmate.training.rivals import Rival
from sparmate.training.search.racing import Goal, Race
from sparmate.training.settings import NARROW, WIDE, Schedule

TOP = {"x": 23, "y": 71, "z": 48}
RULES = phases([Phase(name="climb", numbers=dict.fromkeys(TOP, (0, 100)))])
INFO = GameInfo(name="hill", rules=RULES, bots=("level",))


def distance(script):
    settings = RULES.settings(script)
    return sum(abs(settings.get(name, 0) - best) for name, best in TOP.items())


def play(match):
    height = 300 - distance(match.a) + Random(match.seed).gauss(0, 10)
    return Result("a" if height > 285 else "b", Tally(Points(height)), Tally(Points(285)))


def search(breadth, schedule):
    """The script that it finds, and the size of each of its batches."""
    level = [Rival("level", Bot("level"))]
    goal = Goal(rivals=level, weights=[1], panel=schedule.panel, matches=schedule.matches, breadth=breadth)
    race, sizes = Race(INFO, [""], goal, np.random.default_rng(0)), []
    batches = race.batches()
    matches = next(batches)
    while matches:
        sizes.append(len(matches))
        matches = batches.send(list(map(play, matches)))
    return race.ranking()[0], sizes


@pytest.mark.parametrize("breadth", [NARROW, WIDE])
def test_it_comes_near_the_top(breadth):
    assert distance(search(breadth, Schedule(120_000))[0]) <= 15


def test_a_late_round_hands_out_a_thousand_matches_at_once():
    schedule = Schedule(120_000)
    assert schedule.searches * np.mean(search(schedule.breadth, schedule)[1]) >= 1000
