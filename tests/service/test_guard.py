"""Who may call the service. Every request here goes to the application in this process."""

import re

import pytest

from sparmate.base import web

PLAYER = {"player": "p1"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "LOCALHOST:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": "http://127.0.0.1:8000"}, 200),
        ({"Content-Type": "Application/JSON; charset=utf-8"}, 200),
        ({"Host": "site.example:8000", "Origin": "http://site.example:8000"}, 403),
        ({"Host": "127.0.0.1.site.example"}, 403),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_web_pages_cannot_call(client, headers, status):
    assert client.post("/games", json=PLAYER, headers=headers).status_code == status
    assert client.get("/players/p1").is_success == (status == 200)


def test_a_named_site_may_call(start):
    client, site = start(origins=["https://game.example"], token="t"), {"Origin": "https://game.example"}
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    assert client.options("/games", headers=site | asked).is_success
    answer = client.post("/games", json=PLAYER, headers=site | {"Authorization": "Bearer t"})
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, site["Origin"])
    assert client.post("/games", json=PLAYER, headers={"Origin": "https://site.example"}).status_code == 403


def test_a_token_is_needed_for_all_but_the_page(start):
    client = start(token="sesame")
    for wrong in (b"", b"Bearer", b"Bearer sesam", b"Basic sesame", b"Bearer \xe9"):
        assert client.post("/games", json=PLAYER, headers={b"Authorization": wrong}).status_code == 401
    assert client.get("/players/p1").status_code == 401
    right = {"Authorization": "bearer sesame", "Host": "game.example"}
    assert client.post("/games", json=PLAYER, headers=right).is_success
    assert client.get("/openapi.json").json()["security"] == [{"token": []}]


def test_a_body_has_a_limit_even_without_a_length(client):
    chunks = (b" " * (web.MAX_BODY // 4) for _ in range(5))
    assert client.post("/games", content=chunks).status_code == 413


def test_the_page_loads_only_from_this_server(client):
    page = client.get("/")
    assert page.headers["content-security-policy"].startswith("default-src 'self'")
    links = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert links
    assert all(re.match(r"/\w", link) and client.get(link).is_success for link in links)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--host", "0.0.0.0"], "--token"),
        (["--host", "::"], "--token"),
        (["--host", ""], "--token"),
        (["--host", "0.0.0.0", "--token", ""], "not empty"),
        (["--origin", "*"], "one site"),
    ],
)
def test_unsafe_options_are_refused_before_listening(cli, opponent_file, monkeypatch, options, cause):
    monkeypatch.delenv("SPARMATE_TOKEN", raising=False)
    monkeypatch.setattr(web, "listen", lambda host, port: pytest.fail("it would listen"))
    outcome = cli("serve", opponent_file, *options)
    assert outcome.status == 2
    assert cause in outcome.err
