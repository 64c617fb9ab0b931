"""Printing: results on standard output, progress on standard error."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

from sparmate.base.files import json_value
from sparmate.base.progress import Progress

_LINE_EVERY = 10.0  # seconds between progress lines, where there is no terminal for a bar


def print_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False, default=json_value))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A plain table. Cells are shown as text, never as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(columns):
        table.add_column(Text(column), justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console().print(table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar in a terminal; elsewhere a line now and then. What a game prints meanwhile goes to standard error."""
    if not sys.stderr.isatty():
        with redirect_stdout(sys.stderr):
            yield _Lines()
        return

    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        row = bar.add_task("Starting", total=None)
        yield lambda task, done, total: bar.update(row, description=task, completed=done, total=total)


class _Lines:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, task: str, done: int, total: int) -> None:
        if time.monotonic() - self._last >= _LINE_EVERY:
            self._last = time.monotonic()
            print(f"{task}: {done:,} of {total:,}", file=sys.stderr)
