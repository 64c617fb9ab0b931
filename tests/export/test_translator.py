"""The printers: a translated program does what its Python does, and each language's own checker accepts the files."""

import json
import shutil
from pathlib import Path

import pytest
from export.drivers import specimen
from export.hosts import LUAS, NEEDS, LuaHost, compile_csharp, exported, run, run_godot, write_files
from export.vectors import sample
from gdtoolkit.parser import parser

from sparmate.base.errors import InputError
from sparmate.export import csharp, gdscript, js, lua
from sparmate.translator.read import core_sources, read_program
from sparmate.translator.shells import shell

PROGRAM = read_program(
    {"host": core_sources()["host"], "specimen": Path(specimen.__file__).read_text("utf-8")}
)


@pytest.fixture(scope="module")
def expected():
    """What `main` gives, then the cause with which `failing` fails, and the list that it leaves."""
    log = ["first"]
    with pytest.raises(InputError) as caught:
        specimen.failing(log)
    return [specimen.main(), str(caught.value), log]


@pytest.mark.parametrize("version", LUAS)
def test_lua(expected, version):
    ending = """local log = host.make_list({ "first" })
    return function(pcall)
      local _, cause = pcall(core.failing, log)
      return json.write({ core.main(), cause:sub(#"sparmate: " + 1), log })
    end"""
    host = LuaHost(version)
    assert (
        json.loads(host.execute((lua.core_text(PROGRAM) + ending).encode())(host.lua.eval(b"pcall")))
        == expected
    )


def test_javascript(expected, need, tmp_path):
    need(*NEEDS["node"])
    ending = """const log = ["first"];
    try { failing(log); } catch (error) { console.log(JSON.stringify([main(), error.message, log])); }"""
    write_files(tmp_path, {"main.mjs": js.core_text(PROGRAM) + ending})
    assert json.loads(run("node", "main.mjs", cwd=tmp_path).stdout) == expected


def test_csharp(expected, mono, tmp_path):
    ending = """namespace Sparmate {
      class SparmateException : System.Exception { public SparmateException(string cause) : base(cause) { } }
      class Program { static void Main() {
        var log = new Items<string> { "first" };
        try { Core.failing(log); }
        catch (SparmateException error) {
          var found = new Items<object> { Core.main(), error.Message, new Items<object>(log) };
          System.Console.WriteLine(Json.Write(found));
        } } } }"""
    write_files(tmp_path, {"Main.cs": csharp.core_text(PROGRAM) + ending})
    compile_csharp(tmp_path / "main.exe", tmp_path / "Main.cs")
    assert json.loads(run("mono", tmp_path / "main.exe").stdout) == expected


def test_gdscript(expected, need, tmp_path):
    need(*NEEDS["godot"])
    main = """extends SceneTree
func _init():
	var core = preload("core.gd").new()
	var found = core.main()
	var notes = ["first"]
	core.failing(notes)
	print("found ", preload("json.gd").new().write([found, core.failure, notes]))
	quit()
"""
    files = {"core.gd": gdscript.core_text(PROGRAM), "json.gd": shell("gdscript", "sparmate_json.gd")}
    write_files(tmp_path, files | {"main.gd": main, "project.godot": ""})
    assert (
        json.loads(run_godot(tmp_path, "-s", "main.gd").stdout.partition("found ")[2].splitlines()[0])
        == expected
    )


@pytest.mark.parametrize("language", [lua, js, csharp, gdscript])
def test_names_comments_and_docstrings_are_kept(language):
    text = language.core_text(PROGRAM)
    for words in ("THIRD", "a remark on a constant", "the end is read once", "only if Python makes them."):
        assert words in text


def test_the_gdscript_is_in_the_grammar_of_godot_4():
    for text in [*exported("gdscript", sample("default")).values(), gdscript.core_text(PROGRAM)]:
        assert parser.parse(text).children


def test_the_csharp_gives_no_warning_with_nullable_checks_on(need, tmp_path):
    need(shutil.which("dotnet"), "install the .NET SDK")
    version, _, folder = run("dotnet", "--list-sdks").stdout.splitlines()[-1].partition(" ")
    sdk = Path(folder.strip("[]"), version)
    write_files(tmp_path, exported("csharp", sample("default")))
    options = ["-nullable:enable", "-warnaserror", "-warn:9999", "-nologo", "-target:library"]
    library = f"-reference:{sdk / 'ref' / 'netstandard.dll'}"
    done = run(
        "dotnet", sdk / "Roslyn" / "bincore" / "csc.dll", *options, library, "Sparmate.cs", cwd=tmp_path
    )
    assert done.stdout == "" and (tmp_path / "Sparmate.dll").exists()
