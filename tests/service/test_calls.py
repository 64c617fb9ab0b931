"""The run-time's calls over HTTP, and what is stored."""

import json
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from urllib.parse import quote

import pytest
from export.hosts import brief
from export.vectors import HOSTILE, Vector, sample

from sparmate import runtime
from sparmate.base.errors import InputError
from sparmate.games.load import load_game
from sparmate.scripts.text import parse_script
from sparmate.service import games
from sparmate.service.stored import Players
from sparmate.training.league.mining import paper_opponent

JSON = {"Content-Type": "application/json"}


def begin(client, player="p1", **options):
    return "/games/" + client.post("/games", json={"player": player, **options}).json()["id"]


def play(client, player="p1", outcome="won"):
    game = begin(client, player)
    client.post(f"{game}/choose", json={"state": "1"})
    return game, client.post(f"{game}/result", json={"outcome": outcome})


def saved(client, player="p1"):
    return json.loads(client.get(f"/players/{quote(player, safe='')}").json()["profile"])


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("method", ["default", "paper"])
def test_it_gives_the_run_times_answers(start, method):
    client, vector = start(sample(method)), Vector(sample(method), seed=5).play(60)
    for (name, *arguments), expected in zip(vector.calls, vector.answers, strict=True):
        if name == "again" and "resume" not in arguments[0]:
            game = begin(client, seed=5, **arguments[0])
        elif name == "choose":
            body = dict(zip(["state", "observation", "scores"], arguments, strict=True))
            found = client.post(f"{game}/choose", json=body).json()
            assert brief({key: found[key] for key in expected}) == expected
        elif name == "reward":
            assert client.post(f"{game}/reward", json={"value": arguments[0]}).is_success
        elif name == "finish":
            body = {"outcome": arguments[0], "scores": arguments[1]}
            assert client.post(f"{game}/result", json=body).json()["fitness"] == expected
        elif name == "save":
            assert saved(client) == expected | {"game": None}


def test_every_state_of_skirmish_has_a_tactic_with_an_id_of_its_own(start):
    scripts = [parse_script("attack soldier 4", (skirmish := load_game()).info.rules)]
    client = start(paper_opponent(skirmish, [], scripts))
    both = [
        [client.post(f"{game}/choose", json={"state": str(state)}).json() for state in range(1, 21)]
        for game in (begin(client), begin(client, "p2"))
    ]
    assert both[0] == both[1]
    assert all(choice["tactic"] and choice["genes"][-1]["verb"] == "attack" for choice in both[0])
    assert len({choice["tactic"] for choice in both[0]}) == 20


def test_a_result_sent_twice_counts_once_even_after_a_restart(client, start):
    game, first = play(client)
    before = saved(client)
    for server in (client, start()):
        again = server.post(f"{game}/result", json={"outcome": "won"})
        assert (again.status_code, again.json()) == (200, first.json())
    assert client.post(f"{game}/result", json={"outcome": "lost"}).status_code == 409
    assert client.post(f"{game}/choose", json={"state": "1"}).status_code == 409
    assert saved(client) == before
    assert before["games"] == 1


def test_a_numbered_call_sent_twice_counts_once(start):
    client = start(sample("paper"))
    game = begin(client)
    for path, body in [("choose", {"state": "1", "step": 1}), ("reward", {"value": 1, "step": 2.0})]:
        first, before = client.post(f"{game}/{path}", json=body).json(), saved(client)
        assert (client.post(f"{game}/{path}", json=body).json(), saved(client)) == (first, before)
    assert client.post(f"{game}/choose", json={"state": "1", "step": 1}).json()["field"] == "step"


def test_games_that_overlap_both_teach(start):
    client, opponent = start(sample("paper")), runtime.load(sample("paper"))
    both = [begin(client), begin(client)]
    for game, state in zip(both, "12", strict=True):
        client.post(f"{game}/choose", json={"state": state})
    for game in both:
        client.post(f"{game}/result", json={"outcome": "won"})
    weights = zip(opponent.opponent.tactics, opponent.data.layout.initial["weight"], strict=True)
    found = saved(client)["memory"]["weight"]
    assert {t.state for (t, before), after in zip(weights, found, strict=True) if after != before} == {
        "1",
        "2",
    }


