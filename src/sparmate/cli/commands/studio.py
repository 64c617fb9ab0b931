"""`sparmate studio`."""

import sys
from pathlib import Path

from sparmate.cli import options
from sparmate.cli.output import print_json


def command(
    *,
    workspace: Path = Path("sparmate-studio"),
    port: int = 8420,
    no_browser: bool = False,
    workers: options.Workers = None,
    json: options.Json = False,
) -> None:
    """Opens the browser app: watch matches, play the opponent, teach the planner, and train.

    Parameters
    ----------
    workspace
        The folder for your games, scripts, opponents and plans.
    port
        The port on 127.0.0.1. With 0, a free one.
    no_browser
        Only print the address.
    """
    from sparmate.studio.server import serve_studio

    def ready(url: str, folder: Path) -> None:
        if json:
            print_json({"url": url, "workspace": str(folder)})
        else:
            print(f"The studio is at {url}\nYour files are kept in {folder}\nCtrl+C stops it.")
        sys.stdout.flush()

    serve_studio(workspace, port=port, browser=not no_browser, workers=workers, ready=ready)
