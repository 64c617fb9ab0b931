"""A league's table: its players, and the results of each pair on fresh seeds and both seats."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

import numpy as np

from sparmate.adapt.fitness import SUCCESS
from sparmate.games.protocol import Match, Result
from sparmate.runs.seeds import seed_at
from sparmate.scripts.genes import Script, opening_of
from sparmate.training.league.equilibrium import Floats, soften, solve
from sparmate.training.league.field import field_of
from sparmate.training.league.members import Member, Witness
from sparmate.training.league.naming import describe, names_of
from sparmate.training.league.standings import Standings
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.habits import Habits
from sparmate.training.matches.outcomes import Faction, against_one, fitness_of, outcome_of
from sparmate.training.rivals import Rival
from sparmate.training.settings import SETTINGS

GAMES, WINS, DRAWS, FITNESS = range(4)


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
        self._blind: Floats | None = None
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
        if player := self.outsider(script, faction):
            self.admit(player, faction)
        return player

    def outsider(self, script: Script, faction: Faction) -> Member | None:
        """A player who has yet to be admitted, or None if the script is there already."""
        if any(p.rival.side == script and p.rival.map is None for p in self.players(faction)):
            return None
        return Member(Rival("", script), self.info.rules if faction == "a" else self.info.rules_b)

    def admit(self, player: Member, faction: Faction) -> None:
        self._enter(player, row=self.mirrored or faction == "a", column=self.mirrored or faction == "b")

    def remove(self, player: Member) -> None:
        for axis, players in enumerate((self.rows, self.columns)):
            if player in players:
                self.cells = np.delete(self.cells, players.index(player), axis)
                players.remove(player)

    def chances(self, faction: Faction = "a") -> Floats:
        """Each of a faction's players' chance against each of the other's. Few games stay near a half.

        With more than two seats, a half still means that the two are equals.
        """
        cells, even = self.cells, self.info.even_share
        chances = _chance(cells[..., WINS] + cells[..., DRAWS] * even, cells[..., GAMES], even)
        return chances if faction == "a" else 1 - chances.T

    def field(self, faction: Faction, blind_part: float = SETTINGS.blind_field) -> Floats:
        """The shares of the other faction's players that this one should be ready for.

        Those that follow a build order have a fixed part, and are judged by their games against their like.
        """
        chances, others = self.chances(faction), self.players("b" if faction == "a" else "a")
        habits, blind = [one.habits() for one in others], np.array([one.blind for one in others])
        likes = np.array([one.blind for one in self.players(faction)])
        if blind.all() or not blind.any() or not likes.any():
            return field_of(chances, habits)
        shares, among = np.zeros(len(others)), chances[likes][:, blind]
        shares[~blind] = (1 - blind_part) * field_of(chances[:, ~blind], list(compress(habits, ~blind)))
        mix = soften(among, SETTINGS.field_temperature)[1]
        shares[blind] = blind_part * (mix + field_of(among, list(compress(habits, blind)))) / 2
        return shares

    def best_on(self, map: str) -> list[Member]:
        """The scripts that have a record on this map, the best first."""
        return sorted((one for one in self.rows if map in one.on_map), key=lambda one: -one.chance_on(map))

    def maps_on_record(self) -> list[str]:
        return list(dict.fromkeys(name for member in self.rows for name in member.on_map))

    def mixes(self) -> tuple[Floats, Floats]:
        return solve(self.chances())

    def fill(self) -> None:
        """Everybody plays everybody twice. Given rivals come first, since the matches may run out."""
        rows, columns = range(len(self.rows)), range(len(self.columns))
        self.play(((row, column, 2) for column in columns for row in rows), self._arena.left)

    def play(self, wanted: Iterable[tuple[int, int, int]], most: int) -> int:
        """Brings each (row, column, games) up to so many games, in order, with `most` matches. Gives those used."""
        row_of = {player: index for index, player in enumerate(self.rows)}
        column_of = {player: index for index, player in enumerate(self.columns)}
        planned = self.cells[..., GAMES].astype(int).tolist()
        fixtures: list[tuple[int, int, tuple[int, int] | None]] = []
        matches: list[Match] = []
        for row, column, games in wanted:
            if planned[row][column] >= games:
                continue
            ours, theirs = self.rows[row], self.columns[column]
            # One among three of another is not that other among three of the one.
            turns_round = self.info.seats[-1] == 2 and theirs in row_of and ours in column_of
            mirror = (row_of[theirs], column_of[ours]) if turns_round else None
            while ours is not theirs and planned[row][column] < games and len(matches) < most:
                matches.append(self._match(ours, theirs, planned[row][column]))
                fixtures.append((row, column, mirror))
                planned[row][column] += 1
                if mirror:
                    planned[mirror[0]][mirror[1]] += 1
        failing = []
        for fixture, match, result in zip(fixtures, matches, self._arena.play(matches), strict=True):
            if result.played:
                self._record(*fixture, match, result)
            else:
                failing += [self.rows[fixture[0]], self.columns[fixture[1]]]
        self._drop_unplayable(failing)
        return len(matches)

    def standings(self) -> Standings:
        games = self.cells[..., GAMES]
        mix, rival_mix = self.mixes()
        members = list(dict.fromkeys([*self.rows, *self.columns]))
        habits = {member: member.habits() for member in members}
        names = self._names(habits)
        return Standings(
            scripts=tuple(player.script for player in self.rows),
            names=tuple(names[player] for player in self.rows),
            habits=tuple(habits[player] for player in self.rows),
            rivals=tuple(
                Rival(names[player], player.rival.side, player.rival.map) for player in self.columns
            ),
            rival_habits=tuple(habits[player] for player in self.columns),
            given=sum(player.given for player in self.columns),
            games=games.astype(np.int64),
            wins=self.cells[..., WINS].astype(np.int64),
            draws=self.cells[..., DRAWS].astype(np.int64),
            fitness=np.where(games > 0, self.cells[..., FITNESS] / np.maximum(games, 1), 0.5),
            mix=mix,
            rival_mix=rival_mix,
            abouts=tuple(describe(one.script, habits[one], one.rules, self.info) for one in self.rows),
            blind=self._blind,
            field=self.field("a"),
            even_share=self.info.even_share,
            on_map={
                name: np.array([one.chance_on(name) for one in self.rows]) for name in self.maps_on_record()
            },
        )

    def play_blind(self, most: int) -> None:
        """Plays the openings without their reactions, with `most` matches, against rivals of every strength."""
        seeing = [row for row, member in enumerate(self.rows) if not member.blind]
        self._blind = self.chances()
        self._blind[seeing] = np.nan
        order = np.argsort(self.chances().mean(axis=0), kind="stable")
        count = min(len(order), most // (2 * len(seeing) or 1))
        columns = order[np.linspace(0, len(order) - 1, count).round().astype(int)].tolist()
        cells = [(row, column) for row in seeing for column in columns]
        matches = [
            self._match(self.rows[row], self.columns[column], number)._replace(
                a=opening_of(self.rows[row].script)
            )
            for row, column in cells
            for number in range(2)
        ]
        success = [SUCCESS[outcome_of(result)] for result in self._arena.play(matches)]
        for cell, first, second in zip(cells, success[::2], success[1::2], strict=True):
            self._blind[cell] = _chance(first + second, 2, self.info.even_share)

    def _drop_unplayable(self, failing: Sequence[Member]) -> None:
        """A script that breaks the game in all its matches would pass for everybody's equal."""
        for player in dict.fromkeys(failing):
            for players, games in (
                (self.rows, self.cells[..., GAMES]),
                (self.columns, self.cells[..., GAMES].T),
            ):
                if player in players and not games[players.index(player)].any() and games.any():
                    self.remove(player)
                    break

    def _names(self, habits: Mapping[Member, Habits]) -> dict[Member, str]:
        """Where scripts would share a name, the strongest has it plain."""
        strength = dict(zip(self.columns, self.chances("b").mean(axis=1), strict=True))
        strength |= dict(zip(self.rows, self.chances().mean(axis=1), strict=True))
        given = {member: member.rival.name for member in habits if member.rival.name}
        own = sorted((one for one in habits if one not in given), key=lambda one: (-strength[one], one.id))
        names = names_of(
            [one.script for one in own], [habits[one] for one in own], self.info, [*given.values()]
        )
        return given | dict(zip(own, names, strict=True))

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

    def _record(
        self, row: int, column: int, mirror: tuple[int, int] | None, match: Match, result: Result
    ) -> None:
        fitness = fitness_of(result)
        self.cells[row, column] += (1, result.winner == "a", result.winner is None, fitness)
        if mirror:
            self.cells[mirror] += (1, result.winner == "b", result.winner is None, 1 - fitness)
        self.rows[row].note(Witness(match, result, "a"))
        self.columns[column].note(Witness(match, result, "b"))


def _chance(won: Floats | float, games: Floats | float, even_share: float) -> Floats:
    return np.asarray(against_one((won + even_share / 2) / (games + 0.5), even_share))
