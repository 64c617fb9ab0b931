"""Lua source for the Stratagus games: data as literals, and the gene runner that they share."""

from collections.abc import Mapping
from importlib.resources import files

from sparmate.scripts.genes import Script
from sparmate.scripts.rules import Rules


def to_lua(value: object) -> str:
    """Text, whole numbers, booleans, lists and dicts as a Lua 5.1 literal. Text can only ever be text."""
    if isinstance(value, str):
        escaped = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03}" for b in value.encode())
        return f'"{"".join(escaped)}"'
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"[{to_lua(key)}] = {to_lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "{" + ", ".join(map(to_lua, value)) + "}"
    return str(value).lower()


def module(name: str, source: str) -> str:
    """A Lua module as a local variable, so that one file can hold several."""
    return f"local {name} = (function()\n{source.rstrip()}\nend)()\n"


def source(package: str, file: str) -> str:
    return files(package).joinpath(file).read_text(encoding="utf-8")


def runner(rules: Rules) -> str:
    """Defines `Runner`, which carries out genes under these rules."""
    exits = {state: {str(gene): to for gene, to in genes.items()} for state, genes in rules.exits.items()}
    rows = "".join(f"  [{to_lua(state)}] = {to_lua(genes)},\n" for state, genes in exits.items())
    head = f"local START = {to_lua(rules.start)}\nlocal EXITS = {{\n{rows}}}\n"
    return module("Runner", head + source(__package__, "runner.lua"))


def tactic_texts(rules: Rules, script: Script) -> dict[str, str]:
    """A script in the runner's form: each state's genes as one string."""
    return {state: "; ".join(map(str, genes)) for state, genes in rules.tactics(script)}
