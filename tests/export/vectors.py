"""Test vectors: calls, with the Python run-time's answers to them."""

import copy
import json
import re
from collections import Counter
from random import Random

from export.hosts import Package

from sparmate import runtime
from sparmate.scripts.genes import split_gene

HOSTILE = "a\"'\\]]]=]]==] --\n\r\1%s${x}*/ é😀\u2028"
NAN = "NaN"
LOOKS = 8  # in a game


def sample_data(method, plans=7, seed=0):
    """An opponent with one of everything. Its first plans are the same for any number of `plans`."""
    rng = Random(seed)
    states = {"1": [], "2": [], HOSTILE: [], "empty": [], "bare": []}
    known = {}
    for n in range(plans):
        name = f"plan {n}" + HOSTILE * (n == 1)
        traits = [rng.uniform(-0.5, 0.5) for _ in range(3)]
        known[name] = {"strength": rng.random(), "rush": n % 3 == 0, "traits": traits[: n + 1]}
        known[name]["on_map"] = {HOSTILE: rng.random()}
        opening = [f"attack soldier {n + 1}"] if n == 3 else [f"workers {n}", "build mill"]
        states["1"].append({"genes": opening, "plans": [name], "weight": rng.choice([100, 100, 25, 900])})
        if n != 3:
            last = "build keep" if n % 2 else f"attack archer {n + 1}, épée-2 1"
            states["2"].append({"genes": [f"defend archer {n}", last], "plans": [name], "ban": n == 4})
    states["1"].append({"genes": ["workers -3", "build smithy"]})
    states["2"].append({"genes": ["attack flyer 9"], "pin": True, "when": {HOSTILE: 2, "knight": 1}})
    states["2"].append({"genes": ["attack mage 2"], "when": {"knight": 3}})
    states[HOSTILE] += [
        {"genes": ["hold"], "plans": ["plan 5"], "name": HOSTILE},
        {"genes": ["attack knight 4"], "plans": ["plan 1" + HOSTILE]},
        {"genes": ["retreat"]},
    ]
    return {
        "format": "sparmate-opponent",
        "version": 1,
        "method": method,
        "trust": 1.25,
        "maps": ["small", HOSTILE],
        "states": states,
        "plans": known,
        "exits": {"1": {"build mill": "2", "build smithy": "empty"}, "2": {"build keep": HOSTILE}},
        "fallbacks": {"empty": ["attack soldier 8"], HOSTILE: ["attack knight 2"]},
    }


def reactive_sample():
    """An opponent for a game with armies, whose plans have reactions. Its names are as odd as names may be."""
    data = sample_data("default") | {"version": 2, "game": {"name": HOSTILE}}
    reactions = [
        "when their.flyer >= 2: build mill; defend archer 3; research arrows",
        "when my.army >= 1.2 * their.army + 0.5 and time > 20: attack épée-2 2, units/gaul.1tnk 1; workers 7",
        "when their.army > 3: hold",
    ]
    for number, plan in enumerate(data["plans"].values()):
        plan |= {"reactions": reactions[number % 3 :], "blind": 1 - plan["strength"], "about": HOSTILE}
        plan |= {"results": "90581937462"[number : number + 4], "share": number / 21}
        if number % 3 != 2:
            scripts = [
                [f"workers {level}", "build mill", f"attack archer {level}", *reactions[:1]]
                for level in (1, 4, 7)
            ]
            plan["weak"] = [
                {"level": 1 + 3 * n + number / 4, "script": script} for n, script in enumerate(scripts)
            ]
    names = list(data["plans"])
    data["personas"] = {"Rusher": {"plans": names[:3], "about": HOSTILE}, "Épée ]]": {"plans": names[2:]}}
    armies = [{"flyer": 1}, {"flyer": 0.25, "épée-2": 0.75}, {"knight": 1}, {}]
    data["rivals"] = [
        {"name": f"{n} {HOSTILE}", "share": 0.25, "fields": army} for n, army in enumerate(armies)
    ]
    plain = {"needs": [], "levels": 0, "becomes": "", "standing": False}
    things = [
        plain | {"verb": "build", "name": "mill"},
        plain | {"verb": "build", "name": "hall", "standing": True, "becomes": "keep"},
        plain | {"verb": "build", "name": "keep", "needs": ["mill"]},
        plain | {"verb": "research", "name": "arrows", "needs": ["mill"], "levels": 2},
        plain | {"verb": "attack", "name": "épée-2", "needs": ["mill", "keep"]},
    ]
    runner = {"start": "1", "period": 5, "patience": 20, "armies": True, "phases": [], "things": things}
    return parsed(data | {"runner": runner})


