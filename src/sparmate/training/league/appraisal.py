"""What a league's table says about each script: its strength, whom it beats, and whether it repeats another."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from sparmate.adapt.opponent import MAX_TRUST, MIN_TRUST, USUAL_TRUST, Plan, RivalType
from sparmate.scripts.genes import reactions_of
from sparmate.training.league.equilibrium import Floats
from sparmate.training.league.standings import Standings
from sparmate.training.settings import SETTINGS

_RIVAL_TYPES = 40  # the learner's time grows with their number, and its strength no further
_SIGNS = 12  # the most kinds of unit by which rivals are told apart
_ARMY_WEIGHT = 0.1  # of the difference between two rivals' armies, beside that between their results
_DIGITS = 3
_MIX_SHARE = 0.35  # of the players expected, those who play the equilibrium
_GIVEN_SHARE = 0.4  # and those who play like the given rivals
_NOVICE_SHARE = 0.25  # and those who are weaker than any of the league's rivals
_RECORD_SHARE = 0.9  # of a chance on one map, the most that the games there decide
_UNTRIED = 0.25  # the quantile of a map's records that stands in for a missing one
_CLEAR_GAP = 0.06  # by which a map's best script must lead the league's leaders there, for that share
_TRUST_SCALE = 1.2  # from the ablation: a little more than the table's variances call for
_ATTACKS = 0.25  # a script that attacks in fewer of its games than this looks like throwing them
_RUSH_QUANTILE = 1 / 3
_SAME_FITNESS = 0.03  # the mean difference, over all rivals, between scripts that behave alike
_READ_SHARE = 0.8  # of first games, those against a player who knows the opponent's shares and answers them
_ANSWER_NOISE = 0.04  # an answer this much worse in the table is 1/e as likely, since its cells are noisy
_SHARE_NOISE = 0.03  # and the same for a plan; it spreads the shares, which blunts answers outside the table
_SHARE_STEPS = 2000
_LEAST_SHARE = 0.005
_SAME_TIME = 1.15  # and the ratio of their first attacks


class Appraisal(NamedTuple):
    plans: dict[int, Plan]  # for each row of the standings that is worth keeping, strongest first
    rivals: tuple[RivalType, ...]


def appraise(standings: Standings, maps: Sequence[str]) -> Appraisal:
    chances = standings.expected()
    players = _expected_players(standings, chances, None)
    strength = chances @ players
    own_maps = dict.fromkeys(rival.map for rival in standings.rivals if rival.map is not None)
    on_map = {
        name: chances @ _expected_players(standings, chances, name)
        for name in (dict.fromkeys([*maps, *own_maps]) if own_maps else ())
    }
    for name, record in (standings.on_map or {}).items():
        on_map[name] = _with_record(on_map.get(name, strength), record)
    champions = {int(values.argmax()) for values in on_map.values()}
    rows = _distinct(standings, np.argsort(-strength, kind="stable").tolist(), champions)
    rivals, results = _rival_types(standings, chances, players)
    shares = first_shares(chances[rows], players)
    attacks = [cycle for row in rows if (cycle := standings.habits[row].first_attack) is not None]
    early = float(np.quantile(attacks, _RUSH_QUANTILE)) if attacks else 0.0
    plans = {
        row: Plan(
            about=standings.abouts[row] if standings.abouts else "",
            strength=_with_novices(strength[row]),
            on_map={name: _with_novices(values[row]) for name, values in on_map.items()},
            rush=(attack := standings.habits[row].first_attack) is not None and attack < early,
            blind=_blind(standings, row, chances[row], players),
            share=_short(share),
            results="".join(str(min(int(10 * chance), 9)) for chance in results[row]),
        )
        for row, share in zip(rows, shares, strict=True)
    }
    return Appraisal(plans, rivals)


def first_shares(chances: Floats, players: Floats) -> Floats:
    """A mixture near the equilibrium, which also does well against the players expected: smoothed fictitious play."""

    def softmax(values: Floats) -> Floats:
        weights = np.exp(values)  # a chance over its noise is far from overflowing
        return weights / np.add.reduce(weights)

    shares, answers = np.full(len(chances), 1 / len(chances)), players
    for step in range(_SHARE_STEPS):
        rate = 2 / (step + 4)
        answers = answers + rate * (softmax(-(shares @ chances) / _ANSWER_NOISE) - answers)
        expected = _READ_SHARE * answers + (1 - _READ_SHARE) * players
        shares = shares + rate * (softmax(chances @ expected / _SHARE_NOISE) - shares)
    shares = np.where(shares < min(_LEAST_SHARE, shares.max()), 0, shares)
    return shares / shares.sum()


def trust_of(standings: Standings) -> float:
    """The games that a plan's strength is worth: few where the pairing decides a game, many where luck does.

    It is the ratio of the variance within a pairing to that between pairings, as in a beta-binomial model.
    """
    if standings.trust is not None:
        return _short(np.clip(standings.trust, MIN_TRUST, MAX_TRUST))
    games = standings.games
    if not (repeated := games > 1).any():
        return USUAL_TRUST
    shares = standings.wins[repeated] / games[repeated]
    within = float(np.mean(shares * (1 - shares) * games[repeated] / (games[repeated] - 1)))
    rows = (standings.wins.sum(axis=1) + 0.5) / (games.sum(axis=1) + 1)
    between = float(np.mean(rows * (1 - rows))) - within
    return _short(np.clip(_TRUST_SCALE * within / max(between, 1e-6), MIN_TRUST, MAX_TRUST))


def _expected_players(standings: Standings, chances: Floats, map_name: str | None) -> Floats:
    """How likely a new player is to resemble each rival. Hard rivals weigh more, since they cause the losses."""
    there = np.array([map_name is None or rival.map in (None, map_name) for rival in standings.rivals])
    field = 1 - chances.mean(axis=0) if standings.field is None else standings.field
    hardness = field * (there if there.any() else 1)
    weights = (1 - _MIX_SHARE) * hardness / hardness.sum() + _MIX_SHARE * standings.rival_mix
    if (given := hardness * (np.arange(len(hardness)) < standings.given)).any():
        weights = (1 - _GIVEN_SHARE) * weights + _GIVEN_SHARE * given / given.sum()
    return weights / weights.sum()


def _with_record(league: Floats, record: Floats) -> Floats:
    """Chances on one map. The games there count the more, the further the league's best fall short in them.

    A script that falls short of the best there loses that much in any case. One that never played there is taken to
    be no better than the weaker of those that did.
    """
    tried = ~np.isnan(record)
    leaders = record[tried][np.argsort(-league[tried], kind="stable")[: SETTINGS.tryouts]]
    share = np.interp(record[tried].max() - leaders.max(), (0, _CLEAR_GAP), (_GIVEN_SHARE, _RECORD_SHARE))
    there = np.where(tried, record, np.minimum(league, np.quantile(record[tried], _UNTRIED)))
    shortfall = record[tried].max() - there
    return np.maximum(share * there + (1 - share) * league - (_RECORD_SHARE - share) * shortfall, 0)


def _rival_types(
    standings: Standings, chances: Floats, players: Floats
) -> tuple[tuple[RivalType, ...], Floats]:
    """Rivals that beat the same scripts with like armies become one. With each script's chance against each."""
    from scipy.cluster.hierarchy import fcluster, linkage

    signs, fields = _fields(standings)
    points = np.hstack([chances.T / np.sqrt(len(chances)), np.sqrt(_ARMY_WEIGHT) * fields]).round(6)
    groups = list(range(len(points)))
    if len(points) > _RIVAL_TYPES:
        groups = fcluster(linkage(points, "ward"), _RIVAL_TYPES, "maxclust").tolist()
    members = [np.flatnonzero(np.equal(groups, group)) for group in dict.fromkeys(groups)]
    types = tuple(
        RivalType(
            name=standings.rivals[own[players[own].argmax()]].name,
            share=max(_short(players[own].sum()), 10.0**-_DIGITS),
            fields={
                name: _short(part)
                for name, part in zip(signs, fields[own].mean(axis=0), strict=True)
                if _short(part)
            },
        )
        for own in members
    )
    return types, np.stack([chances[:, own].mean(axis=1) for own in members], axis=1)


