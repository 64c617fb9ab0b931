"""Whether `balance` names planted flaws, stays quiet about equal rules, mends dominances, and how long it takes.

    python benchmarks/balance.py [CELL ...] [--scale 0.2] [--folder runs/balance-benchmark] [--workers N]

A cell is a name from the table, or the start of some, such as `faction` or `equal-1`. Each finished cell is kept in the
folder, so the benchmark goes on where it stopped. `--scale` multiplies the default budgets. All cells at the default
budgets take about two core-hours. For the times, run `time` by itself with `--workers 2`.
"""

import argparse
import json
import time
from functools import partial
from math import dist
from pathlib import Path

from sparmate import Skirmish, balance
from sparmate.games.skirmish.game import packaged
from sparmate.games.skirmish.tunable import retuned

JUDGING, COMPARING, TUNING = 100_000, 32_000, 300_000  # Skirmish's default budgets
SEED = 900

DOMINANCES = {  # the number that is planted, and then tuned
    "archer-price": ("units.archer.gold", 200),
    "archer-hp": ("units.archer.hp", 100),
    "archer-range": ("units.archer.range", 10),
    "archer-damage": ("units.archer.pierce", 14),
    "archer-reload": ("units.archer.reload", 15),
    "soldier-price": ("units.soldier.gold", 300),
    "soldier-hp": ("units.soldier.hp", 120),
    "soldier-damage": ("units.soldier.basic", 14),
    "catapult-reload": ("units.catapult.reload", 40),
    "catapult-hp": ("units.catapult.hp", 400),
}
USELESS = {
    "dear-archer": ("units.archer.gold", 2500),
    "frail-knight": ("units.knight.hp", 20),
    "short-catapult": ("units.catapult.range", 2),
}
FACTIONS = {  # faction A's numbers; faction B has the packaged rules
    "harvest": ("harvest.load", 125),
    "gold": ("start.gold", 2500),
    "workers": ("units.worker.gold", 700),
    "soldiers": ("units.soldier.hp", 80),
}
MAPS = {"small": ("small", 1), "small-turned": ("small", -1), "large": ("large", 1)}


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


def dominance(key, value, run):
    """Tuning begins with the very judgement that `balance` alone would give, so one run serves both targets."""
    found = run(planted(key, value), TUNING, tune=key)
    mended = bool(found.rules) and run(found.rules, JUDGING, seed=SEED + 1).dominant is None
    return {"named": names(found, "dominant", key.split(".")[1]), "mended": mended}


def useless_unit(key, value, run):
    return {"named": names(run(planted(key, value), JUDGING), "useless", key.split(".")[1])}


def faction_flaw(key, value, run):
    found = run(Skirmish(planted(key, value).factions[0], packaged("rules.toml")), JUDGING)
    return {"named": names(found, "faction")}


def map_flaw(name, step, run):
    """One side loses the mine beside its hall."""
    rows = packaged(f"{name}.map").splitlines()[::step]
    tiles = {
        (x, y): tile for y, row in enumerate(rows) if not row.startswith("#") for x, tile in enumerate(row)
    }
    hall = next(place for place, tile in tiles.items() if tile == "H")
    nearest = min((place for place, tile in tiles.items() if tile == "M"), key=partial(dist, hall))
    lost = {place for place, tile in tiles.items() if tile == "M" and dist(place, nearest) < 3}
    rows = [
        "".join("." if (x, y) in lost else tile for x, tile in enumerate(row)) for y, row in enumerate(rows)
    ]
    (file := run.folder / f"lopsided-{name}{step}.map").write_text("\n".join(rows[::step]) + "\n")
    return {"named": names(run(Skirmish(), JUDGING, map=file), "seat")}


def no_flaw(number, run):
    found = run(Skirmish(), JUDGING, seed=SEED + number)
    return {"fair": not found.alarms and not names(found, "seat")}


def equal_rules(number, run):
    found = run(OtherLuck(number * 7919), COMPARING, versus=Skirmish(), seed=SEED + 100 + number)
    return {"same": not found.differences and not found.alarms}


def change(run):
    found = run(planted("units.archer.gold", 400), COMPARING, versus=Skirmish())
    rose = [one["subject"] for one in found.differences if one["after"] > one["before"]]
    return {"seen": "archer" in rose}


def one_number(run):
    return {"proposed": bool(run(planted("units.archer.hp", 100), TUNING, tune="units.archer.hp").proposal)}


CELLS = {
    "time-judgement": partial(no_flaw, 0),  # first, so that the comparisons have an earlier run
    "time-comparison": change,
    "time-tuning": one_number,
    **{f"dominant-{name}": partial(dominance, *one) for name, one in DOMINANCES.items()},
    **{f"useless-{name}": partial(useless_unit, *one) for name, one in USELESS.items()},
    **{f"faction-{name}": partial(faction_flaw, *one) for name, one in FACTIONS.items()},
    **{f"map-{name}": partial(map_flaw, *one) for name, one in MAPS.items()},
    **{f"equal-{number:02}": partial(equal_rules, number) for number in range(1, 21)},
    **{f"fair-{number}": partial(no_flaw, number) for number in range(1, 5)},
}
TARGETS = {
    "named": "Planted flaws that were named (target: 19 of 20)",
    "same": "Comparisons of equal rules with no difference (target: 19 of 20)",
    "mended": "Dominances that were mended (target: 9 of 10)",
    "fair": "Judgements of the packaged rules with no false alarm",
}
SECONDS = {"time-comparison": 30, "time-judgement": 180, "time-tuning": 300}  # the targets, on two cores


class Runner:
    """Calls `balance` for one cell, and notes what each call found and took."""

    def __init__(self, cell: str, options: argparse.Namespace) -> None:
        self.folder, self._cell, self._options = options.folder, cell, options
        self.calls: list[dict] = []

    def __call__(self, game, budget, seed=SEED, **more):
        started, out = time.process_time(), self.folder / f"{self._cell}-{len(self.calls)}"
        budget = int(budget * self._options.scale)
        found = balance(game, budget=budget, seed=seed, out=out, workers=self._options.workers, **more)
        work = {"matches": found.matches, "seconds": found.seconds, "cpu": time.process_time() - started}
        self.calls.append({"summary": found.summary, "proposal": found.proposal, **work})
        return found


def print_results(done: dict[str, dict]) -> None:
    print(
        "| Cell | Checks | Share of the default budget | Matches | CPU seconds | Seconds |\n"
        + "|---" * 6
        + "|"
    )
    for cell in (cell for cell in CELLS if cell in done):
        one, first = done[cell], done[cell]["calls"][0]
        checks = ", ".join(name if passed else f"NOT {name}" for name, passed in one["checks"].items())
        work = f"{first['matches']:,} | {first['cpu']:.0f} | {first['seconds']:.0f}"
        print(f"| {cell} | {checks} | {one['scale']:.0%} | {work} |")
    print()
    for check, title in TARGETS.items():
        passed = [one["checks"][check] for one in done.values() if check in one["checks"]]
        print(f"{title}: {passed.count(True)} of the {len(passed)} that were run.")
    for cell in (cell for cell in SECONDS if cell in done):
        print(f"{cell}: {done[cell]['calls'][0]['seconds']:.0f} s by the clock (target: {SECONDS[cell]} s).")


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
            checks = CELLS[cell](run := Runner(cell, options))
            done[cell] = {"checks": checks, "scale": options.scale, "calls": run.calls}
            store.write_text(json.dumps(done, indent=1))
    print_results(done)


if __name__ == "__main__":
    main()
