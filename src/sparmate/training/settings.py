"""The default method's tuning numbers, each with its reason."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    # One search
    population: int = (
        2  # few, since children are judged beside their parent, and the league keeps the variety
    )
    founders: int = 28  # plain build orders, so that a search from nothing misses no obvious strategy
    newcomers: int = 6  # of those, where a search starts from the league's own scripts
    first_games: int = 2  # of a child, among those that its parent did worst in: most children end there
    matches_per_child: int = 80  # a longer search tries more children at once, to keep many workers busy
    line_cost: float = 0.002  # off the mean reward for each gene or condition, so that idle ones leave
    least_gain: float = 0.03  # in total reward; less is only the noise of the score
    observed_games: int = 6  # of a search's leader, whose looks give the thresholds of new reactions
    reaction_share: float = 0.5  # of children, those that differ in their reactions
    max_reactions: int = 5  # so that a plan stays readable

    # The league
    league_founders: int = 6  # plain build orders
    first_cases: int = 16  # that join at the start
    later_cases: int = 3  # and in each round
    max_scripts: int = 96  # every pair plays, so a newcomer's cost grows with this
    given_share: float = 0.3  # of every panel, where rivals are given
    beaten: float = 0.93  # a chance against each given rival above which they get no searches of their own
    exploiter_rounds: int = (
        4  # for which a line that began from nothing is bred by itself, away from the leaders
    )
    donors: int = 24  # the best scripts for a goal, which lend their genes and reactions
    trimming_share: float = 0.04  # of the budget, for cutting what makes no difference
    blind_share: float = 0.025  # and for playing the openings alone


SETTINGS = Settings()


@dataclass(frozen=True)
class Schedule:
    """The size of a league's round, for the matches played so far. It takes no notice of the budget."""

    played: int

    @property
    def searches(self) -> int:
        return _clamp(math.sqrt(self.played) / 20, 2, 16)

    @property
    def matches(self) -> int:
        """For each search."""
        return _clamp(70 + 3.2 * math.sqrt(self.played), 100, 1600)

    @property
    def panel(self) -> int:
        return _clamp(self.matches / 36, 4, 32)

    @property
    def scripts(self) -> int:
        return _clamp(math.sqrt(self.played) / 3, 10, SETTINGS.max_scripts)

    @property
    def games(self) -> int:
        """For each pair that matters."""
        return 2 * _clamp(self.played**0.25 / 2.5, 2, 12)


def _clamp(value: float, low: int, high: int) -> int:
    return min(max(round(value), low), high)
