from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparmate.adapt.opponent import Plan
from sparmate.adapt.tables import Entry, priors_data
from sparmate.games.protocol import Bot, GameInfo, Result
from sparmate.scripts.declare import tech_tree
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import opening_of
from sparmate.training.league.appraisal import appraise
from sparmate.training.league.rounds import League
from sparmate.training.matches.arena import Arena
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.sieve import Sieve
from sparmate.training.search.steps import number_at, steps_of

RULES = tech_tree(
    units={"pike": [], "bow": ["range"]},
    buildings={"range": []},
    numbers={"nerve": (0, 100), "reach": (0, 100), "paint": (0, 100)},
    defaults={"nerve": 50, "reach": 50, "paint": 50},
)
KEEPER = Rival("keeper", Bot("keeper"))


class Dice:
    """Bows with a nerve of 80 and a reach of 25 always beat the bot. Any change of a script changes its luck."""

    info = GameInfo(name="dice", rules=RULES, maps=("heath", "moor"), bots=("keeper",), batch=64)
    processes = False

    def play(self, matches):
        return [Result("a" if self._wins(match) else "b") for match in matches]

    def _wins(self, match):
        return Random(f"{match.a} {match.seed}").random() < (
            chance(match.a) if isinstance(match.b, Bot) else 0.5
        )


def chance(script):
    knobs = RULES.settings(script)
    last = next(gene for gene in script[::-1] if gene.verb == "attack")
    bows = any(item.name == "bow" for item in last.items)
    return (1 if bows else 0.5) * np.exp(-((knobs["nerve"] - 80) ** 2 + (knobs["reach"] - 25) ** 2) / 1500)


def sifted(seed, generations):
    game = Dice()
    sieve = Sieve(
        game.info, [Rival("keeper", KEEPER.side, "moor")], [], Breeding(), np.random.default_rng(seed)
    )
    played = []
    for _ in range(generations):
        job, results = sieve.generation(), None
        with pytest.raises(StopIteration):
            while True:
                played += (matches := job.send(results))
                results = game.play(matches)
    return sieve, played


def test_it_finds_the_known_best_through_the_luck():
    found = [chance(sifted(seed, 10)[0].centre()) for seed in range(5)]
    assert np.median(found) > 0.9 and min(found) > 0.7  # the defaults win 36% with bows


def test_every_script_that_it_tries_is_legal_and_plays_both_seats():
    _, played = sifted(0, 3)
    assert all(repair(RULES, opening_of(match.a)) == opening_of(match.a) for match in played)
    assert {match.seat for match in played} == {0, 1}


@given(st.sampled_from(["nerve", "attack", "workers"]), st.integers(1, 30), st.floats(-50, 50))
def test_steps_lead_back_to_their_number_and_never_to_an_illegal_one(word, number, shift):
    assert number_at(RULES, word, steps_of(RULES, word, number)) == number
    assert RULES.verbs[word].takes(number_at(RULES, word, steps_of(RULES, word, number) + shift))


@pytest.mark.parametrize("maps", [["moor"], ["heath", "moor"]])
def test_with_knobs_the_find_for_all_maps_leads_on_a_map_that_training_never_saw(maps):
    arena = Arena(Dice())
    arena.limit = 2500
    *_, table = League(arena, maps, [KEEPER], 0, Breeding()).rounds()
    standings = table.standings()
    plans: dict[int, Plan] = appraise(standings, maps).plans
    entries = [Entry(str(row), plan, ()) for row, plan in plans.items()]
    priors = priors_data(entries, [{"share": 1.0, "results": [500] * len(plans)}], "", blind=False)
    first = list(plans)[np.add(priors["chances"], priors["offsets"]).argmax()]
    assert chance(standings.scripts[first]) > 0.8
