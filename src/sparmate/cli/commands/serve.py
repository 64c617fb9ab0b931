"""`sparmate serve`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from sparmate.cli import options
from sparmate.cli.output import print_json


def command(
    opponent: Path,
    /,
    *,
    port: int = 8000,
    profiles: Path | None = None,
    host: str = "127.0.0.1",
    token: Annotated[str | None, Parameter(env_var="SPARMATE_TOKEN")] = None,
    origin: options.Many = None,
    seed: options.Seed = 0,
    workers: options.UnusedWorkers = None,
    json: options.Json = False,
) -> None:
    """Serve an opponent over HTTP, with a profile for each player.

    Args:
        opponent: An opponent.json.
        port: The port to listen on; 0 takes a free one.
        profiles: The SQLite file of the players' profiles. Default: beside the opponent.
        host: The address to listen on. Any but loopback needs a token.
        token: What clients must send as "Authorization: Bearer TOKEN".
        origin: Sites whose pages may call the service, for a game that runs in a browser.
    """
    import sys

    from sparmate.service.server import serve

    def ready(url: str, file: Path) -> None:
        if json:
            print_json({"url": url, "openapi": f"{url}/openapi.json", "profiles": str(file)})
        else:
            print(f"Serving {opponent} at {url}\nThe API: {url}/docs\nProfiles: {file}\nStop with Ctrl+C.")
        sys.stdout.flush()

    serve(
        opponent,
        port=port,
        profiles=profiles,
        host=host,
        token=token,
        origins=origin or (),
        seed=seed,
        ready=ready,
    )
