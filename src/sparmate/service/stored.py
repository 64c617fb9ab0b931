"""Profiles and games in progress, as the database holds them.

Both are read for each request. So a checksum takes the place of checking each field, and a profile's row holds
only numbers; the ids that they belong to are stored once.
"""

import json
import struct
import zlib

from sparmate.adapt.profile import GameState, Pick, Profile
from sparmate.base.errors import quote
from sparmate.base.web import Refusal
from sparmate.runtime import Runtime
from sparmate.service.database import Database

_HEAD = struct.Struct("<qqd")  # random, games, owed; the memory's columns follow
_CHECK_BYTES = 4


class Players:
    def __init__(self, database: Database, runtime: Runtime) -> None:
        self._execute, self._runtime = database.execute, runtime
        learner = runtime.learner
        self._columns, self._column = list(learner.initial()), struct.Struct(f"<{len(learner.ids)}d")
        layout = json.dumps({"learner": learner.name, "ids": learner.ids, "columns": self._columns})
        self._execute("INSERT OR IGNORE INTO layouts (layout) VALUES (?)", (layout,))
        (self._layout,) = self._execute("SELECT id FROM layouts WHERE layout = ?", (layout,)).fetchone()
        self._layouts = {self._layout: (learner.name, learner.ids, self._columns)}

    def get(self, player: str) -> Profile | None:
        """A stored profile, carried over to this opponent if an earlier one wrote it."""
        row = self._execute("SELECT layout, profile FROM players WHERE player = ?", (player,)).fetchone()
        if row is None:
            return None
        try:
            return self._runtime.profile(self._unpack(*row))
        except (KeyError, TypeError, ValueError, struct.error):
            cure = "it is left as it is; PUT a saved profile, or DELETE the player to start afresh"
            raise Refusal(
                409, "player", f"the stored profile of {quote(player)} is damaged; {cure}"
            ) from None

    def put(self, player: str, profile: Profile) -> None:
        packed = _HEAD.pack(profile.random, profile.games, profile.owed)
        packed += b"".join(self._column.pack(*profile.memory[name]) for name in self._columns)
        self._execute(
            "INSERT INTO players VALUES (?, ?, ?) ON CONFLICT (player)"
            " DO UPDATE SET layout = excluded.layout, profile = excluded.profile",
            (player, self._layout, _sealed(packed)),
        )

    def delete(self, player: str) -> bool:
        """Forgets a player, and says whether there was one."""
        return self._execute("DELETE FROM players WHERE player = ?", (player,)).rowcount > 0

    def _unpack(self, layout: int, stored: bytes) -> Profile:
        packed = _unsealed(stored)
        if layout not in self._layouts:
            (text,) = self._execute("SELECT layout FROM layouts WHERE id = ?", (layout,)).fetchone()
            found = json.loads(text)
            self._layouts[layout] = (found["learner"], tuple(found["ids"]), found["columns"])
        learner, ids, columns = self._layouts[layout]
        size = len(ids)
        numbers = struct.unpack(f"<{size * len(columns)}d", packed[_HEAD.size :])
        memory = {name: list(numbers[n * size : (n + 1) * size]) for n, name in enumerate(columns)}
        return Profile(learner, ids, memory, *_HEAD.unpack_from(packed))


def pack_game(game: GameState) -> bytes:
    return _sealed(json.dumps({name: getattr(game, name) for name in game.__slots__}).encode())


def unpack_game(stored: bytes) -> GameState:
    try:
        game = GameState(**json.loads(_unsealed(stored).decode()))
    except (TypeError, ValueError):
        raise Refusal(409, "id", "the stored game is damaged; begin another") from None
    game.picks = list(map(Pick._make, game.picks))
    return game


def _sealed(packed: bytes) -> bytes:
    return packed + zlib.crc32(packed).to_bytes(_CHECK_BYTES, "little")


def _unsealed(stored: bytes) -> bytes:
    if _sealed(stored[:-_CHECK_BYTES]) != stored:
        raise ValueError("wrong checksum")
    return stored[:-_CHECK_BYTES]
