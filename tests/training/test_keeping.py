"""Nothing is lost and nothing is stale, whatever happens between two `train` commands."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from manual import Page
from toys import Hands

from sparmate.adapt.opponent import Opponent, Plan, Tactic
from sparmate.adapt.opponent_file import format_opponent
from sparmate.api.matches import match
from sparmate.api.training import train
from sparmate.base.errors import InputError, SparmateError
from sparmate.games.protocol import Bot, GameInfo, Result
from sparmate.runs import folder as folders
from sparmate.runtime import read_opponent
from sparmate.training.keeping import succession
from sparmate.training.keeping.edits import all_tactics, find_edits, with_edits, words_of

DUEL = Path(__file__).parents[2] / "examples" / "duel"


@pytest.fixture(autouse=True)
def plain_report(monkeypatch):
    """The charts take most of a small run's time."""

    def write(findings, path):
        path.write_text(f"{findings.matches} matches")

    monkeypatch.setattr("sparmate.api.training._write_report", write)


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(".")]
    return {path.relative_to(folder): path.read_bytes() for path in files}


def stopping_at(matches):
    def stop(task, done, total):
        if done >= matches:
            raise KeyboardInterrupt

    return stop


def hands(out, budget=None, **options):
    return train(game=options.pop("game", Hands()), budget=budget, out=out, workers=1, **options)


@pytest.fixture
def duel(tmp_path):
    folder = shutil.copytree(DUEL, tmp_path / "duel")

    def run(budget):
        return train(game=folder / "game.toml", budget=budget, out=folder / "run", workers=1)

    run.folder = folder
    return run


def test_an_edited_engine_starts_a_new_run_from_the_old_ones_scripts(duel, caplog):
    run = duel(200).folder
    before, scripts = contents(run), json.loads((run / "cases.json").read_text())["cases"]
    (duel.folder / "engine.log").write_text("a log is no source")
    assert duel(200).matches_reused > 150
    with (duel.folder / "duel.py").open("a") as file:
        file.write("# Whatever the change is.\n")
    again = duel(210)
    assert again.matches_reused == 0
    assert "has changed (duel.py)" in caplog.text and str(again.earlier) in caplog.text
    assert contents(again.earlier).keys() == before.keys()
    assert contents(again.earlier)[Path("opponent.json")] == before[Path("opponent.json")]
    assert json.loads((run / "run.json").read_text())["inherited"][0] == "\n".join(scripts[0]["meaning"])


def test_a_finished_run_is_not_reported_for_an_engine_that_no_longer_starts(duel):
    duel(40)
    (duel.folder / "duel.py").write_text("raise SystemExit('broken')")
    with pytest.raises(SparmateError, match="broken"):
        duel(40)
    shutil.copy(DUEL / "duel.py", duel.folder)
    assert duel(40).earlier is None
    assert [path.name for path in duel.folder.glob("run/earlier-*")] == ["earlier-1"]


class Moody(Hands):
    """A change that no file shows, and that touches one bot on one map."""

    info = GameInfo(name="hands", rules=Hands.info.rules, bots=("rocky", "other"), maps=("x", "y"), batch=64)

    def play(self, matches):
        results = zip(matches, super().play(matches), strict=True)
        return [Result(None) if (m.b, m.map) == (Bot(os.environ["MOOD"]), "y") else r for m, r in results]


def test_a_change_that_no_file_shows_is_found_by_playing_again(tmp_path, monkeypatch):
    monkeypatch.setenv("MOOD", "")
    hands(tmp_path, 300, game=Moody(), map=["x", "y"])
    assert hands(tmp_path, 300, game=Moody(), map=["x", "y"]).earlier is None
    monkeypatch.setenv("MOOD", "other")
    assert hands(tmp_path, 300, game=Moody(), map=["x", "y"]).earlier == tmp_path / "earlier-1"


def test_a_stopped_match_does_not_mix_two_versions(monkeypatch, tmp_path):
    monkeypatch.setenv("SPARMATE_CACHE", str(tmp_path))
    monkeypatch.setenv("MOOD", "")
    options = {"game": Moody(), "games": 200, "map": "y", "workers": 1}
    with pytest.raises(KeyboardInterrupt):
        match("rocky", "other", progress=stopping_at(100), **options)
    monkeypatch.setenv("MOOD", "other")
    assert match("rocky", "other", **options).wins(None) == 200


