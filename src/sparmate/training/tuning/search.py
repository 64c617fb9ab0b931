"""The search for an opening: groups of trials share their games, and the results become the model's evidence."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sparmate.games.protocol import Observation, Result
from sparmate.scripts.genes import Script, reactions_of
from sparmate.training.league.equilibrium import Floats
from sparmate.training.rivals import Rival
from sparmate.training.tuning.model import Evidence
from sparmate.training.tuning.panel import Fixture, Panel
from sparmate.training.tuning.rewards import readings_of, rewards_of
from sparmate.training.tuning.space import Point, Space
from sparmate.training.tuning.tuner import Tuner

_GROUP = 12  # scripts that share their games
_GROWTH = 12  # a batch is this part of the matches so far: few fits of the model, and work for many workers
_MATCHES_PER_GAME = 200  # a trial plays one more game for each so many matches, which keeps the model small
_REMEMBERED = 48  # groups; with the above, they hold all but the first twentieth of the matches
_LATEST = 10  # groups, whose trials are about as good as the best script
_WATCHED = 48  # games whose looks are all kept
_START_MATCHES, _START_GAMES = 72, 6  # for choosing among the starting scripts: in all, and at least for each
# In reward: somebody chose a script, so it goes before the defaults unless it is clearly worse.
_START_CREDIT = 0.1


class Group(NamedTuple):
    scripts: list[Script]
    features: Floats  # a row for each script
    rivals: list[Rival]  # of each game
    readings: Floats  # by script, then by game
    looks: list[Observation | None]  # the first of each game, if it was observed


class Search:
    """It takes no notice of the budget, so a larger one plays the same matches and goes on.

    It begins with the best of `starts`. Every trial has the search's `reactions`, and plays at least `games` games.
    While it is `observing`, it notes what one script of each group sees, and `watched` holds the first such games.
    """

    def __init__(
        self,
        panel: Panel,
        space: Space,
        starts: Sequence[Script],
        rng: Generator,
        games: int = 1,
        observing: bool = False,
    ) -> None:
        self.panel, self.space = panel, space
        self.observing = observing
        self.watched: list[Result] = []
        self._games, self._played, self._unread = games, 0, 0
        self._groups = deque[Group](maxlen=_REMEMBERED)
        ranked = self._ranked(list(dict.fromkeys(starts))[:_GROUP])
        self.reactions = reactions_of(ranked[0])
        self.tuner = Tuner(space, [space.point(script) for script in ranked], rng)

    def best(self) -> Script:
        return self._script(self.tuner.best())

    def best_seen(self) -> Script:
        """The script with the best results as they stand, for when they are too few for the model to believe any."""
        scripts = [script for group in self._groups for script in group.scripts]
        if not scripts:
            return self.best()
        worth = self._worth(scripts)
        return scripts[np.lexsort((worth, self._evidence().rewards))[-1]]

    def record(self, rivals: Sequence[Rival]) -> tuple[float, float]:
        """The games that the latest trials won against these rivals, and those that they played."""
        outcomes = [
            group.readings[place :: len(group.rivals), 0]
            for group in list(self._groups)[-_LATEST:]
            for place, rival in enumerate(group.rivals)
            if rival in rivals
        ]
        return float(sum((one > 0).sum() for one in outcomes)), float(sum(map(len, outcomes)))

    def won(self, rivals: Sequence[Rival]) -> float:
        """That as a share, which stays near a half while the games are few."""
        wins, games = self.record(rivals)
        return (wins + 1) / (games + 2)

    def surprises(self) -> list[tuple[Group, Floats]]:
        """The groups since the last call, each with its rewards beyond the model's, by script and game."""
        groups, count, self._unread = list(self._groups), self._unread, 0
        rewards = rewards_of(np.concatenate([group.readings for group in groups]))
        parts = np.split(rewards, np.cumsum([len(group.readings) for group in groups])[:-1])
        return [
            (group, part.reshape(len(group.scripts), -1) - self._worth(group.scripts)[:, None])
            for group, part in list(zip(groups, parts, strict=True))[max(len(groups) - count, 0) :]
        ]

    def step(self) -> bool:
        """Plays a batch of trials and learns from it. False if the arena has too few matches left."""
        left = self.panel.arena.left
        games = min(max(self._games, round(self._played / _MATCHES_PER_GAME)), left // _GROUP)
        if not games:
            return False
        count = min(max(2, round(self._played / _GROWTH / (_GROUP * games))), left // (_GROUP * games))
        points = self.tuner.ask(count * _GROUP)
        groups = [(list(dict.fromkeys(points[n::count])), self.panel.deal(games)) for n in range(count)]
        self._play([([self._script(point) for point in part], fixtures) for part, fixtures in groups])
        self.tuner.tell(self._evidence())
        return True

    def _ranked(self, starts: list[Script]) -> list[Script]:
        games = min(
            max(_START_MATCHES // len(starts), _START_GAMES), self.panel.arena.left // (2 * len(starts))
        )
        merits = np.array([_START_CREDIT * bool(script) for script in starts])
        if len(starts) > 1 and games:
            self._play([(starts, self.panel.deal(games))])
            merits += self._evidence().rewards
        return [starts[place] for place in np.argsort(-merits, kind="stable")]

    def _play(self, groups: Sequence[tuple[list[Script], list[Fixture]]]) -> None:
        games = [(script, one) for scripts, fixtures in groups for script in scripts for one in fixtures]
        firsts = {fixture.number: place for place, (_, fixture) in reversed(list(enumerate(games)))}
        results = self.panel.play(games, set(firsts.values()) if self.observing else ())
        readings = readings_of(results)
        self._played += len(games)
        self._unread += len(groups)
        for scripts, fixtures in groups:
            own, readings = np.split(readings, [len(scripts) * len(fixtures)])
            seen = [results[firsts[fixture.number]] for fixture in fixtures]
            self.watched += [result for result in seen if result.a.looks][: _WATCHED - len(self.watched)]
            looks = [result.a.looks[0] if result.a.looks else None for result in seen]
            features = np.array([self.space.features(self.space.point(script)) for script in scripts])
            self._groups.append(Group(scripts, features, [fixture.rival for fixture in fixtures], own, looks))

    def _worth(self, scripts: Sequence[Script]) -> Floats:
        return self.tuner.worth([self.space.point(script) for script in scripts])

    def _script(self, point: Point) -> Script:
        return (*self.space.script(point), *self.reactions)

    def _evidence(self) -> Evidence:
        groups = self._groups
        sizes = [len(group.features) for group in groups]
        games = np.repeat([len(group.rivals) for group in groups], sizes)
        rewards = rewards_of(np.concatenate([group.readings for group in groups]))
        columns: dict[int, int] = {}
        met = [[columns.setdefault(id(rival), len(columns)) for rival in group.rivals] for group in groups]
        shares = [np.bincount(row, minlength=len(columns)) / len(row) for row in met]
        return Evidence(
            features=np.concatenate([group.features for group in groups]),
            rewards=np.add.reduceat(rewards, np.cumsum(games) - games) / games,
            games=games.astype(float),
            groups=np.repeat(np.arange(len(groups)), sizes),
            rivals=np.repeat(shares, sizes, axis=0),
        )
