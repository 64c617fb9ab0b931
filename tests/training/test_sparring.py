"""Mining and sparring, on games small enough to reason about."""

import json
import pickle
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import HANDS, PHASES, TREE, Hands

from sparmate import runtime
from sparmate.adapt.opponent import Opponent, Tactic
from sparmate.api.sparring import spar
from sparmate.base.errors import InputError
from sparmate.base.words import outward
from sparmate.games.protocol import GameInfo, Points, Result, Step, Tally
from sparmate.scripts.drawing import random_script
from sparmate.scripts.text import parse_script
from sparmate.training.league.mining import paper_opponent
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent, fit_opponent
from sparmate.training.rivals import Rival
from sparmate.training.sparring.records import record_of
from sparmate.training.sparring.series import Bout, Series, play_series


def hand(name):
    return parse_script(f"hand {name}\nphase finish\neffort 13", PHASES)


def tree(text):
    return parse_script(text.replace(";", "\n"), TREE)


@pytest.fixture
def hands():
    return paper_opponent(Hands(), [""], [hand(name) for name in HANDS])


class Scouting:
    """An interactive game that A wins by attacking with archers. B always shows two flyers."""

    info = GameInfo(name="scouting", rules=TREE, bots=("flock",), interactive=True)

    def play(self, matches):
        return [self._one(pickle.loads(pickle.dumps(match.a))) for match in matches]

    def _one(self, side):
        steps, state, genes = [], "1", []
        while not steps or steps[-1].state != state:
            steps.append(Step(state, own=Points(10 * len(steps)), seen={"flyer": 2}))
            tactic = (
                dict(TREE.tactics(side))[state]
                if isinstance(side, tuple)
                else side.choose(state, {"flyer": 2})
            )
            genes += tactic
            state = TREE.after(state, tactic[-1])
        return Result(
            "a" if "archer" in str(genes[-1]) else "b",
            Tally(Points(30), steps=tuple(steps)),
            Tally(Points(10)),
        )


def test_each_activated_state_becomes_a_tactic():
    winners = [
        tree("defend soldier 2;build smithy;attack soldier 6"),
        tree("defend soldier 2;build smithy;build keep"),
    ]
    opponent = paper_opponent(Scouting(), [""], winners)
    found = {state: [t.genes for t in known] for state, known in opponent.states.items() if known}
    assert found == {
        "1": [("defend soldier 2", "build smithy")],
        "3": [("attack soldier 6",), ("build keep",)],
    }
    assert {tactic.weight for tactic in opponent.tactics} == {100}


@given(st.integers(0, 10**6), st.sampled_from(["paper", "default"]))
def test_spliced_scripts_are_legal_and_attack(seed, method):
    rng = Random(seed)
    winners = [(s := random_script(TREE, rng))[: rng.randint(1, len(s))] for _ in range(6)]
    player = Agent(paper_opponent(Scouting(), [""], winners), Scouting(), method)
    for number in range(5):
        script = player.frozen_side(number)
        assert tree(";".join(map(str, script))) == script
        assert any(gene.verb == "attack" for gene in script)


@pytest.mark.parametrize("method", ["paper", "default"])
def test_it_learns_from_the_winner_alone(hands, method):
    learning = spar(hands, ["rocky"], game=Hands(), method=method, games=50, runs=4)
    frozen = spar(hands, ["rocky"], game=Hands(), method=method, games=50, runs=4, frozen=True)
    assert learning.win_rate > 0.75 > 0.6 > frozen.win_rate
    assert all(run.fitness == [float(won) for won in run.won] for run in learning.runs)


def test_it_follows_a_player_who_changes(hands):
    outcome = spar(hands, [hand(name) for name in HANDS], game=Hands(), method="default", games=75, runs=4)
    assert [part[1:] for part in outcome.stretches()] == [(1, 25), (26, 50), (51, 75), (1, 75)]
    assert all(record_of(outcome.runs, last - 9, last).won > 0.8 for last in (25, 50, 75))


