"""Profiles and games in progress, as the database holds them: their JSON, under a checksum."""

import json
import struct
import zlib

from sparmate.adapt.core.profiles import GameData
from sparmate.adapt.core.saving import PROFILE_FORMAT, PROFILE_VERSION, read_game, write_game
from sparmate.adapt.profile import Profile, format_profile
from sparmate.base.errors import quote
from sparmate.base.web import Refusal
from sparmate.runtime import Runtime
from sparmate.service.database import Database

_AS_TEXT = 0  # in place of a layout: the row holds the text that `save` gives
_HEAD = struct.Struct("<qqd")  # of a row of version 1: random, games, owed; the memory's columns follow
_CHECK_BYTES = 4


class Players:
    def __init__(self, database: Database, runtime: Runtime) -> None:
        self._execute, self._runtime = database.execute, runtime

    def get(self, player: str) -> Profile | None:
        """A stored profile, made ready for this opponent."""
        row = self._execute("SELECT layout, profile FROM players WHERE player = ?", (player,)).fetchone()
        if row is None:
            return None
        try:
            packed = _unsealed(row[1])
            return self._runtime.profile(
                packed.decode() if row[0] == _AS_TEXT else self._old_text(row[0], packed)
            )
        except (KeyError, TypeError, ValueError, struct.error):
            cure = "it is left as it is; PUT a saved profile, or DELETE the player to start afresh"
            cause = f"the stored profile of {quote(player)} is damaged, or for another game"
            raise Refusal(409, "player", f"{cause}; {cure}") from None

    def put(self, player: str, profile: Profile) -> None:
        """Its game in progress is stored apart."""
        game, profile.game = profile.game, None
        text, profile.game = format_profile(profile), game
        self._execute(
            "INSERT INTO players VALUES (?, ?, ?) ON CONFLICT (player)"
            " DO UPDATE SET layout = excluded.layout, profile = excluded.profile",
            (player, _AS_TEXT, _sealed(text.encode())),
        )

    def delete(self, player: str) -> bool:
        """Forgets a player, and says whether there was one."""
        return self._execute("DELETE FROM players WHERE player = ?", (player,)).rowcount > 0

    def _old_text(self, layout: int, packed: bytes) -> str:
        """A row of version 1 holds only numbers, and its layout says what they are about."""
        (text,) = self._execute("SELECT layout FROM layouts WHERE id = ?", (layout,)).fetchone()
        found = json.loads(text)
        columns, size = found.pop("columns"), len(found["ids"])
        numbers = struct.unpack(f"<{size * len(columns)}d", packed[_HEAD.size :])
        memory = {name: numbers[n * size : (n + 1) * size] for n, name in enumerate(columns)}
        head = dict(zip(("random", "games", "owed"), _HEAD.unpack_from(packed), strict=True))
        return json.dumps(
            {"format": PROFILE_FORMAT, "version": 1, "memory": memory, "game": None} | found | head
        )


def pack_game(game: GameData) -> bytes:
    return _sealed(json.dumps([PROFILE_VERSION, write_game(game)]).encode())


def unpack_game(stored: bytes) -> GameData:
    try:
        found = json.loads(_unsealed(stored))
        if isinstance(found, list):
            return read_game(found[1], found[0])
        picks = [[tactic, plan, *(scores or ())] for tactic, plan, scores in found["picks"]]
        return read_game(found | {"picks": picks}, 1)
    except (TypeError, ValueError):
        raise Refusal(409, "id", "the stored game is damaged; begin another") from None


def _sealed(packed: bytes) -> bytes:
    return packed + zlib.crc32(packed).to_bytes(_CHECK_BYTES, "little")


def _unsealed(stored: bytes) -> bytes:
    if _sealed(stored[:-_CHECK_BYTES]) != stored:
        raise ValueError("wrong checksum")
    return stored[:-_CHECK_BYTES]
