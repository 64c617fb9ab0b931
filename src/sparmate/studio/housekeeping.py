"""Renaming and deleting things, each with the files that belong to it. What is deleted goes to `trash/`."""

from itertools import count
from pathlib import Path
from typing import Literal

from sparmate.base.errors import InputError, quote
from sparmate.base.files import move
from sparmate.strike.mission import BUILT_IN
from sparmate.studio.library import STARTER
from sparmate.studio.workspace import Ref, Shelf, Workspace

Kind = Literal["script", "opponent", "run", "profile", "game", "mission", "plan", "style", "judgement"]

_RESERVED = {"opponent": (STARTER,), "run": (STARTER,), "mission": BUILT_IN}


def rename(space: Workspace, kind: Kind, ref: Ref, name: str, mission: str = "") -> None:
    """A plan also needs the name of its `mission`."""
    with space.editing:
        shelf = _shelf(space, kind, mission)
        shelf.find(ref)
        recased = name.lower() == ref.name.lower() and name not in shelf.names()
        if not recased:
            shelf.new(name)
        olds, news = (_parts(space, kind, one, mission) for one in (ref.name, name))
        moves = list(zip(olds, news, strict=False))
        if name.lower() in _RESERVED.get(kind, ()) or (not recased and any(new.exists() for _, new in moves)):
            raise InputError(f"the name {quote(name)} is taken; choose another")
        for old, new in moves:
            if old.exists():
                move(old, new)


def delete(space: Workspace, kind: Kind, ref: Ref, mission: str = "") -> str:
    """Gives the folder in the workspace that now holds the files, laid out as they were."""
    with space.editing:
        _shelf(space, kind, mission).find(ref)
        bin = next(path for n in count(1) if not (path := space.trash.path(f"{n:03} {ref.name}")).exists())
        for old in filter(Path.exists, _parts(space, kind, ref.name, mission)):
            new = bin / old.relative_to(space.root)
            new.parent.mkdir(parents=True, exist_ok=True)
            move(old, new)
        return bin.relative_to(space.root).as_posix()


def _shelf(space: Workspace, kind: Kind, mission: str) -> Shelf:
    if kind == "plan" and mission not in (*BUILT_IN, *space.missions.names()):
        raise InputError(f"there is no mission {quote(mission)}")
    return {
        "script": space.scripts,
        "opponent": space.opponents,
        "run": space.runs,
        "profile": space.profiles,
        "game": space.recordings,
        "mission": space.missions,
        "plan": space.plans(mission),
        "style": space.styles,
        "judgement": space.judgements,
    }[kind]


def _parts(space: Workspace, kind: Kind, name: str, mission: str) -> list[Path]:
    own = _shelf(space, kind, mission).path(name)
    match kind:
        case "opponent" | "run":
            return [own.parent, space.profiles.path(name)]
        case "judgement":
            return [own.parent]
        case "game":
            return [own, space.games.path(name)]
        case "mission" if name not in BUILT_IN:  # a built-in one comes back, and its plans stay
            return [own, space.plans(name).path("plan").parent]
        case _:
            return [own]
