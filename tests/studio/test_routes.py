"""The studio's answers: its guard, its workspace, and the parts that need no browser."""

import json
import time
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient
from filelock import FileLock

from sparmate.games.skirmish.game import Skirmish, packaged
from sparmate.runtime import write_opponent
from sparmate.studio.app import create_app
from sparmate.studio.library import Library
from sparmate.studio.workspace import Workspace
from sparmate.training.matches.opponents import fit_opponent


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def client(workspace):
    with TestClient(create_app(workspace, workers=1), base_url="http://127.0.0.1:8420") as client:
        yield client


@pytest.fixture
def call(client):
    def post(route, status=200, **fields):
        answer = client.post(f"/api/{route}", json=fields)
        assert answer.status_code == status, answer.text
        return answer.json() if status == 200 else answer.json()["detail"]

    return post


def put(workspace, name, text):
    path = workspace.root / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize(
    "headers", [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}]
)
def test_other_sites_are_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/api/catalog", json={}, headers=headers).status_code == 403


@pytest.mark.parametrize("name", ["../out", "a/b", "a\\b", "C:x", "", ".", "NUL", "x" * 61])
def test_a_name_is_never_a_path(call, tmp_path, name):
    for overwrite in (False, True):
        assert "cannot be a name" in call(
            "script/save", 400, name=name, text="workers 5", overwrite=overwrite
        )
    assert "cannot be a name" in call("train/start", 400, name=name)
    assert [path.name for path in tmp_path.rglob("*")] == ["workspace"]


def test_nothing_outside_the_workspace_is_read_or_written(call, workspace, tmp_path):
    (tmp_path / "private.txt").write_text("workers 5")
    assert "there is no" in call("script/read", 400, side="script:../../private")
    try:
        (workspace.root / "scripts").symlink_to(tmp_path, target_is_directory=True)
    except OSError:
        pytest.skip("this account may not make links")
    assert call("catalog")["sides"]["script"] == []
    assert "leads out" in call("script/save", 400, name="private", text="", overwrite=True)
    assert (tmp_path / "private.txt").read_text() == "workers 5"


def test_an_opponent_of_another_game_can_be_browsed_and_its_game_is_not_started(call, workspace, tmp_path):
    (tmp_path / "game.py").write_text("raise AssertionError('started')")
    other = replace(
        Library(workspace).opponent("starter"), game={"name": "x", "file": str(tmp_path / "game.py")}
    )
    write_opponent(other, workspace.opponents.path("other"))
    assert call("opponent/read", name="other")["states"]
    assert "another game" in call("play/start", 400, opponent="other", level="hard", map="small")
    assert "another game" in call(
        "watch/match", 400, a="built-in:balanced", b="opponent:other", map="small", seed=0
    )


def test_an_opponent_keeps_its_faction_on_either_side(call, workspace):
    game = Skirmish(packaged("rules.toml").replace("[units.worker]", "[units.peon]"), packaged("rules.toml"))
    described = {"name": "skirmish", "engine": "skirmish", "setup": game.describe()}
    write_opponent(
        replace(Library(workspace).opponent("starter"), game=described), workspace.opponents.path("orc")
    )
    put(workspace, "maps/mine.map", packaged("open.map"))
    views = [
        call("play/start", opponent="orc", level="hard", map="mine"),
        call("watch/match", a="built-in:balanced", b="opponent:orc", map="mine", seed=0),
    ]
    for view in views:
        workers = [view["scene"]["sides"][side]["kinds"][0] for side in "ab"]
        assert [(kind["name"], kind["role"]) for kind in workers] == [
            ("worker", "worker"),
            ("peon", "worker"),
        ]


def test_a_paper_opponent_plays_at_full_strength(call, workspace):
    write_opponent(
        replace(Library(workspace).opponent("starter"), method="paper"), workspace.opponents.path("old")
    )
    assert call("play/start", opponent="old", level="easy", map="small")["level"] == "hard"


def test_saving_never_replaces_another_script(call):
    call("script/save", name="Rush", text="workers 5", overwrite=False)
    assert "taken" in call("script/save", 400, name="rush", text="workers 6", overwrite=False)
    call("script/save", name="Rush", text="workers 7", overwrite=True)
    assert call("script/read", side="script:Rush") == "workers 7"


