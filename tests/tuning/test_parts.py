"""The search's parts, against known answers and plain reckoning."""

from random import Random

import numpy as np
import pytest

from sparmate.games.protocol import Points, Result, Tally
from sparmate.scripts.declare import Phase, phases
from sparmate.scripts.edits import repair
from sparmate.scripts.text import parse_script
from sparmate.training.tuning.facts import facts_in
from sparmate.training.tuning.model import Evidence, Model
from sparmate.training.tuning.rewards import readings_of, rewards_of
from sparmate.training.tuning.space import Space

RULES = phases(
    [
        Phase(
            name="start",
            numbers={"count": (0, 3), "rate": (0.001, 10.0), "tilt": (-1.0, 1.0), "one": (5, 5)},
            choices={"bold": [True, False], "size": [4, 8, 16], "only": ["this"]},
            orders={"buy": ["gold", "smithy", "silver"]},
            log=["rate"],
            defaults={"count": 1, "bold": False},
            next=["war", "peace"],
        ),
        Phase(name="war", numbers={"count": (0, 3)}, choices={"aim": ["near", "far"]}, next=[]),
        Phase(name="peace", numbers={"trade": (0, 60000)}),
    ]
)
SPACE = Space(RULES)


@pytest.mark.parametrize("seed", range(20))
def test_every_value_that_is_tried_makes_a_legal_script_that_reads_back(seed):
    rng = Random(seed)
    point = SPACE.draw(rng)
    for index in SPACE.live(point):
        for gene in SPACE.knobs[index].alternatives(point[index], rng):
            changed = SPACE.changed(point, {index: gene})
            script = SPACE.script(changed)
            assert repair(RULES, script) == script
            assert SPACE.point(script) == changed
            assert np.isfinite(SPACE.features(changed)).all()


def test_a_stated_default_is_no_gene_until_an_earlier_phase_has_changed_it():
    script = parse_script("count 1\nbold true\nphase war\ncount 1", RULES)
    assert SPACE.script(SPACE.point(script)) == script[1:]
    assert SPACE.script(SPACE.defaults) == ()
    assert not SPACE.features(SPACE.defaults).any()


def test_a_jump_is_a_change_of_kind_or_a_step_in_a_short_range_or_from_nothing():
    numbers = {"tilt": (0.0, 1.0), "cards": (0, 4), "extra": (0, 50)}
    phase = Phase(
        name="all", numbers=numbers, choices={"bold": [True, False]}, defaults={"tilt": 0.5, "extra": 0}
    )
    rules = phases([phase])
    knobs = {knob.word: knob for knob in Space(rules).knobs}
    assert {word for word, knob in knobs.items() if knob.jumps_from(None)} == {"cards", "extra", "bold"}
    assert not knobs["extra"].jumps_from(*parse_script("extra 7", rules))


def test_the_model_finds_the_knob_that_matters_behind_hard_rivals_and_lucky_seeds():
    rng = np.random.default_rng(0)
    features, groups = rng.integers(0, 2, (240, 8)).astype(float), np.repeat(np.arange(20), 12)
    rivals = np.eye(2)[groups % 2]
    luck = rng.normal(0, 0.3, 20)[groups] + rng.normal(0, 0.2, 240)
    evidence = Evidence(features, 0.4 * features[:, 3] - rivals[:, 0] + luck, np.ones(240), groups, rivals)
    model = Model(np.arange(8), np.zeros(8))
    for _ in range(12):
        model.fit(evidence)
    changes = [(slice(n, n + 1), np.ones((1, 1))) for n in range(8)]
    gains = model.gains(np.zeros(8), changes)
    assert gains == pytest.approx(0.4 * np.eye(8)[3], abs=0.1)
    assert gains == pytest.approx(model.means(np.eye(8)) - model.means(np.zeros((1, 8))))
    assert model.noise == pytest.approx(0.04, rel=0.3)
    assert all(0 < doubt[0, 0] < 0.1**2 for doubt in model.doubts(np.zeros(8), changes))


def scored(winner, lead):
    return Result(winner, Tally(Points(50 + lead)), Tally(Points(50)))


def test_a_score_counts_only_as_far_as_it_goes_with_winning():
    leads = [-9, -5, -1, 1, 5, 9]
    honest = rewards_of(readings_of([scored("a" if lead > 0 else "b", lead) for lead in leads]))
    assert (np.diff(honest) > 0).all()
    misleading = rewards_of(readings_of([scored("b" if lead > 0 else "a", lead) for lead in leads]))
    assert misleading.tolist() == [1, 1, 1, -1, -1, -1]


def test_without_a_score_places_or_length_order_the_results_and_a_failure_is_the_worst():
    lengths = [Result("b", cycles=10), Result("b", cycles=90), Result("a", cycles=90), Result("a", cycles=10)]
    places = [Result("b", ranks=(3, 1, 2)), Result("b", ranks=(2, 1, 3)), Result("a", ranks=(1, 2, 3))]
    for results in (lengths, places):
        assert (np.diff(rewards_of(readings_of([Result(None, played=False), *results]))) > 0).all()


def test_facts_differ_between_games_and_hold_within_each():
    games = [
        [
            {
                "time": time,
                "same": 3,
                "pile": 10 * (n % 2) * (1 - time / 20),
                **({"port": 1} if n % 3 else {}),
            }
            for time in range(5)
        ]
        for n in range(12)
    ]
    assert list(map(str, facts_in(games, Random(0)))) == ["pile > 0", "pile <= 0", "port > 0"]
