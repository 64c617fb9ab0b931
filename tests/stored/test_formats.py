"""Files as each released format version stored them. They must open in every later release: never edit them."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from toys import Hands

import sparmate
from sparmate import runtime
from sparmate.runs.journal import Journal
from sparmate.service.app import create_app
from sparmate.service.stored import unpack_game
from sparmate.studio.play.recording import Recording
from sparmate.studio.train.runs import read_run
from sparmate.training.matches.stored import decode_result

V1, V2 = (Path(__file__).parent / version for version in ("v1", "v2"))


def restored(dump, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(dump.read_text(encoding="utf-8"))
    return path


@pytest.mark.parametrize("kind", ["opponent", "profile", "cases", "style", "strike-style", "run"])
def test_a_stored_file_opens(kind):
    assert sparmate.check(V1 / f"{kind}.json").kind == kind


def test_an_opponent_goes_on_with_its_profile():
    saved = (V1 / "profile.json").read_text(encoding="utf-8").strip()
    opponent = runtime.load(V1 / "opponent.json")
    session = opponent.begin(saved)
    assert session.profile.games == 3
    stored, memory = json.loads(saved), session.profile.memory
    assert session.profile.ids[:6] == stored["ids"]
    assert all(memory[column][:6] == stored["memory"][column] for column in ("shift", "games", "margin"))
    assert session.choose("1").genes


def test_a_game_that_the_first_release_saved_goes_on():
    profile = json.loads((V1 / "profile.json").read_text(encoding="utf-8"))
    opponent, plan = runtime.load(V1 / "opponent.json"), profile["ids"][2]
    game = {"map": "", "win_rate": 0.3, "calm": True, "frozen": False, "plan": plan, "attacked": False}
    session = opponent.begin(
        json.dumps(profile | {"game": game | {"picks": [["t", plan, 1, 2]]}}), resume=True
    )
    session.finish("won")
    assert (session.profile.games, session.profile.memory["games"][2]) == (4, 1)


def test_the_service_goes_on_with_a_game_of_the_first_release():
    game = {"map": "", "win_rate": None, "calm": False, "frozen": False, "plan": "p", "attacked": True}
    packed = json.dumps(game | {"picks": [["t", "p", [1, 2]], ["u", "p", None]]}).encode()
    picks = unpack_game(packed + zlib.crc32(packed).to_bytes(4, "little")).picks
    assert [(pick.tactic, pick.scores) for pick in picks] == [("t", [1, 2]), ("u", [])]


def test_a_run_is_kept_whole_and_a_new_one_follows_it(tmp_path):
    shutil.copy(V1 / "run.json", tmp_path)
    stored = restored(V1 / "journal.sql", tmp_path / "journal.sqlite").read_bytes()
    run = sparmate.train(game=Hands(), budget=40, out=tmp_path)
    assert (run.earlier / "journal.sqlite").read_bytes() == stored
    assert (run.earlier / "run.json").read_bytes() == (V1 / "run.json").read_bytes()
    with closing(Journal(run.earlier / "journal.sqlite")) as journal:
        assert journal.get(["ee77e684581f rocky 524831177 0 "]).popitem()[1][0] == "b"


def test_the_service_knows_its_players(tmp_path):
    app = create_app(runtime.load(V1 / "opponent.json"), restored(V1 / "profiles.sql", tmp_path / "profiles"))
    with TestClient(app, "http://127.0.0.1:8000") as client:
        assert client.get("/players/p1").json()["games"] == 1


def test_a_studio_game_against_reactions_repeats():
    recording = Recording.read(V2 / "game.json")
    running = recording.play()
    assert running.result().b.fired
    assert (running.status("a")["score"], running.status("b")["score"]) == recording.scores


def test_a_studio_run_of_a_users_game_opens(tmp_path):
    run = read_run(Path(shutil.copy(V2 / "studio-run.json", tmp_path)))
    assert (run.settings.game, run.state, len(run.points)) == ("game.toml", "finished", 3)


def test_a_studio_game_goes_on():
    recording = Recording.read(V1 / "game.json")
    assert (recording.orders, recording.play().cycle) == ([(30, "workers 9")], 60)


def test_a_packed_journal_gives_its_results(tmp_path):
    stored = V1.with_name("v2")
    assert sparmate.check(stored / "run.json").summary.startswith("run: finished")
    with closing(Journal(restored(stored / "journal.sql", tmp_path / "journal.sqlite"))) as journal:
        keys = [bytes.fromhex(name.split()[1]) for name in journal.starting_with("sample ")]
        results = [decode_result(data) for data in journal.get_packed(keys).values()]
    assert len(results) == len(keys) > 5 and {result.winner for result in results} == {"a", "b"}


def test_a_game_of_version_2_goes_on_from_its_last_look():
    stored = V1.with_name("v2")
    saved = (stored / "profile.json").read_text(encoding="utf-8").strip()
    session = runtime.load(stored / "opponent.json").begin(saved, resume=True)
    assert (session.profile.games, len(session.profile.history), len(session.profile.shelf)) == (3, 3, 1)
    assert "defend archer 7" in map(str, session.look({"time": 10}))  # its reaction was in force


def test_the_service_knows_its_players_of_version_2(tmp_path):
    stored = V1.with_name("v2")
    app = create_app(
        runtime.load(stored / "opponent.json"), restored(stored / "profiles.sql", tmp_path / "p")
    )
    with TestClient(app, "http://127.0.0.1:8000") as client:
        assert client.get("/players/p1").json()["games"] == 1