def test_results_follow_from_the_seed_alone(hands):
    def won(**options):
        return [run.won for run in spar(hands, ["rocky"], game=Hands(), games=20, **options).runs]

    assert won(runs=3, workers=1) == won(runs=5, workers=2)[:3] != won(runs=3, seed=1)


def test_a_condition_sees_the_rival_unless_observations_are_off(tmp_path):
    states = {
        "1": [{"genes": ["build mill"]}],
        "2": [
            {"genes": ["attack soldier 3"]},
            {"genes": ["attack archer 3"], "when": {"flyer": 1}, "pin": True},
        ],
    }
    (tmp_path / "opponent.json").write_text(
        json.dumps({"format": "sparmate-opponent", "version": 1, "states": states})
    )
    seeing = spar(tmp_path, ["flock"], game=Scouting(), games=4, runs=2)
    assert (seeing.win_rate, seeing.runs[0].fitness[0], seeing.runs[0].states[0]) == (1, 0.75, ("1", "2"))
    assert spar(tmp_path, ["flock"], game=Scouting(), games=4, runs=2, observations=False).win_rate == 0


def test_a_learner_of_ones_own_plugs_in(hands):
    class LoseShift:
        name, ids = "lose-shift", ("all",)

        def __init__(self, opponent):
            pass

        def initial(self):
            return {"losses": [0.0]}

        def choose(self, profile, game, options, seen):
            return options[int(profile.memory["losses"][0]) % len(options)]

        def learn(self, profile, game, feedback):
            profile.memory["losses"][0] += feedback.success < 0.5

    outcome = spar(hands, [hand("paper")], game=Hands(), method=LoseShift, games=20, runs=2)
    assert outcome.learner == "lose-shift"
    assert all(run.profile.memory == {"losses": [2]} and run.won.count(False) == 2 for run in outcome.runs)


@pytest.mark.parametrize(
    ("state", "gene", "cause"),
    [
        ("1", "attack knight 3", r'knight needs .*state "1" lacks that'),
        ("1", "attack soldeir 3", 'did you mean "soldier"'),
        ("1", "workers 0", "from 1 to 200"),
        ("21", "workers 3", 'no state "21"'),
    ],
)
def test_an_illegal_gene_is_named_with_its_line(tmp_path, state, gene, cause):
    states = {"1": [{"genes": ["attack soldier 1"]}]} | {state: [{"genes": [gene]}]}
    text = json.dumps({"format": "sparmate-opponent", "version": 1, "states": states}, indent=1)
    (tmp_path / "o.json").write_text(text)
    with pytest.raises(InputError, match=cause) as caught:
        fit_opponent(tmp_path / "o.json", TREE)
    assert gene in text.split("\n")[caught.value.line - 1]


def test_intervals_match_known_values():
    def series(wins):
        return Series(None, [True] * wins + [False] * (100 - wins), [0.5] * 100, frozen=True)

    assert record_of([series(50)])[:3] == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)  # Wilson
    assert record_of([series(40), series(50), series(60)])[1:3] == pytest.approx((0.2516, 0.7484), abs=1e-4)


@pytest.fixture
def spar_cli(cli, hands, tmp_path):
    (tmp_path / "game.py").write_text("import toys\n\nclass Game(toys.Hands):\n    pass\n")
    runtime.write_opponent(hands, tmp_path / "opponent.json")
    return lambda *more: cli("spar", tmp_path / "opponent.json", "--game", tmp_path / "game.py", *more)


def test_the_command_prints_runs_and_leaves_the_file(spar_cli, tmp_path):
    before = (tmp_path / "opponent.json").read_bytes()
    runs = spar_cli("--against", "rocky", "--games", 30, "--runs", 2, "--json").json["runs"]
    assert [(len(run["won"]), len(run["fitness"])) for run in runs] == [(30, 30)] * 2
    assert all(10 <= run["turning_point"] <= 30 for run in runs)
    assert "95% interval" in spar_cli("--against", "rocky", "--games", 30, "--win-rate", 0.5).out
    assert (tmp_path / "opponent.json").read_bytes() == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--games", 0], "games must be"),
        (["--win-rate", 50], "win rate must be"),
        (["--win-rate", "nan"], "win rate must be"),
        (["--win-rate", 0.5, "--method", "paper"], "full strength"),
        (["rocky", "--games", 1], "at least as many games"),
        (["roky"], 'did you mean "rocky"'),
    ],
)
def test_bad_options_are_refused(spar_cli, options, cause):
    outcome = spar_cli("--against", "rocky", *options)
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err


