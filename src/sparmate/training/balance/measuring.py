"""A study's figures. Each comes from fresh matches, since the table's own would flatter the scripts that it chose."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import hypot
from random import Random
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from sparmate.games.protocol import Match, Result
from sparmate.games.seats import in_turn
from sparmate.runs.seeds import seed_at
from sparmate.scripts.genes import Script
from sparmate.training.balance.estimates import Reading, rate
from sparmate.training.balance.study import OTHER, Study
from sparmate.training.balance.subjects import Limit, Subject, army_in, spending, without_upgrade
from sparmate.training.league.equilibrium import Floats, soften
from sparmate.training.matches.outcomes import Faction, against_one, seated, seen_by

Kind = Literal[
    "spend",  # a unit's share of what winners spend
    "usage",  # of a subject, by winners
    "without",  # the share won by a player within such a limit, if equals win a half
    "sideline",
    "with",
    "gain",  # the share won by the best strategy with an upgrade, if the same one without it wins a half
    "strength",  # the share won against all scripts by those with a subject
    "faction",  # the share won by faction A
    "seat",  # and from a seat
    "length",
    "timeouts",
]

_TEMPERATURE = 0.03  # the winners' mix spreads over scripts that are within about so much of the best
_OPEN_SHARE = 0.45  # of the matches, for the games between winners
_MOST_GAMES = 400  # of any one figure, where the luck of the search already outweighs that of the matches
_LEAST_GAMES = 8
_HALFWAY = 0.5  # to the real use of a subject, for a game to count as one in which it was fielded
_OTHER_MAPS = 0.4  # games on a map that was not searched on, for each on one that was


class Measure(NamedTuple):
    kind: Kind
    subject: Subject | None = None
    map: str | None = None  # None: the maps that were searched on, together
    seat: int = 0


class Sample(NamedTuple):
    """What one league found."""

    readings: dict[Measure, Reading]
    lengths: list[int]  # of the games between winners
    examples: dict[Subject, tuple[float, Script]]  # the best script with each subject, and its strength
    searched: Mapping[Limit, int]  # the matches that went into each


def measure(study: Study, limits: Sequence[Limit], maps: Sequence[str], matches: int) -> Sample:
    """`maps` are those whose edges are wanted."""
    mix, rival_mix = soften(study.table.chances(), _TEMPERATURE)
    mixes: dict[Faction, Floats] = {"a": mix, "b": rival_mix}
    others = [map for map in maps if map not in study.maps]
    shares = len(study.maps) + _OTHER_MAPS * len(others)
    games = min(max(int(matches * _OPEN_SHARE / shares), _LEAST_GAMES), _MOST_GAMES)
    by_map = {
        map: _duel(
            study, "a", mix, rival_mix, [map], games if map in study.maps else int(games * _OTHER_MAPS)
        )
        for map in [*study.maps, *others]
    }
    played = [game for map in study.maps for game in by_map[map]]
    if not played:
        return Sample({}, [], {}, {})
    readings = _edges(study, played, None) | _habits(study, played)
    for map, own in by_map.items() if len(by_map) > 1 else ():
        readings |= _edges(study, own, map) if own else {}
    usual = 0.5 if study.table.mirrored else readings[Measure("faction")].value
    asked = [limit for limit in limits if study.within(limit).any()]
    duels = sum(1 + _is_priced(limit) for limit in asked)
    games = min(max(int(matches * (1 - _OPEN_SHARE)) // max(1, duels), _LEAST_GAMES), _MOST_GAMES)
    for limit in asked:
        faction = limit.subject.faction
        if duel := _duel(study, faction, *_limited(study, limit, mixes[OTHER[faction]]), study.maps, games):
            results = [seen_by(result, faction) for _, result in duel]
            won = _won(study, results, faction)
            if _is_priced(limit) and len(duel) <= study.arena.left:
                readings[Measure("gain", limit.subject)] = _gain(study, limit.subject, duel)
            if limit.way == "with" and len(fielded := _fielded(study, limit, results)) >= _LEAST_GAMES:
                won = min(won, _won(study, fielded, faction))
            even = usual if faction == "a" else 1 - usual
            # As if the factions were even. The stronger has more to lose, so its loss counts in proportion.
            evened = won.value * 0.5 / even if even > 0.5 else won.value + 0.5 - even
            readings[Measure(limit.way, limit.subject)] = won._replace(value=evened)
    examples = {}
    for subject in study.subjects:
        if (inside := study.within(Limit(subject, "with"))).any():
            strength = study.strengths(subject.faction, mixes[OTHER[subject.faction]])
            row = int(np.where(inside, strength, -1).argmax())
            examples[subject] = float(strength[row]), study.scripts(subject.faction)[row]
    return Sample(
        readings, [result.cycles for _, result in played if result.cycles], examples, study.searched
    )


def _limited(study: Study, limit: Limit, winners: Floats) -> tuple[Floats, Floats]:
    """A strategy with a subject is worth playing if it holds its own against the winners as they are."""
    inside = study.within(limit)
    if limit.way != "with":
        return study.mixes(limit.subject.faction, inside)
    best = np.where(inside, study.strengths(limit.subject.faction, winners), -1).argmax()
    return (np.arange(len(inside)) == best).astype(float), winners


def _is_priced(limit: Limit) -> bool:
    return limit.way == "with" and limit.subject.kind == "upgrade"


def _gain(study: Study, subject: Subject, duel: Sequence[tuple[Match, Result]]) -> Reading:
    """The same games again, without the upgrade. A strong strategy can afford one that does nothing for it."""
    faction, rules = subject.faction, study.rules(subject.faction)
    script = getattr(duel[0][0], faction)
    saving = without_upgrade(rules, script, subject.name)
    again = study.arena.play(
        [match._replace(a=saving) if faction == "a" else match._replace(b=saving) for match, _ in duel]
    )
    gains = [
        _won(study, [seen_by(result, faction)], faction).value
        - _won(study, [seen_by(other, faction)], faction).value
        for (_, result), other in zip(duel, again, strict=True)
    ]
    return Reading(0.5 + fmean(gains), hypot(1, *gains) / len(gains))


def _fielded(study: Study, limit: Limit, results: Sequence[Result]) -> list[Result]:
    """The games that lasted until side A had the subject. A rush that wins before then says nothing for it."""
    subject, rules = limit.subject, study.rules(limit.subject.faction)
    told = [result for result in results if result.a.made and subject.kind in ("unit", "upgrade")]
    return [result for result in told if limit.miss(subject.usage(rules, (), result.a.made)) <= _HALFWAY]


def _duel(
    study: Study, faction: Faction, own: Floats, theirs: Floats, maps: Sequence[str], games: int
) -> list[tuple[Match, Result]]:
    """Two mixes against each other. Each pair of scripts plays from both seats, which keeps a seat's edge clean."""
    rng = Random(seed_at(study.seed, "measure", *maps))
    pairs = min(games, study.arena.left) // 2
    ours, rivals = (
        _drawn(study.scripts(faction), own, pairs),
        _drawn(study.scripts(OTHER[faction]), theirs, pairs),
    )
    rng.shuffle(rivals)
    matches = []
    for number in range(2 * pairs):
        map = maps[number // 2 % len(maps)]
        match = Match(ours[number // 2], rivals[number // 2], map, number % 2, rng.getrandbits(31))
        matches.append(in_turn(study.info, seated(match, faction), number))
    return [game for game in zip(matches, study.arena.play(matches), strict=True) if game[1].played]


def _drawn(scripts: Sequence[Script], mix: Floats, count: int) -> list[Script]:
    places = np.cumsum(mix)[:-1].searchsorted((np.arange(count) + 0.5) / max(count, 1), "right")
    return [scripts[place] for place in places]


def _won(study: Study, results: Sequence[Result], faction: Faction = "a") -> Reading:
    """With more than two seats, faction B is all of A's rivals together."""
    even = study.info.even_share if faction == "a" else 1 - study.info.even_share
    share = fmean({"a": 1.0, "b": 0.0, None: even}[result.winner] for result in results)
    return rate(against_one(share, even), len(results))


def _edges(study: Study, played: Sequence[tuple[Match, Result]], map: str | None) -> dict[Measure, Reading]:
    results = [result for _, result in played]
    readings = {}
    if not study.table.mirrored:
        readings[Measure("faction", map=map)] = _won(study, results)
    if study.info.seats[-1] == 2:
        first = [seen_by(result, "b" if match.seat else "a") for match, result in played]
        readings[Measure("seat", map=map)] = _won(study, first)
    else:
        usual = _won(study, results).value
        for seat in sorted({match.seat for match, _ in played}):
            won = _won(study, [result for match, result in played if match.seat == seat])
            readings[Measure("seat", map=map, seat=seat)] = won._replace(value=won.value + 0.5 - usual)
    if any(result.cycles for result in results):
        lengths = np.array([result.cycles for result in results])
        readings[Measure("length", map=map)] = Reading(
            float(lengths.mean()), float(lengths.std() / len(lengths) ** 0.5)
        )
    if study.info.end_cycle or any(result.cycles or result.timed_out for result in results):
        readings[Measure("timeouts", map=map)] = rate(fmean(one.timed_out for one in results), len(results))
    return readings


def _habits(study: Study, played: Sequence[tuple[Match, Result]]) -> dict[Measure, Reading]:
    """What the winners of these games used. Their armies are added up."""
    readings = {}
    for faction in study.factions:
        sides = [
            (getattr(match, side), getattr(result, side).made, result.winner == side)
            for match, result in played
            for side in ("ab" if study.table.mirrored else faction)
        ]
        winners = [side[:2] for side in sides if side[2]]
        if 4 * len(winners) < len(played):  # the few wins of a weak faction say less than its best tries
            winners = [side[:2] for side in sides]
        rules, made = study.rules(faction), Counter[str]()
        for script, own in winners if rules.armies else ():
            made.update(army_in(rules, script, own))
        for subject in (one for one in study.subjects if one.faction == faction):
            if subject.kind == "unit":
                readings[Measure("usage", subject)] = rate(subject.usage(rules, (), made), len(winners))
                readings[Measure("spend", subject)] = rate(
                    spending(rules, made).get(subject.name, 0), len(winners)
                )
            elif not np.isnan(usage := np.array([subject.usage(rules, *one) for one in winners])).all():
                readings[Measure("usage", subject)] = rate(float(np.nanmean(usage)), len(winners))
    return readings
