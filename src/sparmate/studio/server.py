"""Running the studio."""

import webbrowser
from collections.abc import Callable
from pathlib import Path
from threading import Thread

from filelock import FileLock, Timeout

from sparmate.base.errors import InputError, in_range
from sparmate.base.files import StrPath
from sparmate.base.web import listen, run, url_of
from sparmate.runs.executors import MAX_WORKERS
from sparmate.studio.app import create_app
from sparmate.studio.workspace import Workspace


def serve_studio(
    workspace: StrPath = "sparmate-studio",
    *,
    port: int = 8420,
    browser: bool = True,
    workers: int | None = None,
    ready: Callable[[str, Path], None] = lambda url, folder: None,
) -> None:
    """Serves the studio on loopback until the process is stopped. Port 0 takes a free one.

    `ready` is told the address and the workspace once a browser may connect.
    """
    if workers is not None:
        in_range("--workers", workers, 1, MAX_WORKERS)
    with listen("127.0.0.1", port) as listener:
        space = Workspace(workspace)
        try:
            held = FileLock(space.lock).acquire(timeout=0)
        except Timeout:
            raise InputError(
                "another studio is using this folder; give another --workspace", workspace
            ) from None
        with held:
            app = create_app(space, workers)
            ready(url_of(listener), space.root)
            if browser:  # a text browser keeps its caller waiting
                Thread(target=webbrowser.open, args=(url_of(listener),), daemon=True).start()
            run(app, listener)


studio = serve_studio  # its name at the top level, where each function is called after its command
