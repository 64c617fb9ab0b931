"""Evolving one counter-script."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from sparmate.adapt.opponent import MethodName, Opponent
from sparmate.base.errors import InputError
from sparmate.base.files import StrPath, listed, write_file
from sparmate.base.progress import Progress, silent
from sparmate.games.load import DEFAULT_GAME, GameRef, open_game, use_maps
from sparmate.games.protocol import Game
from sparmate.runs.seeds import seeds_at
from sparmate.scripts.genes import Script
from sparmate.scripts.operators import Operator
from sparmate.scripts.text import format_script
from sparmate.training.matches.arena import Arena, check_budget, open_arena
from sparmate.training.matches.opponents import open_opponent, own_maps
from sparmate.training.matches.outcomes import Faction, rules_of
from sparmate.training.matches.stored import side_id
from sparmate.training.methods import check_method
from sparmate.training.rivals import Rival, RivalRef, check_output, load_rivals
from sparmate.training.search.breeding import Breeding, CasesRef, StyleRef
from sparmate.training.search.counters import FrozenRival, try_out_all
from sparmate.training.search.paper import evolve_counters
from sparmate.training.tuning.line import best_counter

SMALLEST_BUDGET = 20
_TEST_GAMES = 200  # on fresh seeds, or a fifth of a small budget


@dataclass(frozen=True)
class Counter:
    """The outcome of `evolve`."""

    script: Script
    text: str
    matches: int
    games: int  # played on fresh seeds after the search, and counted in `matches`
    win_rate: float  # in those games
    made: dict[str, float]  # what it made in them, on average

    def to_json(self) -> dict[str, Any]:
        keys = ("matches", "win_rate", "games", "made")
        return {key: getattr(self, key) for key in keys} | {"script": [str(gene) for gene in self.script]}


def evolve(
    against: Sequence[RivalRef] | StrPath | Opponent,
    *,
    out: StrPath | None = None,
    budget: int | None = None,
    game: GameRef | None = None,
    rival_game: StrPath | None = None,
    map: Sequence[StrPath] | StrPath | None = None,
    method: MethodName = "default",
    style: StyleRef | None = None,
    cases: CasesRef | None = None,
    reactions: bool = True,
    operators: Mapping[Operator, float] | None = None,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Counter:
    """Evolves a script that beats the rivals, or an opponent's frozen self, and writes it to `out`.

    `budget` counts matches; the default is a fifth of the game's for training. An easy rival needs far fewer.
    The script keeps to `style`, and the search starts from `cases`, such as a past run's folder.
    It has `reactions` where the game shows anything.
    """
    check_method(method)
    check_budget(budget, SMALLEST_BUDGET)
    check_output(out, *_listed(against), *listed(map), game, rival_game, style, cases)
    with _open_rivals(against, game, rival_game, map) as (played, rivals, maps, faction):
        if method == "paper" and len(rivals) > 1:
            raise InputError("the paper's method evolves against one rival; give one")
        budget = budget or max(SMALLEST_BUDGET, played.info.budget // 5)
        rules = rules_of(played.info, faction)
        breeding = Breeding.of(replace(played.info, rules=rules), operators, cases, style, reactions)
        job = ["evolve", [side_id(rival.side) for rival in rivals], method, seed, reactions]
        with open_arena(played, job, workers, cluster, progress) as arena:
            arena.task, arena.limit, arena.total = "Evolving", budget, budget
            games = min(_TEST_GAMES, budget // 10 * 2)
            with arena.reserving(games):
                script = _search(arena, rivals, maps, faction, method, seed, breeding)
            seeds = seeds_at(seed, "fresh", count=games)
            (results,) = try_out_all(arena, [script], rivals, maps, seeds, faction)
    win_rate = sum(result.winner == "a" for result in results) / games
    names = sorted({name for result in results for name in result.a.made})
    made = {name: sum(result.a.made.get(name, 0) for result in results) / games for name in names}
    title = (
        f"Evolved against {', '.join(r.name for r in rivals)}. It won {win_rate:.0%} of {games} fresh games."
    )
    text = format_script(script, rules, title)
    if out is not None:
        write_file(out, text)
    return Counter(script, text, arena.matches, games, win_rate, made)


def _search(
    arena: Arena,
    rivals: Sequence[Rival],
    maps: Sequence[str],
    faction: Faction,
    method: MethodName,
    seed: int,
    breeding: Breeding,
) -> Script:
    if method == "paper":
        operators, cases = breeding.operators, breeding.cases
        found = evolve_counters(arena, rivals, maps, seed, faction=faction, operators=operators, cases=cases)
        return found[0].script
    if (script := best_counter(arena, rivals, maps, seed, breeding, faction)) is None:
        raise InputError("the budget is too small to try any script; give a larger one")
    return script


@contextmanager
def _open_rivals(
    against: Sequence[RivalRef] | StrPath | Opponent,
    game: GameRef | None,
    rival_game: StrPath | None,
    map: Sequence[StrPath] | StrPath | None,
) -> Iterator[tuple[Game, list[Rival], Sequence[str], Faction]]:
    """An opponent plays side A, so its counter is of faction B."""
    if not (given := _listed(against)):
        raise InputError("name a script or an opponent to evolve against")
    opponents = [one for one in given if isinstance(one, Opponent | str | os.PathLike) and _is_opponent(one)]
    if not opponents:
        with open_game(game or DEFAULT_GAME, rival_game) as played:
            maps = use_maps(played, map)
            yield played, load_rivals(played, [r for r in given if not isinstance(r, Opponent)]), maps, "a"
    elif len(given) > 1 or rival_game is not None:
        raise InputError("an opponent stands alone, with its own rival's rules; give no other rival or rules")
    else:
        with open_opponent(opponents[0], game) as (opponent, played):
            maps = use_maps(played, map or own_maps(opponent, played, given=game is not None))
            yield played, [FrozenRival.of(opponent, played)], maps, "b"


def _listed(against: Sequence[RivalRef] | StrPath | Opponent) -> Sequence[RivalRef | Opponent]:
    return [against] if isinstance(against, Opponent) else listed(against)


def _is_opponent(one: Opponent | StrPath) -> bool:
    """A JSON file, or a run folder."""
    if isinstance(one, Opponent):
        return True
    return str(one).lower().endswith(".json") or os.path.isfile(f"{one}/opponent.json")  # noqa: PTH113
