from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import PHASES, TREE

from sparmate.scripts.drawing import random_script
from sparmate.scripts.genes import reactions_of
from sparmate.scripts.reaction_edits import ReactionEditor
from sparmate.scripts.rules import Bounds
from sparmate.scripts.sightings import Sightings
from sparmate.scripts.text import format_script, parse_script
from sparmate.scripts.tidying import cuts_of, finished, size_of

NAMES = ["time", "my.army", "their.army", "my.home", "their.home", "their.flyer", "their.aviary"]
RULES = replace(
    TREE,
    levels={"weapons": 2, "arrows": 1},
    improves={"weapons": ("soldier",), "arrows": ("archer",)},
    hit_by={"flyer": ("archer", "mage")},
    observed=dict.fromkeys(NAMES, Bounds()),
)


def script(text):
    return parse_script(text.replace(" | ", "\n"), RULES)


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("workers 3 | workers 5 | attack soldier 2", "workers 5 | attack soldier 2"),
        (
            "workers 20 | build mill | workers 9 | attack archer 2",
            "workers 20 | build mill | attack archer 2",
        ),
        ("defend soldier 1 | defend soldier 2 | attack soldier 2", "defend soldier 2 | attack soldier 2"),
        ("build mill | research arrows | attack soldier 2", "build mill | attack soldier 2"),
        (
            "build mill | research arrows | research arrows | attack archer 2",
            "build mill | research arrows | attack archer 2",
        ),
        (
            "attack soldier 2 | when time > 5: workers 3 | when time > 9: workers 4",
            "attack soldier 2 | when time > 5: workers 3",
        ),
    ],
)
def test_what_is_idle_by_the_rules_is_cut(given, kept):
    assert finished(RULES, script(given)) == script(kept)


def test_a_script_that_sees_answers_a_flyer_at_its_first_sign():
    answered = script("attack soldier 2 | when their.aviary >= 1: defend archer 14")
    assert finished(RULES, script("attack soldier 2"), sees=True) == answered
    own = script(
        "attack soldier 2 | when time > 9: attack soldier 3 | when their.flyer >= 1: attack archer 3"
    )
    assert finished(RULES, own, sees=True) == (own[0], own[2], own[1])
    for text in ("when their.flyer >= 9: attack archer 3", "when their.flyer >= 1: attack mage 3"):
        late = script(f"attack soldier 2 | {text}")
        assert finished(RULES, late, sees=True) == (*answered, late[-1])


def test_cuts_are_legal_and_leave_silent_reactions_alone():
    whole = script("build mill | attack archer 2 | when time > 5: hold; workers 3 | when my.army > 9: hold")
    cuts = list(cuts_of(RULES, whole, fired=[0]))
    assert [size_of(whole) - size_of(cut) for cut in cuts] == [1, 3, 1, 1]
    assert all(cut[0] == whole[0] and cut[-1] == whole[-1] for cut in cuts)


def looks(rng, count):
    return [[{name: rng.choice((0, 2, 5, 30)) for name in NAMES} for _ in range(count)]]


@given(st.sampled_from([RULES, PHASES]), st.integers())
def test_edited_reactions_are_legal_and_their_thresholds_were_seen(rules, seed):
    rng = Random(seed)
    sightings, child = Sightings(looks(rng, 9), looks(rng, 9)), finished(rules, random_script(rules, rng))
    for _ in range(8):
        editor = ReactionEditor(rules, sightings, child, (), rng)
        opening = child[: len(child) - len(reactions_of(child))]
        child = finished(rules, (*opening, *editor.edited(range(len(reactions_of(child))), 4)))
        assert parse_script(format_script(child, rules), rules) == child == finished(rules, child)
        plain = [one for reaction in reactions_of(child) for one in reaction.conditions if not one.other]
        assert {one.number for one in plain} <= {0, 2, 5, 30}


def test_a_drawn_condition_mostly_tells_lost_games_from_won_ones():
    rng = Random(0)
    lost, won = ([[{"noise": rng.random(), "wolves": wolves} for _ in range(20)]] for wolves in (3, 0))
    drawn = [str(Sightings(lost, won).draw(rng)) for _ in range(100)]
    assert drawn.count("wolves >= 3") > 30 and "wolves >= 0" not in drawn
