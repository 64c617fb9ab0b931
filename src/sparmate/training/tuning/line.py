"""One line of scripts: the search for its opening and, where the game shows anything, that for its reactions."""

from collections.abc import Sequence

from numpy.random import Generator

from sparmate.runs.seeds import generator_at
from sparmate.scripts.genes import Script, opening_of
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.outcomes import Faction, rules_of
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.counters import find_counter
from sparmate.training.tuning.panel import Panel
from sparmate.training.tuning.reacting import ReactionSearch
from sparmate.training.tuning.search import Search
from sparmate.training.tuning.space import Space
from sparmate.training.tuning.trimming import trimmed

_TRIMMING_SHARE, _MAX_TRIMMING = 0.06, 120  # of the matches of a search for one counter
_BLIND_MATCHES = 550  # before any go to reactions, which need a sound opening to be measured against
_FEW_MATCHES = 100  # after fewer, the defaults are best only for want of evidence
_SURE = 0.97  # the share of trials won at which a search for one counter ends early


class Line:
    def __init__(
        self, panel: Panel, space: Space, starts: Sequence[Script], reactions: bool, rng: Generator
    ) -> None:
        sees = reactions and panel.arena.game.info.look_period is not None
        starts = [one if sees else opening_of(one) for one in starts]
        self.search, self._rng = Search(panel, space, starts, rng, observing=sees), rng
        self._reacting: ReactionSearch | None = None
        self._due = 0.0  # matches that reactions may spend

    @property
    def reacted(self) -> int:
        """The matches that went to reactions."""
        return self._reacting.played if self._reacting else 0

    def step(self) -> bool:
        """Plays a batch. False if the arena has too few matches left."""
        search, reacting, before = self.search, self._reacting, self.search.panel.played
        going = bool(reacting and reacting.played < self._due and reacting.step()) or search.step()
        if not reacting and search.observing and search.panel.played >= _BLIND_MATCHES:
            reacting = self._reacting = ReactionSearch(search, self._rng)
        if reacting and going:
            reacting.learn()
            self._due += reacting.share * (search.panel.played - before)
        return going


def suits(arena: Arena, breeding: Breeding) -> bool:
    """Whether this search serves. Armies, a style and the user's own operators need the evolutionary one."""
    info = arena.game.info
    return not (info.rules.armies or info.rules_b.armies or breeding.style or breeding.operators)


def best_counter(
    arena: Arena,
    rivals: Sequence[Rival],
    maps: Sequence[str],
    seed: int,
    breeding: Breeding,
    faction: Faction,
) -> Script | None:
    """The best script against these rivals alone, by the search that suits the game. None if no script was tried."""
    if not suits(arena, breeding):
        return find_counter(arena, rivals, maps, seed, breeding, faction)
    info, rng = arena.game.info, generator_at(seed, "tuning")
    theirs = [rival.side for rival in rivals if isinstance(rival.side, tuple) and info.rival_rules is None]
    panel = Panel(arena, maps, rivals, [1] * len(rivals), rng, faction)
    line = Line(
        panel, Space(rules_of(info, faction)), [(), *breeding.cases[:6], *theirs], breeding.reactions, rng
    )
    with arena.reserving(min(int(arena.left * _TRIMMING_SHARE), _MAX_TRIMMING)):
        while line.search.won(rivals) < _SURE and line.step():
            pass
    best = line.search.best()
    if not best and panel.played < _FEW_MATCHES:
        best = line.search.best_seen()
    return trimmed(panel, line.search.space, best)