def phased_sample():
    """An opponent for a game of turns, whose genes are settings."""
    plans = {
        f"plan {n}": {"reactions": [f"when lead.rank < -0.{n + 1}: greed 1e-7; expand false"]}
        for n in range(3)
    }
    states = {
        "early": [
            {"genes": [f"greed 0.{n + 1}", "expand true", "phase late"], "plans": [f"plan {n}"]}
            for n in range(3)
        ],
        "late": [{"genes": [f"greed -{n}.25", "buy gold, silver"], "plans": [f"plan {n}"]} for n in range(3)],
    }
    runner = {
        "start": "early",
        "period": 0,
        "patience": 180,
        "armies": False,
        "phases": list(states),
        "things": [],
    }
    tables = {"states": states, "plans": plans, "exits": {"early": {"phase late": "late"}}, "runner": runner}
    return parsed({"format": "sparmate-opponent", "version": 2, "start": "early"} | tables)


def parsed(data):
    return runtime.parse_opponent(json.dumps(data), lambda state, line: str(split_gene(line)))


def sample(method, plans=7):
    return parsed(sample_data(method, plans))


class Vector:
    """Plays against the Python run-time, and notes each call and its answer."""

    def __init__(self, opponent, seed=0, profile=""):
        self.calls, self.answers, self._python, self._rng = [], [], Package(), Random(seed)
        self._taste = {}
        self.load(opponent)
        self.call("begin", profile, {"seed": seed})

    def call(self, *call):
        self.calls.append(list(call))
        self.answers.append(self._python.answer(call))
        return self.answers[-1]

    def load(self, opponent):
        self._opponent = opponent
        self.call("load", opponent)

    def play(self, games, saves=1, looking=0):
        """Games of every kind against a player who now and then changes. Every `saves`-th profile is noted.

        The share `looking` of them call `look`, and the others `choose`.
        """
        for number in range(1, games + 1):
            if self._rng.random() < 0.02:
                self._taste = {}
            self._game(self._rng.random() < looking)
            if saves and (number % saves == 0 or number == games):
                self.call("save")
        return self

    def _game(self, looks):
        rng, opponent = self._rng, self._opponent
        options = {"map": rng.choice([*opponent.maps, "unknown"]), "frozen": rng.random() < 0.05}
        if opponent.method != "paper":
            levels = [{"level": "easy"}, {"level": "normal"}, {"level": rng.randint(1, 10)}]
            options |= rng.choice([{}, {}, {}, *levels, {"win_rate": rng.random()}])
            if opponent.personas and rng.random() < 0.3:
                options["persona"] = rng.choice(list(opponent.personas))
        assert self.call("again", options) is None
        scored = rng.random() < 0.6
        first, seen = self._looks() if looks else (self._choices(scored), None)
        won = rng.random() < self._taste.setdefault(first, rng.random())
        outcome = rng.choices(["won" if won else "lost", "draw", "abandoned", None], [85, 7, 4, 4])[0]
        if outcome:
            self.call("finish", outcome, self._scores(scored), seen)
        if rng.random() < 0.3:
            self.call("belief")
            self.call("reason")

    def _choices(self, scored):
        """Follows the states, and gives the first tactic."""
        rng, state, first = self._rng, self._opponent.start, None
        while state is not None:
            seen = rng.choice([None, {"knight": rng.randrange(5), HOSTILE.strip(): rng.randrange(3)}])
            choice = self.call("choose", state, seen, self._scores(scored))
            first, state = first or choice["tactic"], choice["next"]
            self._interrupt()
            if rng.random() < 0.05:
                state = rng.choice([None, *self._opponent.states])
        return first

    def _looks(self):
        """Plays in a world that obeys most orders. Gives the first orders and the last observation."""
        rng, opponent, world, first = self._rng, self._opponent, Counter(), None
        watched = re.findall(
            r"[a-z]+\.[a-z]+", " ".join(r for plan in opponent.plans.values() for r in plan.reactions)
        )
        for _ in range(LOOKS):
            seen = {
                name: rng.choice([-0.25, 0, 1, 2, 4, 30])
                for name in rng.sample(watched, min(len(watched), 3))
            }
            seen |= {"phase": rng.choice(list(opponent.states)[:2]), "dark": rng.random() < 0.5, **world}
            orders = self.call("look", seen)
            first = first or str(orders)
            world["time"] += rng.choice([2.5, 5, 5, 10, 60])
            for verb, items in map(split_gene, orders):
                if rng.random() < 0.6:
                    world.update({f"my.{name}": max(number or 1, 0) for name, number in items if name})
                    world["my.attacks"] += int(verb == "attack")
            self._interrupt()
        return first, seen

    def _interrupt(self):
        if self._rng.random() < 0.03:
            assert self.call("again", {"resume": True}) is None
        if self._rng.random() < 0.03:
            self.call("reward", self._rng.random())

    def _scores(self, scored):
        return [self._rng.choice([0, 7, self._rng.uniform(0, 1e4)]) for _ in range(2)] if scored else None


