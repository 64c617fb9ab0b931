"""The default method for a game of knobs: one main search, and later a league around it.

The main search meets the user's rivals first, and then its own best scripts too, so that it holds up against strong
play that those rivals lack. With more matches, side searches look for answers to single rivals and to the league's
mix, which gives the opponent other plans to turn to. Rounds take no notice of the budget.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import count, cycle

import numpy as np

from sparmate.games.protocol import Game
from sparmate.runs.seeds import generator_at
from sparmate.scripts.genes import Script, reactions_of
from sparmate.training.league.archive import prune
from sparmate.training.league.equilibrium import Floats
from sparmate.training.league.members import Member
from sparmate.training.league.payoffs import GAMES
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.outcomes import Faction, rules_of
from sparmate.training.rivals import Rival, static_rivals
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.genome import quick_random
from sparmate.training.sparring.records import wilson
from sparmate.training.tuning.line import Line
from sparmate.training.tuning.panel import Panel
from sparmate.training.tuning.ratings import RatedTable
from sparmate.training.tuning.search import Search
from sparmate.training.tuning.space import Space
from sparmate.training.tuning.trimming import trimmed

_FIRST_ROUND, _GROWTH = 150, 0.25  # matches; later rounds add this share to those played
_RIVALS_ALONE = 1000  # matches against the user's rivals alone, unless they are beaten sooner
_BEATEN = 0.93  # the share of games won at which rivals have little more to teach
_WON = (0.85, 0.97)  # shares won against the user's rivals
# The share of games against the league at each of those. More would cost wins that the user asked for.
_OWN_SHARES = 0.25, 0.8
_SIDE_SEARCHES_FROM = 4500  # matches played; sooner where no rivals are given, or they are uneven
_TORN_FROM = 3000  # before that, a rival that is hard to beat mostly calls for a better main script
_UNEVEN = 0.5  # between the shares won against the easiest rival and the hardest
_LOSING = 0.7  # of an even share; trials win less than the best script does
_STAND_IN_GAMES = 40  # what a search's trials are worth in the table, at most
_SIDE_SHARE = 0.7  # of a late round's matches; half of that at first
_SIDE_MATCHES = 9  # times the root of the matches played, for each side search
_SIDE_TRIALS = 200  # that such a search makes at most, which keeps its model small
_FIELD_SHARE = 0.3  # of the league's weight goes evenly to all members, since players do not keep to the mix
_STRANGERS = 4  # random scripts that join where no one script will do, as players unlike the league's own
_TABLE_SHARE = 0.35  # of the side searches' matches, played again in the table
_CLOSING_SHARE = 0.05  # of the budget, for trimming the best script and for the table's last games
_MAX_SCRIPTS = 32
_CASES = 8  # that join the league

# The priors of ratings, in log odds.
_LOG_ODDS = 2.5  # for a unit of reward, near an even game
_PROGRESS = 0.35  # the least lead of the main search's best script over its earlier ones
_REACTION = 0.15  # what each reaction adds to that, since the model knows only openings
_OUTSIDER = 0.7  # how far behind a script from elsewhere starts
_SEARCHED_DOUBT, _GIVEN_DOUBT, _OUTSIDER_DOUBT = 0.15, 0.4, 1.4  # deviations
_OUTSIDER_DOUBT_WITH_RIVALS = 0.35  # the main search takes up an outsider that does better against those


def built_in_scripts(game: Game) -> list[Rival]:
    """Those that the game's author wrote for the side that is trained."""
    rivals = [] if game.info.rival_rules else static_rivals(game, own_maps=False)
    return [rival for rival in rivals if isinstance(rival.side, tuple)]


