"""Every exported run-time gives the Python run-time's answers, in its real host."""

import json
import locale
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from random import Random

import pytest
from export import conformance
from export.hosts import LUAS, NEEDS, REFUSED, LuaHost, Package, exported, gap, run
from export.vectors import HOSTILE, Vector, damaged, parsed, reactive_sample, sample, sample_data
from hypothesis import given
from hypothesis import strategies as st

import sparmate
from sparmate.export import lua

LANGUAGES = ["lua51", "csharp", "node", "godot"]
TOLERANCE = 1e-12  # from the shortest spelling of a number in a profile, Mono may read the last bit wrong

stored = cache(conformance.stored)


def check(host, calls, answers):
    for call, expected, found in zip(calls, answers, host.run(calls), strict=True):
        assert gap(expected, found) <= TOLERANCE, (call, expected, found)


def test_the_stored_vectors_are_pythons_answers():
    fresh = conformance.generated() == conformance.FILE.read_text(encoding="utf-8")
    assert fresh, "if the change of answers is meant, run `python tests/export/conformance.py`"


def test_the_stored_vectors(host):
    _, calls, answers = zip(*stored(), strict=True)
    check(host, calls, answers)


def test_a_change_to_the_learner_reaches_every_language(need, tmp_path):
    for found in NEEDS.values():
        need(*found)
    copy = shutil.copytree(Path(sparmate.__file__).parent, tmp_path / "sparmate")
    learner = copy / "adapt" / "core" / "dynamic_scripting.py"
    learner.write_text(learner.read_text(encoding="utf-8").replace("0.7 *", "0.6 *", 1), encoding="utf-8")
    program = f"""
import json, pathlib
from export.hosts import make_host
from export.vectors import Vector, sample
vector = Vector(sample("paper")).play(10, saves=10)
found = [make_host(name, pathlib.Path(name).resolve()).run(vector.calls) for name in {[*LANGUAGES, "python-file"]}]
print(json.dumps([vector.answers, *found]))"""
    path = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[1])])
    changed, *found = json.loads(
        run(sys.executable, "-c", program, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}).stdout
    )
    assert changed != Vector(sample("paper")).play(10, saves=10).answers
    assert found == [changed] * 5


@pytest.mark.parametrize("host", LANGUAGES, indirect=True)
def test_numbers_pass_through_the_data_and_a_profile_to_the_last_bit(host):
    data, rng = sample_data("paper"), Random(0)
    data["states"]["1"][0]["weight"] = 3218.636892980732  # Mono misreads this spelling
    vector = Vector(parsed(data))
    for _ in range(60):
        vector.call(
            "choose", "1", None, [rng.random() * 10 ** rng.randint(-40, 15), rng.choice([0.1, 1e-5, 1e15])]
        )
    vector.call("again", {"resume": True})
    assert vector.call("save") == host.run(vector.calls)[-1]


def test_a_profile_moves_between_the_languages_in_mid_game(host_named):
    saved = expected = ""
    for turn, host in enumerate([*map(host_named, [*LANGUAGES, "lua54"]), Package()]):
        vector = Vector(sample("default"), turn, expected).play(8, saves=0)
        vector.call("again", {"map": HOSTILE})
        vector.call("choose", "1", None, [1e-7, 1e15])
        expected = json.dumps(vector.call("save"))
        vector.calls[1][1] = saved
        saved = json.dumps(host.run(vector.calls)[-1])
        assert gap(json.loads(expected), json.loads(saved)) <= TOLERANCE


@cache
def damage():
    vector = Vector(reactive_sample()).play(5)
    vector.call("again", {"win_rate": 0.4})
    vector.call("choose", "1", None, [1, 2])
    vector.call("look", {"time": 0, "their.flyer": 2})
    for text in damaged(vector.call("save")):
        if vector.call("begin", text, {"resume": True}) != REFUSED:
            vector.call("look", {"time": 5})
            vector.call("finish", "won", None, None)
    return vector


@pytest.mark.parametrize("host", LANGUAGES, indirect=True)
def test_a_damaged_profile_is_refused(host):
    assert damage().answers.count(REFUSED) > 300
    check(host, damage().calls, damage().answers)


@pytest.mark.parametrize("version", ["lua51", "lua54"])
def test_any_text_survives_lua(version):
    host = LuaHost(version)
    host.run([["load", sample("default")]])

    @given(st.text() | st.text(HOSTILE + "\0 123"))
    def survives(text):
        calls = [["begin", "", {"map": text}], ["again", {"resume": True}], ["save"]]
        assert host.run(calls)[-1]["game"]["map"] == text

    survives()


def test_lua_ignores_a_decimal_comma(need, tmp_path, monkeypatch):
    need(Path("/usr/share/i18n/locales/de_DE").exists(), "install glibc's locale sources (Debian: locales)")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "xx_XX"], check=True)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    vector, before = Vector(sample("default")).play(10, saves=10), locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "xx_XX")
    try:
        assert LuaHost("lua51").execute(b"return tostring(1 / 2)") == b"0,5"
        for version in LUAS:
            check(LuaHost(version), vector.calls, vector.answers)
    finally:
        locale.setlocale(locale.LC_NUMERIC, before)


@pytest.mark.parametrize(
    "narrowing",
    [
        "local math = setmetatable({ maxinteger = 2147483647 }, { __index = math })",
        'local function tonumber(text) return (("f"):unpack(("f"):pack(text + 0.0))) end',
    ],
    ids=["integers", "floats"],
)
def test_lua_with_32_bit_numbers_is_refused(narrowing):
    host = LuaHost("lua54")
    with pytest.raises(host.module.LuaError, match="sparmate: this Lua has 32-bit numbers"):
        host.execute(f"{narrowing}\n{exported('lua', sample('default'))['sparmate.lua']}".encode())


def test_an_embedded_opponent_is_one_expression_and_shares_no_genes():
    code = f"""
        local game = ({lua.embedded(sample("default"))}):begin()
        table.remove(game:choose("empty").genes).text = "spoilt"
        local gene = game:choose("empty").genes[1]
        return gene.text .. "; " .. gene.items[1].number"""
    assert LuaHost("lua54").execute(code.encode("ascii")) == b"attack soldier 8; 8"
