"""`balance` from end to end, on a game whose answers are known."""

import re
import sys
from pathlib import Path
from random import Random

import pytest
from beasts import Beasts

from sparmate import GameInfo, InputError, Result, Skirmish, balance, tech_tree
from sparmate.games.skirmish.tunable import retuned


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(game, budget, **more):
    return balance(game, budget=budget, **{"workers": 1} | more)


def flaws(found):
    return {(flaw["kind"], flaw["subject"] or flaw["map"]) for flaw in found.flaws}


@pytest.fixture
def no_report(monkeypatch):
    """Drawing takes longer than these games."""
    monkeypatch.setattr("sparmate.reports.balance.write_balance_report", lambda *_: None)


def test_a_circle_has_no_dominance_but_its_useless_beast_and_lopsided_map_are_named():
    found = run(Beasts(first=3), 14_000)
    assert flaws(found) == {("useless", "beast snail"), ("seat", "hill")}
    assert found.dominant is None and found.matches <= 14_000
    figures = {one["what"]: one["interval"] for one in found.to_json()["figures"]}
    truths = {f"use of beast {name} by winners": 1 / 3 for name in ("wolf", "boar", "bear")}
    truths["games won from seat 0 on the map plain"] = 0.5
    missed = [what for what, truth in truths.items() if not figures[what][0] < truth < figures[what][1]]
    assert len(missed) <= 1  # each is a 95% interval
    page = found.report.read_text(encoding="utf-8")
    assert "Never worth the price: beast snail" in page and page.count("<svg") == 2


def test_nothing_is_called_useless_without_a_real_search_for_its_use(no_report):
    found = run(Beasts(), 400)
    assert not found.flaws and "not shown to be useless: beast snail" in found.summary[-1]


def test_an_upgrade_that_only_costs_is_named_though_its_strategy_can_afford_it(no_report):
    class Armoury:
        """Each upgrade moves a side's chance, and so does the forge. Nothing else matters."""

        processes = False
        rules = tech_tree(
            units={"pike": []}, buildings={"forge": []}, research={"edge": [], "gilding": ["forge"]}
        )
        info = GameInfo(name="armoury", rules=rules, budget=3000, batch=500)
        worth = {"research edge": 0.15, "research gilding": -0.05, "build forge": -0.05}

        def play(self, matches):
            leads = [self._might(match.a) - self._might(match.b) for match in matches]
            luck = [Random(match.seed).random() for match in matches]
            return [Result("a" if roll < 0.5 + lead else "b") for roll, lead in zip(luck, leads, strict=True)]

        def _might(self, script):
            return sum(self.worth.get(line, 0) for line in set(map(str, script)))

    found = run(Armoury(), 20_000)
    assert flaws(found) == {("useless", "gilding")}
    (gain,) = (
        one for one in found.to_json()["figures"] if (one["measure"], one["subject"]) == ("gain", "gilding")
    )
    assert gain["value"] == pytest.approx(0.4, abs=0.04)


def test_a_lopsided_faction_raises_the_alarm(no_report):
    found = run(Beasts(factions=True, home=3), 3000, map="plain")
    assert ("faction", None) in flaws(found) and "faction A wins" in found.alarms[0]


def test_a_comparison_names_what_rose_and_starts_from_the_earlier_run():
    first = run(Beasts(wolf=16), 8000, versus=Beasts())
    rose = {one["what"] for one in first.differences if one["after"] > one["before"]}
    assert "games won by strategies with beast wolf" in rose
    assert "The change: wolf.might from 10 to 16." in first.summary
    assert "beast wolf" in first.dominant and first.alarms == [first.dominant]
    assert "Strategies with beast wolf rose" in first.report.read_text(encoding="utf-8")
    again = run(Beasts(wolf=16), 8000, versus=Beasts(), workers=2)
    assert again.findings() == first.findings() and again.matches <= 4000 < first.matches


def test_other_dice_make_no_difference_and_an_old_dominance_no_alarm(no_report):
    found = run(Beasts(wolf=16, salt=99), 6000, versus=Beasts(wolf=16))
    assert found.dominant and not found.differences and not found.alarms


def test_tuning_ends_a_dominance_with_the_number_that_matters():
    found = run(Beasts(wolf=16), 12_000, tune=["Wolf.Might", "paint.might"])
    assert list(found.proposal) == ["wolf.might"] and 9 <= found.proposal["wolf.might"] <= 12
    assert found.rules is None and found.matches <= 12_000
    assert "Proposal" in found.report.read_text(encoding="utf-8")


def test_tuning_evens_two_factions(no_report):
    assert run(Beasts(factions=True, home=4), 12_000, tune="home.might", map="plain").proposal == {
        "home.might": 0
    }


