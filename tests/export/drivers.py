"""Makes one list of calls on each run-time, so that their answers can be compared.

A call is a list: ["load", opponent], ["begin", profile, options], ["again", options] (begin from the
run-time's own saved profile), ["choose", state, seen, scores], ["reward", value], ["finish", outcome, scores]
or ["save"]. A call that raises the run-time's own error answers "refused".
"""

import json
import subprocess
from importlib import import_module
from pathlib import Path

from sparmate import runtime
from sparmate.base.errors import InputError
from sparmate.export import csharp, lua
from sparmate.export.data import exact_json, format_data

LUAS = ("lua51", "lua52", "lua53", "lua54", "luajit21")
REFUSED = "refused"
TOLERANCE = 1e-9

# Runs a chunk as a strict game would: with a few pure functions, and no other global to read or set.
_SANDBOX = b"""
local allowed = {}
for name in ("error ipairs pairs type tostring tonumber getmetatable setmetatable string table math"):gmatch("%S+") do
  allowed[name] = _G[name]
end
local env = setmetatable({}, {
  __index = function(_, name) return allowed[name] or error("reads the global " .. name) end,
  __newindex = function(_, name) error("sets the global " .. name) end,
})
return function(source)
  if setfenv then return setfenv(assert(loadstring(source)), env)() end
  return assert(load(source, "chunk", "t", env))()
end
"""


class Driver:
    def run(self, calls):
        return [self.answer(call) for call in calls]


class PythonDriver(Driver):
    def answer(self, call):
        try:
            return getattr(self, call[0])(*call[1:])
        except InputError:
            return REFUSED

    def load(self, opponent):
        self.opponent = runtime.load(opponent)
        return opponent.start

    def begin(self, profile, options):
        self.game = self.opponent.begin(profile, **options)

    def again(self, options):
        self.game = self.opponent.begin(self.game.profile.copy(), **options)

    def choose(self, state, seen, scores):
        choice = self.game.choose(state, seen, scores)
        return [
            choice.tactic,
            [[str(g), g.verb, list(map(list, g.items))] for g in choice.genes],
            choice.next,
        ]

    def reward(self, value):
        self.game.reward(value)

    def finish(self, outcome, scores):
        return self.game.finish(outcome, scores)

    def save(self):
        return json.loads(self.game.save())


class LuaDriver(Driver):
    def __init__(self, version):
        self.module = import_module(f"lupa.{version}")
        self.lua = self.module.LuaRuntime(encoding=None)
        self.execute = self.lua.execute(_SANDBOX)

    def answer(self, call):
        arguments = call[1:] if call[0] == "load" else map(self.to_lua, call[1:])
        try:
            return getattr(self, call[0])(*arguments)
        except self.module.LuaError as error:
            if "sparmate: " not in str(error):
                raise
            return REFUSED

    def to_lua(self, value):
        if isinstance(value, dict):
            return self.lua.table_from({self.to_lua(key): self.to_lua(inner) for key, inner in value.items()})
        if isinstance(value, list):
            return self.lua.table_from(value)
        return value.encode(errors="surrogatepass") if isinstance(value, str) else value

    def load(self, opponent):
        files = lua.bundle(opponent).files
        module, data = (self.execute(files[name].encode("ascii")) for name in files)
        self.opponent = module[b"load"](data)
        return _text(self.opponent[b"start"])

    def begin(self, profile, options):
        self.game = self.opponent[b"begin"](self.opponent, profile, options)

    def again(self, options):
        self.begin(self._call(b"save"), options)

    def choose(self, state, seen, scores):
        choice = self._call(b"choose", state, seen, scores)
        genes = [
            [
                _text(g[b"text"]),
                _text(g[b"verb"]),
                [[_text(i[b"name"]), i[b"number"]] for i in g[b"items"].values()],
            ]
            for g in choice[b"genes"].values()
        ]
        return [_text(choice[b"tactic"]), genes, _text(choice[b"next"])]

    def reward(self, value):
        self._call(b"reward", value)

    def finish(self, outcome, scores):
        return self._call(b"finish", outcome, scores)

    def save(self):
        return json.loads(self._call(b"save").decode("ascii"))

    def _call(self, name, *arguments):
        return self.game[name](self.game, *arguments)


class CSharpDriver:
    def __init__(self, folder, opponent):
        source, self.program = folder / "Sparmate.cs", folder / "driver.exe"
        source.write_text(csharp.bundle(opponent).files[source.name], encoding="ascii")
        compile_csharp(self.program, source, Path(__file__).with_name("Driver.cs"))

    def run(self, calls):
        calls = [["load", format_data(call[1])] if call[0] == "load" else call for call in calls]
        lines = "".join(exact_json(_without_nan(call)) + "\n" for call in calls)
        done = subprocess.run(["mono", self.program], input=lines, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]


def compile_csharp(program, *sources):
    command = ["mcs", "-langversion:6", "-warnaserror", "-optimize", f"-out:{program}", *sources]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def gap(expected, found):
    """The largest difference between the numbers of two answers; infinite if anything else differs."""
    if expected == found:
        return 0.0
    if isinstance(expected, dict) and isinstance(found, dict) and expected.keys() == found.keys():
        return max(gap(expected[key], found[key]) for key in expected)
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return max(map(gap, expected, found))
    numbers = isinstance(expected, int | float) and isinstance(found, int | float)
    return abs(expected - found) if numbers else float("inf")


def _text(value):
    return None if value is None else value.decode(errors="surrogatepass")


def _without_nan(value):
    if isinstance(value, dict):
        return {key: _without_nan(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_without_nan(inner) for inner in value]
    return None if value != value else value
