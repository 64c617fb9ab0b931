"""The run-time's calls on stored games. Each runs inside a transaction.

A game is stored apart from its player's profile, so that games which overlap all add to the one profile.
"""

import json
import secrets
import time
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from sparmate.adapt.compile import gene_data
from sparmate.adapt.profile import Profile, Scores, format_profile
from sparmate.base.errors import InputError, quote
from sparmate.base.web import Refusal
from sparmate.runtime import Runtime, Session
from sparmate.service.database import Database
from sparmate.service.messages import Begin, Choose, Look, Result, Reward
from sparmate.service.stored import Players, pack_game, unpack_game

MAX_OPEN = 256  # unfinished games of one player; past it the oldest is abandoned
OPEN_DAYS = 30  # after which an unfinished game is abandoned
MAX_RESULTS = 1_000_000  # the latest results, which get their first answer again if they are sent again

_DAY = 24 * 60 * 60
_SWEEP = 16  # stale games that one new game clears away, so that no request pays for a long pause

Answer = dict[str, Any]


class _Open(NamedTuple):
    player: str
    session: Session
    step: int | None
    answer: str | None


class Games:
    def __init__(self, database: Database, runtime: Runtime, seed: int = 0) -> None:
        self._execute, self._runtime, self._seed = database.execute, runtime, seed
        self.players = Players(database, runtime)
        self._gene_data = lru_cache(maxsize=4096)(gene_data)

    def begin(self, body: Begin) -> Answer:
        known = self.players.get(body.player)
        seed = self._seed + zlib.crc32(body.player.encode()) if body.seed is None else body.seed
        try:
            session = self._runtime.begin(
                known,
                map=body.map,
                win_rate=body.win_rate,
                level=body.level,
                persona=body.persona,
                frozen=body.frozen,
                seed=seed,
            )
        except InputError as error:
            if error.cause.startswith("persona: "):
                raise Refusal(422, "persona", error.cause.removeprefix("persona: ")) from None
            raise Refusal(422, "level" if body.win_rate is None else "win_rate", error.cause) from None
        self.players.put(body.player, session.profile)
        game_id = _dated(time.time()) + secrets.token_hex(12)
        row = (game_id, body.player, _state(session))
        self._execute("INSERT INTO games (id, player, state) VALUES (?, ?, ?)", row)
        self._abandon_stale(body.player)
        return {
            "id": game_id,
            "state": self._runtime.opponent.start,
            "look_period": self._runtime.look_period,
        }

    def personas(self) -> Answer:
        return {
            "personas": [{"name": name, "about": about} for name, about in self._runtime.personas.items()]
        }

    def choose(self, game_id: str, body: Choose) -> Answer:
        def call(session: Session) -> Answer:
            try:
                choice = session.choose(body.state, body.observation, _pair(body.scores))
            except InputError as error:  # the model has checked all but the state
                raise Refusal(422, "state", error.cause.removeprefix("state: ")) from None
            genes = list(map(self._gene_data, choice.genes))
            return {"tactic": choice.tactic, "genes": genes, "next": choice.next}

        return self._step(game_id, body, call)

    def look(self, game_id: str, body: Look) -> Answer:
        def call(session: Session) -> Answer:
            try:
                return {"genes": list(map(self._gene_data, session.look(body.observation)))}
            except InputError as error:  # the model has checked the observation
                raise Refusal(409, "id", f"{error.cause}; begin another game") from None

        return self._step(game_id, body, call)

    def explain(self, game_id: str) -> Answer:
        session = self._open(game_id).session
        return {"belief": session.belief(), "reason": session.reason()}

    def reward(self, game_id: str, body: Reward) -> Answer:
        def call(session: Session) -> Answer:
            session.reward(body.value)
            return {}

        return self._step(game_id, body, call)

    def finish(self, game_id: str, body: Result) -> Answer:
        sent = body.model_dump_json(exclude_none=True)
        if before := self._execute("SELECT sent, answer FROM results WHERE id = ?", (game_id,)).fetchone():
            if json.loads(before[0]) != json.loads(sent):
                raise Refusal(409, "outcome", f"this game has ended with another result: {before[0]}")
            return dict(json.loads(before[1]))
        game = self._open(game_id)
        fitness = game.session.finish(body.outcome, _pair(body.scores), body.observation)
        answer = {"fitness": fitness, "games": game.session.profile.games}
        self.players.put(game.player, game.session.profile)
        self._execute("DELETE FROM games WHERE id = ?", (game_id,))
        row = (game_id, sent, json.dumps(answer))
        number = self._execute("INSERT INTO results (id, sent, answer) VALUES (?, ?, ?)", row).lastrowid or 0
        self._execute("DELETE FROM results WHERE number <= ?", (number - MAX_RESULTS,))
        return answer

    def read_player(self, player: str) -> Answer:
        if (profile := self.players.get(player)) is None:
            raise _no_player(player)
        return _shown(profile)

    def write_player(self, player: str, saved: str) -> Answer:
        try:
            profile = self._runtime.profile(saved)
        except InputError as error:
            raise Refusal(409, "profile", error.cause) from None
        profile.game = None
        self.players.put(player, profile)
        return _shown(profile)

    def delete_player(self, player: str) -> Answer:
        self._execute("DELETE FROM games WHERE player = ?", (player,))
        if not self.players.delete(player):
            raise _no_player(player)
        return {}

    def _step(self, game_id: str, body: Choose | Look | Reward, call: Callable[[Session], Answer]) -> Answer:
        """Makes a call in mid-game, unless its step shows that it was made already."""
        game, step, memo = self._open(game_id), body.step, None
        if step is not None and game.step is not None and step <= game.step:
            sent, answer = json.loads(game.answer or "")
            if sent != body.model_dump():
                raise Refusal(409, "step", f"this game is at step {game.step}; a new call needs a higher one")
            return dict(answer)
        answer = call(game.session)
        if step is not None:
            memo = json.dumps([body.model_dump(), answer])
        self.players.put(game.player, game.session.profile)
        self._execute(
            "UPDATE games SET state = ?, step = coalesce(?, step), answer = coalesce(?, answer) WHERE id = ?",
            (_state(game.session), step, memo, game_id),
        )
        return answer

    def _open(self, game_id: str) -> _Open:
        row = self._execute(
            "SELECT player, state, step, answer FROM games WHERE id = ?", (game_id,)
        ).fetchone()
        if row is None and self._execute("SELECT 1 FROM results WHERE id = ?", (game_id,)).fetchone():
            raise Refusal(409, "id", "this game is finished; begin another")
        if row is None:
            raise Refusal(404, "id", f"no game {quote(game_id)} is in progress; begin one with POST /games")
        player, state, step, answer = row
        if (profile := self.players.get(player)) is None:
            raise _no_player(player)
        profile.game = unpack_game(state)
        return _Open(player, Session(self._runtime, profile), step, answer)

    def _abandon_stale(self, player: str) -> None:
        beyond = "SELECT rowid FROM games WHERE player = ? ORDER BY rowid DESC LIMIT 1 OFFSET ?"
        self._execute(f"DELETE FROM games WHERE rowid = ({beyond})", (player, MAX_OPEN))
        self._execute(
            "DELETE FROM games WHERE rowid IN (SELECT rowid FROM games WHERE id < ? LIMIT ?)",
            (_dated(time.time() - OPEN_DAYS * _DAY), _SWEEP),
        )


def _dated(seconds: float) -> str:
    """The start of a game's id. Ids sort by age, so new ones lie together in the index and old ones too."""
    return f"{int(seconds):010x}"


def _state(session: Session) -> bytes:
    assert session.profile.game
    return pack_game(session.profile.game)


def _pair(scores: list[float] | None) -> Scores | None:
    return None if scores is None else (scores[0], scores[1])


def _shown(profile: Profile) -> Answer:
    return {"games": profile.games, "profile": format_profile(profile)}


def _no_player(player: str) -> Refusal:
    return Refusal(404, "player", f"there is no profile for {quote(player)}")