def _fields(standings: Standings) -> tuple[list[str], Floats]:
    """What the rivals differ in most, and each rival's shares of that. Without armies, it is whatever they make."""
    armies = any(habits.army for habits in standings.rival_habits)
    made = [habits.army if armies else habits.made for habits in standings.rival_habits] or [{}] * len(
        standings.rivals
    )
    names = sorted({name for own in made for name in own})
    table = np.array([[max(own.get(name, 0.0), 0.0) for name in names] for own in made]).reshape(
        len(made), len(names)
    )
    kept = np.sort(np.argsort(-table.std(axis=0).round(6), kind="stable")[:_SIGNS])
    table = table[:, kept]
    return [names[place] for place in kept], table / np.maximum(table.sum(axis=1, keepdims=True), 1e-9)


def _distinct(standings: Standings, order: list[int], champions: Collection[int]) -> list[int]:
    """The rows that attack, less those that behave like a stronger one. The equilibrium's and the champions stay."""
    attacking = [row for row in order if standings.habits[row].attacks >= _ATTACKS] or order
    kept: list[int] = []
    for row in order:
        needed = standings.mix[row] > 0 or row in champions
        if needed or (row in attacking and not any(_alike(standings, row, k) for k in kept)):
            kept.append(row)
    return kept


def _alike(standings: Standings, row: int, other: int) -> bool:
    one, two = standings.habits[row], standings.habits[other]
    soon, late = sorted((one.first_attack or 0, two.first_attack or 0))
    if one.main_unit != two.main_unit or late > soon * _SAME_TIME:
        return False
    both = (standings.games[row] > 0) & (standings.games[other] > 0)
    gaps = np.abs(standings.fitness[row] - standings.fitness[other])[both]
    return 2 * len(gaps) >= len(both) and float(gaps.mean()) < _SAME_FITNESS


def _blind(standings: Standings, row: int, chances: Floats, players: Floats) -> float | None:
    """The strength of a script's opening alone. It met only some rivals, so it is judged by what it lost there."""
    if standings.blind is None or not reactions_of(standings.scripts[row]):
        return None
    played = ~np.isnan(standings.blind[row])
    if not played.any():
        return None
    loss = float(np.mean((chances - standings.blind[row])[played]))
    return _with_novices(float(np.clip(chances @ players - loss, 0, 1)))


def _with_novices(chance: float) -> float:
    return _short(_NOVICE_SHARE + (1 - _NOVICE_SHARE) * chance)


def _short(value: float) -> float:
    return round(float(value), _DIGITS) + 0.0  # adding 0.0 turns -0.0 into 0.0
