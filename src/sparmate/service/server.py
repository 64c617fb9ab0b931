"""Running the service."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from sparmate import runtime
from sparmate.api.exporting import shippable
from sparmate.base import web
from sparmate.base.errors import InputError, quote
from sparmate.base.files import StrPath
from sparmate.service.app import create_app

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/\s*]+")
_TOKEN = re.compile(r"[!-~]+")


def serve(
    opponent: StrPath,
    *,
    port: int = 8000,
    profiles: StrPath | None = None,
    host: str = "127.0.0.1",
    token: str | None = None,
    origins: Sequence[str] = (),
    seed: int = 0,
    ready: Callable[[str, Path], None] = lambda url, profiles: None,
) -> None:
    """Serves an opponent until the process is stopped.

    `profiles` is the SQLite file, by default beside the opponent. A `host` other than loopback needs a
    `token`. Port 0 takes a free one; `ready` is told the address and the file once clients may connect.
    """
    if token is not None and not _TOKEN.fullmatch(token):
        raise InputError("--token must be ASCII letters, digits or signs, without spaces, and not empty")
    if token is None and not web.is_loopback(host):
        raise InputError(f"other machines could reach {quote(host)}; set SPARMATE_TOKEN or give --token")
    sites = [_site(origin) for origin in origins]
    loaded = runtime.load(shippable(opponent))
    file = Path(profiles or Path(runtime.opponent_file(opponent)).with_suffix(".profiles.sqlite"))
    with web.listen(host, port) as listener:
        app = create_app(loaded, file, token=token, origins=sites, seed=seed)
        ready(web.url_of(listener), file)
        web.run(app, listener)


def _site(origin: str) -> str:
    site = origin.strip().lower().removesuffix("/")
    if not _ORIGIN.fullmatch(site):
        raise InputError(f"--origin must be one site, such as https://example.com, not {quote(origin)}")
    return site