def test_an_interval_is_never_rounded_inward():
    runs = [Series(None, [True] * 100, [1.0] * 100)] * 10
    assert record_of(runs).interval == "99% to 100%"
    assert outward(0.296, 0.701) == ("29%", "71%")
    assert outward(0.29, 0.57) == ("29%", "57%")
    assert outward(1.26, 1.31, ".1f") == ("1.2", "1.4")


def test_one_series_claims_no_more_than_it_knows():
    """A learner that locks in early: series differ far more than their games' luck explains."""
    dice = Random(0)
    chances = [dice.betavariate(6, 6) for _ in range(200)]
    runs = [Series(None, [dice.random() < chance for _ in range(100)], [0.5] * 100) for chance in chances]
    assert sum(low <= 0.5 <= high for _, low, high, _ in (record_of([run]) for run in runs)) >= 190


def test_a_frozen_opponent_reaches_no_turning_point():
    paper = paper_opponent(Hands(), [""], [hand("paper")])
    frozen, learning = (
        spar(paper, ["rocky"], game=Hands(), games=12, runs=1, frozen=f) for f in (True, False)
    )
    assert (frozen.win_rate, frozen.runs[0].turning_point, learning.runs[0].turning_point) == (1, None, 10)


def test_a_function_is_told_the_past_games(hands):
    told = []

    def copycat(past):
        told.append(past)
        return past[-1].script if past else "hand rock"

    (run,) = spar(hands, copycat, game=Hands(), games=6, runs=1).runs
    assert [len(past) for past in told] == list(range(6))
    assert [game.won for game in told[-1]] == run.won[:5]
    assert all(parse_script(game.script, PHASES) in map(hand, HANDS) for game in told[-1])


@pytest.mark.parametrize(
    ("given", "cause"), [("hand rok", "game 1:1: .*rock"), (None, "return a script's text")]
)
def test_a_functions_bad_script_is_named(hands, given, cause):
    with pytest.raises(InputError, match=cause):
        spar(hands, lambda past: given, game=Hands())


@pytest.mark.parametrize("thinker", ["answers", "answers-losses"])
def test_a_thinker_finds_the_answer(thinker):
    paper = paper_opponent(Hands(), [""], [hand("paper")])
    outcome = spar(paper, [hand("rock"), hand("scissors")], thinker=thinker, game=Hands(), games=5, runs=8)
    assert {tuple(run.won) for run in outcome.runs} == {(False,) * 5, (True, *(False,) * 4)}


def test_a_thinker_plays_from_the_command_line(spar_cli):
    (run,) = spar_cli("--thinker", "switches", "--games", 4, "--runs", 1, "--json").json["runs"]
    assert [len(run[key]) for key in ("won", "first_attack", "cycles", "timed_out")] == [4] * 4


def test_a_match_that_fails_is_neither_won_nor_lost(hands):
    class Fragile(Arena):
        def play(self, matches):
            results = zip(matches, Hands().play(matches), strict=True)
            return [Result(None, played=False) if match.a != hand("paper") else one for match, one in results]

    bout = Bout(Agent(hands, Hands()), [Rival("rock", hand("rock"))], [""], games=6, frozen=True)
    assert [run.won for run in play_series(Fragile(Hands()), [bout], runs=2)[0]] == [[True] * 6] * 2


def test_a_state_that_leads_to_itself_takes_several_tactics():
    tactics = (Tactic("1", ("workers 5",)), Tactic("1", ("attack soldier 2",)))
    looping = Opponent(states={"1": tactics}, exits={"1": {"workers 5": "1", "attack soldier 2": "1"}})
    assert len(Agent(looping, Scouting(), "paper").frozen_side(0)) == 40
