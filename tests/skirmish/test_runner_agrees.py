"""The kernel and the runner give the same orders on the same observations."""

from collections import Counter
from dataclasses import replace
from random import Random

from sparmate.games.protocol import Match
from sparmate.games.runner import ScriptRunner
from sparmate.games.skirmish.game import MAPS
from sparmate.games.skirmish.kernel import layout
from sparmate.scripts.conditions import COMPARE
from sparmate.scripts.drawing import random_script
from sparmate.scripts.genes import HOLD, Condition, Gene, Item, Reaction

VERBS = ("workers", "build", "research", "defend", "attack", "hold")
# Skirmish adds farms by itself, and knows at once that a third hall has no plot, where the runner needs patience.
LEFT_OUT = {Gene("build", (Item(name),)) for name in ("farm", "hall")}


def random_reaction(rules, looks, rng):
    """Its thresholds were really seen, so that it comes and goes."""

    def condition():
        look = rng.choice(looks)
        name, other = rng.sample([name for name, value in look.items() if value], 2)
        if rng.random() < 0.7:
            return Condition(name, rng.choice(list(COMPARE)), look[name])
        return Condition(name, rng.choice(list(COMPARE)), look[name] - 1.2 * look[other], 1.2, other)

    def gene(verb):
        if verb in ("defend", "attack"):
            return Gene(
                verb, tuple(Item(name, rng.randint(1, 5)) for name in rng.sample(rules.verbs[verb].names, 2))
            )
        if verb == "workers":
            return Gene(verb, (Item("", rng.randint(4, 20)),))
        return HOLD if verb == "hold" else Gene(verb, (Item(rng.choice(rules.verbs[verb].names)),))

    conditions = tuple(condition() for _ in range(rng.randint(1, 2)))
    return Reaction(conditions, tuple(map(gene, rng.sample(VERBS, rng.randint(1, 2)))))


def kernel_orders(running, side):
    """What the commander is about to spend on, read from the kernel's records."""
    state, faction, made = side["state"], running.factions[0], side["tally"]["made"][layout.MAX_KINDS :]
    orders = {"workers": int(state["workers_wanted"]), "hold": state["leading"][layout.HOLD] != layout.NONE}
    orders |= {"defend": faction.named(state["guard"]), "attack": faction.named(state["force"])}
    orders["build"] = set(faction.named(state["have"] + state["coming"] < state["wanted"]))
    owed = made + state["studying"] < state["ordered"]
    orders["research"] = {name for name, is_owed in zip(faction.file.research, owed, strict=False) if is_owed}
    return orders


def runner_orders(genes):
    orders = {
        "workers": 4,
        "hold": HOLD in genes,
        "defend": {},
        "attack": {},
        "build": set(),
        "research": set(),
    }
    for verb, items in genes:
        if verb in ("build", "research"):
            orders[verb].add(items[0].name)
        elif verb != "hold":
            orders[verb] = items[0].number if verb == "workers" else dict(items)
    return orders


def observed(running, side):
    state, faction = side["state"], running.factions[0]
    coming = faction.named(state["coming"]) | dict(
        zip(faction.file.research, state["studying"], strict=False)
    )
    return running.observation("a") | {f"coming.{name}": count for name, count in coming.items()}


def compare(game, match, counts):
    """Skirmish's commander also acts between looks. The comparison ends where a look cannot tell what it did."""
    running, runner = game.start(match), ScriptRunner(match.a, replace(game.info, patience=1e9))
    side, commander = (
        running.world["sides"][0, match.seat],
        running.world["units"][0, match.seat * layout.SLOTS + 1],
    )
    before, attacks = None, 0
    while not running.over and running.world["mines"].any() and side["state"]["depot"]:
        seen, started = observed(running, side), side["tally"]["activated"]
        sent, attacks = seen["my.attacks"] - attacks, seen["my.attacks"]
        awaited = runner.script[max(runner.activated - 1, 0)].verb
        genes = runner.look(seen)
        busy = commander["due"] <= running.cycle + 1 or running.cycle == 0
        if (
            sent > 1
            or (sent and awaited == "build" and started > before)
            or (busy and running.cycle and started != runner.activated)
        ):
            return
        before, books = started, side["state"].copy()
        running.advance(running.cycle + 1)
        settled = all((side["state"][name] == books[name]).all() for name in ("have", "coming", "studying"))
        if not busy and settled:
            assert runner_orders(genes) == kernel_orders(running, side), (match, running.cycle)
            assert (runner.activated, runner.fired) == (started, running.result().a.fired)
            counts.update({"looks", *(gene.verb for gene in genes)})
            counts["reacting"] += bool(running.status("a")["reacting"])
        running.advance(running.cycle + layout.LOOK_PERIOD - 1)


def test_random_reactive_scripts_get_the_same_orders_from_both(game):
    rules, counts = game.info.rules, Counter()
    for seed in range(20):
        rng = Random(seed)
        match = Match(random_script(rules, rng), random_script(rules, rng), MAPS[seed % 3], seed % 2, seed)
        looks = game.play([match._replace(observe=True)])[0].a.looks
        reactions = tuple(random_reaction(rules, looks, rng) for _ in range(rng.randint(1, 6)))
        opening = tuple(gene for gene in match.a if gene not in LEFT_OUT)
        compare(game, match._replace(a=opening + reactions), counts)
    assert counts["looks"] > 2000 and min(counts[name] for name in (*VERBS, "reacting")) > 200