class TuningLeague:
    def __init__(
        self, arena: Arena, maps: Sequence[str], given: Sequence[Rival], seed: int, breeding: Breeding
    ) -> None:
        info = arena.game.info
        self.table = table = RatedTable(arena, maps, given, seed, mirrored=info.rival_rules is None)
        self._arena, self._maps, self._given, self._seed = arena, maps, given, seed
        self._reactions = breeding.reactions
        factions: list[Faction] = ["a"] if table.mirrored else ["b", "a"]
        self._spaces = {faction: Space(rules_of(info, faction)) for faction in factions}
        self._turns = cycle((faction, aim) for aim in ("afresh", "rival", "mix") for faction in factions)
        for faction in factions:
            table.add((), faction)
        cases = [Rival("", script) for script in breeding.cases[:_CASES]]
        for known in [*built_in_scripts(arena.game), *cases]:
            if isinstance(known.side, tuple) and (member := table.add(known.side, "a")):
                member.rival = Rival(known.name, known.side)
        self._starts = list(table.rows)
        self._champions: list[Member] = []  # the main search's best scripts, at times far enough apart
        self._kept_at = 0
        self._has_strangers = False
        self._uneven = False  # whether it seems that no one script will do
        self._searches = count()
        self._outsider_doubt = _OUTSIDER_DOUBT_WITH_RIVALS if given else _OUTSIDER_DOUBT

    def rounds(self) -> Iterator[RatedTable]:
        """Plays until the arena is out of matches, and yields the table after each round."""
        arena, start, rng = self._arena, self._arena.matches, generator_at(self._seed, "tuning")
        closing = int(arena.left * _CLOSING_SHARE)
        with arena.reserving(closing):
            panel = Panel(arena, self._maps, *self._main_rivals(None), rng)
            starts = [(), *(member.script for member in self._starts)]
            line = Line(panel, self._spaces["a"], starts, self._reactions, rng)
            going = True
            while going:
                played = arena.matches - start
                matches = max(_FIRST_ROUND, int(_GROWTH * played))
                matches -= self._side_searches(line.search, played - line.reacted, matches)
                end = panel.played + max(matches, _FIRST_ROUND)
                while going and panel.played < end:
                    going = line.step()
                if going:
                    self._crown(line.search, line.search.best(), arena.matches - start)
                    panel.rivals, panel.weights = self._main_rivals(line.search)
                    yield self.table
        with arena.reserving(arena.left // 4):
            best = trimmed(panel, self._spaces["a"], line.search.best())
        self._crown(line.search, best, arena.matches - start)
        blind = arena.left // 3 if any(reactions_of(member.script) for member in self.table.rows) else 0
        self._confirm(arena.left - blind)
        if blind:
            self.table.play_blind(arena.left)
        yield self.table

    def _mix(self, faction: Faction) -> Floats:
        rows, columns = self.table.mixes()
        return rows if faction == "a" else columns

    def _main_rivals(self, search: Search | None) -> tuple[list[Rival], list[float]]:
        """The user's rivals, and the league's scripts by their share of the mix."""
        columns = self.table.columns
        given = np.array([member.given for member in columns])
        scripts = [member.has_script for member in columns]
        own = np.where(scripts, self._mix("b") + _FIELD_SHARE / len(columns), 0)
        if not given.any():
            share = 1.0
        elif search and (search.panel.played >= _RIVALS_ALONE or search.won(self._given) > _BEATEN):
            share = float(np.interp(search.won(self._given), _WON, _OWN_SHARES))
        else:
            share = 0.0
        weights = share * own / own.sum() + (1 - share) * given / max(given.sum(), 1)
        return [member.rival for member in columns], weights.tolist()

    def _crown(self, search: Search, best: Script, played: int) -> None:
        """The last best script makes way, unless it has played in the table or stands for an earlier stage."""
        table = self.table
        last = self._champions[-1] if self._champions and self._champions[-1] in table.rows else None
        if last and last.script != best:
            new_stage = played >= 3 * max(self._kept_at, _FIRST_ROUND)
            if new_stage or table.cells[table.rows.index(last), :, GAMES].any():
                self._kept_at = played
            else:
                table.remove(last)
        if member := table.add(best, "a"):
            self._champions.append(member)
        self._rate(search, best)

    def _rate(self, search: Search, best: Script) -> None:
        """The main search has played far more games than the table, so its model gives the ratings' priors."""
        table = self.table
        points = [search.space.point(script) for script in (best, *(member.script for member in table.rows))]
        worth = _LOG_ODDS * search.tuner.worth(points)
        priors = {}
        for member, behind in zip(table.rows, worth[1:] - worth[0], strict=True):
            if member.script == best:
                priors[member] = (0.0, _SEARCHED_DOUBT)
            elif member in self._champions or not member.script:
                missed = _REACTION * len(set(reactions_of(best)) - set(member.script))
                priors[member] = (min(behind, -_PROGRESS) - missed, _SEARCHED_DOUBT + abs(behind) / 3)
            elif member in self._starts:
                priors[member] = (min(behind, 0.0), _GIVEN_DOUBT)
            else:
                priors[member] = (min(behind, -_OUTSIDER), self._outsider_doubt)
        table.priors = priors
        self._note(search, best, "a")

    def _note(self, search: Search, script: Script, faction: Faction) -> None:
        """A search's latest trials stand in for its best script against the given rivals, with less weight.

        Trials do worse than that script. So they may not speak of a rival that is a row too, which would outrank it.
        """
        table = self.table
        member = next((one for one in table.rows if one.script == script and faction == "a"), None)
        for column in table.columns:
            wins, games = search.record([column.rival])
            if (
                member
                and column.given
                and games
                and all(one.script != column.rival.side for one in table.rows)
            ):
                weight = min(_STAND_IN_GAMES / games, 0.5)
                table.records = table.records | {(member, column): (weight * wins, weight * games)}

    def _is_torn(self, search: Search) -> bool:
        """Whether the search surely loses to one rival, while it does far better against another."""
        shares = [search.won([rival]) for rival in self._given]
        wins, games = search.record([self._given[int(np.argmin(shares))]])
        losing = (
            games > 0 and wilson(wins / games, int(games))[1] < _LOSING * self._arena.game.info.even_share
        )
        return losing and np.ptp(shares) > _UNEVEN

    def _side_searches(self, search: Search, played: int, matches: int) -> int:
        """Spends a part of a round's matches, which grows with those played. Gives the number spent."""
        self._uneven = self._uneven or not self._given or (played >= _TORN_FROM and self._is_torn(search))
        first = _RIVALS_ALONE if not self._given else _TORN_FROM if self._uneven else _SIDE_SEARCHES_FROM
        if played < first:
            return 0
        arena, table, before = self._arena, self.table, self._arena.matches
        if self._uneven and not self._has_strangers:
            self._has_strangers, rng = True, quick_random(generator_at(self._seed, "strangers"))
            for faction, space in self._spaces.items():
                for _ in range(_STRANGERS):
                    table.add(space.script(space.draw(rng)), faction)
            self._rate(search, search.best())
        each = int(_SIDE_MATCHES * math.sqrt(played))
        searches = max(1, int(_SIDE_SHARE * matches * (1 - math.sqrt(first / played) / 2) / each))
        for _ in range(searches):
            if arena.left < 2 * each:
                break
            faction, aim = next(self._turns)
            side = self._side_search(faction, aim, each)
            if member := table.add(trimmed(side.panel, side.space, side.best()), faction):
                table.priors = table.priors | {member: (-_OUTSIDER, self._outsider_doubt)}
                self._note(side, member.script, faction)
                if faction == "a":
                    search.tuner.offer(search.space.point(member.script))
            self._confirm(int(_TABLE_SHARE * each))
        for faction in self._spaces:
            prune(table, faction, self._mix(faction), _MAX_SCRIPTS)
        return arena.matches - before

    def _side_search(self, faction: Faction, aim: str, matches: int) -> Search:
        table, rng = self.table, generator_at(self._seed, "side search", next(self._searches))
        chances, others = table.chances(faction), table.players("b" if faction == "a" else "a")
        weights = (1 - _FIELD_SHARE) * self._mix("b" if faction == "a" else "a") + _FIELD_SHARE / len(others)
        if aim == "rival":
            unbeaten = (1 - chances.max(axis=0)) ** 2 * (weights + [member.given for member in others]) + 1e-9
            weights = np.eye(len(others))[rng.choice(len(others), p=unbeaten / unbeaten.sum())]
        ranked = [table.players(faction)[place] for place in np.argsort(-chances @ weights, kind="stable")]
        starts = [member.script for member in ranked if member.has_script][:3]
        panel = Panel(self._arena, self._maps, [one.rival for one in others], weights.tolist(), rng, faction)
        games = max(1, matches // _SIDE_TRIALS)
        search = Search(panel, self._spaces[faction], [()] if aim == "afresh" else starts, rng, games)
        while panel.played < matches and search.step():
            pass
        return search

    def _confirm(self, matches: int) -> None:
        """Every pair plays twice, the best scripts first. The rest goes to the pairs that decide the mix."""
        table = self.table
        order = np.argsort(-table.chances().mean(axis=1), kind="stable").tolist()
        matches = min(matches, self._arena.left)
        matches -= table.play(
            ((row, column, 2) for row in order for column in range(len(table.columns))), matches
        )
        mix, rival_mix = table.mixes()
        rows = dict.fromkeys(
            [*np.flatnonzero(mix).tolist(), *table.chances().argmax(axis=0).tolist(), len(mix) - 1]
        )
        columns = [place for place, one in enumerate(table.columns) if one.given or rival_mix[place]]
        most = int(table.cells[..., GAMES].max()) + matches
        table.play(
            ((row, column, n) for n in range(4, most, 2) for row in rows for column in columns), matches
        )