def test_a_change_of_the_search_is_noticed_and_the_opponent_stays_until_it_is_overtaken(
    tmp_path, monkeypatch
):
    before = hands(tmp_path, 600).opponent.read_bytes()
    monkeypatch.setattr(succession, "_SEARCH", succession._SEARCH[1:])
    assert hands(tmp_path, 50).earlier is None
    with pytest.raises(KeyboardInterrupt):
        hands(tmp_path, 900, progress=stopping_at(400))
    assert (tmp_path / "opponent.json").read_bytes() == before
    assert (tmp_path / "earlier-1" / "opponent.json").read_bytes() == before
    assert hands(tmp_path).matches > 800


@pytest.mark.parametrize("step", [0, 3, 5, 6])
def test_a_kill_while_a_run_is_set_aside_loses_nothing(tmp_path, monkeypatch, step):
    class Second(Hands):
        version = 2

    def move(source, target):
        if next(moves) == step:
            raise KeyboardInterrupt
        source.replace(target)

    hands(tmp_path, 60)
    before, moves = contents(tmp_path), iter(range(99))
    monkeypatch.setattr(folders, "move", move)
    with pytest.raises(KeyboardInterrupt):
        hands(tmp_path, game=Second())
    assert hands(tmp_path, game=Second()).matches_reused == 0
    assert contents(tmp_path / "earlier-1") == before and not (tmp_path / "earlier-2").exists()


@pytest.mark.parametrize(
    "name", ["matches.csv.zst", "opponent.json", "report.html", "cases.json", "scripts/*"]
)
@pytest.mark.parametrize("cut", [False, True])
def test_a_missing_or_damaged_output_is_written_again(tmp_path, name, cut):
    hands(tmp_path, 400)
    before, file = contents(tmp_path), next(tmp_path.glob(name))
    if cut:
        file.write_bytes(b"" if file.suffix == ".txt" else file.read_bytes()[:8])
    else:
        file.unlink()
    run = hands(tmp_path, 30)
    assert run.matches_reused == run.matches > 300
    del before[Path("journal.sqlite")]
    assert contents(tmp_path).items() >= before.items()


def test_a_smaller_budget_never_makes_a_stopped_run_less_trained(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        hands(tmp_path, 5000, progress=stopping_at(1000))
    reached = json.loads((tmp_path / "run.json").read_text())["trained"]
    assert 500 < reached <= hands(tmp_path, 30).matches < 1200


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE packed SET piece = 'junk' WHERE id % 7 = 3",
        "UPDATE packed SET keys = NULL WHERE id % 7 = 3",
        "DELETE FROM packed WHERE id % 7 = 3",
        "UPDATE entries SET value = '[1, '",
    ],
)
def test_damaged_rows_of_the_journal_are_reported_and_played_again(tmp_path, caplog, damage):
    whole = hands(tmp_path / "whole", 300).opponent.read_bytes()
    hands(tmp_path / "run", 200)
    with closing(sqlite3.connect(tmp_path / "run" / "journal.sqlite")) as database, database:
        database.execute(damage)
    assert hands(tmp_path / "run", 300).opponent.read_bytes() == whole
    assert "damaged rows" in caplog.text


def edited(run):
    """Pins the last opening, bans the first finish, and adds a finish that no search would keep."""
    data = json.loads(run.opponent.read_text())
    pinned, banned = data["states"]["opening"][-1], data["states"]["finish"][0]
    pinned["pin"] = banned["ban"] = True
    data["states"]["finish"].append({"genes": ["effort 20", "effort 0"]})
    run.opponent.write_text(json.dumps(data))
    opponent = read_opponent(run.opponent)
    chains = {name: [tactic.id for tactic in opponent.chains.get(name, ())] for name in pinned["plans"]}

    def check():
        now = read_opponent(run.opponent)
        assert [list(t.genes) for t in all_tactics(now) if t.pin] == [pinned["genes"]]
        assert [list(t.genes) for t in all_tactics(now) if t.ban] == [banned["genes"]]
        assert ("effort 20", "effort 0") in [tactic.genes for tactic in now.tactics]
        assert {name: [tactic.id for tactic in now.chains[name]] for name in chains} == chains

    return check


