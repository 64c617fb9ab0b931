"""What a league's table says about each script: its strength, its traits, and whether it repeats another."""

from collections.abc import Sequence

import numpy as np

from sparmate.adapt.opponent import MAX_TRUST, MIN_TRUST, USUAL_TRUST, Plan
from sparmate.scripts.genes import reactions_of
from sparmate.training.league.equilibrium import Floats
from sparmate.training.league.standings import Standings

_TRAITS = 8
_DIGITS = 3
_MIX_SHARE = 0.35  # of the players expected, those who play the equilibrium
_GIVEN_SHARE = 0.4  # and those who play like the given rivals
_NOVICE_SHARE = 0.25  # and those who are weaker than any of the league's rivals
_TRUST_SCALE = 1.2  # from the ablation: a little more than the table's variances call for
_ATTACKS = 0.25  # a script that attacks in fewer of its games than this looks like throwing them
_RUSH_QUANTILE = 1 / 3
_SAME_FITNESS = 0.03  # the mean difference, over all rivals, between scripts that behave alike
_SAME_TIME = 1.15  # and the ratio of their first attacks


def appraise(standings: Standings, maps: Sequence[str]) -> dict[int, Plan]:
    """A plan for each row of the standings that is worth keeping, strongest first."""
    chances = standings.expected()
    players = _expected_players(standings, chances, None)
    strength = chances @ players
    own_maps = dict.fromkeys(rival.map for rival in standings.rivals if rival.map is not None)
    on_map = {
        name: chances @ _expected_players(standings, chances, name)
        for name in (dict.fromkeys([*maps, *own_maps]) if own_maps else ())
    }
    traits = _traits((chances - strength[:, None]) * np.sqrt(players))
    rows = _distinct(standings, np.argsort(-strength, kind="stable").tolist())
    attacks = [cycle for row in rows if (cycle := standings.habits[row].first_attack) is not None]
    early = float(np.quantile(attacks, _RUSH_QUANTILE)) if attacks else 0.0
    return {
        row: Plan(
            about=standings.abouts[row] if standings.abouts else "",
            strength=_with_novices(strength[row]),
            on_map={name: _with_novices(values[row]) for name, values in on_map.items()},
            rush=(attack := standings.habits[row].first_attack) is not None and attack < early,
            blind=_blind(standings, row, chances[row], players),
            traits=tuple(map(_short, traits[row])),
        )
        for row in rows
    }


def trust_of(standings: Standings) -> float:
    """The games that a plan's strength is worth: few where the pairing decides a game, many where luck does.

    It is the ratio of the variance within a pairing to that between pairings, as in a beta-binomial model.
    """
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
    hardness = (1 - chances.mean(axis=0)) * (there if there.any() else 1)
    weights = (1 - _MIX_SHARE) * hardness / hardness.sum() + _MIX_SHARE * standings.rival_mix
    if (given := hardness * (np.arange(len(hardness)) < standings.given)).any():
        weights = (1 - _GIVEN_SHARE) * weights + _GIVEN_SHARE * given / given.sum()
    return weights / weights.sum()


def _traits(residuals: Floats) -> Floats:
    """The main ways in which scripts differ in whom they beat. Dot products approximate the covariances."""
    left, sizes, _ = np.linalg.svd(residuals, full_matrices=False)
    traits = (left * sizes)[:, :_TRAITS]
    return traits * np.where(traits.sum(axis=0) < 0, -1, 1)  # the signs are arbitrary, and vary by machine


def _distinct(standings: Standings, order: list[int]) -> list[int]:
    """The rows that attack, less those that behave like a stronger one. The equilibrium's all stay."""
    attacking = [row for row in order if standings.habits[row].attacks >= _ATTACKS] or order
    kept: list[int] = []
    for row in order:
        if standings.mix[row] > 0 or (row in attacking and not any(_alike(standings, row, k) for k in kept)):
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
