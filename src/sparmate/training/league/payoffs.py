"""A league's table: its players, and the results of each pair on fresh seeds and both seats."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median

import numpy as np

from sparmate.games.protocol import Match, Result, Tally
from sparmate.runs.seeds import seed_at
from sparmate.scripts.genes import Script
from sparmate.scripts.rules import Rules
from sparmate.training.league.equilibrium import Floats, solve
from sparmate.training.league.standings import Standings
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.habits import Habits
from sparmate.training.matches.outcomes import Faction, army_of, fitness_of, shares_of
from sparmate.training.matches.stored import side_id
from sparmate.training.rivals import Rival

GAMES, WINS, DRAWS, FITNESS = range(4)
_REMEMBERED = 64  # first attacks per player, for their median


class Member:
    """A script or a given rival, with what it has been seen to do."""

    def __init__(self, rival: Rival, rules: Rules, *, given: bool = False) -> None:
        self.rival = rival
        self.given = given
        self.id = side_id(rival.side)
        self._rules = rules
        self._games = self._attacks = 0
        self._made: Counter[str] = Counter()
        self._army: Counter[str] = Counter()  # shares, so that a long game counts no more than a short one
        self._first_attacks: list[int] = []

    @property
    def script(self) -> Script:
        assert isinstance(self.rival.side, tuple)
        return self.rival.side

    @property
    def name(self) -> str:
        return self.rival.name or f"{self.habits().main_unit or 'script'}-{self.id[:6]}"

    def note(self, tally: Tally) -> None:
        self._games += 1
        self._made.update(tally.made)
        self._army.update(shares_of(army_of(tally.made, self._rules)))
        if tally.first_attack is not None:
            self._attacks += 1
            self._first_attacks = [*self._first_attacks[-_REMEMBERED:], tally.first_attack]

    def habits(self) -> Habits:
        games = max(1, self._games)
        made = {name: count / games for name, count in sorted(self._made.items())}
        army = self._army
        first_attack = float(median(self._first_attacks)) if 4 * self._attacks >= games else None
        return Habits(made, first_attack, self._attacks / games, max(army, key=army.__getitem__, default=""))


class PayoffTable:
    """Rows are side A's scripts and columns side B's. In a mirrored table a script is both a row and a column."""

    def __init__(
        self, arena: Arena, maps: Sequence[str], given: Sequence[Rival], seed: int, *, mirrored: bool
    ) -> None:
        self.info = arena.game.info
        self.mirrored = mirrored
        self.rows: list[Member] = []
        self.columns: list[Member] = []
        self.cells = np.zeros((0, 0, 4))
        self._arena, self._maps, self._seed = arena, maps, seed
        for rival in dict.fromkeys(given):
            player = Member(rival, self.info.rules_b, given=True)
            plays_anywhere = isinstance(rival.side, tuple) and rival.map is None
            self._enter(player, row=self.mirrored and plays_anywhere, column=True)
        for rival in given:
            if self.mirrored and isinstance(rival.side, tuple):
                self.add(rival.side, "a")

    def players(self, faction: Faction) -> list[Member]:
        return self.rows if faction == "a" else self.columns

    def add(self, script: Script, faction: Faction) -> Member | None:
        """The new player, or None if the script is there already."""
        if any(p.rival.side == script and p.rival.map is None for p in self.players(faction)):
            return None
        player = Member(Rival("", script), self.info.rules if faction == "a" else self.info.rules_b)
        self._enter(player, row=self.mirrored or faction == "a", column=self.mirrored or faction == "b")
        return player

    def remove(self, player: Member) -> None:
        for axis, players in enumerate((self.rows, self.columns)):
            if player in players:
                self.cells = np.delete(self.cells, players.index(player), axis)
                players.remove(player)

    def chances(self, faction: Faction = "a") -> Floats:
        """Each of a faction's players' chance against each of the other's. Few games stay near a half."""
        cells = self.cells
        chances = (cells[..., WINS] + cells[..., DRAWS] / 2 + 0.25) / (cells[..., GAMES] + 0.5)
        return chances if faction == "a" else 1 - chances.T

    def mixes(self) -> tuple[Floats, Floats]:
        return solve(self.chances())

    def play(self, wanted: Iterable[tuple[int, int, int]], most: int) -> int:
        """Brings each (row, column, games) up to so many games, in order, with `most` matches. Gives those used."""
        row_of = {player: index for index, player in enumerate(self.rows)}
        column_of = {player: index for index, player in enumerate(self.columns)}
        planned = self.cells[..., GAMES].astype(int)
        fixtures: list[tuple[int, int, tuple[int, int] | None]] = []
        matches: list[Match] = []
        for row, column, games in wanted:
            ours, theirs = self.rows[row], self.columns[column]
            mirror = (row_of[theirs], column_of[ours]) if theirs in row_of and ours in column_of else None
            while ours is not theirs and planned[row, column] < games and len(matches) < most:
                matches.append(self._match(ours, theirs, int(planned[row, column])))
                fixtures.append((row, column, mirror))
                planned[row, column] += 1
                if mirror:
                    planned[mirror] += 1
        for fixture, result in zip(fixtures, self._arena.play(matches), strict=True):
            self._record(*fixture, result)
        return len(matches)

    def standings(self) -> Standings:
        games = self.cells[..., GAMES]
        mix, rival_mix = self.mixes()
        return Standings(
            scripts=tuple(player.script for player in self.rows),
            names=tuple(player.name for player in self.rows),
            habits=tuple(player.habits() for player in self.rows),
            rivals=tuple(Rival(player.name, player.rival.side, player.rival.map) for player in self.columns),
            rival_habits=tuple(player.habits() for player in self.columns),
            given=sum(player.given for player in self.columns),
            games=games.astype(np.int64),
            wins=self.cells[..., WINS].astype(np.int64),
            draws=self.cells[..., DRAWS].astype(np.int64),
            fitness=np.where(games > 0, self.cells[..., FITNESS] / np.maximum(games, 1), 0.5),
            mix=mix,
            rival_mix=rival_mix,
        )

    def _enter(self, player: Member, *, row: bool, column: bool) -> None:
        self.rows += [player] * row
        self.columns += [player] * column
        self.cells = np.pad(self.cells, ((0, int(row)), (0, int(column)), (0, 0)))

    def _match(self, ours: Member, theirs: Member, number: int) -> Match:
        """Seeds follow from the pair. So does the first map, so that every map has its share of a thin table."""
        pair = f"{ours.id} {theirs.id}"
        turn = 2 * (zlib.crc32(pair.encode()) % len(self._maps))
        return theirs.rival.match(
            ours.script, self._maps, turn + number, seed_at(self._seed, "table", pair, number)
        )

    def _record(self, row: int, column: int, mirror: tuple[int, int] | None, result: Result) -> None:
        fitness = fitness_of(result)
        self.cells[row, column] += (1, result.winner == "a", result.winner is None, fitness)
        if mirror:
            self.cells[mirror] += (1, result.winner == "b", result.winner is None, 1 - fitness)
        self.rows[row].note(result.a)
        self.columns[column].note(result.b)
