"""The game that `sparmate new game` writes: an engine and its game file, to change into one's own."""

import json
from importlib.resources import files
from pathlib import Path


def starter_files(path: Path) -> dict[Path, str]:
    """The text of each file, the game file first. `path` is that file if it ends in .toml, and else their folder."""
    if path.suffix.lower() == ".toml":
        game, engine = path, path.with_name(f"{path.stem}_engine.py")
    else:
        game, engine = path / "game.toml", path / "engine.py"
    table, code = ((files(__name__) / name).read_text("utf-8") for name in ("game.toml", "engine.py"))
    # A name that starts with a dash would be an option to Python.
    word = json.dumps(f"./{engine.name}" if engine.name.startswith("-") else engine.name, ensure_ascii=False)
    return {game: table.replace('"engine.py"', word), engine: code}
