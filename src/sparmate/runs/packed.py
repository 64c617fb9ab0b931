"""The journal's table for many small values, such as the results of matches.

A row holds the values of one write. The rows of a segment are pieces of one Zstandard stream, so that each is on
the disk at once, and yet is compressed with the help of those before it.
"""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

import msgspec
import numpy as np
import zstandard

from sparmate.base.files import json_value

_KEY_BYTES = 8
_SEGMENT_VALUES = 1000  # which are unpacked together, and lost together if a row is damaged
_RECENT_KEYS = 200_000  # held in a dictionary; older ones take 16 bytes each, in sorted arrays

pack: Callable[[Sequence[Any]], bytes] = msgspec.msgpack.Encoder(enc_hook=json_value).encode
"""A list of JSON-like values as MessagePack."""

unpack: Callable[[bytes | msgspec.Raw], Any] = msgspec.msgpack.decode

_split = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode  # a list into its values, each still packed


def packed_key(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=_KEY_BYTES).digest()


class PackedTable:
    """Damaged rows count as missing, and `on_damage` hears of them."""

    def __init__(self, db: sqlite3.Connection, on_damage: Callable[[], None]) -> None:
        self._db, self._on_damage = db, on_damage
        db.executescript(
            "CREATE TABLE IF NOT EXISTS packed (id INTEGER PRIMARY KEY, keys BLOB, piece BLOB, crc INTEGER)"
        )
        self._read_segment = lru_cache(maxsize=16)(self._unpack_segment)
        self._recent: dict[bytes, int] = {}  # key -> segment
        self._keys, self._segments = np.empty(0, np.uint64), np.empty(0, np.int64)
        self._index_stored()
        (last,) = db.execute("SELECT coalesce(max(id), 0) FROM packed").fetchone()
        self._first_segment = last // _SEGMENT_VALUES + 1
        self._start_segment(self._first_segment)

    def count_earlier(self, keys: Sequence[bytes]) -> int:
        """How many of these keys were there when the table was opened."""
        return sum(segment < self._first_segment for segment, _ in self._places(keys))

    def _places(self, keys: Sequence[bytes]) -> list[tuple[int, bytes]]:
        """Each key that is there, after its segment."""
        recent = self._recent
        places = [(recent[key], key) for key in keys if key in recent]
        if len(self._keys) and keys:
            wanted = np.frombuffer(b"".join(keys), np.uint64)
            at = np.searchsorted(self._keys, wanted).clip(max=len(self._keys) - 1)
            found = np.flatnonzero(self._keys[at] == wanted)
            places += zip(self._segments[at[found]].tolist(), [keys[n] for n in found.tolist()], strict=True)
        return places

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Any]:
        # The open segment still grows, so what is remembered of it goes by its number of rows.
        rows = {self._segment: self._next_id - self._segment * _SEGMENT_VALUES}
        return {
            key: unpack(self._read_segment(segment, rows.get(segment, _SEGMENT_VALUES))[key])
            for segment, key in sorted(self._places(keys))
        }

    def add(self, keys: Sequence[bytes], values: bytes) -> None:
        joined = b"".join(keys)
        piece = self._stream.compress(values) + self._stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)
        try:
            with self._db:
                row = self._next_id, joined, piece, zlib.crc32(joined + piece)
                self._db.execute("INSERT INTO packed VALUES (?, ?, ?, ?)", row)
        except BaseException:  # later pieces would refer to one that is missing
            self._start_segment(self._segment + 1)
            raise
        self._next_id += 1
        self._recent.update(dict.fromkeys(keys, self._segment))
        self._values += len(keys)
        if self._values >= _SEGMENT_VALUES:
            self._start_segment(self._segment + 1)
        if len(self._recent) > _RECENT_KEYS:
            self._index(b"".join(self._recent), list(self._recent.values()))
            self._recent = {}

    def _start_segment(self, number: int) -> None:
        """A segment's rows have the ids from its number times `_SEGMENT_VALUES` on."""
        self._segment, self._next_id, self._values = number, number * _SEGMENT_VALUES, 0
        self._stream = zstandard.ZstdCompressor().compressobj()

    def _index_stored(self) -> None:
        keys, segments, damaged = bytearray(), [], []
        rows = self._db.execute("SELECT id, CAST(keys AS BLOB), CAST(piece AS BLOB), crc FROM packed")
        for segment, group in groupby(rows, lambda row: row[0] // _SEGMENT_VALUES):
            expected = segment * _SEGMENT_VALUES
            for number, joined, piece, crc in group:
                if number == expected and joined and piece and zlib.crc32(joined + piece) == crc:
                    keys += joined
                    segments.append(np.full(len(joined) // _KEY_BYTES, segment))
                    expected += 1
                else:
                    damaged.append((number,))
        if damaged:
            self._on_damage()
            with self._db:
                self._db.executemany("DELETE FROM packed WHERE id = ?", damaged)
        if segments:
            self._index(bytes(keys), np.concatenate(segments))

    def _index(self, joined: bytes, segments: Any) -> None:
        keys = np.concatenate([self._keys, np.frombuffer(joined, np.uint64)])
        order = np.argsort(keys, kind="stable")
        self._keys, self._segments = keys[order], np.concatenate([self._segments, segments])[order]

    def _unpack_segment(self, number: int, rows: int) -> dict[bytes, msgspec.Raw]:
        query = "SELECT keys, piece FROM packed WHERE id >= ? AND id < ? ORDER BY id"
        first, stream, found = number * _SEGMENT_VALUES, zstandard.ZstdDecompressor().decompressobj(), {}
        for joined, piece in self._db.execute(query, (first, first + rows)):
            for place, value in enumerate(_split(stream.decompress(piece))):
                found[joined[place * _KEY_BYTES : (place + 1) * _KEY_BYTES]] = value
        return found
