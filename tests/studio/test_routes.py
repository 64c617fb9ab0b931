"""The studio's answers: its guard, its workspace, and the parts that need no browser."""

import json
from dataclasses import replace

import pytest
from browsing import put
from filelock import FileLock

from sparmate.games.skirmish.game import Skirmish, packaged
from sparmate.runtime import write_opponent
from sparmate.studio.library import Library
from sparmate.training.matches.opponents import fit_opponent

SMALL, BALANCED = {"name": "small"}, {"name": "built-in:balanced"}


def put_opponent(workspace, name, **changes):
    write_opponent(replace(Library(workspace).latest("starter"), **changes), workspace.opponents.path(name))
    return {"name": name, "version": workspace.opponents.version(name)}


def as_side(opponent):
    return opponent | {"name": f"opponent:{opponent['name']}"}


@pytest.mark.parametrize(
    "headers", [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}]
)
def test_other_sites_are_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/api/catalog", json={}, headers=headers).status_code == 403


@pytest.mark.parametrize("name", ["../out", "a/b", "a\\b", "C:x", "", ".", "NUL", "x" * 61])
def test_a_name_is_never_a_path(call, tmp_path, name):
    for route in ("script/save", "mission/save"):
        assert "cannot be a name" in call(route, 400, file={"name": name}, text="workers 5")
        call(route, 409, file={"name": name, "version": "1"}, text="workers 5")
    assert "cannot be a name" in call("train/start", 400, name=name)
    assert [path.name for path in tmp_path.rglob("*")] == ["workspace"]
    script = call("script/save", file={"name": "mine"}, text="workers 5")
    assert "cannot be a name" in call("rename", 400, kind="script", thing=script, name=name)
    assert "no mission" in call("delete", 400, kind="plan", thing=script, mission=name)


def test_nothing_outside_the_workspace_is_read_or_written(client, call, workspace, tmp_path):
    (tmp_path / "private.txt").write_text("workers 5")
    assert "there is no" in call("script/read", 400, file={"name": "script:../../private"})
    put(tmp_path, "elsewhere/run/report.html", "private")
    try:
        (workspace.root / "scripts").symlink_to(tmp_path, target_is_directory=True)
        (workspace.root / "opponents").symlink_to(tmp_path / "elsewhere", target_is_directory=True)
    except OSError:
        pytest.skip("this account may not make links")
    assert call("catalog")["sides"]["script"] == []
    assert "leads out" in call("script/save", 400, file={"name": "private"}, text="")
    assert (tmp_path / "private.txt").read_text() == "workers 5"
    assert client.get("/opponents/run/report.html").status_code == 404


def test_a_report_is_served_without_the_studios_origin(client, workspace):
    put(workspace.root, "opponents/run/report.html", "<h1>Report</h1>")
    assert "sandbox" in client.get("/opponents/run/report.html").headers["content-security-policy"]


def test_no_file_that_a_page_can_write_is_taken_for_a_game(call, workspace):
    text = 'command = ["python", "game.py"]'
    saved = call("mission/save", file={"name": "game"}, text=text)
    put(workspace.root, "pyproject.toml", "[project]")
    put(workspace.root, "mine/game.toml", text)
    assert "no game file" in call("train/game", 400, game=saved | {"name": "missions/game.toml"})
    call("delete", kind="mission", thing=saved)
    assert [item["name"] for item in call("catalog")["gameFiles"]] == ["mine/game.toml"]


def test_an_opponent_of_another_game_can_be_browsed_and_its_game_is_not_started(call, workspace, tmp_path):
    (tmp_path / "game.py").write_text("raise AssertionError('started')")
    other = put_opponent(workspace, "other", game={"name": "x", "file": str(tmp_path / "game.py")})
    assert call("opponent/read", opponent=other)["states"]
    assert "another game" in call("play/start", 400, opponent=other, level="hard", map=SMALL)
    assert "another game" in call("watch/match", 400, a=BALANCED, b=as_side(other), map=SMALL, seed=0)


def test_an_opponent_keeps_its_faction_on_either_side(call, ref, workspace):
    game = Skirmish(packaged("rules.toml").replace("[units.worker]", "[units.peon]"), packaged("rules.toml"))
    described = {"name": "skirmish", "engine": "skirmish", "setup": game.describe()}
    plans = {
        name: replace(plan, reactions=()) for name, plan in Library(workspace).latest("starter").plans.items()
    }
    orc = put_opponent(workspace, "orc", game=described, plans=plans)
    put(workspace.root, "maps/mine.map", packaged("open.map"))
    views = [
        call("play/start", opponent=orc, level="hard", map=ref("maps", "mine")),
        call("watch/match", a=BALANCED, b=as_side(orc), map=ref("maps", "mine"), seed=0),
    ]
    for view in views:
        workers = [view["scene"]["sides"][side]["kinds"][0] for side in "ab"]
        assert [(kind["name"], kind["role"]) for kind in workers] == [
            ("worker", "worker"),
            ("peon", "worker"),
        ]


def test_a_paper_opponent_plays_at_full_strength(call, workspace):
    old = put_opponent(workspace, "old", method="paper")
    assert call("play/start", opponent=old, level="easy", map=SMALL)["level"] == "hard"


