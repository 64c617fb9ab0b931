"""The Lua and C# run-times give the Python run-time's answers."""

import json
import locale
import subprocess
from functools import cache
from pathlib import Path

import pytest
from export.drivers import LUAS, REFUSED, TOLERANCE, LuaDriver, PythonDriver, gap
from export.vectors import HOSTILE, Vector, bad_calls, damaged, parsed, sample, sample_data
from hypothesis import given
from hypothesis import strategies as st

from sparmate.adapt.opponent import Tactic
from sparmate.export import lua

both_methods = pytest.mark.parametrize("method", ["default", "paper"])


def check(port, vector):
    for call, expected, found in zip(vector.calls, vector.answers, port.run(vector.calls), strict=True):
        assert gap(expected, found) <= TOLERANCE, (call, expected, found)


@cache
def series(method, games):
    return Vector(sample(method), seed=games).play(games, saves=max(1, games // 200))


@both_methods
def test_games_of_every_kind(port, method):
    check(port, series(method, 200))


@both_methods
@pytest.mark.parametrize("port", ["luajit21", "csharp"], indirect=True)
def test_ten_thousand_games(port, method):
    vector = series(method, 10_000)
    tactics = {
        answer[0] for call, answer in zip(vector.calls, vector.answers, strict=True) if call[0] == "choose"
    }
    assert len(tactics) >= 0.8 * len(sample(method).tactics)
    check(port, vector)


def test_numbers_in_the_data_arrive_to_the_last_bit(port):
    data = sample_data("paper")
    data["states"]["1"][0]["weight"] = 3218.636892980732  # Mono misreads this spelling
    vector = Vector(parsed(data))
    assert vector.call("save") == port.run(vector.calls)[-1]


def test_a_fallback_has_an_id_and_a_state_without_genes_has_none(port):
    vector = Vector(sample("default"))
    assert vector.call("choose", "empty", None, None)[0] == Tactic("empty", ("attack soldier 8",)).id
    assert vector.call("choose", "bare", None, None) == ["", [], None]
    check(port, vector)


def test_an_observation_meets_a_condition_in_any_letter_case(port):
    vector = Vector(sample("default"))
    pinned = vector.call(
        "choose", "2", {"Knight": 1, "KNIGHT": 0, HOSTILE.strip().replace("a", "A"): 2}, None
    )
    assert [gene[0] for gene in pinned[1]] == ["attack flyer 9"]
    check(port, vector)


def test_seeds(port):
    vector = Vector(sample("default"))
    for seed in (1, -1, 2**31 - 2, 2**31, -(2**40), 2**53 - 1):
        vector.call("begin", "", {"seed": seed})
        vector.call("save")
    check(port, vector)


@both_methods
def test_a_long_game_remembers_its_latest_choices(port, method):
    vector = Vector(sample(method))
    for _ in range(70):
        vector.call("choose", HOSTILE, None, None)
    assert len(vector.call("save")["game"]["picks"]) < 70
    vector.call("finish", "won", None)
    vector.call("save")
    check(port, vector)


def test_a_profile_carries_over_to_retrained_opponents(port):
    vector = Vector(sample("default"))
    for method, plans in [("default", 9), ("default", 6), ("paper", 9), ("paper", 6), ("default", 7)]:
        vector.play(20).call("again", {})
        vector.call("choose", "1", None, None)
        saved = vector.call("save")
        vector.load(sample(method, plans))
        vector.call("begin", json.dumps(saved), {"resume": True})
        vector.call("choose", "2", None, None)
        vector.call("finish", "won", None)
        vector.call("save")
    check(port, vector)


@both_methods
def test_a_profile_moves_between_the_languages_in_mid_game(csharp, method):
    saved = expected = ""
    for turn, port in enumerate([LuaDriver("lua51"), csharp, PythonDriver(), csharp, LuaDriver("lua54")]):
        vector = Vector(sample(method), turn, expected).play(15)
        vector.call("again", {"map": HOSTILE})
        vector.call("choose", "1", None, [1e-7, 1e15])
        expected = json.dumps(vector.call("save"))
        vector.calls[1][1] = saved
        saved = json.dumps(port.run(vector.calls)[-1])
        assert gap(json.loads(expected), json.loads(saved)) <= TOLERANCE


@both_methods
def test_a_bad_call_is_refused_and_changes_nothing(port, method):
    vector = Vector(sample(method)).play(3)
    vector.call("again", {})
    vector.call("choose", "1", None, None)
    before = vector.call("save")
    assert {vector.call(*call) for call in bad_calls()} == {REFUSED}
    assert vector.call("save") == before
    vector.call("finish", "lost", None)
    late = [["finish", "lost", None], ["choose", "1", None, None], ["reward", 1], ["again", {"resume": True}]]
    assert {vector.call(*call) for call in late} == {REFUSED}
    assert (vector.call("again", {"level": "easy"}) == REFUSED) == (method == "paper")
    check(port, vector)


@cache
def damage():
    vector = Vector(sample("default")).play(5)
    vector.call("again", {"win_rate": 0.4})
    vector.call("choose", "1", None, [1, 2])
    for text in damaged(vector.call("save")):
        if vector.call("begin", text, {"resume": True}) != REFUSED:
            vector.call("finish", "won", None)
            vector.call("save")
    return vector


def test_a_damaged_profile_is_refused(port):
    assert damage().answers.count(REFUSED) > 300
    check(port, damage())


def test_a_profile_may_be_laid_out_afresh(port):
    vector = Vector(sample("default"))
    vector.call("again", {"map": HOSTILE + "/\t"})
    saved = vector.call("save")
    laid_out = json.dumps(saved, indent=2, sort_keys=True, ensure_ascii=False).replace("/", "\\/")
    vector.call("begin", laid_out.replace("\n", "\r\n") + "\n", {"resume": True})
    assert vector.call("save") == saved
    check(port, vector)


@pytest.mark.parametrize("version", LUAS)
def test_any_text_survives_lua(version):
    port = LuaDriver(version)
    port.load(sample("default"))

    @given(st.text() | st.text(HOSTILE + "123"))
    def survives(text):
        calls = [["begin", "", {"map": text}], ["again", {"resume": True}], ["save"]]
        assert port.run(calls)[-1]["game"]["map"] == text

    survives()


def test_lua_ignores_a_decimal_comma(need, tmp_path, monkeypatch):
    need(Path("/usr/share/i18n/locales/de_DE").exists(), "install glibc's locale sources (Debian: locales)")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "xx_XX"], check=True)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    before = locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "xx_XX")
    try:
        assert LuaDriver("lua51").execute(b"return tostring(1 / 2)") == b"0,5"
        for version in LUAS:
            check(LuaDriver(version), series("default", 20))
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)


def test_an_embedded_opponent_is_one_expression_and_shares_no_genes():
    code = f"""
        local game = ({lua.embedded(sample("default"))}):begin()
        table.remove(game:choose("empty").genes).text = "spoilt"
        return game:choose("empty").genes[1].text"""
    assert LuaDriver("lua51").execute(code.encode("ascii")) == b"attack soldier 8"
