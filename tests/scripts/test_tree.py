import json
import pickle
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sparmate
from sparmate.base.errors import InputError
from sparmate.games.protocol import Bot, GameInfo, Result
from sparmate.games.runner import ScriptRunner
from sparmate.scripts import tree
from sparmate.scripts.declare import Phase, phases, tech_tree
from sparmate.scripts.genes import genes_of, split_gene
from sparmate.scripts.text import parse_script
from sparmate.training.matches.opponents import fit_opponent

WIDE = tech_tree(
    buildings={f"site.{n}": [f"site.{n - 30}"] if n >= 30 else [] for n in range(40)},
    units={f"{n}tnk": [f"site.{n}"] for n in range(40)},
)


class Tanks:
    """The higher a tank's number, the likelier it wins."""

    info = GameInfo(name="tanks", rules=WIDE, bots=("middling",), batch=64)

    def play(self, matches):
        return [self._one(match) for match in matches]

    def _one(self, match):
        lead = self._best(match.a) - self._best(match.b) + Random(match.seed).gauss(0, 3)
        return Result("a" if lead > 0 else "b")

    def _best(self, side):
        if isinstance(side, Bot):
            return 20
        return max(
            (int(gene.items[0].name[:-3]) for gene in genes_of(side) if gene.verb == "attack"), default=0
        )


def random_tree(seed):
    rng = Random(seed)
    names = [f"b{n}" for n in range(6)]
    buildings = {name: rng.sample(names[:n], min(n, rng.randrange(3))) for n, name in enumerate(names)}
    return {
        "buildings": dict(rng.sample(list(buildings.items()), 6)),
        "units": {f"u{n}": rng.sample(names, 2) for n in range(3)},
        "research": {"r": rng.sample(names, 1)},
        "start": rng.sample(names, 1),
        "marks": ["r", rng.choice(names)],
        "repeatable": rng.sample(names, 1),
    }


def fewest_steps(rules, state, verb, name):
    frontier, steps = {state}, 0
    while frontier and not any(name in rules.options[one].get(verb, ()) for one in frontier):
        frontier, steps = {to for one in frontier for to in rules.exits[one].values()}, steps + 1
    return steps if frontier else None


@given(st.integers(0, 10**6))
def test_states_on_demand_equal_listed_ones_and_ways_are_shortest(seed):
    listed = tech_tree(**random_tree(seed))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tree, "MAX_LISTED", 1)
        lazy = pickle.loads(pickle.dumps(tech_tree(**random_tree(seed))))
    twins = {lazy.labels[str(n)]: str(n) for n in range(300) if str(n) in lazy.options}
    assert list(twins) == list(listed.labels.values())
    for state, label in listed.labels.items():
        assert lazy.options[twins[label]] == listed.options[state]
        assert lazy.exits[twins[label]] == {
            g: twins[listed.labels[to]] for g, to in listed.exits[state].items()
        }
        for verb, name in [("attack", "u0"), ("build", "b5"), ("research", "r")]:
            way = listed.way_to(state, verb, name)
            assert (None if way is None else len(way)) == fewest_steps(listed, state, verb, name)


def test_a_script_in_a_tree_of_forty_gets_the_usual_cures():
    with pytest.raises(InputError, match=r'add "build site\.9" and "build site\.39" above'):
        parse_script("attack 39tnk 2", WIDE)
    with pytest.raises(InputError, match="only once"):
        parse_script("build site.20\nbuild site.20", WIDE)
    assert WIDE.after("513", split_gene("build site.39")) == str(2**39 + 2**9 + 1)
    assert not any(state in WIDE.options for state in ("0", "01", "x", str(2**39 + 1), str(2**40 + 1)))


def test_a_tree_of_forty_is_trained_sparred_edited_and_exported(tmp_path):
    run = sparmate.train(game=Tanks(), budget=1200, out=tmp_path / "run", workers=1)
    assert sparmate.spar(run.opponent, ["middling"], game=Tanks(), games=20, runs=2, workers=1).win_rate > 0.9
    data = json.loads(run.opponent.read_text())
    assert len(data["states"]) < 300
    far = str(2**28 + 2**29 + 1)
    data["states"][far] = [{"genes": ["build site.27"], "pin": True}]
    run.opponent.write_text(json.dumps(data))
    sparmate.train(game=Tanks(), budget=1500, out=tmp_path / "run", workers=1)
    fitted = fit_opponent(run.opponent, WIDE)
    assert fitted.after(fitted.states[far][0]) == str(int(far) + 2**27) in fitted.states
    sparmate.export(run.opponent, to="lua", game=Tanks(), out=tmp_path / "lua")
    assert sum(file.stat().st_size for file in (tmp_path / "lua").iterdir()) < 400_000


DAYS = phases(
    [Phase(name="day", numbers={"pace": (0, 9)}), Phase(name="night", numbers={"pace": (0, 9)}, next=["day"])]
)


def test_a_phase_that_recurs_has_its_settings_again():
    script = parse_script("pace 7\nphase night\npace 2", DAYS)
    side = ScriptRunner(script, GameInfo(name="days", rules=DAYS, look_period=0))
    assert [DAYS.settings(side.look({"phase": name}))["pace"] for name in ["day", "night"] * 2] == [
        7,
        2,
        7,
        2,
    ]
    with pytest.raises(InputError, match="count again when the game returns"):
        parse_script("phase night\nphase day", DAYS)
