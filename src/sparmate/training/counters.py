"""Evolving one counter-script that holds up on fresh seeds and both seats."""

from collections.abc import Sequence
from dataclasses import dataclass

from sparmate.adapt.opponent import Opponent, content_id
from sparmate.adapt.opponent_file import format_opponent
from sparmate.games.protocol import Bot, Game, GameInfo, Match, Result, Side
from sparmate.runs.seeds import generator_at, seeds_at
from sparmate.scripts.genes import Script
from sparmate.training.arena import Arena
from sparmate.training.league import Breeding
from sparmate.training.opponents import Player
from sparmate.training.outcomes import Faction, seated, seen_by
from sparmate.training.racing import POPULATION, Goal, Race, run_races, tasted_reward
from sparmate.training.rivals import Rival

_SEARCHES = 4
_SURE = 0.97  # the confirmed share of wins at which the search ends early
_ENOUGH_GAMES = 24  # for that to count
_CLEAR = 0.7  # the mean reward of wins in the wanted style
_FIRST_PANEL, _LAST_PANEL = 2, 16
_MATCHES_PER_GAME = 24  # a search's matches for each game of its panel


@dataclass(frozen=True, kw_only=True)
class FrozenRival(Rival):
    """An opponent as a new player meets it: in each match it draws its tactics anew."""

    player: Player

    @classmethod
    def of(cls, opponent: Opponent, game: Game) -> "FrozenRival":
        name = Bot(content_id([format_opponent(opponent)]))
        return cls("the frozen opponent", name, player=Player(opponent, game))

    def match(self, a: Side, maps: Sequence[str], number: int, seed: int, detail: bool = False) -> Match:
        match = super().match(a, maps, number, seed, detail or self.player.live)
        return match._replace(b=self.player.frozen_side(seed, match.map))


def try_out(
    arena: Arena,
    script: Script,
    rivals: Sequence[Rival],
    maps: Sequence[str],
    seeds: Sequence[int],
    faction: Faction = "a",
) -> list[Result]:
    """A game for each seed, with the script as side A in the results. Each rival gets both seats in turn."""
    matches = []
    for index, seed in enumerate(seeds):
        turn, rival = divmod(index // 2, len(rivals))
        matches.append(seated(rivals[rival].match(script, maps, 2 * turn + index % 2, seed), faction))
    return [seen_by(result, faction) for result in arena.play(matches)]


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
    confirmed, and the worst search gives way to a new one that starts from the others' best.
    """
    starts: list[Sequence[Script]] = [
        breeding.cases[index::_SEARCHES][:POPULATION] for index in range(_SEARCHES)
    ]
    best: Script | None = None
    for number in range(arena.left):
        panel = min(_FIRST_PANEL * (number + 1), _LAST_PANEL)
        games = min(4 * panel, arena.left // 8 * 2)
        searches = max(1, min(_SEARCHES, arena.left // (_MATCHES_PER_GAME * panel + games)))
        goals = [
            Goal(
                rivals=rivals,
                weights=[1] * len(rivals),
                panel=panel,
                matches=_MATCHES_PER_GAME * panel,
                start=start,
                faction=faction,
                tastes=breeding.tastes,
                operators=breeding.operators,
            )
            for start in starts[:searches]
        ]
        rngs = (generator_at(seed, "counter", number, index) for index in range(searches))
        races = [Race(arena.game.info, maps, goal, rng) for goal, rng in zip(goals, rngs, strict=True)]
        with arena.reserving(games * (searches + 1)):
            run_races(arena, races)
        rankings = [race.ranking() for race in races]
        if not all(rankings):
            break
        seeds = seeds_at(seed, "confirm", number, count=games)
        finalists = dict.fromkeys([ranking[0] for ranking in rankings] + ([best] if best else []))
        trials = {script: try_out(arena, script, rivals, maps, seeds, faction) for script in finalists}
        worth = {
            script: _worth(script, results, breeding, arena.game.info) for script, results in trials.items()
        }
        best = max(worth, key=worth.__getitem__)
        wins = sum(result.winner == "a" for result in trials[best])
        if games >= _ENOUGH_GAMES and wins >= _SURE * games and worth[best] >= _CLEAR:
            break
        rankings.sort(key=lambda ranking: -worth[ranking[0]])
        starts = [ranking[: POPULATION - 2] for ranking in rankings[: _SEARCHES - 1]]
        starts.append(list(worth)[: POPULATION // 2])
    return best


def _worth(script: Script, results: Sequence[Result], breeding: Breeding, info: GameInfo) -> float:
    return sum(tasted_reward(script, result, breeding.tastes, info) for result in results) / max(
        1, len(results)
    )
