"""A real server in a process of its own, and clients that load it."""

import asyncio
import json
import subprocess
import sys
from collections import Counter
from random import Random

import httpx2

PATIENCE = 300  # seconds


class Server:
    """`sparmate serve` on a free port of loopback."""

    def __init__(self, opponent, *options):
        self._command = [
            sys.executable,
            "-m",
            "sparmate",
            "serve",
            opponent,
            "--port",
            "0",
            "--json",
            *options,
        ]
        self.start()

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.PIPE, text=True)
        self.about = json.loads(self.process.stdout.readline())
        self.url = self.about["url"]
        self.port = int(self.url.rpartition(":")[2])

    def client(self):
        """With a new connection for each request, since the server may close an idle one just as it is used."""
        return httpx2.Client(
            base_url=self.url, timeout=PATIENCE, headers={"Connection": "close"}, trust_env=False
        )

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process.returncode is None:
            self.kill()


class Client:
    """The least HTTP that will do, since a full client would be slower than the server that it loads."""

    def __init__(self, server):
        self._server, self._streams = server, None
        self.retries = 0

    async def call(self, method, path, body=None):
        """Sends a request until it is answered, as a game would."""
        content = b"" if body is None else json.dumps(body).encode()
        head = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        request = f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content
        while True:
            try:
                return await self._exchange(request)
            except (OSError, asyncio.IncompleteReadError):
                self.close()
                self.retries += 1
                await asyncio.sleep(0.01)

    def close(self):
        if self._streams:
            self._streams[1].close()
        self._streams = None

    async def _exchange(self, request):
        self._streams = self._streams or await asyncio.open_connection("127.0.0.1", self._server.port)
        reader, writer = self._streams
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        assert head.startswith(b"HTTP/1.1 200"), (head, body)
        return json.loads(body)


class Load:
    """Clients that play whole games, and count each player's acknowledged results."""

    def __init__(self, server, players, clients=32):
        self.players, self.clients = players, [Client(server) for _ in range(clients)]
        self.acknowledged = Counter()
        self.finished = self.requests = 0

    def run(self, games, after_game=lambda finished: None):
        async def play(client, rng):
            for _ in numbers:
                await self._game(client, rng)
                after_game(self.finished)
            client.close()

        async def play_all():
            await asyncio.gather(*(play(client, Random(n)) for n, client in enumerate(self.clients)))

        numbers = iter(range(games))
        asyncio.run(play_all())

    def stored(self):
        """The games that the server has counted for each player."""

        async def ask(client):
            found = {
                name: (await client.call("GET", f"/players/{name}"))["games"] for name in self.acknowledged
            }
            client.close()
            return found

        return asyncio.run(ask(self.clients[0]))

    async def _game(self, client, rng):
        player = rng.choice(self.players)
        game = await client.call("POST", "/games", {"player": player})
        state, step = game["state"], 0
        while state is not None:
            step += 1
            state = (
                await client.call("POST", f"/games/{game['id']}/choose", {"state": state, "step": step})
            )["next"]
        await client.call("POST", f"/games/{game['id']}/result", {"outcome": rng.choice(["won", "lost"])})
        self.acknowledged[player] += 1
        self.finished += 1
        self.requests += step + 2
