"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, how much is done and the total. It may raise to stop the work."""


def silent(task: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""
