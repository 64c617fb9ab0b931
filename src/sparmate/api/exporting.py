"""Writing an opponent or a script for another engine."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from sparmate.adapt.opponent import Opponent, Plan
from sparmate.base.errors import InputError, SparmateError, quote, suggest
from sparmate.base.files import StrPath, read_text, write_file
from sparmate.export.bundle import Bundle
from sparmate.export.python import sparing
from sparmate.games.places import without_paths
from sparmate.runtime import opponent_file, read_opponent

if TYPE_CHECKING:
    from sparmate.games.load import GameRef

Target = Literal["python", "lua", "csharp", "js", "gdscript", "boswars", "wargus"]

_AI_FILES = ("boswars", "wargus")
_SKIRMISH_VERBS = {"workers", "build", "research", "defend", "attack"}


@dataclass(frozen=True)
class Exported:
    """The outcome of `export`."""

    files: list[Path]
    note: str  # how to install the files, and whether learning lasts between games

    def to_json(self) -> dict[str, Any]:
        return {"files": [str(file) for file in self.files], "note": self.note}


def export(
    source: StrPath | Opponent, to: Target, out: StrPath, *, game: "GameRef | None" = None
) -> Exported:
    """Writes an opponent or a script into the folder `out`, in place of any earlier export.

    A language gives a run-time and its data. There a script becomes an opponent with that one plan, by the
    rules of `game`. `boswars` and `wargus` give an AI file for that game.
    """
    if to not in get_args(Target):
        raise InputError(f"cannot export to {quote(to)}; {suggest(str(to), get_args(Target))}")
    place = Path("opponent" if isinstance(source, Opponent) else opponent_file(source))
    known = source if isinstance(source, Opponent) else place
    make: Callable[..., Bundle] = import_module(f"sparmate.export.{to}").bundle
    if _is_opponent(known):
        opponent = without_paths(shippable(known, game, guess=to not in _AI_FILES))
        bundle = make(opponent, place) if to in _AI_FILES else make(opponent)
    elif to not in _AI_FILES:
        bundle = make(without_paths(_script_opponent(place, game)))
    else:
        if game is not None:
            _script_opponent(place, game)  # for its check; the AI file checks by its own game's rules too
        bundle = make(place, place)
    if to == "python":
        bundle = sparing(bundle, place, Path(out))
    files = {Path(out) / name: text for name, text in bundle.files.items()}
    if any(file.resolve() == place.resolve() for file in files):
        raise InputError("the export would overwrite this file; give another --out", place)
    for file, text in files.items():
        write_file(file, text)
    return Exported(list(files), bundle.note)


def shippable(opponent: StrPath | Opponent, game: "GameRef | None" = None, *, guess: bool = True) -> Opponent:
    """The opponent, with its genes checked against `game` or its own.

    Its own may be missing from the machine that ships or serves. No engine is started.
    """
    known = opponent if isinstance(opponent, Opponent) else read_opponent(opponent, read_text)
    if game is None and not known.game and not (guess and seems_skirmish(known)):
        return known
    from sparmate.games.load import restore_game
    from sparmate.training.matches.opponents import open_opponent

    if game is None and known.game and known.game.get("engine") != "skirmish":
        with suppress(SparmateError):
            game = restore_game(known.game, opponent)
        if game is None:
            return known
    try:
        with open_opponent(opponent, game) as (fitted, _):
            return fitted
    except InputError as error:
        if game or known.game:
            raise
        cure = (
            'It was taken for Skirmish\'s; if it is not, give --game, or add "game": {"name": "yours"} to it.'
        )
        raise InputError(f"{error.cause}\n{cure}", error.place, error.line) from None


def seems_skirmish(opponent: Opponent) -> bool:
    """Whether an opponent names no game, and has Skirmish's numbered states and no other verbs."""
    verbs = {gene.split()[0] for tactic in opponent.tactics for gene in tactic.genes}
    return not opponent.game and all(map(str.isdigit, opponent.states)) and verbs <= _SKIRMISH_VERBS


def _is_opponent(source: Path | Opponent) -> bool:
    if isinstance(source, Opponent) or source.suffix.lower() == ".json":
        return True
    return source.is_file() and read_text(source).lstrip().startswith("{")


def _script_opponent(path: Path, game: "GameRef | None") -> Opponent:
    """An opponent that always plays this script, and nothing more."""
    from sparmate.games.load import DEFAULT_GAME, open_game
    from sparmate.training.league.mining import assemble
    from sparmate.training.rivals import load_rival

    with open_game(DEFAULT_GAME if game is None else game) as played:
        script = load_rival(played, path, played.info.rules).side
        if not isinstance(script, tuple):
            raise InputError("this is one of the game's own bots, which has no genes to export", path)
        return replace(assemble(played, (), "default", {"script": script}, {"script": Plan()}), fallbacks={})
