"""Whether `balance` names planted flaws, stays quiet about equal rules, mends dominances, and how long it takes.

    python benchmarks/balance.py [CELL ...] [--scale 0.2] [--folder runs/balance-benchmark] [--workers N]

A cell is a name from the table, or the start of some, such as `flaw` or `equal-1`. Each finished cell is kept in the
folder, so the benchmark goes on where it stopped. `--scale` multiplies the default budgets. All cells at the default
budgets take about three core-hours.
"""

import argparse
import json
import time
from functools import partial
from pathlib import Path

from sparmate import Skirmish, balance
from sparmate.games.skirmish.game import packaged
from sparmate.games.skirmish.tunable import retuned

JUDGING, COMPARING, TUNING = 100_000, 50_000, 300_000  # Skirmish's default budgets
SEED = 100

DOMINANCES = {  # the number that is planted, and then tuned
    "archer-price": ("units.archer.gold", 200),
    "archer-hp": ("units.archer.hp", 100),
    "archer-range": ("units.archer.range", 10),
    "archer-damage": ("units.archer.pierce", 14),
    "soldier-price": ("units.soldier.gold", 300),
    "soldier-hp": ("units.soldier.hp", 120),
    "soldier-range": ("units.soldier.range", 4),
    "knight-hp": ("units.knight.hp", 400),
    "catapult-reload": ("units.catapult.reload", 40),
    "catapult-hp": ("units.catapult.hp", 400),
}
USELESS = {
    "dear-archer": ("units.archer.gold", 2500),
    "frail-knight": ("units.knight.hp", 20),
    "short-catapult": ("units.catapult.range", 2),
}
FACTIONS = {  # faction A's numbers; faction B has the packaged rules
    "faction-harvest": ("harvest.load", 125),
    "faction-gold": ("start.gold", 2500),
    "faction-workers": ("units.worker.gold", 700),
    "faction-soldiers": ("units.soldier.hp", 80),
}
MAPS = {"map-small": ("small", 1), "map-small-turned": ("small", -1), "map-open": ("open", 1)}


class OtherLuck(Skirmish):
    """The packaged rules with other dice. On the same seeds, equal rules would play the very same matches."""

    processes = False

    def __init__(self, salt: int) -> None:
        super().__init__()
        self.salt = self.version = salt

    def play(self, matches):
        return super().play([match._replace(seed=match.seed ^ self.salt) for match in matches])


def planted(key: str, value: int) -> Skirmish:
    return retuned(Skirmish(), {key: value})


def names(found, kind: str, subject: str | None = None) -> bool:
    return any(flaw["kind"] == kind and flaw["subject"] == subject for flaw in found.flaws)


def unit_flaw(kind, key, value, run):
    found = run(planted(key, value), JUDGING)
    return names(found, kind, key.split(".")[1]), found


def faction_flaw(key, value, run):
    found = run(Skirmish(planted(key, value).factions[0], packaged("rules.toml")), JUDGING)
    return names(found, "faction"), found


def map_flaw(name, step, run):
    """One side loses the mine beside its hall."""
    rows = packaged(f"{name}.map").splitlines()[::step]
    first = next(number for number, row in enumerate(rows) if "MMM" in row)
    rows[first : first + 3] = [row.replace("MMM", "...", 1) for row in rows[first : first + 3]]
    (file := run.folder / f"lopsided-{name}{step}.map").write_text("\n".join(rows[::step]) + "\n")
    found = run(Skirmish(), JUDGING, map=file)
    return names(found, "seat"), found


def no_flaw(run):
    found = run(Skirmish(), JUDGING)
    return not found.alarms and not names(found, "seat"), found


def equal_rules(number, run):
    found = run(OtherLuck(number * 7919), COMPARING, versus=Skirmish(), seed=SEED + number)
    return not found.differences and not found.alarms, found


def change(run):
    found = run(planted("units.archer.gold", 400), COMPARING, versus=Skirmish())
    return any(
        one["subject"] == "archer" and one["after"] > one["before"] for one in found.differences
    ), found


def tuning(key, value, run):
    found = run(planted(key, value), TUNING, tune=key)
    return bool(found.rules) and run(found.rules, JUDGING, seed=SEED + 1).dominant is None, found


CELLS = {
    "packaged": no_flaw,  # first, so that the comparisons have an earlier run
    "change": change,
    **{f"flaw-{name}": partial(unit_flaw, "dominant", *one) for name, one in DOMINANCES.items()},
    **{f"flaw-{name}": partial(unit_flaw, "useless", *one) for name, one in USELESS.items()},
    **{f"flaw-{name}": partial(faction_flaw, *one) for name, one in FACTIONS.items()},
    **{f"flaw-{name}": partial(map_flaw, *one) for name, one in MAPS.items()},
    **{f"equal-{number:02}": partial(equal_rules, number) for number in range(1, 21)},
    **{f"tune-{name}": partial(tuning, *one) for name, one in DOMINANCES.items()},
}
TARGETS = {
    "flaw": "Planted flaws that were named (target: 19 of 20)",
    "equal": "Comparisons of equal rules with no difference (19 of 20)",
    "tune": "Dominances that were mended (9 of 10)",
}


class Runner:
    """Calls `balance` for one cell, and notes the CPU time of its first call."""

    def __init__(self, cell: str, options: argparse.Namespace) -> None:
        self.folder, self._cell, self._options = options.folder, cell, options
        self.cpu: list[float] = []

    def __call__(self, game, budget, seed=SEED, **more):
        started, out = time.process_time(), self.folder / f"{self._cell}-{len(self.cpu)}"
        budget = int(budget * self._options.scale)
        found = balance(game, budget=budget, seed=seed, out=out, workers=self._options.workers, **more)
        self.cpu.append(time.process_time() - started)
        return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cells", nargs="*", default=[""])
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("--folder", type=Path, default=Path("runs/balance-benchmark"))
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    store = options.folder / "cells.json"
    done = json.loads(store.read_text()) if store.exists() else {}
    for cell in (cell for start in options.cells for cell in CELLS if cell.startswith(start)):
        if cell not in done or done[cell]["scale"] < options.scale:
            passed, found = CELLS[cell](run := Runner(cell, options))
            work = {"matches": found.matches, "seconds": found.seconds, "cpu": run.cpu[0]}
            done[cell] = {"passed": passed, "scale": options.scale, "summary": found.summary, **work}
            store.write_text(json.dumps(done, indent=1))
    print(
        "| Cell | Passed | Share of the default budget | Matches | CPU seconds | Seconds |\n"
        + "|---" * 6
        + "|"
    )
    for cell in (cell for cell in CELLS if cell in done):
        one = done[cell]
        work = f"{one['matches']:,} | {one['cpu']:.0f} | {one['seconds']:.0f}"
        print(f"| {cell} | {'yes' if one['passed'] else 'no'} | {one['scale']:.0%} | {work} |")
    for start, title in TARGETS.items():
        passed = [one["passed"] for cell, one in done.items() if cell.startswith(start)]
        print(f"\n{title}: {passed.count(True)} of the {len(passed)} that were run.")


if __name__ == "__main__":
    main()
