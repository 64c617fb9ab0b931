"""Reactions in the kernel: each rule by a match that shows it."""

import pytest

from sparmate.base.errors import InputError
from sparmate.games.protocol import Match, Tally
from sparmate.games.skirmish.game import Skirmish, packaged
from sparmate.games.skirmish.kernel import layout
from sparmate.scripts import genes
from sparmate.scripts.genes import opening_of, reactions_of
from sparmate.scripts.reactions import split_reaction
from sparmate.scripts.text import parse_script

LOOK = layout.LOOK_PERIOD
WATCHFUL = """
workers 14
attack soldier 4
build mill
build smithy
research armor
attack soldier 6, archer 4
when time >= 10: build smithy; build mill
when their.attacking > my.home: defend soldier 6; hold
when my.army >= 1.2 * their.army + 2: attack soldier 3
"""


@pytest.fixture(scope="module")
def read(game):
    return lambda *lines: parse_script("\n".join(lines), game.info.rules)


def after(game, script, seconds, rival=()):
    running = game.start(Match(script, rival))
    running.advance(seconds * layout.SECOND)
    return running


def test_the_kernel_has_the_languages_limits():
    limits = layout.MAX_REACTIONS, layout.MAX_CONDITIONS, layout.MAX_ANSWERS
    assert limits == (genes.MAX_REACTIONS, genes.MAX_CONDITIONS, genes.MAX_ORDERS)


def test_looking_and_reactions_that_never_fire_change_nothing(game, script, read):
    a, b = script("balanced"), script("knight-rush")
    idle = (*read("when their.flyer >= 1: hold"), split_reaction("when their.dragon != 1: hold"))
    plain, watched = game.play([Match(a, b, seed=3), Match(a + idle, b + idle, seed=3, observe=True)])
    assert plain == watched._replace(a=watched.a._replace(looks=()), b=watched.b._replace(looks=()))


@pytest.mark.parametrize(
    ("condition", "second"),
    [
        ("time > 10", 15),
        ("time >= 10", 10),
        ("time == 20", 20),
        ("time != 0", 5),
        ("time < 1", 0),
        ("time <= 0", 0),
        ("time >= 2 * their.worker + 3", 15),
        ("time > 7 and time > 22", 25),
    ],
)
def test_a_reaction_fires_at_the_first_look_that_finds_it_true(game, read, condition, second):
    assert after(game, read(f"when {condition}: workers 5"), 60).result().a.fired == ((0, 30 * second),)


def test_a_reaction_lasts_three_looks(game, read):
    running, seen = after(game, read("when time == 5: hold"), 1), []
    for _ in range(6):
        seen.append(running.status("a")["reacting"])
        running.advance(running.cycle + LOOK)
    assert seen == [[], [0], [0], [0], [], []]


def test_the_first_true_reaction_wins_each_verb_and_the_opening_returns(game, read):
    script = read("workers 12", "when time < 200: workers 6", "when time < 200: workers 9; defend soldier 2")
    counts = after(game, script, 200).counts("a")
    assert (counts["worker"], counts["soldier"]) == (6, 2)
    assert after(game, script, 400).counts("a")["worker"] == 12


def test_hold_keeps_a_trained_force_at_home(game, read):
    running = after(game, read("attack soldier 3", "when time < 200: hold"), 205)
    assert running.counts("a")["soldier"] == 3 and running.result().a.first_attack is None
    running.advance(215 * 30)
    assert running.result().a.first_attack >= 210 * 30


def test_a_reaction_orders_what_it_needs_once_and_leaves_the_state_alone(game, read):
    script = read("workers 16", "when time >= 0: build tower; research armor; defend flyer 1")
    tally = after(game, script, 1200).result().a
    once = ["tower", "armor", "flyer", "mill", "smithy", "keep", "stables", "castle", "aviary"]
    assert [tally.made[name] for name in once] == [1] * len(once)
    assert [step.state for step in tally.steps] == ["1"]


