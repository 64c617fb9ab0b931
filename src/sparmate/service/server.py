"""Running the service."""

import re
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

import uvicorn

from sparmate import runtime
from sparmate.api.exporting import shippable
from sparmate.base.errors import InputError, in_range, quote
from sparmate.base.files import StrPath
from sparmate.service.app import create_app
from sparmate.service.guard import is_loopback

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
    in_range("--port", port, 0, 65535)
    if token is not None and not _TOKEN.fullmatch(token):
        raise InputError("--token must be ASCII letters, digits or signs, without spaces, and not empty")
    if token is None and not is_loopback(host):
        raise InputError(f"other machines could reach {quote(host)}; set SPARMATE_TOKEN or give --token")
    sites = [_site(origin) for origin in origins]
    loaded = runtime.load(shippable(opponent))
    file = Path(profiles or Path(runtime.opponent_file(opponent)).with_suffix(".profiles.sqlite"))
    with _listen(host.strip("[]"), port) as listener:
        app = create_app(loaded, file, token=token, origins=sites, seed=seed)
        address, port = listener.getsockname()[:2]
        ready(f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}", file)
        config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none", proxy_headers=False)
        uvicorn.Server(config).run([listener])


def _site(origin: str) -> str:
    site = origin.strip().lower().removesuffix("/")
    if not _ORIGIN.fullmatch(site):
        raise InputError(f"--origin must be one site, such as https://example.com, not {quote(origin)}")
    return site


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, TypeError) as error:
        raise InputError(f"cannot listen on {quote(host)}: {error}; try another --port or --host") from None
    # Connections inherit this. Without it an answer's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
