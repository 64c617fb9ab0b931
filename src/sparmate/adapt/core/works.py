"""The runner's account of buildings and research: how many of each are wanted, and which are still owed."""

from dataclasses import dataclass

from sparmate.adapt.core.lines import GeneData, ItemData
from sparmate.adapt.core.runner_rules import RunnerRules, Thing, find_thing


@dataclass
class Work:
    thing: Thing
    wanted: float  # buildings, or levels of research
    progress: float  # the most seen yet: 1 for each one begun, and 2 for each one finished


@dataclass
class Works:
    rules: RunnerRules
    ordered: list[Work]  # in the order in which they were first wanted
    stalled_for: float  # the time since any of them made progress


def finished_count(rules: RunnerRules, thing: Thing, seen: dict[str, float]) -> float:
    """A keep is still a hall, even in a game that no longer counts it as one."""
    count = seen.get("my." + thing.name, 0.0)
    if thing.becomes == "":
        return count
    return max(count, finished_count(rules, find_thing(rules, "build", thing.becomes), seen))


def begun_count(rules: RunnerRules, thing: Thing, seen: dict[str, float]) -> float:
    return finished_count(rules, thing, seen) + seen.get("coming." + thing.name, 0.0)


def find_work(works: Works, verb: str, name: str) -> Work:
    for known in works.ordered:
        if known.thing.name == name and known.thing.verb == verb:
            return known
    work = Work(find_thing(works.rules, verb, name), 0.0, 0.0)
    works.ordered.append(work)
    return work


def want_at_least(works: Works, work: Work, count: float) -> None:
    if count > work.wanted:
        work.wanted = count
        works.stalled_for = 0.0


def want_one_more(works: Works, work: Work, seen: dict[str, float]) -> None:
    count = max(work.wanted, finished_count(works.rules, work.thing, seen)) + 1.0
    want_at_least(works, work, count if work.thing.levels == 0 else min(count, float(work.thing.levels)))


def want_needs(works: Works, verb: str, name: str) -> None:
    for need in find_thing(works.rules, verb, name).needs:
        want_at_least(works, find_work(works, "build", need), 1.0)


def keep_first_buildings(works: Works, seen: dict[str, float]) -> None:
    """The buildings of the first look are rebuilt when lost. So is one of the start that is shown to be missing."""
    for thing in works.rules.things:
        count = finished_count(works.rules, thing, seen)
        if thing.standing and "my." + thing.name in seen:
            count = max(count, 1.0)
        if thing.verb == "build" and count > 0.0:
            want_at_least(works, find_work(works, "build", thing.name), count)


def is_finished(works: Works, work: Work, seen: dict[str, float]) -> bool:
    return finished_count(works.rules, work.thing, seen) >= work.wanted


def watch_works(works: Works, passed: float, seen: dict[str, float]) -> bool:
    """Keeps the clock of patience, and says whether anything has made progress."""
    moved = False
    open_works = False
    for work in works.ordered:
        finished = min(finished_count(works.rules, work.thing, seen), work.wanted)
        progress = finished + min(begun_count(works.rules, work.thing, seen), work.wanted)
        moved = moved or progress > work.progress
        open_works = open_works or finished < work.wanted
        work.progress = max(work.progress, progress)
    works.stalled_for = works.stalled_for + passed if open_works and not moved else 0.0
    return moved


def give_up_works(works: Works, seen: dict[str, float]) -> None:
    """Drops what has not begun. A building that others depend on stays ordered, in case it becomes possible."""
    for work in works.ordered:
        least = 1.0 if work.thing.verb == "build" and work.thing.name in works.rules.needed else 0.0
        work.wanted = min(work.wanted, max(begun_count(works.rules, work.thing, seen), least))
    works.stalled_for = 0.0


def add_owed_works(works: Works, verb: str, seen: dict[str, float], orders: list[GeneData]) -> None:
    for work in works.ordered:
        if work.thing.verb == verb and begun_count(works.rules, work.thing, seen) < work.wanted:
            name = work.thing.name
            orders.append(GeneData(verb, [ItemData(name, 0.0, False)], verb + " " + name))
