"""A league's table for games of luck, where a few games of a pair say little and the search knows more."""

from dataclasses import replace

import numpy as np

from sparmate.training.league.equilibrium import Floats
from sparmate.training.league.members import Member
from sparmate.training.league.payoffs import DRAWS, GAMES, WINS, PayoffTable
from sparmate.training.league.standings import Standings
from sparmate.training.matches.outcomes import Faction, against_one

UNKNOWN = (0.0, 1.5)
"""The prior of a rating that nothing is known of."""

_NEWTON_STEPS = 12
_STEADYING = 20  # so that a few repeated games cannot make pairings seem to matter
_LEAST_OWN, _MOST_OWN = 0.01, 0.6  # the part of a result's variance that is owed to the pairing


class RatedTable(PayoffTable):
    """Each member has a rating in log odds (Bradley and Terry). A pair departs from that as far as pairs are seen to.

    `priors` holds what is known of a rating beforehand: its mean and its deviation. `records` holds the wins and
    games of a pair from outside the table.
    """

    priors: dict[Member, tuple[float, float]] = {}
    records: dict[tuple[Member, Member], tuple[float, float]] = {}

    def chances(self, faction: Faction = "a") -> Floats:
        chances = np.asarray(against_one(self._shares()[0], self.info.even_share))
        return chances if faction == "a" else 1 - chances.T

    def standings(self) -> Standings:
        shares, trust = self._shares()
        return replace(super().standings(), chances=shares, trust=trust)

    def _shares(self) -> tuple[Floats, float]:
        """The share of games that each row should win against each column, and the games that ratings are worth."""
        games = self.cells[..., GAMES].copy()
        won = self.cells[..., WINS] + self.cells[..., DRAWS] * self.info.even_share
        for (row, column), (wins, played) in self.records.items():
            if row in self.rows and column in self.columns:
                cell = self.rows.index(row), self.columns.index(column)
                won[cell] += wins
                games[cell] += played
        rated = self._rated(games, won)
        variance = games * rated * (1 - rated)
        excess = ((won - games * rated) ** 2 - variance).sum() / ((variance * (games - 1)).sum() + _STEADYING)
        weight = 1 / min(max(float(excess), _LEAST_OWN), _MOST_OWN) - 1
        return (won + weight * rated) / (games + weight), weight

    def _rated(self, games: Floats, won: Floats) -> Floats:
        members = list(dict.fromkeys([*self.rows, *self.columns]))
        marks = dict(zip(members, np.eye(len(members)), strict=True))
        rows, columns = (np.array([marks[member] for member in side]) for side in (self.rows, self.columns))
        if self.mirrored and self.info.seats[-1] == 2:  # a game between two scripts stands in two cells
            once = np.where(columns @ rows.sum(axis=0), 0.5, 1)
            games, won = games * once, won * once
        means, deviations = np.transpose([self.priors.get(member, UNKNOWN) for member in members])
        ratings, odds_against = means.copy(), 1 / self.info.even_share - 1
        for _ in range(_NEWTON_STEPS):
            shares = 1 / (1 + odds_against * np.exp(columns @ ratings - (rows @ ratings)[:, None]))
            errors, bends = won - games * shares, games * shares * (1 - shares)
            slope = (
                errors.sum(axis=1) @ rows - errors.sum(axis=0) @ columns - (ratings - means) / deviations**2
            )
            pairs = rows.T @ bends @ columns
            pairs = pairs + pairs.T
            curvature = np.diag(pairs.sum(axis=1) + 1 / deviations**2) - pairs
            ratings += np.clip(np.linalg.solve(curvature, slope), -1, 1)
        return shares