def test_text_that_no_file_can_hold_is_refused(client):
    body = rb'{"name": "a", "text": "\ud800", "overwrite": false}'
    answer = client.post("/api/script/save", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 400


def test_a_pinned_tactic_is_played_and_the_last_one_cannot_be_banned(call):
    *others, last = call("opponent/read", name="starter")["states"][0]["tactics"]
    call("opponent/mark", name="starter", tactic=last["id"], mark="pin")
    replay = call("watch/match", a="opponent:starter", b="built-in:balanced", map="small", seed=1)
    assert replay["scripts"]["a"][: len(last["genes"])] == last["genes"]
    for tactic in others:
        call("opponent/mark", name="starter", tactic=tactic["id"], mark="ban")
    assert "last tactic" in call("opponent/mark", 400, name="starter", tactic=last["id"], mark="ban")


def test_the_bundled_opponent_fits_the_packaged_rules(workspace):
    assert len(fit_opponent(Library(workspace).opponent("starter"), Skirmish().info.rules).plans) > 5


def test_a_run_finishes_goes_on_and_keeps_its_name(call, workspace):
    def finished(**settings):
        call("train/start", name="mine", against=["built-in:soldier-rush"], **settings)
        while (run := call("train/look", name="mine"))["state"] == "running":
            time.sleep(0.05)
        assert run["state"] == "finished", run["message"]
        return run["points"]

    def tactics():
        return {
            tactic["id"]: tactic["mark"]
            for tactic in call("opponent/read", name="mine")["states"][0]["tactics"]
        }

    first, pinned = finished(budget=100), tactics()
    for tactic in pinned:
        call("opponent/mark", name="mine", tactic=tactic, mark="pin")
    more = finished(budget=300)
    assert {mark for tactic, mark in tactics().items() if tactic in pinned} == {"pin"}
    assert more[: len(first)] == first
    assert more[-1]["matches"] > 100 >= first[-1]["matches"]
    assert list(more[-1]["won"]) == ["soldier-rush"]
    assert (workspace.root / "opponents" / "mine" / "report.html").is_file()
    assert "taken" in call("train/start", 400, name="mine", map="large")
    assert "budget" in call("train/start", 400, name="other", budget=0)


def test_a_mission_of_ones_own_takes_faulty_plans_and_pop_ups(call, workspace):
    mission = """size = [40, 40, 1]
        distance_cost = 0.1
        effectiveness = { rocket = { depot = 0.5 } }
        platforms = [{ name = "b", kind = "glider", at = [2, 20, 0], value = 100, assets = ["rocket"] }]
        targets = [{ name = "t", kind = "depot", at = [38, 20, 0], value = 100 }]
        terrain = [{ low = [1, 30, 0], high = [3, 31, 0] }]"""
    put(workspace, "missions/own.toml", mission)

    def plan(*middle, strikes=()):
        return {"platforms": [{"name": "b", "route": [[2, 20, 0], *middle, [2, 20, 0]], "strikes": strikes}]}

    straight = plan([38, 20, 0], strikes=[{"asset": 0, "target": "t", "waypoint": 1}])
    assert call("teach/score", mission="own", plan=straight)["fitness"] == pytest.approx(50 - 7.2)
    assert "terrain" in call("teach/score", mission="own", plan=plan([2, 38, 0]))["fault"]
    name = call("teach/save", mission="own", plan=straight)
    assert json.loads((workspace.root / "plans" / "own" / f"{name}.json").read_text()) == straight
    flight = call("teach/fly", mission="own", style=None, popups=[{"at": [20, 20], "appears": 5}])
    assert [(stage["time"], stage["popups"]) for stage in flight["stages"]] == [(0, []), (5, ["pop-up 1"])]
    assert flight["fitness"] > flight["without_replanning"]


def test_the_command_refuses_a_workspace_that_it_cannot_have(cli, workspace, tmp_path):
    (tmp_path / "file").write_text("")
    options = ("studio", "--no-browser", "--port", 0, "--workspace")
    assert cli(*options, tmp_path / "file").status == 2
    with FileLock(workspace.lock):
        outcome = cli(*options, workspace.root)
    assert (outcome.status, "another studio" in outcome.err) == (2, True)
