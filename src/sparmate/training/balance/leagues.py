"""Independent leagues, each taken from nothing or from earlier scripts to its figures."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from sparmate.runs.seeds import generator_at
from sparmate.scripts.build_orders import build_orders
from sparmate.scripts.genes import Script
from sparmate.training.balance.measuring import Sample, measure
from sparmate.training.balance.study import OTHER, Pool, Study
from sparmate.training.balance.subjects import Limit, Subject
from sparmate.training.balance.versions import Version
from sparmate.training.league.rounds import League
from sparmate.training.matches.outcomes import Faction
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.cases import fitted
from sparmate.training.search.genome import quick_random
from sparmate.training.tuning.league import TuningLeague
from sparmate.training.tuning.line import suits

# Shares of the matches that follow a league's own.
_FIRST_TABLE, _SEARCHES, _SETTLING, _MEASURING = 0.1, 0.4, 0.06, 0.18
_MERGED_TABLE = 0.16  # the first table where few questions are asked, of the scripts of several leagues
_CONTRAST = 0.3  # of a comparison's matches, for the strategies with what has changed
_REACH = 0.2  # of use under the line; such a subject may dominate in other leagues, so each measures it
_MOST_SCRIPTS = 24  # of each faction, at the start
_ROUND = 2500  # matches, for each round of searches
_MOST_ROUNDS = 3


class Finding(NamedTuple):
    sample: Sample
    pool: Pool


def league_count(matches: int) -> int:
    """Four give an interval at all. More make it tighter, but each of them plays worse."""
    return 4 if matches < 40_000 else 5 if matches < 200_000 else 8


def fresh_pool(version: Version, seed: int, matches: int) -> Pool:
    """The scripts of a league like that of training.

    Armies begin blind. A short league that also evolves reactions stays with the first units that work.
    """
    arena = version.arena
    breeding = Breeding(reactions=version.reactions and not version.info.rules.armies)
    with version.spending(matches):
        kind = TuningLeague if suits(arena, breeding) else League
        (table,) = deque(kind(arena, version.maps, [], seed, breeding).rounds(), maxlen=1)
    pool: dict[Faction, list[Script]] = {}
    factions: list[Faction] = ["a"] if table.mirrored else ["a", "b"]
    for faction, mix in zip(factions, table.mixes(), strict=False):
        order = np.lexsort((-table.chances(faction).mean(axis=1), -mix))
        pool[faction] = [table.players(faction)[row].script for row in order]
    return pool


def examine(
    versions: Sequence[Version],
    pool: Pool,
    seed: int,
    matches: int,
    *,
    first: Sequence[Subject] = (),
    only: Sequence[Limit] | None = None,
) -> tuple[list[Study], list[Finding]]:
    """Lets the pool's strategies adapt to each version, with so many matches for each, and measures them.

    All versions have the same seeds, and each gets the others' finds too, so they differ by their rules alone.
    Strategies with the subjects `first` are always searched for. With `only`, no other limit is, but a leader's.
    """
    studies = [Study(version.arena, version.maps, seed, version.reactions) for version in versions]
    ends = [version.arena.matches + matches for version in versions]
    contrasted = first if len(versions) > 1 else ()
    contrast = int(matches * _CONTRAST) if contrasted else 0
    matches -= contrast
    for version, end in zip(versions, ends, strict=True):
        version.arena.limit = end - contrast - int(matches * _MEASURING)
    table = int(matches * (_FIRST_TABLE if only is None else _MERGED_TABLE))
    size = min(max(studies[0].room(table), 3), _MOST_SCRIPTS)
    for study in studies:
        shared = _shared(study, pool)
        study.admit(_legal(study, {faction: scripts[:size] for faction, scripts in shared.items()}, size))
        study.deepen(int(matches * _SETTLING / 2))
    rounds = min(max(round(matches / _ROUND), 1), _MOST_ROUNDS)
    asked: dict[Limit, None] = {}
    for _ in range(rounds):
        limits = _limits(studies, first, only)
        asked |= dict.fromkeys(limits)
        found = [
            study.search(
                [one for one in limits if one.subject in study.subjects], int(matches * _SEARCHES / rounds)
            )
            for study in studies
        ]
        for study in studies:
            joined = {
                faction: [one for own in found for one in own.get(faction, ())] for faction in study.factions
            }
            room = study.room(max(0, study.arena.left - int(matches * _SETTLING)))
            legal = _legal(study, _shared(study, joined), 0)
            study.admit({faction: own[:room] for faction, own in legal.items()})
    findings = []
    for version, study, end in zip(versions, studies, ends, strict=True):
        limits = [limit for limit in asked if limit in study.searched]
        leaders = [
            one for one, used in study.used().items() if one.kind != "upgrade" and used > one.most - _REACH
        ]
        limits = list(dict.fromkeys([*limits, *(Limit(one, "sideline") for one in leaders)]))
        study.settle(limits, int(matches * _SETTLING))
        study.deepen(study.arena.left // 2)
        version.arena.limit = end
        for subject in (one for one in contrasted if one in study.subjects):
            study.deepen(contrast // len(contrasted), subject)
        findings.append(Finding(measure(study, limits, version.all_maps, study.arena.left), study.pool()))
    return studies, findings


def merged(*pools: Pool) -> Pool:
    """The pools' scripts in turn, so that the most useful of each come first."""
    turns = {faction: chain(*zip_longest(*(pool[faction] for pool in pools))) for faction in pools[0]}
    return {faction: [one for one in dict.fromkeys(own) if one is not None] for faction, own in turns.items()}


def _limits(studies: Sequence[Study], first: Sequence[Subject], only: Sequence[Limit] | None) -> list[Limit]:
    turns = zip_longest(*(study.limits(first) for study in reversed(studies)))
    wanted = [limit for limit in chain(*turns) if limit and (only is None or limit.way == "sideline")]
    return list(dict.fromkeys([*(only or ()), *wanted]))


def _shared(study: Study, pool: Pool) -> Pool:
    """Each faction gets the other's scripts too, if it can play them. Else a luckier search would seem an edge."""
    if "b" not in pool or study.table.mirrored:
        return pool
    playable = {
        faction: [one for one in pool[OTHER[faction]] if list(fitted(study.rules(faction), [one])) == [one]]
        for faction in study.factions
    }
    return merged(pool, playable)


def _legal(study: Study, pool: Mapping[Faction, Sequence[Script]], least: int) -> Pool:
    """The scripts as these rules allow them. Plain build orders make up for any that are missing."""
    rng = quick_random(generator_at(study.seed, "balance", "orders"))
    legal = {}
    for faction in study.factions:
        rules, known = study.rules(faction), set(study.scripts(faction))
        own = [one for one in dict.fromkeys(fitted(rules, pool.get(faction, pool["a"]))) if one not in known]
        legal[faction] = own + build_orders(rules, max(0, min(least, 3) - len(own)), rng)
    return legal
