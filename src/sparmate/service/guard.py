"""What a request must pass before it reaches the API.

A server on loopback is within reach of every web page that the developer opens. Such a page cannot hide its
Origin, and if it points its own name at 127.0.0.1, that name shows in Host.
"""

import re
from collections.abc import Collection
from hmac import compare_digest
from ipaddress import ip_address

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sparmate.base.errors import quote
from sparmate.base.files import MEGABYTE
from sparmate.service.refusals import Refusal

MOST_BODY = MEGABYTE
PAGES = ("/", "/docs", "/openapi.json")
PAGE_FILES = "/docs-files"

_PORT = re.compile(r":\d*$")
# The page loads nothing from elsewhere, and no other page may frame it to borrow a click.
_PAGE_POLICY = b"default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'"


def is_loopback(host: str) -> bool:
    """By its spelling alone, since whoever owns a name decides what it resolves to."""
    try:
        return host.lower() == "localhost" or ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, origins: Collection[str]) -> None:
        self._app, self._token, self._origins = app, token, origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        page = scope["path"] in PAGES or scope["path"].startswith(f"{PAGE_FILES}/")
        try:
            self._check_caller(headers, page)
            body = await _read_body(receive, headers)
        except Refusal as refusal:
            return await refusal.response()(scope, receive, send)

        async def replay() -> Message:
            return pending.pop() if pending else await receive()

        async def send_page(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"content-security-policy", _PAGE_POLICY)]
            await send(message)

        pending = [{"type": "http.request", "body": body}]
        await self._app(scope, replay, send_page if page else send)

    def _check_caller(self, headers: dict[str, str], page: bool) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if self._token is None and not is_loopback(_PORT.sub("", host)):
            raise Refusal(403, "Host", f"without a token only localhost is served, not {quote(host)}")
        if origin is not None and origin not in (f"http://{host}", f"https://{host}", *self._origins):
            raise Refusal(
                403, "Origin", f"web pages of {quote(origin)} may not call; allow them with --origin"
            )
        if self._token is not None and not page:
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
        if len(body) > MOST_BODY:
            raise Refusal(413, "body", f"it is over the limit of {MOST_BODY:,} bytes")
        more = message.get("more_body", False)
    if body and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise Refusal(415, "Content-Type", "should be application/json")
    return bytes(body)
