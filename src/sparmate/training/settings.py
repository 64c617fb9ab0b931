"""The default method's tuning numbers, each with its reason."""

import math
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Settings:
    # One search
    population: int = 2  # few: children are judged beside their parent, and the league has the variety
    founders: int = 80  # plain build orders, so that a search from nothing misses no obvious strategy
    newcomers: int = 4  # of those, where a search starts from the league's own scripts
    niche_newcomers: int = 30  # and where those may all be far from its niche
    first_games: int = 2  # of a child, among those that its parent did worst in: most children end there
    finalists: int = 3  # that play fresh games at the end, since the best of many is mostly the luckiest
    line_cost: float = 0.002  # off the mean reward for each gene or condition, so that idle ones leave
    slow_cost: float = 0.35  # off the reward of a win at the time limit, since nobody enjoys such a game
    least_gain: float = 0.03  # in total reward; less is only the noise of the score
    observed_games: int = 6  # of a search's leader, whose looks give the thresholds of new reactions
    doctrine: float = 0.7  # the chance that a founder has each of a commander's first reactions
    new_army: float = 0.02  # of children, those that field another unit throughout
    knob_share: float = (
        0.45  # of children, where a game with armies has knobs too: few other edits reach them
    )
    reaction_share: float = 0.5  # of children, those that differ in their reactions
    max_reactions: int = 8  # so that a plan stays readable

    # Tuning all numbers at once
    least_pairs: int = 80  # with fewer, the numbers would move more by luck than by merit
    tuning_steps: int = 8  # few, so that each is a large batch
    tuning_rate: float = 0.1  # steps moved for each point of reward by which one of a pair led
    count_step: float = 0.22  # these four are large enough to change a game, and too small to break a plan
    factor_step: float = 0.13
    threshold_step: float = 0.05  # of the range seen
    knob_step: float = 0.1  # of its range

    # The sieve
    sieve_scripts: int = 48  # of a generation
    sieve_founders: int = 96  # plain build orders in the first, most of which play only one game
    matches_per_founder: int = 36  # of the game's own budget, so that a slow game has fewer
    sieve_defaults: float = 0.5  # the chance that a knob of theirs starts near its default, and not anywhere
    sieve_parents: int = 12
    sieve_group: int = 6  # scripts that play the same game, and are judged beside each other
    sieve_survivors: float = 0.63  # of each game at most, so that scores sift where nearly all win
    sieve_edits: float = 0.3  # of children, those that differ in more than their numbers
    sieve_rate: float = 0.6  # how far a number's width follows that among one generation's parents
    easy_rival: float = 0.03  # the weight of one that always loses, so that none is forgotten
    hopeless_rival: float = 1.5  # the share of wins at which a rival would be worth no games
    widest_knob: float = 2.2  # in steps, at the start
    widest_count: float = 1.6
    narrowest: float = 0.5

    # The league
    wide_after: int = 30_000  # matches; a younger league's searches are too short to be spread so thin
    field_mix: float = 0.35  # the equilibrium's share among a search's rivals; the field has the rest
    exploiter_mix: float = 0.55  # the same for a search that is to find the mix's holes
    temperature: float = 0.03  # a script that wins so much less has about a third of the share in the mix
    field_temperature: float = 0.08  # the same in the field, within one kind of army
    blind_field: float = 0.6  # the part of the field that follows a build order, as many people do
    blind_rivals: float = 0.8  # the same for a search that has no reactions either
    near_copy: float = 0.3  # scripts that differ in fewer of their genes are one idea
    league_founders: int = 6  # plain build orders
    first_cases: int = 16  # that join at the start
    later_cases: int = 3  # and in each round
    max_scripts: int = 72  # every pair plays, so a newcomer's cost grows with this
    given_share: float = 0.3  # of every panel, where rivals are given
    beaten: float = 0.93  # a chance against each given rival above which they get no searches of their own
    exploiter_rounds: int = 4  # for which a new line is bred by itself, away from the leaders
    promising: float = 0.36  # the chance against its rivals below which a line gives way to a new one
    promising_step: float = 0.05  # and so much more for each round that it has had
    donors: int = 24  # the best scripts for a goal, which lend their genes and reactions
    trimming_share: float = 0.04  # of the budget, for cutting what makes no difference
    blind_share: float = 0.025  # and for playing the openings alone

    # The best script for each map, where rivals are given
    young_league: int = 200  # matches, before which its scripts are too rough to start from
    tryouts: int = 3  # of the league's leaders, that try a map at first and at last
    tryout_games: int = 8  # at a time, or both seats against each rival if that is more
    tryout_share: float = 0.05  # of the budget, at most, for those of the last leaders
    proof_games: int = 32  # after which a script's share of wins on a map is believed
    most_proof: int = 128  # a longer run asks for more, up to this
    matches_per_proof: int = 80  # of the run, for each of those games
    proof_losses: int = 4  # or fewer, once it has lost so many: it will not keep the map for long
    tolerated_loss: float = 0.02  # a map's best script that loses no more is left alone
    worthy_gap: float = 0.03  # a find that is so near a map's best joins the league too, for variety
    map_searches: int = 2  # side by side
    map_share: float = 3.0  # times the league's own matches, for the maps' searches at most
    map_generations: int = 3  # of a search, before its centre tries for the map
    head_start: int = 9  # generations for all maps together, whose find is a start for each single one
    stale_generations: int = 15  # after which a search has settled, and a new one begins


SETTINGS = Settings()


class Breadth(NamedTuple):
    """How a search spreads its matches. A wide one needs half the batches, and so keeps more workers busy."""

    growth: int  # a script that goes on plays until it has so many times its games
    matches_per_child: int  # of the search, for each child that is on its way at once
    tuning_share: float  # of its matches, for tuning all numbers at once


NARROW = Breadth(growth=2, matches_per_child=80, tuning_share=0.4)
WIDE = Breadth(growth=4, matches_per_child=28, tuning_share=0.0)  # ripe scripts gain nothing from tuning


@dataclass(frozen=True)
class Schedule:
    """The size of a league's round, for the matches played so far. It takes no notice of the budget."""

    played: int

    @property
    def searches(self) -> int:
        return _clamp(math.sqrt(self.played) / 22, 2, 12)

    @property
    def matches(self) -> int:
        """For each search."""
        return _clamp(70 + 4 * math.sqrt(self.played), 100, 1600)

    @property
    def breadth(self) -> Breadth:
        return WIDE if self.played >= SETTINGS.wide_after else NARROW

    @property
    def panel(self) -> int:
        return _clamp(self.matches / 44, 4, 28)

    @property
    def scripts(self) -> int:
        return _clamp(math.sqrt(self.played) / 3, 10, SETTINGS.max_scripts)

    @property
    def games(self) -> int:
        """For each pair that matters."""
        return 2 * _clamp(self.played**0.25 / 2.5, 2, 12)


def _clamp(value: float, low: int, high: int) -> int:
    return min(max(round(value), low), high)