def test_players_are_apart_whatever_their_names(client):
    names = ["p1", "P1", "p1 ", "a/b", "'; DROP TABLE players; --", "é😀", "a?b#c"]
    for count, name in enumerate(names, 1):
        for _ in range(count):
            play(client, name)
    assert [saved(client, name)["games"] for name in names] == [1, 2, 3, 4, 5, 6, 7]
    assert len({saved(client, name)["random"] for name in names}) == len(names)


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/games", "{}", "player"),
        ("/games", '{"playr": "p1"}', "playr"),
        ("/games", '{"player": ""}', "player"),
        ("/games", '{"player": "\\ud800"}', "player"),
        ("/games", '{"player": "p1", "map": "\\ud800"}', "map"),
        ("/games", '{"player": "p1", "win_rate": NaN}', "win_rate"),
        ("/games", '{"player": "p1", "level": "brutal"}', "level"),
        ("/games", '{"player": "p1"', "body"),
        ("/games", "[" * 100_000, "body"),
        ("/games", b"\xff\xfe\xfd", "body"),
        ("/games/none/choose", '{"state": "1"}', "id"),
        ("/games/none/result", '{"outcome": "won"}', "id"),
        ("choose", '{"state": "99"}', "state"),
        ("choose", '{"state": "\\ud800"}', "state"),
        ("choose", '{"state": "1", "observation": {"knight": -1}}', "observation.knight"),
        ("choose", '{"state": "1", "scores": [1]}', "scores"),
        ("result", '{"outcome": "win"}', "outcome"),
        ("result", '{"outcome": "won", "scores": [NaN, 1]}', "scores.0"),
        ("result", '{"outcome": "won", "scores": [1, -1]}', "scores.1"),
        ("result", '{"outcome": "won", "scores": [1e999, 1]}', "scores.0"),
        ("result", '{"outcome": "won", "scores": [1' + "0" * 400 + ", 1]}", "scores.0"),
        ("reward", '{"value": 2}', "value"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_request_names_its_field_and_changes_nothing(client, profiles, path, body, field):
    game = begin(client)
    client.post(f"{game}/choose", json={"state": "1"})
    before = [sql(profiles, f"SELECT * FROM {table}") for table in ("players", "games", "results")]
    answer = client.post(path if path.startswith("/") else f"{game}/{path}", content=body, headers=JSON)
    assert answer.is_client_error
    assert answer.json()["detail"].startswith(f"{field}: ")
    assert [sql(profiles, f"SELECT * FROM {table}") for table in ("players", "games", "results")] == before


def test_the_papers_learner_has_no_difficulty(start):
    answer = start(sample("paper")).post("/games", json={"player": "p1", "win_rate": 0.5})
    assert (answer.status_code, answer.json()["field"]) == (422, "win_rate")


def test_profiles_and_games_carry_over_to_a_retrained_opponent(client, start):
    for _ in range(10):
        play(client, outcome="lost")
    game, retrained = begin(client), sample("default", 9)
    client.post(f"{game}/choose", json={"state": "1"})
    expected = runtime.load(retrained).begin(json.dumps(saved(client)))
    expected.finish("abandoned")
    later = start(retrained)
    assert saved(later) == json.loads(expected.save())
    assert later.post(f"{game}/result", json={"outcome": "won"}).json()["games"] == 11


def test_a_profile_moves_in_and_is_forgotten(client):
    profile = Vector(sample("default")).play(10).answers[-1] | {"game": None}
    assert client.put("/players/p1", json={"profile": json.dumps(profile)}).is_success
    assert client.put("/players/p1", json={"profile": json.dumps(profile)[:-9]}).json()["field"] == "profile"
    assert saved(client) == profile
    assert {"GET", "PUT", "DELETE"} <= set(client.post("/players/p1").headers["allow"].split(", "))
    game = begin(client)
    assert client.delete("/players/p1").is_success
    assert client.get("/players/p1").status_code == 404
    assert client.post(f"{game}/choose", json={"state": HOSTILE}).status_code == 404


@pytest.mark.parametrize("damage", ["profile = 'text'", "profile = zeroblob(length(profile))", "layout = 9"])
def test_a_damaged_profile_is_reported_and_kept(client, profiles, damage):
    game = begin(client)
    sql(profiles, f"UPDATE players SET {damage}")
    before = sql(profiles, "SELECT * FROM players")
    for path, body in [("/games", {"player": "p1"}), (f"{game}/result", {"outcome": "won"})]:
        answer = client.post(path, json=body)
        assert answer.status_code == 409
        assert "damaged" in answer.json()["detail"]
    assert sql(profiles, "SELECT * FROM players") == before
    assert play(client, "p2")[1].is_success


def test_a_damaged_game_teaches_nothing(client, profiles):
    game = begin(client)
    sql(profiles, "UPDATE games SET state = CAST(replace(state, 'false', 'true ') AS BLOB)")
    assert "damaged" in client.post(f"{game}/result", json={"outcome": "won"}).json()["detail"]
    assert saved(client)["games"] == 0


def test_a_result_that_cannot_be_stored_is_not_acknowledged(client, monkeypatch):
    def fail(*arguments):
        put(*arguments)
        raise sqlite3.OperationalError("database or disk is full")

    game, put = begin(client), Players.put
    with monkeypatch.context() as patch:
        patch.setattr(Players, "put", fail)
        assert client.post(f"{game}/result", json={"outcome": "won"}).status_code == 503
    assert client.post(f"{game}/result", json={"outcome": "won"}).json()["games"] == 1


def test_unfinished_games_and_old_results_are_cleared(client, profiles, monkeypatch):
    monkeypatch.setattr(games, "MAX_OPEN", 3)
    monkeypatch.setattr(games, "MAX_RESULTS", 2)
    begun = [begin(client, "other"), *(begin(client) for _ in range(4))]
    open_ = [client.post(f"{game}/choose", json={"state": "1"}).is_success for game in begun]
    assert open_ == [True, False, True, True, True]
    later = time.time() + (games.OPEN_DAYS + 1) * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    oldest, _, _ = (play(client)[0] for _ in range(3))
    assert sql(profiles, "SELECT (SELECT count(*) FROM games), count(*) FROM results") == [(0, 2)]
    assert client.post(f"{oldest}/result", json={"outcome": "won"}).status_code == 404
    assert saved(client)["games"] == 3


def test_a_file_of_anything_else_is_refused_and_kept(start, profiles):
    def refused(cause):
        before = profiles.read_bytes()
        with pytest.raises(InputError, match=cause):
            start()
        assert profiles.read_bytes() == before

    profiles.write_text("my notes " * 50)
    refused("not a database")
    profiles.unlink()
    sql(profiles, "CREATE TABLE orders (id)")
    refused("no Sparmate profiles")
    profiles.unlink()
    start(replace(sample("default"), game={"name": "chess"}))
    refused('for the game "chess"')
    sql(profiles, "UPDATE about SET version = 99")
    refused("upgrade")
