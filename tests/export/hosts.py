"""Makes one list of calls on each exported run-time, in its real host, so that the answers can be compared.

A call is a list: ["load", opponent], ["begin", profile, options], ["again", options] (begin from the run-time's own
saved profile), or the name of one of a game's methods and all its arguments. JSON has no NaN, so the text "NaN"
stands for it. A call that raises the run-time's own error answers "refused". A gene is answered by its line.
"""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

from sparmate import runtime
from sparmate.adapt.compile import gene_data
from sparmate.export.data import exact_json
from sparmate.scripts.genes import split_gene

LUAS = ("lua51", "lua52", "lua53", "lua54", "luajit21")
HOSTS = (*LUAS, "csharp", "node", "godot", "python-file")
REFUSED = "refused"
DRIVERS = Path(__file__).with_name("drivers")
GODOT = os.environ.get("GODOT") or shutil.which("godot3-server")

# The programs that a host needs, and how to get them.
NEEDS = {
    "csharp": (shutil.which("mcs") and shutil.which("mono"), "install Mono (Debian: mono-mcs)"),
    "node": (shutil.which("node"), "install Node (Debian: nodejs)"),
    "godot": (GODOT, "install Godot (Debian: godot3-server), or put its path in GODOT"),
}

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

_exports = {}


def make_host(name, folder):
    """`folder` is for the host's files."""
    if name in LUAS:
        return LuaHost(name)
    return {"csharp": CSharpHost, "node": NodeHost, "godot": GodotHost, "python-file": PythonFileHost}[name](
        folder
    )


def exported(target, opponent):
    key = target, runtime.format_opponent(opponent)
    if key not in _exports:
        _exports[key] = import_module(f"sparmate.export.{target}").bundle(opponent).files
    return _exports[key]


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def run(*command, cwd=None, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=3600, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done


def run_godot(folder, *arguments):
    """Godot goes on after a fault in a script, and exits with 0. Its user:// lies in the folder."""
    home = {"HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    done = run(GODOT, "--headless", "--path", folder, *arguments, cwd=folder, env=os.environ | home)
    assert "SCRIPT ERROR" not in done.stderr, done.stderr[done.stderr.index("SCRIPT ERROR") :][:2000]
    return done


def compile_csharp(program, *sources):
    run("mcs", "-langversion:6", "-warnaserror", "-optimize", f"-out:{program}", *sources)


class Package:
    """The run-time of the package itself, whose answers are the right ones."""

    def __init__(self):
        self.player = import_module("export.drivers.driver").Player(runtime, runtime.load)

    def answer(self, call):
        return brief(self.player.answer(call))

    def run(self, calls):
        return list(map(self.answer, calls))


class LuaHost:
    def __init__(self, version):
        self.module = import_module(f"lupa.{version}")
        self.lua = self.module.LuaRuntime(encoding=None)
        self.execute = self.lua.execute(_SANDBOX)

    def run(self, calls):
        return [brief(self._answer(*call)) for call in calls]

    def _answer(self, name, *arguments):
        try:
            if name == "load":
                module, data = (
                    self.execute(text.encode("ascii")) for text in exported("lua", *arguments).values()
                )
                self.opponent = module[b"load"](data)
                return self._from_lua(self.opponent[b"start"])
            arguments = list(map(self._to_lua, arguments))
            if name in ("begin", "again"):
                own = [self.game[b"save"](self.game)] if name == "again" else []
                self.game = self.opponent[b"begin"](self.opponent, *own, *arguments)
                return None
            answer = self._from_lua(self.game[name.encode()](self.game, *arguments))
            return json.loads(answer.encode("ascii")) if name == "save" else answer
        except self.module.LuaError as error:
            if "sparmate: " not in str(error):
                raise
            return REFUSED

    def _to_lua(self, value):
        if isinstance(value, dict):
            return self.lua.table_from(
                {self._to_lua(key): self._to_lua(inner) for key, inner in value.items()}
            )
        if isinstance(value, list):
            return self.lua.table_from(list(map(self._to_lua, value)))
        if value == "NaN":
            return float(value)
        return value.encode(errors="surrogatepass") if isinstance(value, str) else value

    def _from_lua(self, value):
        if self.module.lua_type(value) != "table":
            return value.decode(errors="surrogatepass") if isinstance(value, bytes) else value
        table = {self._from_lua(key): self._from_lua(inner) for key, inner in value.items()}
        if all(isinstance(key, int) for key in table):
            return [table[key] for key in sorted(table)]
        return ({"next": None} if "tactic" in table else {"number": None} if "name" in table else {}) | table


class _Program:
    """A driver that reads calls.jsonl and writes answers.jsonl. It is told the folder of each export to load."""

    def __init__(self, folder):
        self.folder, self.exports = folder, {}
        write_files(folder, {self.driver: (DRIVERS / self.driver).read_text(encoding="utf-8")})

    def run(self, calls):
        calls = [["load", self._export(call[1])] if call[0] == "load" else call for call in calls]
        write_files(self.folder, {"calls.jsonl": "".join(exact_json(call) + "\n" for call in calls)})
        (answers := self.folder / "answers.jsonl").unlink(missing_ok=True)
        self.start()
        return [brief(json.loads(line)) for line in answers.read_text(encoding="utf-8").split("\n")[:-1]]

    def _export(self, opponent):
        key = runtime.format_opponent(opponent)
        if key not in self.exports:
            self.exports[key] = f"export{len(self.exports)}"
            write_files(self.folder / self.exports[key], exported(self.target, opponent))
        return self.exports[key]


class CSharpHost(_Program):
    target, driver = "csharp", "Driver.cs"

    def start(self):
        if not (program := self.folder / "driver.exe").exists():
            compile_csharp(program, self.folder / "export0" / "Sparmate.cs", self.folder / self.driver)
        run("mono", program, cwd=self.folder)


class NodeHost(_Program):
    target, driver = "js", "driver.mjs"

    def start(self):
        run("node", self.driver, cwd=self.folder)


class GodotHost(_Program):
    target, driver = "gdscript", "driver.gd"

    def start(self):
        write_files(self.folder, {"project.godot": ""})
        run_godot(self.folder, "-s", self.driver)


class PythonFileHost(_Program):
    target, driver = "python", "driver.py"

    def start(self):
        run(sys.executable, "-I", "-S", self.driver, cwd=self.folder)  # with no installed package in sight


def brief(answer):
    """The answer with each gene as its line, if its parts are what that line says."""
    if isinstance(answer, list):
        return list(map(brief, answer))
    if isinstance(answer, dict) and "tactic" in answer:
        return answer | {"genes": brief(answer["genes"])}
    if isinstance(answer, dict) and "verb" in answer and answer == _parts(answer["text"]):
        return answer["text"]
    return answer


@cache
def _parts(line):
    return gene_data(split_gene(line))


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
