"""The Lua and C# run-times. Each is kept in parts, which an export joins into one file."""

from importlib.resources import files


def joined(*parts: str) -> str:
    return "\n".join(files(__name__).joinpath(part).read_text(encoding="utf-8") for part in parts)
