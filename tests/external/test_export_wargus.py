"""The Wargus export, run under Lua 5.1 against a stand-in for the game's API."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from lupa.lua51 import LuaError, LuaRuntime

from sparmate.adapt.opponent import Opponent, Plan, Tactic
from sparmate.base.errors import InputError
from sparmate.export.wargus import bundle
from sparmate.games.external.lua import to_lua
from sparmate.games.skirmish.game import Skirmish
from sparmate.scripts.drawing import random_script
from sparmate.scripts.text import format_script

AI_LOST, AI_WON, QUIT = 1, 2, 4
ARCHERS = 'arch\\ers "]]'
OPPONENT = Opponent(
    states={
        "1": (
            Tactic("1", ("attack soldier 3",), plans=("rush",)),
            Tactic("1", ("build mill",), plans=(ARCHERS,)),
        ),
        "2": (Tactic("2", ("attack archer 5",), plans=(ARCHERS,)),),
    },
    plans={"rush": Plan(strength=0.6), ARCHERS: Plan(strength=0.5)},
    exits={"1": {"build mill": "2"}},
    game={"name": "skirmish", "engine": "skirmish"},
)


class Wargus:
    def __init__(self, source, preferences=None, enemy=("unit-peon",), **settings):
        self.lua = LuaRuntime()
        self.world = self.lua.execute(Path(__file__).with_name("wargus_stand_in.lua").read_text())
        for key, value in settings.items():
            self.world[key] = value
        self.world.enemy = self.lua.table(*enemy)
        self.lua.globals().wc2.preferences = self.lua.table_from(preferences or {})
        (self.text,) = bundle(
            source, source if isinstance(source, Path) else Path("rival.json")
        ).files.values()
        self.load()

    def load(self):
        self.lua.execute(self.text)

    def play(self, result=QUIT, call="StartMap"):
        self.lua.globals()[call](result)
        return list(self.world.log.values())

    @property
    def preferences(self):
        return dict(self.world.preferences or {})


@pytest.fixture
def script(tmp_path):
    def write(text, name="plan.txt"):
        (tmp_path / name).write_text(text.replace("; ", "\n").replace(" & ", "; "))
        return tmp_path / name

    return write


def test_genes_run_in_order_and_the_last_attack_repeats(script):
    game = Wargus(
        script(
            "workers 9; defend soldier 2; attack soldier 6; build mill; defend archer 1; build tower; build tower; "
            "build barracks; research arrows; research arrows; research arrows; attack archer 4"
        )
    )
    log = game.play()
    assert [line for line in log if "attack" in line][:3] == [
        "attack unit-footman 6",
        "attack unit-archer 4, unit-footman 2",  # the first guard is no longer wanted
        "attack unit-archer 4",
    ]
    assert [line for line in log if "upgrade" in line] == ["upgrade-arrow1", "upgrade-arrow2"]
    assert game.world.force(0) == "unit-archer 1"
    assert [game.world.count(f"unit-{name}") for name in ("peasant", "human-barracks")] == [9, 2]
    assert (game.world.name, game.world["class"]) == ("sparmate-plan", "wc2-skirmish")
    assert game.play() == log


@pytest.mark.parametrize("race", ["human", "orc"])
def test_every_name_of_skirmish_has_a_translation(script, race):
    verbs = Skirmish().info.rules.verbs
    genes = [f"{verb} {name}" for verb in ("build", "research", "research") for name in verbs[verb].names]
    genes.append("attack " + ", ".join(f"{name} 1" for name in verbs["attack"].names))
    log = Wargus(script("; ".join(genes)), race=race).play()
    assert len({line for line in log if line.startswith("upgrade")}) == 11
    assert log[-1].count("unit-") == 6


def test_no_random_script_stalls(script):
    rules, rng = Skirmish().info.rules, Random(0)
    for _ in range(12):
        genes = random_script(rules, rng)
        last = Wargus(script(format_script(genes, rules)), seconds=600).play()[-1]
        assert sorted(int(kind.split()[-1]) for kind in last.split(",")) == sorted(
            item.number for item in genes[-1].items
        )


@pytest.mark.parametrize("towers", [1, 2, 3])
def test_each_tower_gene_builds_one_tower(script, towers):
    game = Wargus(script("build mill; " + "build tower; " * towers + "attack soldier 1"))
    game.play()
    assert [game.world.count(f"unit-human-{kind}-tower") for kind in ("guard", "watch")] == [towers, 0]


KNIGHTS = "build mill; build smithy; build keep; build stables; attack knight 3, catapult 1"


@pytest.mark.parametrize(
    ("oil", "force"),
    [
        (0, "unit-footman 8"),
        (100, "unit-ballista 1, unit-footman 6"),
        (300, "unit-ballista 1, unit-knight 3"),
    ],
)
def test_without_oil_a_plan_goes_on_at_once_with_units_of_the_same_worth(script, oil, force):
    assert Wargus(script(KNIGHTS), oil=oil, seconds=80).play()[0] == f"attack {force}"


def test_a_building_with_no_site_is_given_up(script):
    log = Wargus(script("build farm; attack soldier 2"), no_site="unit-farm", seconds=240).play()
    assert log[0] == "attack unit-footman 2"


def test_a_force_that_stays_short_goes_as_it_is(script):
    logs = [Wargus(script("attack soldier 4"), lost="unit-footman", seconds=n).play() for n in (120, 180)]
    assert logs == [[], ["attack unit-footman 3"]]


@pytest.mark.parametrize("losses", [1, 5])
def test_units_that_the_engine_counts_on_in_vain_are_made_up_for(script, losses):
    log = Wargus(
        script("attack soldier 4"), lost="unit-footman", losses=losses, gold=3000, seconds=119
    ).play()
    assert log[:2] == ["attack unit-footman 4"] * 2


@pytest.mark.parametrize("losses", [1, 3])
@pytest.mark.parametrize(
    "building", ["town-hall", "human-barracks", "elven-lumber-mill", "human-watch-tower"]
)
def test_a_building_whose_builder_was_called_away_is_ordered_again(script, building, losses):
    game = Wargus(
        script("build mill; build tower; attack archer 2"),
        lost=f"unit-{building}",
        losses=losses,
        seconds=240,
    )
    assert game.play()[0] == "attack unit-archer 2"
    names = ("town-hall", "human-barracks", "elven-lumber-mill", "human-guard-tower", "human-watch-tower")
    assert [game.world.count(f"unit-{name}") for name in names] == [1, 1, 1, 1, 0]


@pytest.mark.parametrize(("food", "losses", "seconds"), [(1, 1, 150), (6, 1, 100), (6, 5, 260)])
def test_a_farm_whose_builder_was_called_away_does_not_starve_the_side(script, food, losses, seconds):
    game = Wargus(script("defend soldier 20"), food=food, lost="unit-farm", losses=losses, seconds=seconds)
    game.play()
    assert game.world.count("unit-footman") == 20


def test_a_lone_worker_builds_the_first_farm_at_once(script):
    assert Wargus(script("attack soldier 1"), food=1, mine_is_near=True, seconds=30).play()


def test_farms_go_up_before_the_food_runs_out(script):
    game = Wargus(script("defend soldier 30"), food=7)
    game.play()
    assert [game.world.count(f"unit-{name}") for name in ("footman", "farm")] == [30, 8]
    assert game.world.hungry_for == 0


def test_a_building_that_was_only_late_is_not_doubled_ever_after(script):
    genes = "build mill; attack soldier 30; build barracks; build tower; build tower; attack soldier 1"
    late = Wargus(script(genes), no_site="unit-human-barracks", site_from=60, seconds=240)
    late.play()
    assert (
        late.world.count("unit-human-barracks") == 3
    )  # the first, the one that made up for it, and the gene's


def test_a_building_is_not_ordered_again_while_it_cannot_be_paid_for(script):
    game = Wargus(script("build mill"), no_site="unit-elven-lumber-mill", site_from=100, wood=300)
    game.play()
    assert game.world.count("unit-elven-lumber-mill") == 1


@pytest.mark.parametrize(
    ("genes", "gold", "barracks"),
    [("attack soldier 90", 9000, 8), ("attack soldier 90", 2000, 1), ("defend soldier 2", 9000, 1)],
)
def test_gold_that_busy_barracks_cannot_spend_buys_more_of_them(script, genes, gold, barracks):
    game = Wargus(script(genes), gold=gold, seconds=400)
    game.play()
    assert game.world.count("unit-human-barracks") == barracks


def test_workers_are_shared_by_need(script):
    shares = []
    for gold, wood in [(500, 3000), (2000, 1000), (9000, 100)]:
        game = Wargus(script("workers 9"), gold=gold, wood=wood, seconds=2)
        game.play()
        shares.append(game.world.cutters)
    assert shares[0] < shares[1] < 50 < shares[2]


HELD = "attack soldier 3; when my.army < 10: hold"


def test_a_held_force_grows_while_there_is_gold_to_spare(script):
    assert not Wargus(script(HELD)).play()
    assert int(Wargus(script(HELD), gold=3000).play()[0].split()[-1]) >= 10


def test_a_force_defends_its_base_while_it_waits_and_can_still_leave(script):
    game = Wargus(script(HELD), raid=True, seconds=30)
    game.play()
    assert game.world.defending(1)
    assert Wargus(script("attack soldier 3"), raid=True, seconds=30).play()[0] == "attack unit-footman 3"


@pytest.mark.parametrize(("fate", "regroups"), [("idle", True), ("kill", False)])
def test_forces_that_kill_nothing_for_minutes_go_with_the_next(script, fate, regroups):
    log = Wargus(script("attack soldier 5"), fate=fate, seconds=260).play()
    assert any(int(line.split()[-1]) > 20 for line in log) == regroups


@pytest.mark.parametrize("condition", ["their.attacking > 0", "my.attacking > 0", "map.distance != 50"])
def test_home_is_where_a_side_lives_and_not_where_its_view_opens(script, condition):
    game = Wargus(
        script(f"attack soldier 3; when {condition}: hold"), enemy=["unit-peon", "unit-grunt"], seconds=30
    )
    assert game.play()[0] == "attack unit-footman 3"


def test_time_counts_from_the_first_barracks(script):
    late = {"no_site": "unit-town-hall", "site_from": 100, "wood": 300}
    genes = script("attack soldier 1; when time < 60: hold")
    assert [bool(Wargus(genes, seconds=seconds, **late).play()) for seconds in (150, 190)] == [False, True]


REACTION = "when their.flyer >= 2: defend archer 6 & hold"


@pytest.mark.parametrize("learns", [False, True])
def test_an_export_reacts_to_what_the_enemy_has(script, learns):
    plans = {"rush": Plan(reactions=(REACTION.replace(" & ", "; "),))}
    opponent = replace(OPPONENT, states={"1": OPPONENT.states["1"][:1]}, plans=plans, exits={})
    source = opponent if learns else script(f"attack soldier 3; {REACTION}")
    calm, alarmed = (Wargus(source, enemy=["unit-dragon"] * count, seconds=45) for count in (1, 2))
    assert (calm.play()[0], calm.world.force(0)) == ("attack unit-footman 3", "")
    assert (alarmed.play(), alarmed.world.force(0)) == ([], "unit-archer 6")
    assert alarmed.world.count("unit-elven-lumber-mill") == 1


def test_a_large_guard_that_was_wanted_for_a_moment_is_not_trained_for_ever(script):
    game = Wargus(script("workers 4; when time < 12: defend soldier 50"))
    game.play()
    assert 0 < game.world.count("unit-footman") < 20


def test_a_saved_script_goes_on_where_it_was(script):
    game = Wargus(script("attack soldier 1; build mill; attack soldier 2; attack archer 3"), seconds=25)
    game.play()
    game.load()
    game.world.seconds = 60
    assert game.play(QUIT, "StartSavedGame")[:4] == [
        f"attack unit-{force}" for force in ("footman 1", "footman 2", "archer 3", "archer 3")
    ]


def test_learning_lasts_when_the_game_is_started_again():
    preferences, openings = {}, []
    for _ in range(12):
        game = Wargus(OPPONENT, preferences, seconds=40)
        opening = Wargus(OPPONENT, preferences, seconds=40).play()[0]
        assert game.play(AI_WON if "archer" in opening else AI_LOST)[0] == opening
        preferences = game.preferences
        openings.append(opening)
    assert openings[0] == "attack unit-footman 3"
    assert openings[-5:] == ["attack unit-archer 5"] * 5
    assert json.loads(preferences["sparmate_rival"])["games"] == 12


def test_a_saved_game_goes_on_and_counts_once():
    favours_archers = replace(OPPONENT, plans={"rush": Plan(strength=0.01), ARCHERS: Plan(strength=0.99)})
    game = Wargus(favours_archers, seconds=12)
    assert game.play(QUIT) == []
    game.world.seconds = 45
    assert game.play(AI_WON, "StartSavedGame")[0] == "attack unit-archer 5"
    learnt = game.preferences
    game.play(AI_LOST, "StartSavedGame")
    assert game.preferences == learnt
    assert learnt["sparmate_rival_games"] == 1


@pytest.mark.parametrize("killed", [False, True])
def test_an_old_saved_game_does_not_put_the_profile_back(killed):
    game = Wargus(OPPONENT, seconds=12)
    game.play(AI_WON)
    game.play(QUIT)
    old_save = game.world.save
    for _ in range(5):
        game.play(AI_LOST)
    learnt = game.preferences
    game.world.save, game.world.opens_options, game.world.killed = old_save, True, killed
    with suppress(LuaError):
        game.play(AI_WON, "StartSavedGame")
    assert game.preferences == learnt
    assert json.loads(learnt["sparmate_rival"])["games"] == 6


def test_a_damaged_profile_is_reported_and_kept():
    game = Wargus(OPPONENT, {"sparmate_rival": '{"form'})
    assert game.play(AI_WON)
    assert "cannot read its profile" in game.world.messages[1]
    assert game.lua.globals().wc2.preferences.sparmate_rival == '{"form'


def test_a_network_game_neither_reads_nor_writes_the_profile():
    game = Wargus(OPPONENT, {"sparmate_rival": "damaged"}, network=True)
    assert game.play(AI_WON)
    assert not game.preferences
    assert not len(game.world.messages)


def test_an_opponent_of_another_game_or_of_other_rules_is_refused():
    with pytest.raises(InputError, match=r'rival.json: this is an opponent for "duel"; .* --game skirmish'):
        Wargus(replace(OPPONENT, game={"name": "duel", "file": "game.toml"}))
    with pytest.raises(InputError, match=r"rival.json: .*wasp"):
        Wargus(Opponent(states={"1": (Tactic("1", ("attack wasp 3",)),)}))


def test_names_stay_text(script):
    assert Wargus(script("attack soldier 1", "it's ]] é --.txt")).world.name == "sparmate-it-s"
    text = 'a"\\\n\r]]\0é1'
    assert LuaRuntime().eval(to_lua({text: [text]}))[text][1] == text
