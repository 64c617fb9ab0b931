"""A member of a league: a script or a given rival, with what it has been seen to do."""

from collections import Counter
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

_REMEMBERED = 64  # first attacks, for their median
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
        self._games = self._attacks = 0
        self._made: Counter[str] = Counter()
        self._army: Counter[str] = Counter()  # shares, so that a long game counts no more than a short one
        self._fired: Counter[str] = Counter()
        self._first_attacks: list[int] = []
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

    def note(self, game: Witness) -> None:
        tally = seen_by(game.result, game.side).a
        self._games += 1
        self._made.update(tally.made)
        ordered = (
            army_ordered(self.script[: tally.activated], self.rules)
            if self.has_script and not tally.made
            else {}
        )
        self._army.update(shares_of(army_of(tally.made, self.rules) or ordered))
        if tally.first_attack is not None:
            self._attacks += 1
            self._first_attacks = [*self._first_attacks[-_REMEMBERED:], tally.first_attack]
        fired = [index for index, _ in tally.fired] if self.has_script else []  # a bot's are its own affair
        self._fired.update(self._reactions[index] for index in fired)
        for sort in (None, *fired):
            kept = self.witnesses.setdefault(sort, [])
            if len(kept) < _WITNESSES or game.result.cycles > kept[-1].result.cycles:
                kept.append(game)
                kept.sort(key=lambda witness: -witness.result.cycles)
                del kept[_WITNESSES:]

    def habits(self) -> Habits:
        games = max(1, self._games)
        made = {name: count / games for name, count in sorted(self._made.items())}
        army = shares_of(dict(self._army.most_common()))
        first_attack = float(median(self._first_attacks)) if 4 * self._attacks >= games else None
        fired = {line: count / games for line, count in self._fired.items()}
        return Habits(made, first_attack, self._attacks / games, next(iter(army), ""), army, fired)
