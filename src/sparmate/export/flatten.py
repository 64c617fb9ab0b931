"""Joins a module and all that it needs from this package into one Python file, with its comments.

Only the definitions that are used come along. Where two have one name, the later gets its module's name in front.
"""

import ast
import builtins
import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

_PACKAGE = "sparmate."


class _Home(NamedTuple):
    """Where a name is defined. An imported module has no `name`."""

    module: str
    name: str = ""


class _Module:
    def __init__(self, name: str) -> None:
        spec = find_spec(name)
        assert spec and spec.origin
        self.name, self.lines = name, Path(spec.origin).read_bytes().splitlines()
        self.tree = ast.parse(b"\n".join(self.lines))
        self.imports: dict[str, _Home] = {}
        self.definitions: dict[str, ast.stmt] = {}
        for node in self.tree.body:
            if isinstance(node, ast.ImportFrom):
                self.imports |= {a.asname or a.name: _Home(node.module or "", a.name) for a in node.names}
            elif isinstance(node, ast.Import):
                self.imports |= {alias.asname or alias.name: _Home(alias.name) for alias in node.names}
            else:
                self.definitions |= dict.fromkeys(_defined(node), node)


def flatten(root: str) -> str:
    """Every name of the module `root` keeps its name. The text has no docstring."""
    return _Flattening(root).text()


class _Flattening:
    def __init__(self, root: str) -> None:
        self.modules: dict[str, _Module] = {}  # each after those that it imports
        self.names: dict[_Home, str] = {}
        self.used: set[ast.stmt] = set()
        module = self._module(root)
        homes = [self._home(module, name) for name in (*module.definitions, *module.imports)]
        for home in homes:
            self._name(home)
        for home in homes:
            self._use(home)

    def text(self) -> str:
        imports = sorted(_import(home, name) for home, name in self.names.items() if not _is_ours(home))
        parts = ["\n".join(sorted(imports, key=lambda line: line.startswith("from")))]
        for module in self.modules.values():
            if body := "\n".join(self._definitions(module)).strip("\n"):
                title = (
                    f"{module.name} {'-' * (100 - len(module.name))}\n{ast.get_docstring(module.tree) or ''}"
                )
                parts.append("\n".join(f"# {line}".rstrip() for line in title.splitlines()) + "\n\n" + body)
        return "\n\n\n".join(parts) + "\n"

    def _module(self, name: str) -> _Module:
        if name not in self.modules:
            module = _Module(name)
            for home in filter(_is_ours, module.imports.values()):
                self._module(home.module)
            self.modules[name] = module
        return self.modules[name]

    def _home(self, module: _Module, name: str) -> _Home:
        if name in module.definitions:
            return _Home(module.name, name)
        home = module.imports[name]
        return self._home(self.modules[home.module], home.name) if _is_ours(home) else home

    def _name(self, home: _Home) -> str:
        if home not in self.names:
            name = home.name or home.module
            for part in reversed(home.module.split(".")):
                if name in self.names.values() or hasattr(builtins, name):
                    name = f"_{part}{name}" if name.startswith("_") else f"{part}_{name}"
            self.names[home] = name
        return self.names[home]

    def _use(self, home: _Home) -> None:
        self._name(home)
        if not _is_ours(home):
            return
        module = self.modules[home.module]
        if (node := module.definitions[home.name]) not in self.used:
            self.used.add(node)
            for found in _globals(module, node):
                self._use(self._home(module, found.id))

    def _definitions(self, module: _Module) -> Iterator[str]:
        """The text of each definition that is used, from the end of the statement before it."""
        lines, first = list(module.lines), 0
        for node in module.tree.body:
            if node in self.used:
                self._rename(module, node, lines)
                yield b"\n".join(lines[first : node.end_lineno]).decode()
            first = node.end_lineno or 0

    def _rename(self, module: _Module, node: ast.stmt, lines: list[bytes]) -> None:
        for found in sorted(_globals(module, node), key=lambda name: -name.col_offset):
            if (name := self.names[self._home(module, found.id)]) != found.id:
                line = lines[found.lineno - 1]
                assert line[found.col_offset : found.end_col_offset].decode() == found.id, line
                lines[found.lineno - 1] = (
                    line[: found.col_offset] + name.encode() + line[found.end_col_offset :]
                )
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            name = self.names[_Home(module.name, node.name)]
            lines[node.lineno - 1] = re.sub(rb"(?<= )\w+", name.encode(), lines[node.lineno - 1], count=1)


def _is_ours(home: _Home) -> bool:
    return home.module.startswith(_PACKAGE)


def _import(home: _Home, name: str) -> str:
    line = f"from {home.module} import {home.name}" if home.name else f"import {home.module}"
    return line if name == (home.name or home.module) else f"{line} as {name}"


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = (
        node.targets
        if isinstance(node, ast.Assign)
        else [node.target]
        if isinstance(node, ast.AnnAssign)
        else []
    )
    return [name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]


def _globals(module: _Module, node: ast.AST, hidden: frozenset[str] = frozenset()) -> Iterator[ast.Name]:
    """The uses of the module's own names, without the locals and fields that only look like them."""
    if isinstance(node, ast.Name) and node.id not in hidden:
        if node.id in module.definitions or node.id in module.imports:
            yield node
        return
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        hidden |= {x.arg for x in ast.walk(node.args) if isinstance(x, ast.arg)}
        hidden |= {x.id for x in ast.walk(node) if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
    for child in ast.iter_child_nodes(node):
        for found in _globals(module, child, hidden):
            if not (isinstance(node, ast.ClassDef) and isinstance(found.ctx, ast.Store)):
                yield found
