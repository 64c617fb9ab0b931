"""What our web servers share: listening, the checks on every request, and the way to say no.

A server on loopback is within reach of every web page that the developer opens. Such a page cannot hide its
Origin, and if it points its own name at 127.0.0.1, that name shows in Host.
"""

import json
import re
import socket
from collections.abc import Callable, Collection, Mapping
from hmac import compare_digest
from ipaddress import ip_address
from typing import Any

import uvicorn
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sparmate.base.errors import InputError, in_range, quote
from sparmate.base.files import MEGABYTE

MAX_BODY = MEGABYTE

_PORT = re.compile(r":\d*$")
# A page loads nothing from elsewhere, and no other site may frame it to borrow a click.
_PAGE_POLICY = b"default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'self'"


class Refusal(Exception):
    """A request that is not carried out, and changes nothing."""

    def __init__(self, status: int, field: str, cause: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(f"{field}: {cause}")
        self.status, self.field, self.headers = status, field, headers

    def response(self) -> Response:
        return json_response({"detail": str(self), "field": self.field}, self.status, self.headers)


def json_response(data: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """JSON in ASCII, so that any text that a client sent can be said back."""
    return Response(json.dumps(data), status, headers, "application/json")


def listen(host: str, port: int) -> socket.socket:
    """A socket that clients may connect to at once. Port 0 takes a free one."""
    in_range("--port", port, 0, 65535)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family)
    except (OSError, TypeError) as error:
        raise InputError(f"cannot listen on {quote(host)}: {error}; try another --port") from None
    # Connections inherit this. Without it an answer's body can wait 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serves until the process is stopped. Requests under way get a moment to finish."""
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=3,
    )
    uvicorn.Server(config).run([listener])


def is_loopback(host: str) -> bool:
    """By its spelling alone, since whoever owns a name decides what it resolves to."""
    try:
        return host.lower() == "localhost" or ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


class Guard:
    """Lets in JSON of a limited size, from this machine or with the `token`, and from no page but `origins`'.

    `is_public` says which paths need no token.
    """

    def __init__(
        self,
        app: ASGIApp,
        token: str | None = None,
        origins: Collection[str] = (),
        is_public: Callable[[str], object] = lambda path: False,
    ) -> None:
        self._app, self._token, self._origins, self._is_public = app, token, origins, is_public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        try:
            self._check_caller(headers, scope["path"])
            body = await _read_body(receive, headers)
        except Refusal as refusal:
            return await refusal.response()(scope, receive, send)

        async def replay() -> Message:
            return pending.pop() if pending else await receive()

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), (b"content-security-policy", _PAGE_POLICY)]
            await send(message)

        pending = [{"type": "http.request", "body": body}]
        await self._app(scope, replay, send_with_policy)

    def _check_caller(self, headers: dict[str, str], path: str) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if self._token is None and not is_loopback(_PORT.sub("", host)):
            raise Refusal(403, "Host", f"without a token only localhost is served, not {quote(host)}")
        if origin is not None and origin not in (f"http://{host}", f"https://{host}", *self._origins):
            raise Refusal(403, "Origin", f"web pages of {quote(origin)} may not call this server")
        if self._token is not None and not self._is_public(path):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), self._token.encode()):
                cause = 'send the server\'s token as "Bearer TOKEN"'
                raise Refusal(401, "Authorization", cause, {"WWW-Authenticate": "Bearer"})


async def _read_body(receive: Receive, headers: dict[str, str]) -> bytes:
    body, more = bytearray(), True
    while more:
        message = await receive()
        if message["type"] != "http.request":
            raise Refusal(400, "body", "the connection was closed")
        body += message.get("body", b"")
        if len(body) > MAX_BODY:
            raise Refusal(413, "body", f"it is over the limit of {MAX_BODY:,} bytes")
        more = message.get("more_body", False)
    if body and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refusal(415, "Content-Type", "should be application/json")
    return bytes(body)