def test_tuning_mends_the_flaw_that_its_number_moves(no_report):
    found = run(Beasts(wolf=20, first=3), 5000, tune="first.might", map="hill")
    assert found.dominant and found.proposal == {"first.might": 0} and "evens the seats" in found.summary[-1]


def test_tuning_makes_a_beast_worth_using(no_report):
    assert 8 <= run(Beasts(), 12_000, tune="snail.might").proposal["snail.might"] <= 11


def test_tuning_says_when_no_value_helps(no_report):
    found = run(Beasts(wolf=16), 8000, tune="paint.might")
    assert found.to_json()["proposal"] == {} and found.summary[-1].startswith("No value of paint.might helps")


def test_the_smallest_tuning_still_measures_its_trials(no_report):
    found = run(Beasts(wolf=20), 2000, tune="wolf.might")
    assert found.findings()["trials"] and found.matches <= 2000


def test_tuning_begins_with_the_plain_judgement(no_report):
    assert run(Beasts(), 2100, tune="paint.might").judgement == run(Beasts(), 700).judgement


def test_a_stopped_command_goes_on_and_ends_the_same(no_report):
    def stop(task, done, total):
        if done > 500:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(Beasts(), 800, progress=stop)
    resumed, whole = run(Beasts(), 800), run(Beasts(), 800, out="other")
    assert resumed.matches_reused > whole.matches_reused + 300 and resumed.findings() == whole.findings()


def test_skirmish_is_compared_with_a_replay_of_what_fell():
    found = run(retuned(Skirmish(), {"units.soldier.hp": 10}), 2400, versus="skirmish", map="small")
    fell = next(
        one for one in found.differences if one["measure"] == "strength" and one["subject"] == "soldier"
    )
    assert fell["after"] < fell["before"]
    links = re.findall(r'href="(replays/.*?)"', found.report.read_text(encoding="utf-8"))
    assert links and all((found.folder / link).is_file() for link in links)


ENGINE = """
import json, random, sys
print(json.dumps({"sparmate": "ready", "protocol": 1}), flush=True)
for line in sys.stdin:
    match = json.loads(line)
    picks = [str(player["script"]).count("'axe'") for player in match["players"]]
    chance = 0.5 + (picks[0] - picks[1]) * (match["numbers"]["axe.edge"] - 0.5)
    winner = 0 if random.Random(match["seed"]).random() < chance else 1
    print(json.dumps({"sparmate": "result", "id": match["id"], "winner": winner}), flush=True)
"""
GAME = """command = ["python", "engine.py"]
[[rules.phases]]
name = "pick"
choices = { arm = ["axe", "bow"] }
defaults = { arm = "bow" }

[tunable]  # mine
Axe.edge = [0.95, 0.5, 1.0]   # too sharp?
"""


def test_a_game_file_is_checked_and_tuned_from_the_command_line(cli, no_report):
    Path("engine.py").write_text(ENGINE)
    Path("arms.toml").write_text(GAME)
    Path("arms-tuned.toml").write_text("mine")
    failed = cli("balance", "arms.toml", "--check", "--budget", 1200, "--workers", 1)
    assert failed.status == 1 and "arm axe" in failed.err and "use of arm axe by winners" in failed.out
    found = cli("balance", "arms.toml", "--tune", "axe.edge", "--budget", 8000, "--workers", 1, "--json").json
    assert 0.5 <= (edge := found["proposal"]["axe.edge"]) < 0.65
    assert Path(found["rules"]).read_text() == GAME.replace("0.95", str(edge))
    assert Path("arms-tuned.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tune": "units.archer.gould"}, 'did you mean "units.archer.gold"'),
        ({"tune": "archer.gold"}, 'did you mean "units.archer.gold"'),
        ({"tune": "units.archer"}, "choose from units.archer.gold, units.archer.wood"),
        ({"tune": " , "}, "name from 1 to 8"),
        ({"tune": "start.gold", "versus": "skirmish"}, "not both"),
        (
            {"rules": Path(__file__).parents[2] / "examples" / "blotto.py", "tune": "x"},
            "has no tunable numbers",
        ),
        ({"versus": "nowhere.toml"}, "no such game or file"),
        ({"budget": 10}, "must be from 200"),
        ({"out": sys.executable}, "this is a file"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(options, message):
    with pytest.raises(InputError, match=message):
        balance(**options)
    assert not any(Path().iterdir())


def test_another_commands_report_is_never_overwritten():
    Path("report.html").write_text("mine")
    with pytest.raises(InputError, match="is not from `balance`"):
        balance(Beasts(), out=".")
    assert Path("report.html").read_text() == "mine"