def bad_calls():
    return [
        ["choose", "9", None, None],
        ["choose", "1", {"knight": 1e16}, None],
        ["choose", "1", {"knight": NAN}, None],
        *(["choose", "1", None, scores] for scores in ([NAN, 1], [1, -1], [1e16, 0])),
        *(["finish", "won", scores, None] for scores in ([1, NAN], [-1, 1], [0, 1e300])),
        *(["look", seen] for seen in ({"time": NAN}, {"their.army": -1e16})),
        ["finish", "won", None, {"time": NAN}],
        ["finish", "win", None, None],
        *(["again", options] for options in ({"level": 0}, {"level": 11}, {"persona": "nobody"})),
        *(["reward", value] for value in (NAN, -0.1, 2)),
        *(["again", options] for options in ({"win_rate": 1.5}, {"win_rate": NAN}, {"level": "brutal"})),
    ]


def damaged(profile):
    """A profile's text, spoilt in many ways: cut off, with a character lost, or with any one value wrong."""
    text = json.dumps(profile, separators=(",", ":"))
    yield from (text[:end] for end in range(1, len(text), 17))
    yield from (text[:at] + text[at + 1 :] for at, c in enumerate(text) if c in '{}[]":' and at % 3 == 0)
    yield from (
        text + "}",
        " ",
        "null",
        "[]",
        "7",
        "[" * 5000,
    )
    yield from (text.replace('"owed":', f'"owed":{number},"x":') for number in ("NaN", "0"))
    for path in _paths(profile):
        for junk in (None, True, -1, 0.5, 2, 1e300, "x", [], [[]], {}, {"a": None}, ...):
            spoilt = inner = copy.deepcopy(profile)
            for key in path[:-1]:
                inner = inner[key]
            if junk is ...:
                del inner[path[-1]]
            else:
                inner[path[-1]] = junk
            yield json.dumps(spoilt)


def _paths(data, path=()):
    keys = data if isinstance(data, dict) else range(min(len(data), 4 if "picks" in path else 1))
    for key in keys:
        yield (*path, key)
        if isinstance(data[key], dict | list):
            yield from _paths(data[key], (*path, key))
