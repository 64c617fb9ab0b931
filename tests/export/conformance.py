"""The scenarios behind conformance.json, which holds their calls and Python's answers.

After a change to what the run-time answers, write that file again with `python tests/export/conformance.py`.
"""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from export.hosts import REFUSED
from export.vectors import HOSTILE, Vector, bad_calls, parsed, phased_sample, reactive_sample, sample

from sparmate import runtime

FILE = Path(__file__).with_suffix(".json")
STORED = Path(__file__).parents[1] / "stored" / "v1"


def games_of_the_default_learner():
    return Vector(sample("default"), seed=1).play(60, saves=60)


def games_of_the_papers_learner():
    return Vector(sample("paper"), seed=2).play(30, saves=30)


def looks_in_a_game_of_armies():
    return Vector(reactive_sample(), seed=3).play(30, saves=30, looking=0.9)


def levels_and_personas():
    vector = Vector(reactive_sample(), seed=5)
    for level in ["easy", "normal", *range(1, 11)]:
        for persona in ({}, {"persona": "Rusher"}, {"persona": "Épée ]]"}):
            assert vector.call("again", {"level": level} | persona) is None
            vector.call("look", {"time": 0})
            vector.call("finish", "lost" if persona else "won", None, None)
        vector.call("reason")
    vector.call("belief")
    vector.call("save")
    return vector


def looks_in_a_game_of_phases():
    return Vector(phased_sample(), seed=4).play(8, saves=8, looking=1)


def a_game_that_is_saved_and_resumed_at_every_look():
    steady, broken = Vector(reactive_sample()), Vector(reactive_sample())
    for time in range(0, 100, 5):
        seen = {
            "time": time,
            "my.mill": int(time > 10),
            "my.archer": time // 20,
            "their.flyer": time % 45 // 15,
        }
        assert broken.call("look", seen) == steady.call("look", seen)
        broken.call("again", {"resume": True})
    assert broken.call("save") == steady.call("save")
    return broken


def seeds():
    vector = Vector(sample("default"))
    for seed in (1, -1, 2**31 - 2, 2**31, -(2**40), 2**53 - 1):
        vector.call("begin", "", {"seed": seed, "win_rate": 0.5})
        for _ in range(3):
            vector.call("choose", "1", None, None)
    return vector


def fallbacks_and_conditions_in_any_letter_case():
    vector = Vector(sample("default"))
    assert vector.call("choose", "empty", None, None)["genes"] == ["attack soldier 8"]
    assert vector.call("choose", "bare", None, None) == {"tactic": "", "genes": [], "next": None}
    seen = {"Knight": 1, "KNIGHT": 0, HOSTILE.strip().replace("a", "A"): 2, "__proto__": 1}
    assert vector.call("choose", "2", seen, None)["genes"] == ["attack flyer 9"]
    return vector


def a_long_game():
    vector = Vector(sample("paper"))
    for _ in range(70):
        vector.call("choose", "1", None, None)
    vector.call("finish", "won", None, None)
    vector.call("save")
    return vector


def visits_to_other_opponents():
    vector = Vector(sample("default"))
    for method, plans in [("default", 9), ("paper", 7), ("default", 7), ("default", 9)]:
        vector.play(6, saves=0).call("again", {})
        vector.call("choose", "1", None, None)
        saved = vector.call("save")
        vector.load(sample(method, plans))
        vector.call("begin", json.dumps(saved), {"resume": True})
        vector.call("choose", "2", None, None)
        vector.call("finish", "won", None, None)
    vector.call("save")
    return vector


def a_profile_of_version_1():
    saved = (STORED / "profile.json").read_text(encoding="utf-8")
    vector = Vector(runtime.read_opponent(STORED / "opponent.json"), profile=saved)
    assert vector.call("save")["games"] == 3
    return vector.play(5, saves=5)


def a_profile_laid_out_afresh():
    vector = Vector(sample("default"))
    vector.call("again", {"map": HOSTILE + "/\t"})
    vector.call("choose", "1", None, [1e-7, 1e15])
    saved = vector.call("save")
    laid_out = json.dumps(saved, indent=1, sort_keys=True, ensure_ascii=False).replace("/", "\\/")
    assert vector.call("begin", laid_out.replace("\n", "\r\n") + "\n", {"resume": True}) != REFUSED
    assert vector.call("save") == saved
    return vector


def bad_calls_change_nothing():
    vector = Vector(sample("default")).play(3, saves=0)
    vector.call("again", {})
    vector.call("choose", "1", None, None)
    before = vector.call("save")
    for call in bad_calls():
        assert vector.call(*call) == REFUSED, call
    assert vector.call("save") == before
    vector.call("finish", "lost", None, None)
    late = [
        ["finish", "lost", None, None],
        ["choose", "1", None, None],
        ["reward", 1],
        ["again", {"resume": True}],
    ]
    assert {vector.call(*call) for call in late} == {REFUSED}
    vector.load(sample("paper"))
    assert vector.call("begin", "", {"level": "easy"}) == REFUSED
    return vector


SCENARIOS = [
    games_of_the_default_learner,
    games_of_the_papers_learner,
    looks_in_a_game_of_armies,
    looks_in_a_game_of_phases,
    levels_and_personas,
    a_game_that_is_saved_and_resumed_at_every_look,
    seeds,
    fallbacks_and_conditions_in_any_letter_case,
    a_long_game,
    visits_to_other_opponents,
    a_profile_of_version_1,
    a_profile_laid_out_afresh,
    bad_calls_change_nothing,
]


def generated():
    """The file's text. A `load` names its opponent by its place in `opponents`."""
    opponents, scenarios = {}, []
    for scenario in SCENARIOS:
        vector, steps = scenario(), []
        for call, answer in zip(vector.calls, vector.answers, strict=True):
            if call[0] == "load":
                text = _line(json.loads(runtime.format_opponent(call[1])))
                call = ["load", opponents.setdefault(text, len(opponents))]
            steps.append(_line([call, answer]))
        scenarios.append(f'"{scenario.__name__}": {_rows(steps)}')
    return f'{{"opponents": {_rows(opponents)},\n"scenarios": {{\n' + ",\n".join(scenarios) + "}}\n"


def stored():
    """Every step of the file, as its scenario's name, its call and its answer."""
    data = json.loads(FILE.read_text(encoding="utf-8"))
    opponents = list(map(parsed, data["opponents"]))
    return [
        (name, ["load", opponents[call[1]]] if call[0] == "load" else call, answer)
        for name, steps in data["scenarios"].items()
        for call, answer in steps
    ]


def _line(value):
    return json.dumps(value, separators=(",", ":"))


def _rows(lines):
    return "[\n" + ",\n".join(lines) + "\n]"


if __name__ == "__main__":
    FILE.write_text(generated(), encoding="utf-8", newline="\n")
