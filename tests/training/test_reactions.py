"""The league, `evolve` and `advise` in a toy game that only a script which looks can win."""

from random import Random

import pytest

from sparmate import Skirmish, advise, evolve, parse_script
from sparmate.games.looking import Runners
from sparmate.games.protocol import Bot, GameInfo, Match, Result, Tally
from sparmate.runtime import read_opponent
from sparmate.scripts.conditions import holds
from sparmate.scripts.declare import Phase, phases, tech_tree
from sparmate.scripts.genes import opening_of, reactions_of
from sparmate.scripts.sightings import Sightings
from sparmate.training.league.members import Member, Witness
from sparmate.training.league.naming import describe, names_of
from sparmate.training.league.payoffs import PayoffTable
from sparmate.training.league.rounds import League
from sparmate.training.league.trimming import trim
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.habits import Habits
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.gradient import tuning

SKIRMISH = Skirmish()


class Weather:
    """Skis win in snow, and boots anywhere else. The bot always has the right ones, and loses a tie."""

    info = GameInfo(
        name="weather",
        rules=tech_tree(units={"boots": [], "skis": []}, buildings={}),
        bots=("local",),
        look_period=0,
        runs_reactions=True,
        batch=64,
    )

    def play(self, matches):
        return [self._one(match) for match in matches]

    def _one(self, match):
        look = {"snow": Random(match.seed).choice((0, 0, 20, 40))}
        (fit_a, a), (fit_b, b) = self._side(match.a, look), self._side(match.b, look)
        return Result("a" if fit_a and (not fit_b or isinstance(match.b, Bot) or match.seat) else "b", a, b)

    def _side(self, side, look):
        if isinstance(side, Bot):
            return True, Tally()
        true = [n for n, one in enumerate(reactions_of(side)) if all(holds(c, look) for c in one.conditions)]
        genes = [*(gene for n in true for gene in reactions_of(side)[n].genes), *opening_of(side)]
        unit = next(gene.items[0].name for gene in genes if gene.verb == "attack")
        return (unit == "skis") == (look["snow"] > 0), Tally(fired=tuple((n, 0) for n in true), looks=(look,))


def test_evolve_finds_the_reaction_and_a_blind_script_cannot():
    assert evolve("local", game=Weather(), budget=2500).win_rate == 1
    blind = evolve("local", game=Weather(), budget=600, reactions=False)
    assert blind.win_rate < 0.7 and not reactions_of(blind.script)


def test_advice_can_be_a_reaction():
    advice = advise(parse_script("attack boots 3", Weather.info.rules), "local", game=Weather(), budget=3000)
    assert advice.before < 0.7 and advice.changes[-1].win_rate == 1
    assert "when snow" in advice.changes[0].text and "when snow" in advice.text


@pytest.mark.parametrize("reactions", [True, False])
def test_a_league_evolves_reactions_unless_told_not_to(reactions):
    arena = Arena(Weather())
    arena.limit = 3000
    *_, table = League(arena, [""], [Rival("local", Bot("local"))], 0, Breeding(reactions=reactions)).rounds()
    standings = table.standings()
    best = max(standings.scripts, key=lambda script: won(script, Weather()))
    assert (won(best, Weather()) == 100) == any(map(reactions_of, standings.scripts)) == reactions
    assert (standings.blind is not None) == reactions


def won(script, game):
    return sum(
        result.winner == "a"
        for result in game.play([Match(script, Bot("local"), seed=n) for n in range(100)])
    )


def test_trimming_cuts_what_changes_no_game_and_nothing_else():
    kept = "workers 9\nattack soldier 5\nwhen their.aviary >= 1: defend archer 7\nwhen time > 60: workers 14"
    idle = "\nwhen their.mage >= 9: hold\nwhen time > 90: build barracks"
    arena = Arena(SKIRMISH)
    rush = Rival("rush", parse_script(SKIRMISH.info.scripts["soldier-rush"], SKIRMISH.info.rules))
    table = PayoffTable(arena, ["small"], [rush], 0, mirrored=False)
    member = table.add(
        parse_script(kept.replace("> 60", "> 60 and time > 0") + idle, SKIRMISH.info.rules), "a"
    )
    table.play([(0, 0, 6)], 6)
    trim(arena, [member])
    assert member.script == parse_script(kept, SKIRMISH.info.rules)


def test_a_plan_has_a_name_and_a_sentence_of_what_it_did():
    info = SKIRMISH.info
    lines = ["build mill", "build tower", "build tower", "build smithy", "attack archer 20"]
    reactions = [
        "when their.flyer >= 1: defend archer 6",
        "when my.army > 1.2 * their.army + 2: attack archer 1",
    ]
    script = parse_script("\n".join([*lines, *reactions, "when time > 900: hold"]), info.rules)
    army = {"archer": 0.9, "soldier": 0.1}
    habits = Habits(
        {"mill": 1, "tower": 1.8, "smithy": 0.3}, 17_100, 0.9, "archer", army, {reactions[1]: 0.5}
    )
    assert describe(script, habits, info.rules, info) == (
        "Builds 2 towers, fields mostly archers, and first attacks near 9:30; "
        "sends an archer if its army is ahead of yours; guards with 6 archers if you have a flyer."
    )
    assert names_of([script] * 2, [habits] * 2, info, taken=[]) == ["archer-build-up", "archer-build-up-b"]


@pytest.mark.parametrize("blind", [False, True])
def test_train_ships_reactions_unless_told_not_to_and_leads_with_reactive_rivals(cli, tmp_path, blind):
    run = cli("train", "--budget", 800, "--out", tmp_path, "--json", *["--no-reactions"] * blind).json
    plans = read_opponent(tmp_path).plans.values()
    assert {bool(plan.reactions) for plan in plans} == {not blind}
    assert run["matches_reused"] == 0  # though trimming asks for some matches twice
    assert all(plan.about.endswith(".") for plan in plans)
    assert (run["rivals"][0]["kind"], run["rivals"][0]["trained_on"]) == ("reactive", False)


def test_a_bot_may_report_reactions_of_its_own():
    member = Member(Rival("local", Bot("local")), Weather.info.rules, given=True)
    member.note(Witness(Match((), Bot("local")), Result("b", b=Tally(fired=((0, 5),))), "b"))
    assert member.habits().fired == {}


@pytest.mark.parametrize(("span", "value"), [((0.1, 0.9), 0.5), ((50, 90), 50)])
def test_a_knob_called_workers_is_tuned_within_its_range(span, value):
    rules = phases([Phase(name="all", numbers={"workers": span})])
    pairs = next(tuning(rules, parse_script(f"workers {value}", rules), Sightings([], []), 100, Random(0)))
    tried = {script[0] for pair in pairs for script in pair}
    assert len(tried) == 2 and all(rules.allows("all", gene) for gene in tried)


def test_training_sees_no_name_that_a_reaction_cannot_spell():
    runners = Runners(Weather.info, Match((), Bot("local"), observe=True))
    runners.by_seat[0].look({"or": 5, "then": 1, "two words": 2, "ore": 3})
    assert runners.added_to(Result("a")).a.looks == ({"ore": 3},)
