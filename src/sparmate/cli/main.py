"""The `sparmate` command: finds the subcommands, and turns errors into exit statuses."""

import gc
import io
import logging
import pkgutil
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from cyclopts import App, CycloptsError, Parameter

from sparmate.base.errors import InputError, SparmateError
from sparmate.base.garbage import seldom_collected
from sparmate.cli import commands

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def run(arguments: Sequence[str]) -> int:
    """Runs one command line, and gives its exit status."""
    try:
        _app(arguments)(list(arguments), exit_on_error=False)
    except CycloptsError:  # cyclopts has printed it
        return BAD_INPUT
    except (SparmateError, OSError) as error:
        print(error, file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED
    return 0


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # its encoding may lack a letter of a path or a name
            stream.reconfigure(errors="backslashreplace")
    log = logging.getLogger("sparmate")
    log.setLevel(logging.INFO)
    log.addHandler(_Notes())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl-C, so that engines are stopped too
    with seldom_collected():
        status = run(sys.argv[1:])
    gc.freeze()  # or Python would search all of numba for garbage on its way out
    sys.exit(status)


class _Notes(logging.Handler):
    """Looks up standard error each time, so that a note appears above a progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def _app(arguments: Sequence[str]) -> App:
    app = App(
        name="sparmate",
        help="Gives a strategy game a computer opponent that learns.",
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [name for name in names if name in arguments[:1]] or names:
        app.command(import_module(f"{commands.__name__}.{name}").command, name=name)
    return app
