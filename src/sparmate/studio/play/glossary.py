"""What each unit, building and upgrade does, in sentences that follow from a side's rules."""

from collections.abc import Iterable, Iterator

from sparmate.base.words import listed_words, plural
from sparmate.games.skirmish.faction import Faction
from sparmate.games.skirmish.rules import BuildingKind, Research, RulesFile, UnitKind
from sparmate.studio.play.counters import counters

_EFFECTS = {"pierce": "damage", "armor": "armor", "range": "range", "heal": "health a second out of combat"}


def glossary(faction: Faction) -> dict[str, str]:
    file, beats = faction.file, counters(faction.text)
    entries = {name: _unit(file, name, unit, beats) for name, unit in file.units.items()}
    entries |= {name: _building(file, name, kind) for name, kind in file.buildings.items()}
    entries |= {name: _research(research) for name, research in file.research.items()}
    return {name: " ".join(sentences) for name, sentences in entries.items()}


def plurals(names: Iterable[str]) -> str:
    return listed_words([plural(name) for name in names])


def _unit(file: RulesFile, name: str, unit: UnitKind, beats: dict[str, list[str]]) -> Iterator[str]:
    if unit.harvests:
        yield "Gathers gold and wood, puts up buildings, and fights only when the base is overrun."
        return
    reach = f"Shoots {unit.range} tiles far" if unit.range > 1 else "Fights hand to hand"
    yield f"{reach}{', at several at once' if unit.splash else ''}."
    if unit.demolition:
        yield "Strong against buildings."
    if unit.flies:
        hitters = [other for other, kind in file.kinds.items() if kind.hits_air]
        yield f"Flies: only {plurals(hitters)} can hit it." if hitters else "Flies: nothing can hit it."
    elif flyers := [other for other, kind in file.units.items() if kind.flies]:
        yield f"{'Can' if unit.hits_air else 'Cannot'} hit {plurals(flyers)}."
    betters = [other for other, beaten in beats.items() if name in beaten]
    results = [
        f"{verb} {plurals(names)}" for verb, names in (("beats", beats[name]), ("loses to", betters)) if names
    ]
    if results:
        yield f"For the same price it {', and '.join(results)}."


def _building(file: RulesFile, name: str, kind: BuildingKind) -> Iterator[str]:
    if kind.upgrades:
        yield f"Replaces your {kind.upgrades}."
    if name == file.start.buildings[0]:
        yield "Takes in gold and wood."
    if kind.range:
        yield f"Shoots at intruders {kind.range} tiles far{', also in the air' if kind.hits_air else ''}."
    if trained := [unit for unit, its in file.units.items() if its.at == name]:
        yield f"Trains {plurals(trained)}, one at a time."
    if name == file.farms[0]:
        yield f"Feeds {kind.food} units. Your workers put one up whenever food runs short."
    for bonus, what in ((kind.gold_bonus, "gold"), (kind.wood_bonus, "wood")):
        if bonus:
            yield f"Each load brings {bonus} more {what}."
    if opened := [other for other, its in file.kinds.items() if name in its.needs]:
        yield f"Needed for: {', '.join(opened)}."
    if studied := [upgrade for upgrade, its in file.research.items() if its.at == name]:
        yield f"Researches {listed_words(studied)}."


def _research(research: Research) -> Iterator[str]:
    gains = [f"+{amount} {word}" for key, word in _EFFECTS.items() if (amount := getattr(research, key))]
    if gains and research.improves:
        yield f"Gives {plurals(research.improves)} {listed_words(gains)}."
    if len(research.levels) > 1:
        yield f"It has {len(research.levels)} levels."