def test_a_request_for_another_version_is_refused(call, workspace):
    old = call("script/save", file={"name": "Rush"}, text="workers 5")
    assert "taken" in call("script/save", 400, file={"name": "rush"}, text="workers 6")
    stamp = call("catalog")["stamp"]
    assert call("catalog", known=stamp) is None
    call("script/save", file=old, text="workers 17")
    assert call("catalog", known=stamp)["stamp"] != stamp
    side = old | {"name": "script:Rush"}
    for route, fields in {
        "script/save": {"file": old, "text": ""},
        "script/read": {"file": side},
        "watch/match": {"a": side, "b": BALANCED, "map": SMALL, "seed": 0},
        "train/start": {"name": "run", "against": [side]},
        "rename": {"kind": "script", "thing": old, "name": "other"},
        "delete": {"kind": "script", "thing": old},
    }.items():
        assert "has changed" in call(route, 409, **fields)
    assert (workspace.root / "scripts/Rush.txt").read_text() == "workers 17"


def test_a_thing_takes_its_files_along_and_replaces_no_other(call, ref, workspace):
    mine = put_opponent(workspace, "mine")
    put(workspace.root, "profiles/mine.json", "{}")
    put(workspace.root, "opponents/notes/ideas.txt", "")
    for name in ("starter", "notes"):
        assert "taken" in call("rename", 400, kind="opponent", thing=mine, name=name)
    call("rename", kind="opponent", thing=mine, name="Mine")
    assert (workspace.opponents.names(), workspace.profiles.names()) == (["Mine"], ["Mine"])
    mission = call("mission/save", file={"name": "old"}, text="")
    put(workspace.root, "plans/old/first.json", "{}")
    call("rename", kind="mission", thing=mission, name="new")
    assert [(plan["mission"], plan["name"]) for plan in call("catalog")["plans"]] == [("new", "first")]
    trash = workspace.root / call("delete", kind="mission", thing=ref("missions", "new"))
    assert sorted(path.name for path in trash.rglob("*.*")) == ["first.json", "new.toml"]


def test_text_that_no_file_can_hold_is_refused(client):
    for body in (
        rb'{"file": {"name": "a"}, "text": "\ud800"}',
        rb'{"file": {"name": "\ud800"}, "text": "a"}',
    ):
        answer = client.post("/api/script/save", content=body, headers={"Content-Type": "application/json"})
        assert answer.status_code == 400


def test_a_pinned_tactic_is_played_and_the_last_one_cannot_be_banned(call, ref):
    *others, last = call("opponent/read", opponent={"name": "starter"})["states"][0]["tactics"]
    call("opponent/mark", name="starter", tactic=last["id"], mark="pin")
    replay = call("watch/match", a=as_side(ref("opponent", "starter")), b=BALANCED, map=SMALL, seed=1)
    assert replay["scripts"]["a"][: len(last["genes"])] == last["genes"]
    for tactic in others:
        call("opponent/mark", name="starter", tactic=tactic["id"], mark="ban")
    assert "last tactic" in call("opponent/mark", 400, name="starter", tactic=last["id"], mark="ban")


def test_the_bundled_opponent_fits_the_packaged_rules(workspace):
    assert len(fit_opponent(Library(workspace).latest("starter"), Skirmish().info.rules).plans) > 5


def test_a_mission_of_ones_own_takes_faulty_plans_and_pop_ups(call, ref, workspace):
    mission = """size = [40, 40, 1]
        distance_cost = 0.1
        effectiveness = { rocket = { depot = 0.5 } }
        platforms = [{ name = "b", kind = "glider", at = [2, 20, 0], value = 100, assets = ["rocket"] }]
        targets = [{ name = "t", kind = "depot", at = [38, 20, 0], value = 100 }]
        terrain = [{ low = [1, 30, 0], high = [3, 31, 0] }]"""
    put(workspace.root, "missions/own.toml", mission)
    own = ref("missions", "own")

    def plan(*middle, strikes=()):
        return {"platforms": [{"name": "b", "route": [[2, 20, 0], *middle, [2, 20, 0]], "strikes": strikes}]}

    straight = plan([38, 20, 0], strikes=[{"asset": 0, "target": "t", "waypoint": 1}])
    assert call("teach/score", mission=own, plan=straight)["fitness"] == pytest.approx(50 - 7.2)
    assert "terrain" in call("teach/score", mission=own, plan=plan([2, 38, 0]))["fault"]
    call("teach/save", saved={"mission": own, "plan": {"name": "straight"}}, plan=straight)
    assert json.loads((workspace.root / "plans" / "own" / "straight.json").read_text()) == straight
    flight = call("teach/fly", mission=own, style=None, popups=[{"at": [20, 20], "appears": 5}])
    assert [(stage["time"], stage["popups"]) for stage in flight["stages"]] == [(0, []), (5, ["pop-up 1"])]
    assert flight["fitness"] > flight["without_replanning"]


def test_the_command_refuses_a_workspace_that_it_cannot_have(cli, workspace, tmp_path):
    (tmp_path / "file").write_text("")
    options = ("studio", "--no-browser", "--port", 0, "--workspace")
    assert cli(*options, tmp_path / "file").status == 2
    with FileLock(workspace.lock):
        outcome = cli(*options, workspace.root)
    assert (outcome.status, "another studio" in outcome.err) == (2, True)
