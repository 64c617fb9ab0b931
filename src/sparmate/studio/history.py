"""Finished games: their list, and what a person is told after one."""

from contextlib import suppress
from typing import Any

from sparmate.api.advising import Advice, advise
from sparmate.base.errors import InputError
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import SECOND
from sparmate.reports.replay import scene_of
from sparmate.scripts.genes import split_gene
from sparmate.scripts.text import parse_script
from sparmate.studio.recording import PERSON, Recording
from sparmate.studio.workspace import Workspace
from sparmate.training.rivals import Rival

LISTED = 50
ADVICE_MATCHES = 2000


def recent_games(workspace: Workspace) -> list[dict[str, Any]]:
    """The latest games, newest first. A damaged file is left out here, and reported when it is opened."""
    games, shelf = [], workspace.recordings
    for name in sorted(shelf.names(), key=lambda name: (len(name), name), reverse=True)[:LISTED]:
        with suppress(InputError):
            if (recording := Recording.read(shelf.path(name))).outcome:
                games.append(_summary(recording) | {"name": name})
    return games


def debrief(workspace: Workspace, name: str) -> dict[str, Any]:
    recording = Recording.read(workspace.recordings.find(name))
    running = recording.play()
    labels = running.factions[1].rules.labels
    picks = [pick.model_dump() | {"label": labels.get(pick.state, "")} for pick in recording.picks]
    end = {"scene": scene_of(running, (PERSON, recording.opponent)), "units": running.snapshot()["units"]}
    return _summary(recording) | end | {"name": name, "picks": picks}


def advice(workspace: Workspace, name: str, workers: int | None = None) -> list[str]:
    """Sentences on the changes that help the person's orders most, as a script, against the tactics they met."""
    path = workspace.recordings.find(name)
    recording = Recording.read(path)
    if not recording.orders:
        return ["You gave no orders. Begin with more workers and a guard, and then send a force."]
    if not recording.advice:
        game = Skirmish.restore(recording.game)
        met = Rival(recording.opponent, (*recording.play().script("b"), *map(split_gene, recording.rest)))
        own = parse_script(recording.script_text(), game.info.rules)
        found = advise(
            own, [met], game=game, map=recording.map, budget=ADVICE_MATCHES, workers=workers, resumable=False
        )
        recording.advice = _sentences(found)
        recording.write(path)
    return recording.advice


def _sentences(found: Advice) -> list[str]:
    lines = [
        f"Run as a script, your orders win {found.before:.0%} of {found.games} games against these tactics."
    ]
    for change in found.changes:
        effect = f"they then win {change.win_rate:.0%}" if change.gain > 0 else "they then score better"
        lines.append(f"{change.text[0].upper()}{change.text[1:]}: {effect}.")
    if found.changes:
        return lines
    if found.before == 1:
        return [*lines, "They need no change, but expect other tactics next time."]
    return [*lines, "None of the one-line changes that were tried helps."]


def _summary(recording: Recording) -> dict[str, Any]:
    shown = recording.model_dump(include={"opponent", "level", "map", "outcome", "scores"})
    return shown | {"seconds": recording.cycle / SECOND}
