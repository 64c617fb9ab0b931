import json
from pathlib import Path

import pytest

import sparmate
from sparmate.base.errors import InputError
from sparmate.games.conformance import check_game
from sparmate.games.external.messages import Codec
from sparmate.games.external.process import EngineError
from sparmate.games.looking import Runners
from sparmate.games.protocol import Bot, GameInfo, Match, Result
from sparmate.scripts.declare import Phase, phases, tech_tree
from sparmate.scripts.text import parse_script
from sparmate.training.matches.arena import Arena

TABLES = '[[rules.phases]]\nname = "all"\nchoices = { call = ["heads", "tails"] }'
RULES = phases([Phase(name="all", choices={"call": ["heads", "tails"]})])
SEEING = parse_script("when coin.tails: call tails", RULES)


class Guessing:
    """The same game in Python."""

    info = GameInfo(name="guessing", rules=RULES, players=3, bots=("heads",), look_period=0, batch=8)

    def play(self, matches):
        return [
            match.result(scores=[self._score(side, match.seed) for side in match.sides]) for match in matches
        ]

    def _score(self, side, seed):
        coin = "tails" if seed % 2 else "heads"
        orders = () if isinstance(side, Bot) else side.look({"Coin": coin, "noise": seed % 7})
        return int(RULES.settings(orders).get("call", "heads") == coin)


@pytest.fixture
def guessing(faulty):
    def load(fault="none", **keys):
        command = ["python", "-S", str(Path(__file__).with_name("guessing_engine.py")), fault]
        return faulty(tables=TABLES, **{"command": command, "looks": True, "bots": ["heads"]} | keys)

    return load


def problems(game):
    return [f"{one.status}: {one.message}" for one in check_game(game).findings if one.status != "ok"]


def test_an_engine_and_a_python_game_give_the_same_looks_and_results(guessing):
    pairs = [(SEEING, Bot("heads")), ((), SEEING)]
    matches = [Match(a, b, seed=seed, observe=True) for a, b in pairs for seed in range(8)]
    results = Arena(Guessing()).play(matches)
    assert Arena(guessing("crashes-once", players=3)).play(matches) == results
    assert [result.winner for result in results] == [None, "a"] * 4 + [None, "b"] * 4
    assert (results[0].a.fired, results[1].a.fired, results[9].b.fired) == ((), ((0, 0),), ((0, 0),))
    assert results[1].a.looks == ({"coin.tails": 1, "noise": 1},)


def test_training_finds_the_reaction_to_a_fact_of_the_match(tmp_path):
    sparmate.train(game=Guessing(), budget=1500, out=tmp_path, workers=1)
    scripts = [parse_script(file.read_text(), RULES) for file in (tmp_path / "scripts").iterdir()]
    results = [
        Arena(Guessing()).play([Match(one, Bot("heads"), seed=n) for n in range(14)]) for one in scripts
    ]
    assert [None, "a"] * 7 in [[result.winner for result in row] for row in results]


def test_only_declared_names_reach_training_and_scripts(guessing):
    game = guessing(observations=["Coin.heads", "coin.tails"])
    assert game.play([Match(SEEING, (), seed=1, observe=True)])[0].a.looks == ({"coin.tails": 1},)
    with pytest.raises(InputError, match=r'did you mean "coin\.tails"'):
        parse_script("when coin.tail: call tails", game.info.rules)


def test_a_name_that_no_script_can_spell_is_kept_from_training(caplog):
    runners = Runners(Guessing.info, Match((), (), observe=True))
    runners.by_seat[0].look({"card": "Council Room", "coins": 3})
    assert runners.added_to(Result("a")).a.looks == ({"coins": 3},)
    assert '"card.council room"' in caplog.text


def answer(rules, text, observation):
    info = GameInfo(name="toy", rules=rules, look_period=0)
    match = Match(parse_script(text, rules), ())
    look = {"sparmate": "look", "id": 3, "seat": 0, "observation": observation}
    return json.loads(Codec(info).orders(look, 3, match, Runners(info, match).by_seat))


def test_orders_hold_the_genes_in_force_and_say_when_they_are_steady():
    assert answer(RULES, "call tails", []) == {
        "sparmate": "orders",
        "id": 3,
        "seat": 0,
        "steady": True,
        "states": [RULES.start],
        "settings": {"call": "tails"},
        "genes": [{"verb": "call", "items": [{"name": "tails", "number": None}]}],
    }
    tree = tech_tree(units={"ant": []}, buildings={})
    orders = answer(tree, "workers 5\nattack ant 3\nwhen danger: hold", {"danger": True})
    assert (orders["steady"], orders["settings"]) == (False, {"workers": 5})
    assert {gene["verb"] for gene in orders["genes"]} == {"workers", "attack", "hold"}


def test_a_game_without_looks_gets_the_first_protocols_message_and_no_reactions():
    message = Codec(GameInfo(name="toy", rules=RULES)).play(1, Match(SEEING, ()))
    assert message == (
        '{"sparmate":"play","id":1,"map":"","seed":0,"detail":false,'
        '"players":[{"side":"a","script":[]},{"side":"b","script":[]}]}'
    )


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("list", '"coin" should be a number'),
        ("seat", "seats are 0 to 1"),
        ("misspelt", 'did you mean "observation"'),
        ("endless", "no result within"),
    ],
)
def test_bad_looks(guessing, fault, words):
    with pytest.raises(EngineError, match=words):
        guessing(fault).play([Match(SEEING, ())])


@pytest.mark.parametrize(
    ("fault", "keys", "words"),
    [
        ("blind", {}, "fault: a script on seat 0 was shown nothing"),
        ("deaf", {}, "warning: settings from a reaction played otherwise"),
        ("none", {"observations": ["noise", "coins"]}, '"coins" is declared, but was in no look'),
        ("none", {"look_period": 5}, 'no look holds "time"'),
    ],
)
def test_check_finds_what_is_wrong_with_looks(guessing, fault, keys, words):
    assert words in problems(guessing(fault, **keys))[-1]


def test_sound_games_pass(guessing):
    assert problems(guessing(players=[2, 3])) == problems(Guessing()) == []


def test_keys_for_looks_need_the_switch(guessing):
    with pytest.raises(InputError, match=r"toy\.toml:4: observations: .* add looks = true"):
        guessing(looks=False, observations=["coin"])
