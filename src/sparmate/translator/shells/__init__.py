"""What each language needs around the generated core: JSON text, errors, and calls in its own style.

A shell decides nothing. Each has a `host` part with the functions of `adapt/core/host.py`.
"""

from importlib.resources import files


def shell(language: str, part: str) -> str:
    return files(__name__).joinpath(language, part).read_text(encoding="utf-8")
