"""The players' profiles in the database.

A row holds only numbers, and the ids that they belong to are stored once. That is smaller than a profile's
text, and quicker to read.
"""

import json
import struct
import zlib
from itertools import chain

from sparmate.adapt.profile import Profile
from sparmate.base.errors import quote
from sparmate.base.web import Refusal
from sparmate.runtime import Runtime
from sparmate.service.database import Database

_HEAD = struct.Struct("<qqd")  # random, games, owed; the memory's columns follow, then a CRC-32
_CHECK_BYTES = 4


class Players:
    def __init__(self, database: Database, runtime: Runtime) -> None:
        self._execute, self._runtime = database.execute, runtime
        learner = runtime.learner
        self._columns = list(learner.initial())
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
        numbers = list(chain.from_iterable(profile.memory[name] for name in self._columns))
        packed = _HEAD.pack(profile.random, profile.games, profile.owed)
        packed += struct.pack(f"<{len(numbers)}d", *numbers)
        self._execute(
            "INSERT INTO players VALUES (?, ?, ?) ON CONFLICT (player)"
            " DO UPDATE SET layout = excluded.layout, profile = excluded.profile",
            (player, self._layout, packed + _check(packed)),
        )

    def delete(self, player: str) -> bool:
        """Forgets a player, and says whether there was one."""
        return self._execute("DELETE FROM players WHERE player = ?", (player,)).rowcount > 0

    def _unpack(self, layout: int, stored: bytes) -> Profile:
        packed = stored[:-_CHECK_BYTES]
        if _check(packed) != stored[-_CHECK_BYTES:]:
            raise ValueError("wrong checksum")
        if layout not in self._layouts:
            (text,) = self._execute("SELECT layout FROM layouts WHERE id = ?", (layout,)).fetchone()
            found = json.loads(text)
            self._layouts[layout] = (found["learner"], tuple(found["ids"]), found["columns"])
        learner, ids, columns = self._layouts[layout]
        size = len(ids)
        numbers = struct.unpack(f"<{size * len(columns)}d", packed[_HEAD.size :])
        memory = {name: list(numbers[n * size : (n + 1) * size]) for n, name in enumerate(columns)}
        return Profile(learner, ids, memory, *_HEAD.unpack_from(packed))


def _check(packed: bytes) -> bytes:
    return zlib.crc32(packed).to_bytes(_CHECK_BYTES, "little")
