"""Validating any of Sparmate's files."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sparmate.adapt.opponent import Opponent
from sparmate.base.errors import InputError, InputErrors, SparmateError, quote
from sparmate.base.files import MEGABYTE, StrPath, check_stamp, parse_json, read_text
from sparmate.base.models import parse_toml
from sparmate.base.progress import Progress, silent
from sparmate.base.words import numbered
from sparmate.games.load import (
    DEFAULT_GAME,
    GAME_FILE,
    GameRef,
    close_game,
    is_rules_file,
    load_game,
    open_game,
    restore_game,
    use_map,
)
from sparmate.games.protocol import GameInfo
from sparmate.scripts.conditions import never_fires
from sparmate.scripts.genes import opening_of, reactions_of
from sparmate.scripts.reactions import is_reaction, split_reaction
from sparmate.scripts.rules import ATTACK
from sparmate.scripts.text import gene_lines, read_script

_ASSIGNMENT = re.compile(r"\S+\s*=")  # TOML's; a reaction has more words before any =
_LARGEST = 64 * MEGABYTE
_MISSION_KEYS = {"size", "platforms", "targets", "threats", "effectiveness", "distance_cost"}
_REPLAY_TAG = '<script type="application/json" id="replay">'
_MAP_SUFFIXES = (".map", ".xml", ".smp")


@dataclass(frozen=True)
class Checked:
    """A sound file. A bad one raises `InputError`."""

    kind: str
    summary: str
    warnings: tuple[str, ...] = ()


class _Request(NamedTuple):
    path: Path
    game: GameRef | None
    mission: StrPath | None
    seed: int
    progress: Progress


def check(
    file: StrPath,
    *,
    game: GameRef | None = None,
    mission: StrPath | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Checked:
    """Tells a file's kind and validates it. A game file, or a game in Python, takes the conformance test.

    A script or map is checked against `game`, and a plan against `mission`.
    """
    path = Path(file)
    path = next((path / name for name in ("opponent.json", GAME_FILE) if (path / name).is_file()), path)
    return _checker(path)(_Request(path, game, mission, seed, progress))


def _checker(path: Path) -> Callable[[_Request], Checked]:
    suffix, text = path.suffix.lower(), read_text(path, _LARGEST)
    lines = [line for _, line in gene_lines(text[:MEGABYTE])]
    if suffix == ".py":
        return _game
    if _REPLAY_TAG in text:
        return _replay
    if suffix == ".json" or text.lstrip().startswith("{"):
        return _stored_checker(parse_json(text, path), path)
    if suffix == ".toml" or (
        suffix != ".txt" and lines and (_ASSIGNMENT.match(lines[0]) or lines[0].startswith("["))
    ):
        keys = {key.lower() for key in parse_toml(text, path)}
        return _mission if keys & _MISSION_KEYS else _rules if is_rules_file(path) else _game
    grid = len(lines) > 8 and sum(len(line.split()) == 1 for line in lines) > len(lines) / 2
    return _map if suffix in _MAP_SUFFIXES or grid else _script


def _stored_checker(data: Any, path: Path) -> Callable[[_Request], Checked]:
    keys = {key.lower() for key in data} if isinstance(data, dict) else set()
    if "sparmate" in keys:
        return _saved_match
    if "format" not in keys:
        return _opponent if "states" in keys else _plan
    kind = str(data.get("format")).removeprefix("sparmate-")
    if kind not in _STORED:
        raise InputError(f"check reads no {quote(data.get('format'))} files, only {', '.join(_STORED)}", path)
    return _STORED[kind]


def _script(request: _Request) -> Checked:
    with open_game(request.game or DEFAULT_GAME) as game:
        rules = game.info.rules
    script = read_script(request.path, rules)
    opening, reactions = opening_of(script), reactions_of(script)
    genes = [*opening, *(gene for reaction in reactions for gene in reaction.genes)]
    states = " -> ".join(state for state, _ in rules.tactics(script)) or rules.start
    idle = rules.armies and not any(gene.verb == ATTACK for gene in genes)
    warnings = ["it has no attack gene, so it only holds its ground"] if idle else []
    lines = [number for number, line in gene_lines(read_text(request.path)) if is_reaction(line)]
    warnings += [f"line {lines[index]}: {why}" for index, why in never_fires(reactions, rules)]
    if reactions and game.info.look_period is None:
        warnings.append(
            f"line {lines[0]}: no reaction can ever fire, since {game.info.name} sends no observations"
        )
    size = numbered(len(opening), "gene") + (
        f" and {numbered(len(reactions), 'reaction')}" if reactions else ""
    )
    return Checked("script", f"{game.info.name} script: {size}, in states {states}", tuple(warnings))


def _map(request: _Request) -> Checked:
    if request.game in (None, DEFAULT_GAME):
        from sparmate.games.skirmish.game import check_map

        return Checked("map", check_map(request.path))
    with open_game(request.game or DEFAULT_GAME) as game:
        return Checked("map", f"{game.info.name} map: {use_map(game, request.path.absolute())}")


def _rules(request: _Request) -> Checked:
    from sparmate.games.skirmish.game import check_rules

    return Checked("rules", check_rules(request.path))


def _game(request: _Request) -> Checked:
    from sparmate.games.conformance import check_game

    with open_game(request.path) as game:
        found = check_game(game, seed=request.seed, progress=request.progress)
    if found.faults:
        raise InputErrors([InputError(f"{one.check}: {one.message}", request.path) for one in found.faults])
    passed = ", ".join(one.check for one in found.findings if one.status == "ok")
    pace = f"{found.matches} matches, {found.seconds_per_match * 1000:,.1f} ms each"
    warnings = tuple(f"{one.check}: {one.message}" for one in found.findings if one.status == "warning")
    return Checked("game", f"the game {found.game} conforms ({pace}). Passed: {passed}", warnings)


def _saved_match(request: _Request) -> Checked:
    """Plays a match that was set aside, so that its failure shows again."""
    from sparmate.games.saved import match_of
    from sparmate.training.matches.playing import play_chunk

    message = parse_json(read_text(request.path), request.path)
    described = message.get("game")
    if request.game is None and not isinstance(described, dict):
        raise InputError("this message does not name its game; name it with --game", request.path)
    game = restore_game(described, request.path) if request.game is None else load_game(request.game)
    try:
        played = play_chunk(game, [match_of(message, game.info, request.path)])
    finally:
        if game is not request.game:
            close_game(game)
    if played.failure:
        raise SparmateError(played.failure)
    return Checked("match", f"{game.info.name} now plays this match to its end")


def _opponent(request: _Request) -> Checked:
    from sparmate.api.exporting import seems_skirmish, shippable
    from sparmate.runtime import read_opponent
    from sparmate.training.matches.opponents import open_opponent

    opponent = read_opponent(request.path, read_text)
    warnings: tuple[str, ...] = ()
    if request.game or opponent.game.keys() & {"engine", "file"}:
        with open_opponent(request.path, request.game) as (opponent, game):
            warnings = _idle_reactions(opponent, game.info)
    elif seems_skirmish(opponent):
        opponent = shippable(request.path)
    else:
        warnings = ("it names no game that can be loaded, so give --game to check its genes against rules",)
    states = sum(map(bool, opponent.states.values()))
    size = f"{numbered(len(opponent.tactics), 'tactic')} in {numbered(states, 'state')}"
    return Checked("opponent", f"opponent: {size}", warnings)


def _idle_reactions(opponent: Opponent, info: GameInfo) -> tuple[str, ...]:
    plans = {name: list(map(split_reaction, plan.reactions)) for name, plan in opponent.plans.items()}
    if info.look_period is None and any(plans.values()):
        return (f"no reaction can ever fire, since {info.name} sends no observations",)
    faults = (
        (name, *fault) for name, reactions in plans.items() for fault in never_fires(reactions, info.rules)
    )
    return tuple(f"plans.{name}.reactions[{index}]: {why}" for name, index, why in faults)


def _profile(request: _Request) -> Checked:
    from sparmate.adapt.profile import parse_profile

    return Checked("profile", f"profile: {parse_profile(read_text(request.path), request.path).games} games")


def _cases(request: _Request) -> Checked:
    from sparmate.evolution import CaseBase

    base = CaseBase.load(request.path)
    if base.domain == "strike":
        from sparmate.api.strike import check_strike_cases

        return Checked("cases", check_strike_cases(request.path))
    return Checked("cases", f"case base: {len(base)} cases for {base.domain}")


def _style(request: _Request) -> Checked:
    from sparmate.evolution import CaseBase
    from sparmate.training.search.style import fit_style, read_style

    style = read_style(request.path)
    cases = CaseBase.from_data(style.cases, request.path)
    if request.game:
        with open_game(request.game) as game:
            fit_style(request.path, game.info)
    return Checked("style", " ".join([f"style, from {len(cases)} {cases.domain}.", *style.words]))


def _run(request: _Request) -> Checked:
    from sparmate.runs.record import read_record

    record = read_record(request.path)
    state = "finished" if record.summary else "unfinished"
    return Checked("run", f"run: {state}, with a budget of {record.budget:,} matches")


def _replay(request: _Request) -> Checked:
    from sparmate.reports.replay import VERSION

    path = request.path
    data = read_text(path, _LARGEST).partition(_REPLAY_TAG)[2].partition("</script>")[0]
    replay = check_stamp(parse_json(data, path), "replay", VERSION, path)
    return Checked("replay", f"replay: {replay.get('cycles')} cycles")


def _mission(request: _Request) -> Checked:
    from sparmate.api.strike import check_mission

    return Checked("mission", check_mission(request.path))


def _plan(request: _Request) -> Checked:
    from sparmate.api.strike import check_plan, score_plan

    summary = check_plan(request.path)
    if request.mission is None:
        return Checked("plan", summary, ("only its form is checked; give --mission to check it in full",))
    return Checked("plan", f"{summary}, with fitness {score_plan(request.mission, request.path).fitness:.1f}")


def _strike_style(request: _Request) -> Checked:
    from sparmate.api.strike import check_strike_style

    return Checked("strike-style", check_strike_style(request.path))


_STORED: dict[str, Callable[[_Request], Checked]] = {
    "opponent": _opponent,
    "profile": _profile,
    "cases": _cases,
    "run": _run,
    "style": _style,
    "strike-style": _strike_style,
}
