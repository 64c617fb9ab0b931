"""The HTTP service under load: games a second with 100,000 stored players, and what a kill loses.

Run it with `python benchmarks/service.py [OPPONENT]`. Without a file, it trains the default opponent first.
"""

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

sys.path.remove(str(Path(__file__).resolve().parent))  # this file would hide the tests' `service`
sys.path.append(str(Path(__file__).parents[1] / "tests"))

from service.harness import Load, Server

from sparmate import runtime
from sparmate.api.training import train
from sparmate.service.database import Database
from sparmate.service.stored import Players

PLAYERS = [f"player-{number}" for number in range(100_000)]
GAMES, KILLS = 3000, 5

_METHOD = (
    f"For each row, clients on the same machine play {GAMES:,} whole games over loopback: a begin, a choice in each "
    "state, and a result. In the last table, 32 clients share 100 players while the server is killed and restarted.\n"
)


def store_players(opponent: runtime.Runtime, profiles: Path) -> None:
    with closing(Database(profiles, opponent.opponent.game.get("name", ""))) as database:
        players, profile = Players(database, opponent), opponent.profile()
        database.execute("BEGIN")
        for profile.random, name in enumerate(PLAYERS, 1):
            players.put(name, profile)
        database.execute("COMMIT")


def speed(server: Server, clients: int) -> str:
    load, process = Load(server, PLAYERS, clients), psutil.Process(server.process.pid)
    began, used = time.perf_counter(), sum(process.cpu_times()[:2])
    load.run(GAMES)
    seconds, used = time.perf_counter() - began, sum(process.cpu_times()[:2]) - used
    cells = (clients, GAMES / seconds, GAMES / used, load.requests / seconds, process.memory_info().rss / 1e6)
    return "| " + " | ".join(f"{cell:,.0f}" for cell in cells) + f" | {load.requests / GAMES:.1f} |"


def kills(server: Server) -> str:
    def kill_now_and_then(finished: int) -> None:
        if finished % (GAMES // KILLS) == GAMES // KILLS // 2:
            server.kill()
            server.start()

    load = Load(server, [f"new-{number}" for number in range(100)], clients=32)
    load.run(GAMES, kill_now_and_then)
    gaps = [count - load.acknowledged[name] for name, count in load.stored().items()]
    lost, twice = sum(-gap for gap in gaps if gap < 0), sum(gap for gap in gaps if gap > 0)
    again = sum(client.retries for client in load.clients)
    return f"| {KILLS} | {load.finished:,} | {again} | {lost} | {twice} |"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = sys.argv[1] if sys.argv[1:] else train(out=folder).opponent
        opponent, profiles = runtime.load(path), Path(folder, "profiles.sqlite")
        store_players(opponent, profiles)
        size = profiles.stat().st_size / 1e6
        print(
            f"{len(PLAYERS):,} stored players of {len(opponent.data.plans)} plans take {size:.0f} MB.",
            _METHOD,
        )
        with Server(path, "--profiles", profiles) as server:
            print(
                "| Clients | Games/s | Games per server CPU second | Requests/s | Server, MB | Requests a game |"
            )
            print("|---|---|---|---|---|---|", speed(server, 1), speed(server, 32), sep="\n")
            print("\n| Kills | Results acknowledged | Requests sent again | Lost | Counted twice |")
            print("|---|---|---|---|---|", kills(server), sep="\n")


if __name__ == "__main__":
    main()
