"""What commands do with awkward inputs: none is overwritten, and a user's game cannot spoil their output."""

import errno
import json

import pytest
from toys import Hands

from sparmate.api.evolving import evolve
from sparmate.games.skirmish.game import packaged
from sparmate.runs.folder import open_run
from sparmate.runs.record import new_record

GAME = """\
import numpy as np
import toys
from sparmate.games.protocol import Points, Result, Tally

class Mine(toys.Hands):
    def play(self, matches):
        {}
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "me@home").mkdir()
    for name in ("s.txt", "me@home/s.txt"):
        (tmp_path / name).write_text(packaged("balanced.txt"))
    for name in ("m.map", "me@home/m.map"):
        (tmp_path / name).write_text(packaged("open.map"))
    (tmp_path / "hand.txt").write_text("hand paper\n")


@pytest.mark.parametrize(
    "line",
    [
        "evolve --against s.txt@open --out s.txt",
        "evolve --against s.txt@m.map --out m.map",
        "evolve --against run --out run/opponent.json",
        "evolve --against balanced --cases run --out run/cases.json",
        "advise balanced --against s.txt@open --out s.txt",
        "learn s.txt@open --out s.txt",
        "match s.txt balanced --replay s.txt",
    ],
)
def test_no_output_replaces_an_input(cli, tmp_path, line):
    (tmp_path / "run").mkdir()
    for name in ("opponent.json", "cases.json"):
        (tmp_path / "run" / name).write_text("{}")
    target = tmp_path / line.split()[-1]
    before, outcome = target.read_bytes(), cli(*line.split())
    assert outcome.status == 2 and "one of the inputs" in outcome.err
    assert target.read_bytes() == before


@pytest.mark.parametrize("script", ["balanced", "s.txt", "me@home/s.txt"])
def test_both_paths_of_a_rival_may_hold_an_at_sign(cli, script):
    assert cli("match", "balanced", f"{script}@me@home/m.map", "--json").json["games"][0]["map"] == "m"


@pytest.mark.parametrize(
    ("rival", "words"),
    [
        ("me@home/none.txt", "me@home/none.txt: no such file"),
        ("balancd@open", 'did you mean "balanced"'),
        ("balanced@", 'unknown map ""'),
        ("opponent.json", "version"),
    ],
)
def test_a_bad_rival_gets_one_line(cli, tmp_path, rival, words):
    (tmp_path / "opponent.json").write_text('{\n"format": "sparmate-opponent"\n}')
    outcome = cli("match", "balanced", rival)
    assert outcome.status == 2 and words in outcome.err and outcome.err.count("\n") == 1


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("return 1 / 0", 1, 'mine.py", line 7'),
        ("raise SystemExit(0)", 1, "SystemExit"),
        ("return None", 1, "one Result for each match"),
        ("return (", 2, "SyntaxError"),
        ("pass\nimport not_there", 2, "not_there"),
    ],
)
def test_a_python_game_that_fails_is_named(cli, tmp_path, body, status, words):
    (tmp_path / "mine.py").write_text(GAME.format(body))
    outcome = cli("train", "--game", "mine.py", "--json")
    assert (outcome.status, outcome.out) == (status, "") and words in outcome.err
    assert cli("check", "mine.py").status == 2


@pytest.mark.parametrize(
    "line", ["match hand.txt rocky", "train --budget 400", "learn hand.txt --out s.json"]
)
def test_a_python_game_may_print_and_use_numpy(cli, tmp_path, line):
    tally = "Tally(Points(np.float32(1), np.int64(2)), made={'x': np.int64(1)})"
    body = (
        f"print('hello'); return [Result('a', {tally}, cycles=np.int64(3)) for _ in matches]\nprint('hello')"
    )
    (tmp_path / "mine.py").write_text(GAME.format(body))
    outcome = cli(*line.split(), "--game", "mine.py", "--json")
    assert outcome.status == 0, outcome.err
    assert json.loads(outcome.out) and "hello" in outcome.err


@pytest.mark.parametrize("budget", range(20, 60, 3))
def test_every_legal_budget_gives_a_counter(budget):
    counter = evolve("rocky", game=Hands(), budget=budget)
    assert counter.script and counter.matches <= budget


def test_scripts_of_a_smaller_budget_go_unless_they_were_edited(tmp_path):
    with open_run("run", "game", new_record(settings={})) as folder:
        folder.finish({f"scripts/{stem}.txt": stem for stem in ("kept", "old", "edited")})
        for stem in ("edited", "mine"):
            (tmp_path / "run" / "scripts" / f"{stem}.txt").write_text("4")
        folder.finish({f"scripts/{stem}.txt": stem for stem in ("kept", "new")})
    assert {path.stem for path in tmp_path.glob("run/scripts/*")} == {"kept", "new", "edited", "mine"}


def test_a_full_disk_is_named_and_damages_nothing(cli, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "style.json").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    outcome = cli("learn", "s.txt", "--out", "style.json")
    assert outcome.status == 1 and outcome.err.startswith("style.json: the disk is full")
    assert (tmp_path / "style.json").read_text() == "old"


def test_check_reads_a_replay(cli, tmp_path):
    cli("match", "soldier-rush", "knight-rush", "--replay", "game.html")
    assert cli("check", "game.html", "--json").json["kind"] == "replay"
    page = (tmp_path / "game.html").read_text(encoding="utf-8")
    for bad, words in [
        (page.replace('"version":2', '"version":99'), "upgrade"),
        (page[: page.index('"tracks"')], "cut off"),
    ]:
        (tmp_path / "game.html").write_text(bad, encoding="utf-8")
        outcome = cli("check", "game.html")
        assert outcome.status == 2 and words in outcome.err


@pytest.mark.parametrize("line", ["check s.txt", "learn s.txt --out s.json"])
def test_the_common_options_are_taken(cli, line):
    assert cli(*line.split(), "--workers", 1, "--seed", 3, "--game", "skirmish", "--json").json


def test_a_number_in_quotes_is_told_so(cli, tmp_path):
    (tmp_path / "r.toml").write_text(packaged("rules.toml").replace("gold = 5000", 'gold = "5000"', 1))
    assert 'not "5000"; write it without quotes' in cli("check", "r.toml").err
