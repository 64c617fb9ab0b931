import json
import math
import statistics
import unicodedata
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import Hands

import sparmate
from sparmate import runtime
from sparmate.base.errors import InputError
from sparmate.base.models import parse_toml, validate
from sparmate.games.conformance import check_game
from sparmate.games.external.messages import Codec
from sparmate.games.protocol import Bot, GameInfo, Match
from sparmate.scripts.declare import Phase, RulesTable, phases, tech_tree
from sparmate.scripts.drawing import random_gene, random_script, retuned
from sparmate.scripts.genes import setting, split_gene
from sparmate.scripts.text import format_script, parse_script
from sparmate.training.rivals import Rival, load_rival


def declared(text):
    return validate(RulesTable, parse_toml(f'[[phases]]\nname = "all"\n{text}')).build()


KNOBS = declared("""
numbers = { Aggression = [0, 1.0], share.1tnk = [0.005, 0.7], 2tnk = [0, 60], "Größe" = [1e-8, 3e14], wait = [1, 9000] }
choices = { expand = [true, false], squad = [16, 4, 8], rate = [0.5, 1], when = ["Jäger", "units/gaul/spearman"] }
orders = { buy = ["gold", "smithy", "village", "silver"] }
log = ["größe", "wait"]
defaults = { aggression = 1, expand = false, buy = ["silver"] }
""")


def test_each_knob_reaches_python_as_a_value_of_its_type():
    text = "Share.1TNK .25\n2tnk 7.0\ngröße 3E14\nsquad 8\nrate 1\nwhen JÄGER\nbuy village, gold"
    settings = KNOBS.settings(parse_script(unicodedata.normalize("NFD", text), KNOBS))
    assert json.dumps(settings, ensure_ascii=False) == (
        '{"expand": false, "aggression": 1.0, "buy": ["village", "gold", "silver", "smithy"], '
        '"share.1tnk": 0.25, "2tnk": 7, "größe": 300000000000000.0, "squad": 8, "rate": 1.0, "when": "jäger"}'
    )


def test_an_engine_gets_decimals_as_decimals_and_flags_as_values():
    script = (split_gene("aggression 1"), split_gene("expand false"))
    message = Codec(GameInfo(name="knobs", rules=KNOBS)).play(1, Match(script, ()))
    assert '"number":1.0' in message
    a, b = json.loads(message)["players"]
    assert a["script"][0]["genes"][1] == {
        "verb": "expand",
        "items": [{"name": "false", "number": None}],
        "value": False,
    }
    assert b == {"side": "b", "script": []}


@given(st.integers(0, 10**6))
def test_drawn_and_retuned_genes_are_legal_and_read_back(seed):
    rng = Random(seed)
    script = random_script(KNOBS, rng)
    changed = tuple(retuned(KNOBS, "all", gene, rng) for gene in script)
    assert all(KNOBS.allows("all", gene) and setting(gene.verb, gene.value) == gene for gene in changed)
    assert all(
        new != old
        for new, old in zip(changed, script, strict=True)
        if new.verb in ("expand", "buy", "wait", "squad")
    )
    assert repr(parse_script(format_script(script + changed, KNOBS), KNOBS)) == repr(script + changed)


@given(st.floats(0, 1))
def test_a_position_survives_rounding(position):
    for word in ("aggression", "share.1tnk", "größe"):
        verb = KNOBS.verbs[word]
        assert verb.position_of(verb.number_at(position)) == pytest.approx(position, abs=0.001)


def test_a_log_scale_is_drawn_evenly_in_its_exponent():
    rng = Random(0)
    exponents = [math.log10(random_gene(KNOBS, "all", "größe", rng).value) for _ in range(999)]
    assert statistics.quantiles(exponents) == pytest.approx([-2.4, 3.2, 8.9], abs=1)


