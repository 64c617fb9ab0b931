"""A member of a league: a script or a given rival, with what it has been seen to do."""

import math
from collections import defaultdict, deque
from collections.abc import Mapping
from statistics import median
from typing import NamedTuple

from sparmate.games.protocol import Match, Result
from sparmate.scripts.genes import Script, reactions_of
from sparmate.scripts.rules import Rules
from sparmate.scripts.tidying import is_answer
from sparmate.training.matches.habits import Habits
from sparmate.training.matches.outcomes import Faction, army_of, army_ordered, seen_by, shares_of
from sparmate.training.matches.stored import side_id
from sparmate.training.rivals import Rival

_REMEMBERED = 65  # first attacks, for their median
_WITNESSES = 5  # games kept of each sort


class Witness(NamedTuple):
    """A game that a member played, as one of its sides."""

    match: Match
    result: Result
    side: Faction

    def replayed_by(self, script: Script) -> Match:
        return self.match._replace(a=script) if self.side == "a" else self.match._replace(b=script)


class Member:
    def __init__(self, rival: Rival, rules: Rules, *, given: bool = False) -> None:
        self.rival = rival
        self.given = given
        self.id = side_id(rival.side)
        self.rules = rules
        self.witnesses: dict[
            int | None, list[Witness]
        ] = {}  # by the reaction that fired; None: the longest games
        self.on_map: dict[str, list[bool]] = {}  # whether it won each game there against the given rivals
        self._games = self._attacks = 0
        self._made = defaultdict[str, float](int)
        # Shares, so that a long game counts no more than a short one.
        self._army = defaultdict[str, float](int)
        self._fired = defaultdict[str, int](int)
        self._first_attacks = deque[int](maxlen=_REMEMBERED)
        self._habits: Habits | None = None
        self._reactions = list(map(str, reactions_of(rival.side))) if isinstance(rival.side, tuple) else []

    @property
    def has_script(self) -> bool:
        return isinstance(self.rival.side, tuple)

    @property
    def script(self) -> Script:
        assert isinstance(self.rival.side, tuple)
        return self.rival.side

    @property
    def blind(self) -> bool:
        """Whether it has no reactions but the answers that every script has."""
        return self.has_script and all(is_answer(self.rules, one) for one in reactions_of(self.script))

    def chance_on(self, map: str) -> float:
        """Against the given rivals. Few games stay near a half, and none give NaN."""
        return (sum(won) + 1) / (len(won) + 2) if (won := self.on_map.get(map)) else math.nan

    def note(self, game: Witness) -> None:
        tally = seen_by(game.result, game.side).a
        self._games, self._habits = self._games + 1, None
        _add(self._made, tally.made)
        ordered = (
            army_ordered(self.script[: tally.activated], self.rules)
            if self.has_script and not tally.made
            else {}
        )
        _add(self._army, shares_of(army_of(tally.made, self.rules) or ordered))
        if tally.first_attack is not None:
            self._attacks += 1
            self._first_attacks.append(tally.first_attack)
        fired = [index for index, _ in tally.fired] if self.has_script else []  # a bot's are its own affair
        for index in fired:
            self._fired[self._reactions[index]] += 1
        for sort in (None, *fired):
            kept = self.witnesses.setdefault(sort, [])
            if len(kept) < _WITNESSES or game.result.cycles > kept[-1].result.cycles:
                kept.append(game)
                kept.sort(key=lambda witness: -witness.result.cycles)
                del kept[_WITNESSES:]

    def habits(self) -> Habits:
        self._habits = self._habits or self._summary()
        return self._habits

    def _summary(self) -> Habits:
        games = max(1, self._games)
        made = {name: count / games for name, count in sorted(self._made.items())}
        army = shares_of(dict(sorted(self._army.items(), key=lambda entry: -entry[1])))
        first_attack = float(median(self._first_attacks)) if 4 * self._attacks >= games else None
        fired = {line: count / games for line, count in self._fired.items()}
        return Habits(made, first_attack, self._attacks / games, next(iter(army), ""), army, fired)


def _add(totals: defaultdict[str, float], more: Mapping[str, float]) -> None:
    for name, number in more.items():
        totals[name] += number
