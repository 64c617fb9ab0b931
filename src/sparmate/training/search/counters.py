"""Evolving one counter-script that holds up on fresh seeds and both seats."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from random import Random

from sparmate.adapt.opponent import Opponent
from sparmate.games.protocol import Bot, Game, Match, Result, Side
from sparmate.runs.seeds import generator_at, seeds_at
from sparmate.scripts.build_orders import build_orders
from sparmate.scripts.genes import Script
from sparmate.scripts.tidying import finished
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent, opponent_id
from sparmate.training.matches.outcomes import Faction, rules_of, seated, seen_by
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.racing import Goal, Race, run_races, shaped_reward

_SEARCHES = 4
_LEAST_RACE = 120  # matches in which one search can found, climb and be confirmed
_CASES = 16  # that each starts from, at most
_SURE = 0.97  # the confirmed share of wins at which the search ends early
_ENOUGH_GAMES = 24  # for that to count
_CLEAR = 0.7  # the mean reward of wins in the wanted style
_FIRST_PANEL, _LAST_PANEL = 2, 32
_MATCHES_PER_GAME = 36  # a search's matches for each game of its panel


@dataclass(frozen=True, kw_only=True)
class FrozenRival(Rival):
    """An opponent as a new player meets it: in each match it draws its tactics anew."""

    player: Agent

    @classmethod
    def of(cls, opponent: Opponent, game: Game) -> "FrozenRival":
        name = Bot(opponent_id(opponent))
        return cls("the frozen opponent", name, player=Agent(opponent, game))

    def match(self, a: Side, maps: Sequence[str], number: int, seed: int, detail: bool = False) -> Match:
        match = super().match(a, maps, number, seed, detail or self.player.live)
        return match._replace(b=self.player.frozen_side(seed, match.map))


def try_out_all(
    arena: Arena,
    scripts: Sequence[Script],
    rivals: Sequence[Rival],
    maps: Sequence[str],
    seeds: Sequence[int],
    faction: Faction = "a",
    observe: bool = False,
) -> list[list[Result]]:
    """For each script, a game for each seed, with the script as side A. Each rival gets both seats in turn."""
    matches = []
    for script, (index, seed) in product(scripts, enumerate(seeds)):
        turn, rival = divmod(index // 2, len(rivals))
        match = rivals[rival].match(script, maps, 2 * turn + index % 2, seed)
        matches.append(seated(match._replace(observe=observe), faction))
    results = (seen_by(result, faction) for result in arena.play(matches))
    return [list(islice(results, len(seeds))) for _ in scripts]


def find_counter(
    arena: Arena,
    rivals: Sequence[Rival],
    maps: Sequence[str],
    seed: int,
    breeding: Breeding,
    faction: Faction = "a",
) -> Script | None:
    """The best script that the arena's matches find, or None if they are too few to find any.

    Several searches run side by side in rounds, on panels that grow. After each round every search's best is
    confirmed, and the worst search gives way to a new one, which may borrow from the others' best.
    """
    info = arena.game.info
    plain = Goal(rivals=rivals, weights=[1] * len(rivals), panel=0, matches=0, faction=faction)
    plain = replace(plain, shaping=breeding.shaping, operators=breeding.operators, unit=breeding.unit)
    plain = replace(plain, blind=not breeding.reactions)
    starts = [list(breeding.cases[index::_SEARCHES][:_CASES]) for index in range(_SEARCHES)]
    if arena.left < _LEAST_RACE:
        return _best_founder(arena, plain, starts[0], maps, seed)
    best: Script | None = None
    for number in range(arena.left):
        panel = min(_FIRST_PANEL * (2 * number + 2), _LAST_PANEL)
        games, matches = min(4 * panel, arena.left // 16 * 2), _MATCHES_PER_GAME * panel
        goals = [replace(plain, panel=panel, matches=matches, start=start) for start in starts]
        races = [
            Race(info, maps, goal, generator_at(seed, "counter", number, index))
            for index, goal in enumerate(goals[: max(1, arena.left // (matches + games))])
        ]
        with arena.reserving(games * (len(races) + 1)):
            run_races(arena, races)
        rankings = [race.ranking() for race in races]
        if not all(rankings):
            break
        finalists = list(dict.fromkeys(([best] if best else []) + [ranking[0] for ranking in rankings]))
        seeds = seeds_at(seed, "confirm", number, count=games)
        trials = dict(
            zip(finalists, try_out_all(arena, finalists, rivals, maps, seeds, faction), strict=True)
        )
        worth = {one: sum(shaped_reward(one, r, plain.shaping, info) for r in trials[one]) for one in trials}
        best = max(worth, key=worth.__getitem__)
        wins = sum(result.winner == "a" for result in trials[best])
        if games >= _ENOUGH_GAMES and wins >= _SURE * games and worth[best] >= _CLEAR * games:
            break
        rankings.sort(key=lambda ranking: -worth[ranking[0]])
        starts = [*rankings[: _SEARCHES - 1], []]
        plain = replace(plain, donors=finalists)
    return best


def _best_founder(
    arena: Arena, goal: Goal, start: list[Script], maps: Sequence[str], seed: int
) -> Script | None:
    """For a budget in which no population can play through: the best of as many founders as fit."""
    info, rng, founders = arena.game.info, Random(seed), arena.left // _FIRST_PANEL
    rules, sees = rules_of(info, goal.faction), not goal.blind and info.look_period is not None
    drawn = [*start, *build_orders(rules, founders, rng, goal.unit)]
    scripts = [finished(rules, script, sees=sees) for script in drawn[:founders]]
    seeds = seeds_at(seed, "founders", count=_FIRST_PANEL)
    trials = zip(scripts, try_out_all(arena, scripts, goal.rivals, maps, seeds, goal.faction), strict=True)
    worth = {one: sum(shaped_reward(one, r, goal.shaping, info) for r in results) for one, results in trials}
    return max(worth, key=worth.__getitem__, default=None)