def test_names_as_games_spell_them_stand_in_trees_and_reactions():
    rules = tech_tree(units={"1TNK": ["apc.gdi"], "Ja\u0308ger": []}, buildings={"APC.gdi": []})
    text = "build apc.gdi\nattack 1tnk 3, jäger 2\n\nwhen their.jäger > 2 * my.1tnk: defend 1tnk 4"
    script = parse_script(unicodedata.normalize("NFD", text), rules)
    assert [str(line) for line in script] == [line for line in text.splitlines() if line]


def test_two_hundred_knobs_fit_in_a_script():
    rules = phases([Phase(name="all", numbers={f"w.{n}": (-1.0, 1.0) for n in range(200)})])
    assert len(parse_script(format_script(random_script(rules, Random(0)), rules), rules)) == 200


def test_the_empty_script_is_a_side():
    assert parse_script("# nothing", KNOBS) == ()
    assert load_rival(Hands(), " Defaults") == load_rival(Hands(), ()) == Rival("defaults", ())


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("aggression 1.5", "from 0 to 1, not 1.5"),
        ("aggression 0,5", 'like "aggression 0.5"'),
        ("2tnk 1.5", "whole, from 0 to 60"),
        ("2tank 1", 'did you mean "2tnk"'),
        ("squad 5", "4, 8 or 16, not 5"),
        ("expand 1", "true or false"),
        ("buy gold, gold", "twice"),
        ("buy gold, smith", 'did you mean "smithy"'),
    ],
)
def test_a_bad_setting_names_its_cure(line, words):
    with pytest.raises(InputError, match=words):
        parse_script(line, KNOBS)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('numbers = { x = [0.0, 1.0] }\nlog = ["x"]', "above 0"),
        ('numbers = { rate = [1, 2] }\nlog = ["rat"]', 'did you mean "rate"'),
        ("numbers = { x = [0, nan] }", "should be 0, or from"),
        ('numbers = { x = [0, "1"] }', "without quotes"),
        ("numbers = { x = [0, 1] }\ndefaults = { x = 2 }", "from 0 to 1, not 2"),
        ('choices = { x = [1, "two"] }', "not both"),
        ('choices = { x = ["4", "8"] }', "is no number"),
        ('orders = { x = ["a"] }', "two names"),
        ('orders = { x = ["a", "b"] }\ndefaults = { x = "a" }', "should be a list"),
    ],
)
def test_bad_knobs_are_refused(text, words):
    with pytest.raises(InputError, match=words):
        declared(text)


class Namesakes:
    """Knobs that are called like the genes of a game with armies. Each wants its highest number."""

    WORDS = ("attack", "defend", "build", "research", "workers", "hold")
    rules = phases(
        [
            Phase(name=name, numbers=dict.fromkeys(words, (0, 9)))
            for name, words in [("a", WORDS), ("b", WORDS[1:])]
        ]
    )
    info = GameInfo(name="namesakes", rules=rules, bots=("middling",), look_period=0, batch=64)

    def play(self, matches):
        return [
            match.result(scores=[self._score(side, match.seed) for side in match.sides]) for match in matches
        ]

    def _score(self, side, seed):
        if isinstance(side, Bot):
            return 40 + seed % 20
        return sum(
            sum(self.rules.settings(side.look({"phase": phase, "luck": seed % 3})).values()) for phase in "ab"
        )


def test_a_knob_may_be_called_attack(tmp_path):
    assert check_game(Namesakes()).ok
    run = sparmate.train(game=Namesakes(), budget=800, out=tmp_path, workers=1)
    assert (
        sparmate.spar(run.opponent, ["middling"], game=Namesakes(), games=10, runs=1, workers=1).win_rate
        > 0.8
    )
    opponent = runtime.load(run.opponent).opponent
    assert not any(gene.startswith("attack") for tactic in opponent.states["b"] for gene in tactic.genes)
    assert not opponent.fallbacks and not any(plan.rush for plan in opponent.plans.values())
