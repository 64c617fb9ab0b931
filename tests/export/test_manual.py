"""The calls that each language's page shows, run as they stand."""

import shutil
from textwrap import indent

from export.hosts import NEEDS, LuaHost, compile_csharp, exported, run, run_godot, write_files
from export.vectors import reactive_sample, sample
from manual import Page

from sparmate import runtime


def shown(page, language, having):
    return Page(page).blocks(language, having=having)[0].text


def test_python():
    names = Page("shipping.md").run_python(having="following =", opponent=runtime.load(sample("default")))
    assert names["tactic"] and names["genes"]


def test_lua():
    lua = LuaHost("lua54").module.LuaRuntime()
    module, data = map(lua.execute, exported("lua", reactive_sample()).values())
    calls = shown("shipping-lua.md", "lua", "reward")
    catching = shown("shipping-lua.md", "lua", "pcall")
    program = f"local opponent = ...\n{calls}profile = '{{'\n{catching}return fitness, ok, game"
    assert lua.execute(program, module.load(data)) == (
        9 / 13,
        False,
        "sparmate: profile: the text seems cut off",
    )


def test_csharp(mono, tmp_path):
    program = f"""using System; using System.Collections.Generic; using Sparmate;
    class Program {{ static void Main() {{
      var opponent = Opponent.Load(System.IO.File.ReadAllText("SparmateOpponent.json"));
      string profile = null;
      {shown("shipping-csharp.md", "csharp", "Reward")}
      Console.WriteLine(fitness == 9.0 / 13 && genes.Count * choice.Genes.Count > 0 && gentle != game);
    }} }}"""
    write_files(tmp_path, exported("csharp", reactive_sample()) | {"Main.cs": program})
    compile_csharp(tmp_path / "main.exe", *tmp_path.glob("*.cs"))
    assert run("mono", "main.exe", cwd=tmp_path).stdout.endswith("True\n")


def test_javascript_and_its_types(need, tmp_path):
    need(*NEEDS["node"])
    need(shutil.which("tsc"), "install TypeScript (Debian: node-typescript)")
    program = f"""import {{ load }} from "./sparmate.mjs";
    import data from "./sparmate_opponent.mjs";
    const opponent = load(data), profile = null;
    {shown("shipping-web.md", "js", "reward")}
    // @ts-expect-error
    const wrong = () => game.finish("win");
    console.log(fitness === 9 / 13 && genes[0].text.length * tactic.length > 0);"""
    write_files(tmp_path, exported("js", reactive_sample()) | {"main.mts": program})
    run(
        "tsc",
        "--strict",
        "--skipDefaultLibCheck",
        "--module",
        "node16",
        "--target",
        "es2022",
        "main.mts",
        cwd=tmp_path,
    )
    assert run("node", "main.mjs", cwd=tmp_path).stdout.endswith("true\n")


def test_gdscript(need, tmp_path):
    need(*NEEDS["godot"])
    calls = shown("shipping-godot.md", "gdscript", "reward") + shown(
        "shipping-godot.md", "gdscript", ".error"
    )
    start = 'var opponent = preload("sparmate.gd").load(preload("sparmate_opponent.gd").DATA)\nvar profile = null\n'
    body = indent(f"{start}{calls}print(fitness == 9.0 / 13)\nquit()\n", "\t")
    own = {"main.gd": f"extends SceneTree\nfunc _init():\n{body}", "project.godot": ""}
    write_files(tmp_path, exported("gdscript", reactive_sample()) | own)
    assert "profile: bad json at 1\ntrue\n" in run_godot(tmp_path, "-s", "main.gd").stdout.lower()
