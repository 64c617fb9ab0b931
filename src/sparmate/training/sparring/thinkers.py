"""Players who pick each script with the earlier games in mind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple, get_args

from sparmate.base.errors import InputError, quote, suggest
from sparmate.games.protocol import Game
from sparmate.runs.seeds import seed_at, seeds_at
from sparmate.scripts.genes import Script
from sparmate.scripts.text import parse_script
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.outcomes import fitness_of
from sparmate.training.rivals import Rival, load_rival

ThinkerName = Literal["answers", "answers-losses", "switches", "mixes"]

# The rounds of the search for an answer: the games for each script, and how many scripts go on.
_TRIALS = ((2, 6), (6, 1))


class PastGame(NamedTuple):
    """A game of this series, as the opponent saw it."""

    script: str  # the text of what the opponent played
    won: bool


Player = Callable[[Sequence[PastGame]], str | Script]
"""Gets the series' past games, oldest first, and gives the text of its next script."""


class Turn(NamedTuple):
    """What a thinker knows when it picks its next script."""

    past: Sequence[PastGame]
    last: Rival | None  # what it played itself in the last game
    seed: int


@dataclass(frozen=True)
class Thinker:
    name: str
    pick: Callable[[Turn], Rival]


def function_thinker(game: Game, player: Player) -> Thinker:
    name = getattr(player, "__name__", type(player).__name__)

    def pick(turn: Turn) -> Rival:
        given, place = player(list(turn.past)), f"the script that {name} gave for game {len(turn.past) + 1}"
        if isinstance(given, tuple):
            return load_rival(game, given)
        if not isinstance(given, str):
            raise InputError(f"this is {quote(given)}; return a script's text", place)
        if given in game.info.bots or given in game.info.scripts:
            return load_rival(game, given)
        return Rival(name, parse_script(given, game.info.rules_b, place))

    return Thinker(name, pick)


def built_in_thinker(
    name: str, repertoire: Sequence[Rival], arena: Arena, maps: Sequence[str], seed: int
) -> Thinker:
    """One who starts with any script of a repertoire, and goes on as its name says."""
    if name not in get_args(ThinkerName):
        raise InputError(f"unknown thinker {quote(name)}; {suggest(name, get_args(ThinkerName))}")
    answers: dict[str, Rival] = {}

    def pick(turn: Turn) -> Rival:
        if turn.last is None or name == "mixes":
            return Random(turn.seed).choice(repertoire)
        script, won = turn.past[-1]
        if not won and name != "answers":
            return turn.last
        if name == "switches":
            return Random(turn.seed).choice([one for one in repertoire if one != turn.last] or repertoire)
        if script not in answers:
            played = parse_script(script, arena.game.info.rules)
            answers[script] = best_answer(arena, played, repertoire, maps, seed_at(seed, "answer", script))
        return answers[script]

    return Thinker(name, pick)


def best_answer(
    arena: Arena, script: Script, repertoire: Sequence[Rival], maps: Sequence[str], seed: int
) -> Rival:
    """The rival against which a script fares worst, found by playing them: first by wins, then by score."""
    standing = dict.fromkeys(repertoire, (0, 0.0))
    for number, (games, kept) in enumerate(_TRIALS):
        if len(standing) == 1:
            break
        seeds = seeds_at(seed, number, count=games)
        arena.total += games * len(standing)
        results = arena.play([one.match(script, maps, n, seeds[n]) for one in standing for n in range(games)])
        for place, (rival, (wins, fitness)) in enumerate(standing.items()):
            own = results[place * games : (place + 1) * games]
            standing[rival] = wins - sum(r.winner == "b" for r in own), fitness + sum(map(fitness_of, own))
        standing = dict(sorted(standing.items(), key=lambda entry: entry[1])[:kept])
    return next(iter(standing))
