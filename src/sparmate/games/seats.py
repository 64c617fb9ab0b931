"""Filling the seats of a game for more than two."""

import zlib
from copy import deepcopy

from sparmate.games.protocol import Bot, GameInfo, Match, Side


def filled(info: GameInfo, match: Match) -> Match:
    """The match with a side in every seat. Where it leaves that open, its seed decides how many play, and A's seat.

    So every search meets all seats however it numbers its games, and matches on one seed stay comparable.
    """
    if match.others is not None or info.players == 2:
        return match
    return in_turn(info, match, zlib.crc32(str(match.seed).encode()) + match.seat)


def in_turn(info: GameInfo, match: Match, number: int, players: int | None = None) -> Match:
    """Game `number` of a series against copies of B, in which A takes each seat at each size of table in turn."""
    if info.seats[-1] == 2:
        return match
    seats = [players] if players else info.seats
    turn, size = _staggered(number, len(seats))
    others = tuple(_another(match.b) for _ in range(seats[size] - 2))
    return match._replace(seat=_staggered(turn, seats[size])[1], others=others)


def _staggered(number: int, count: int) -> tuple[int, int]:
    """The round, and the place in it. Each round starts one further on, so that no map keeps to some places."""
    done = number // count
    return done, (number + done) % count


def describe_seats(info: GameInfo) -> str:
    """Such as "4" or "2 to 4"."""
    return " to ".join(map(str, sorted({info.seats[0], info.seats[-1]})))


def seating_note(info: GameInfo) -> str:
    """What a reader must know to judge a share of wins. Two seats need no note."""
    if info.seats[-1] == 2:
        return ""
    return (
        f"In these games for {describe_seats(info)}, a rival fills every other seat, "
        f"so a player who is its equal wins {info.even_share:.0%}."
    )


def _another(side: Side) -> Side:
    """A policy remembers its match, so two seats cannot share one."""
    return side if isinstance(side, tuple | Bot) else deepcopy(side)
