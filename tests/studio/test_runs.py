"""Training in the studio: a run goes on from where it was, and keeps what a designer has marked."""

import shutil
import time
from pathlib import Path

from browsing import ask, studio

from sparmate.runtime import read_opponent

V1_RUN = Path(__file__).parents[1] / "stored" / "v1" / "studio-run.json"
RUSH = [{"name": "built-in:soldier-rush"}]


def marks(folder):
    return {
        tactic.id: (tactic.pin, tactic.ban)
        for tactic in read_opponent(folder).states["1"]
        if tactic.pin or tactic.ban
    }


def test_a_run_finishes_goes_on_and_keeps_its_marks(call, ref, ended, workspace):
    folder = workspace.root / "opponents" / "mine"
    call("train/start", name="mine", against=RUSH, budget=100)
    first = ended("mine")
    for tactic in read_opponent(folder).states["1"]:
        call("opponent/mark", name="mine", tactic=tactic.id, mark="pin")
    pinned = marks(folder)
    call("train/go-on", run=ref("runs", "mine"))
    more = ended("mine")
    assert marks(folder) == pinned
    assert (first["state"], more["state"]) == ("finished", "finished")
    assert more["points"][: len(first["points"])] == first["points"]
    assert 200 >= more["done"] > 100 >= first["done"]
    assert list(more["points"][-1]["won"]) == ["soldier-rush"]
    assert "taken" in call("train/start", 400, name="mine")
    assert "budget" in call("train/start", 400, name="other", budget=0)


def test_marks_survive_a_studio_that_is_killed_while_it_trains(tmp_path):
    folder = tmp_path / "opponents" / "mine"

    def wait_for_another_opponent():
        known = file.read_bytes() if (file := folder / "opponent.json").exists() else None
        while not file.exists() or file.read_bytes() == known:
            time.sleep(0.05)

    with studio(tmp_path) as url:
        ask(url, "train/start", name="mine", budget=20_000)
        wait_for_another_opponent()
        ask(url, "train/stop", kind="run", name="mine")
        for tactic, mark in zip(read_opponent(folder).states["1"], ("pin", "ban"), strict=False):
            ask(url, "opponent/mark", name="mine", tactic=tactic.id, mark=mark)
        marked = marks(folder)
        ask(url, "train/go-on", run=ask(url, "catalog")["runs"][0])
        wait_for_another_opponent()
    assert sorted(marked.values()) == [(False, True), (True, False)]
    assert marks(folder) == marked


def test_a_run_that_cannot_go_on_stays_as_it_was(call, ref, ended, workspace):
    call("train/start", name="mine", against=RUSH, budget=100)
    before = ended("mine")
    record = workspace.root / "opponents/mine/run.json"
    record.write_text(record.read_text().replace('"seed": 0', '"seed": 1'))
    call("train/go-on", run=ref("runs", "mine"))
    after = ended("mine")
    assert "It could not go on" in after.pop("message")
    assert before.items() >= after.items()


def test_a_run_of_the_first_release_is_listed_with_its_curves(call, workspace):
    (folder := workspace.root / "opponents" / "old").mkdir(parents=True)
    shutil.copy(V1_RUN, folder / "studio.json")
    run = call("train/look", name="old")
    assert (run["state"], run["settings"]["against"]) == ("finished", ["script:foe"])
    assert call("catalog")["runs"][0]["won"] == run["points"][-1]["won"]["foe"]