def test_a_reactions_force_releases_the_openings_attack(game, read):
    script = read("attack soldier 100", "build mill", "when time < 40: attack soldier 2")
    assert after(game, script, 200).counts("a")["mill"] == 1


def test_the_opening_passes_over_a_mark_that_stands(game, read):
    script = read(
        "attack soldier 5", "build mill", "build smithy", "when time >= 0: build smithy; build mill"
    )
    tally = after(game, script, 240).result().a
    assert tally.made["mill"] == tally.made["smithy"] == 1
    assert [(step.state, step.cycle - tally.first_attack) for step in tally.steps[1:]] == [("2", 0), ("4", 1)]


@pytest.mark.parametrize("seed", range(4))
def test_a_batch_a_paused_match_and_a_policy_play_alike(game, read, script, seed):
    watchful = read(WATCHFUL)
    tactics = dict(game.info.rules.tactics(opening_of(watchful)))

    class Policy:
        def choose(self, state, seen):
            return tactics[state] + (reactions_of(watchful) if state == "1" else ())

    match = Match(watchful, script("balanced"), seat=seed % 2, seed=seed, detail=True, observe=True)
    running = game.start(match)
    while not running.advance(running.cycle + 75):
        running.observation("a")
    batched, asked = game.play([match, match._replace(a=Policy())])
    assert batched == running.result() == asked
    assert len(batched.a.fired) > 1 and len(batched.a.steps) == 3


def test_looks_are_spread_over_the_match_and_equal_a_recount(game, script):
    match = Match(script("balanced"), script("knight-rush"), seat=1, observe=True)
    result, running = game.play([match])[0], game.start(match)
    times = [look["time"] for look in result.a.looks]
    assert 6 < len(times) <= 12 and times == [n * times[1] for n in range(len(times))]
    assert times[-1] + times[1] >= result.cycles / 30
    worth = {"soldier": 1, "archer": 1.2, "catapult": 2, "knight": 2}
    for own, other in zip(result.a.looks, result.b.looks, strict=True):
        running.advance(int(own["time"]) * 30)
        assert own == running.observation("a") and own.keys() == game.info.rules.observed.keys()
        theirs = [unit for unit in running.snapshot()["units"] if unit["side"] == "b"]
        out = [unit for unit in theirs if unit["doing"] == "attack"]
        assert (
            own["their.army"]
            == other["my.army"]
            == pytest.approx(sum(worth.get(u["kind"], 0) for u in theirs))
        )
        assert own["their.attacking"] == pytest.approx(sum(worth[unit["kind"]] for unit in out))
        assert own["their.farm"] == sum(unit["kind"] == "farm" for unit in theirs)
        assert own["their.intruders"] <= own["their.attacking"]


def test_a_side_sees_the_rivals_own_kinds_and_none_of_its_secrets():
    info = Skirmish(None, packaged("rules.toml").replace("knight", "ogre")).info
    assert {"my.knight", "their.ogre"} <= info.rules.observed.keys()
    assert {"my.ogre", "their.knight"} <= info.rules_b.observed.keys()
    assert not {"their.knight", "their.gold", "their.armor"} & info.rules.observed.keys()


def test_an_illegal_gene_in_a_reaction_is_refused(game):
    with pytest.raises(InputError, match="not legal in a reaction"):
        game.play([Match((split_reaction("when time > 1: attack dragon 2"),), ())])


@pytest.mark.parametrize(("focus", "other"), ["ab", "ba"])
def test_a_focus_leaves_out_only_the_other_sides_details(game, script, focus, other):
    match = Match(script("counterer"), script("punisher"), observe=True, detail=True)
    whole, brief = game.play([match, match._replace(focus=focus)])
    left = getattr(whole, other)
    assert left.looks and left.fired
    assert brief == whole._replace(**{other: Tally(left.points, made=left.made)})
