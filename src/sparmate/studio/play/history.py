"""Finished games: their list, and what a person is told after one."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from sparmate.base.errors import InputError
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import SECOND
from sparmate.reports.replay import scene_of
from sparmate.runtime import load
from sparmate.scripts.reactions import split_reaction
from sparmate.studio.library import Library, mirrored
from sparmate.studio.play.advice import advise_on
from sparmate.studio.play.recording import PERSON, Recording
from sparmate.studio.play.story import why_it_ended, why_it_was_lost
from sparmate.studio.workspace import Ref
from sparmate.training.league.naming import reaction_words


class History:
    """What is worked out about a game is kept by its version, for as long as the studio runs."""

    def __init__(self, library: Library) -> None:
        self._library, self._shelf = library, library.workspace.recordings
        self._listed = lru_cache(maxsize=None)(
            lambda game: _summary(Recording.read(self._shelf.path(game.name)))
        )
        self._advice = lru_cache(maxsize=None)(lambda game: advise_on(self.recording(game)))

    def recording(self, game: Ref) -> Recording:
        return Recording.read(self._shelf.find(game))

    def games(self) -> list[dict[str, Any]]:
        """Newest first. A damaged file is left out here, and reported when it is opened."""
        games = []
        for item in self._shelf.items():
            with suppress(InputError):
                games.append(item | self._listed(Ref(item["name"], item["version"])))
        return [game for game in games if game["outcome"]]

    def debrief(self, game: Ref) -> dict[str, Any]:
        recording = self.recording(game)
        running, (method, weights) = recording.play(), self._weights_now(recording)
        labels = running.factions[1].rules.labels
        picks = [
            pick.model_dump() | {"label": labels.get(pick.state, ""), "now": weights.get(pick.tactic)}
            for pick in recording.picks
        ]
        fired = sorted(running.result().b.fired, key=lambda pair: pair[1])
        return _summary(recording) | {
            "scene": scene_of(running, (PERSON, recording.opponent)),
            "units": running.snapshot()["units"],
            "ending": why_it_ended(running),
            "causes": why_it_was_lost(running) if recording.outcome != "won" and recording.orders else [],
            "reason": recording.reason,
            "belief": recording.belief,
            "method": method,
            "picks": picks,
            "fired": [{"seconds": cycle / SECOND, **_told(recording, n)} for n, cycle in fired],
            "unfired": len(recording.reactions) - len(fired),
        }

    def advice(self, game: Ref) -> dict[str, Any]:
        self._shelf.check(game)
        return self._advice(game)

    def _weights_now(self, recording: Recording) -> tuple[str, dict[str, float]]:
        """With the method that gives them their meaning. None are known once the opponent is gone."""
        try:
            runtime = load(self._library.latest(recording.opponent))
            return runtime.method, runtime.weights(self._library.profile(recording.opponent))
        except InputError:
            return "", {}


def _told(recording: Recording, reaction: int) -> dict[str, str]:
    line = recording.reactions[reaction]
    return {
        "line": line,
        "words": reaction_words(split_reaction(line), mirrored(Skirmish.restore(recording.game)).info),
    }


def _summary(recording: Recording) -> dict[str, Any]:
    shown = recording.model_dump(
        include={"opponent", "level", "persona", "map", "outcome", "scores", "rematch"}
    )
    return shown | {"id": recording.id, "seconds": recording.cycle / SECOND}
