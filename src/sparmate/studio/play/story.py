"""Why a game ended, and why it was lost, in plain words. Every sentence is read off the game itself."""

from collections.abc import Iterator

from sparmate.base.words import counted, listed_words, plural
from sparmate.games.protocol import Counts
from sparmate.games.skirmish.kernel.layout import END_CYCLE
from sparmate.games.skirmish.rules import RulesFile
from sparmate.games.skirmish.running import RunningMatch
from sparmate.studio.play.counters import counters
from sparmate.studio.play.glossary import plurals
from sparmate.studio.play.timed import clock

_MOST_CAUSES = 3
_FAR_MORE = 1.5  # times the person's workers or army, from which the opponent's lead is a cause
_IDLE_GOLD = 3000  # about five soldiers


def why_it_ended(running: RunningMatch) -> str:
    winner, time = running.result().winner, clock(running.cycle)
    if not running.over:
        return f"You gave up at {time}."
    if running.cycle < END_CYCLE:
        fallen = {
            "a": "Its last building",
            "b": "Your last building",
            None: "The last buildings of both sides",
        }
        return f"{fallen[winner]} fell at {time}."
    verdict = {"a": "yours was higher", "b": "its was higher", None: "they were equal"}
    return f"The time ran out at {time}, so the scores decided: {verdict[winner]}."


def why_it_was_lost(running: RunningMatch) -> list[str]:
    """The likeliest causes first."""
    return [*_armies(running), *_economy(running), *_attacks(running)][:_MOST_CAUSES]


def _fighters(file: RulesFile, made: Counts) -> dict[str, int]:
    """The fighters that a side trained, those that it spent most on first."""
    counts = {name: made[name] for name, unit in file.units.items() if made.get(name) and not unit.harvests}
    return dict(sorted(counts.items(), key=lambda pair: -_price(file, dict([pair]))))


def _price(file: RulesFile, counts: Counts) -> int:
    return sum(count * (file.kinds[name].gold + file.kinds[name].wood) for name, count in counts.items())


def _counted(counts: Counts) -> str:
    return listed_words([counted(count, name) for name, count in counts.items()])


def _armies(running: RunningMatch) -> Iterator[str]:
    result, (faction, other) = running.result(), running.factions
    mine, its = _fighters(faction.file, result.a.made), _fighters(other.file, result.b.made)
    if not its:
        return
    if not mine:
        yield f"It trained {_counted(its)}, and you trained no fighter."
        return
    main, its_main = next(iter(mine)), next(iter(its))
    flyers = {name: count for name, count in its.items() if other.file.units[name].flies}
    beats = counters(faction.text) if faction.text == other.text else {}
    if flyers and not faction.file.units[main].hits_air:
        hitters = [name for name, kind in faction.file.kinds.items() if kind.hits_air]
        cure = f" {plurals(hitters).capitalize()} can." if hitters else ""
        yield f"It trained {_counted(flyers)}, and {plural(main)} cannot hit them.{cure}"
    elif main in beats.get(its_main, ()):
        answers = [name for name, beaten in beats.items() if its_main in beaten]
        cure = f" They lose to {plurals(answers)}." if answers else ""
        yield f"It trained {_counted({its_main: its[its_main]})}, which beat {plural(main)} of the same price.{cure}"
    if _price(other.file, its) > _FAR_MORE * _price(faction.file, mine):
        yield f"Its army was the larger: {_counted(its)}, against your {_counted(mine)}."


def _economy(running: RunningMatch) -> Iterator[str]:
    result, gold = running.result(), running.status("a")["gold"]
    mine, its = (
        faction.file.start.workers
        + sum(tally.made.get(name, 0) for name, unit in faction.file.units.items() if unit.harvests)
        for faction, tally in zip(running.factions, (result.a, result.b), strict=True)
    )
    if its > _FAR_MORE * mine:
        yield f"In all it had {its} workers to your {mine}, so it earned more."
    if gold >= _IDLE_GOLD:
        yield f"You ended with {gold:,} gold unspent. Larger forces, or more buildings that train, would have used it."


def _attacks(running: RunningMatch) -> Iterator[str]:
    result = running.result()
    mine, its = result.a.first_attack, result.b.first_attack
    if mine is None:
        yield "None of your forces left home, so nothing threatened its base."
    elif its is not None and its < mine:
        yield f"It struck first: its first force left at {clock(its)}, and yours at {clock(mine)}."