@pytest.mark.parametrize("method", ["default", "paper"])
def test_pins_bans_and_own_tactics_are_in_every_opponent_that_is_written(tmp_path, method):
    check = edited(hands(tmp_path / "whole", 600, method=method))
    hands(tmp_path / "whole", 2000, method=method, on_round=lambda _: check())
    check = edited(hands(tmp_path / "stopped", 600, method=method))
    for stop in (700, 1200, 1900):
        with pytest.raises(KeyboardInterrupt):
            hands(tmp_path / "stopped", 2000, method=method, progress=stopping_at(stop))
        check()
    final = hands(tmp_path / "stopped", method=method).opponent
    assert final.read_bytes() == (tmp_path / "whole" / "opponent.json").read_bytes()


def test_edits_outlast_a_lost_file_and_a_new_version_of_the_game(tmp_path):
    class Second(Hands):
        version = 2

    check = edited(hands(tmp_path, 300))
    hands(tmp_path, 400).opponent.write_text("{")
    hands(tmp_path)
    check()
    assert hands(tmp_path, game=Second()).earlier
    check()


def test_a_freed_tactic_is_the_runs_again(tmp_path):
    run = hands(tmp_path / "run", 100)
    run.opponent.write_text(run.opponent.read_text().replace('"genes"', '"pin": true, "genes"'))
    hands(run.folder, 300)
    run.opponent.write_text(run.opponent.read_text().replace('"pin": true', '"pin": false'))
    assert (
        hands(run.folder, 900).opponent.read_bytes() == hands(tmp_path / "plain", 900).opponent.read_bytes()
    )


def test_a_slip_in_the_opponent_is_refused_before_it_could_be_lost(tmp_path):
    run = hands(tmp_path, 50)
    run.opponent.write_text(text := run.opponent.read_text().replace('"genes"', '"pinn": true, "genes"', 1))
    with pytest.raises(InputError, match="pinn"):
        hands(tmp_path, 100)
    assert run.opponent.read_text() == text


def test_a_pinned_tactics_plan_keeps_its_reactions_and_its_name():
    def opponent(reaction, pin=False):
        tactic = Tactic("1", ("attack soldier 4",), pin=pin, plans=("rush",))
        return Opponent(states={"1": (tactic,)}, plans={"rush": Plan(reactions=(reaction,))})

    old, new = "when time > 60: hold", "when time > 90: hold"
    edits = find_edits(opponent(old, pin=True), words_of(opponent(old)), {})
    merged = with_edits(opponent(new), edits)
    assert {name: merged.script(name)[-1] for name in merged.chains} == {"rush": old, "rush-2": new}
    assert merged.tactics[0].pin


def test_a_run_of_the_first_release_hands_on_its_marks_and_its_designers_tactics(tmp_path):
    run = hands(tmp_path, 600)
    check = edited(run)
    record = json.loads((tmp_path / "run.json").read_text())
    first = {key: record[key] for key in ("format", "settings", "budget", "summary")} | {"version": 1}
    (tmp_path / "run.json").write_text(json.dumps(first))
    assert hands(tmp_path, 700).earlier
    check()


def test_an_opponent_saved_as_ansi_hands_its_accents_on_to_the_next_run(tmp_path):
    states = {"1": (Tactic("1", ("attack jäger 4",), plans=("push",)),)}
    written = json.loads(format_opponent(Opponent(states=states, plans={"push": Plan()})))
    text = json.dumps(written, ensure_ascii=False)
    (tmp_path / "opponent.json").write_bytes(text.encode("cp1252"))
    assert succession._scripts(folders.RunFolder(tmp_path, record=None)) == ["attack jäger 4"]


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = Page("runs.md")
    page.run_commands(train="--budget 30", match="--games 2")
    columns = re.findall(r"`(\w+)`", page.path.read_text(encoding="utf-8"))
    assert set(page.run_python()["matches"].columns) <= set(columns)
