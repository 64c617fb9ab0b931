"""Reads the core's modules into one checked program."""

import ast
from collections.abc import Mapping
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files

from sparmate.translator.expressions import Expressions
from sparmate.translator.source import Source, split_doc
from sparmate.translator.statements import read_body
from sparmate.translator.tree import Expr, Function, Module, Program, Record, Type, Variable

CORE = "sparmate.adapt.core"
HOST = "host"


def core_sources() -> dict[str, str]:
    """The text of each of the core's modules, by its name."""
    found = {file.name: file for file in files(CORE).iterdir() if file.name.endswith(".py")}
    names = sorted(name for name in found if name != "__init__.py")
    return {name.removesuffix(".py"): found[name].read_text(encoding="utf-8") for name in names}


@cache
def read_core() -> Program:
    return read_program(core_sources())


def read_program(texts: Mapping[str, str]) -> Program:
    """Raises `InputError`, with the file and the line, at the first thing that is outside the subset.

    Of the module `host` only the signatures are read, since each language writes those functions itself.
    """
    sources = {name: Source(name, text) for name, text in texts.items()}
    program, host = Program(), sources.pop(HOST)
    for node in host.tree.body:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            program.host[node.name] = _signature(host, program, node)
    imports = {name: _imports(source) for name, source in sources.items()}
    for name in TopologicalSorter(imports).static_order():
        program.modules.append(_module(sources[name], program))
    return program


def _imports(source: Source) -> list[str]:
    found = []
    for node in source.tree.body:
        if isinstance(node, ast.ImportFrom) and node.module != "dataclasses":
            package, _, name = (node.module or "").rpartition(".")
            if package != CORE or any(alias.asname for alias in node.names):
                source.refuse(node, f"the core imports only names from the modules of {CORE}, as they are")
            found.append(name)
    return [name for name in found if name != HOST]


def _module(source: Source, program: Program) -> Module:
    doc, nodes = split_doc(source.tree.body)
    # Names come first, so that a function can call a later one.
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            program.records[_new_name(source, program, node, node.name)] = Record(node.name)
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            program.functions[_new_name(source, program, node, node.name)] = _signature(source, program, node)
    module = Module(source.name, doc, [])
    for node in nodes:
        if comments := source.comments_before(node.lineno):
            module.items.append("\n".join(comments))
        match node:
            case ast.ImportFrom():
                source.comments_before((node.end_lineno or 0) + 1)
            case ast.ClassDef():
                module.items.append(_record(source, program, node))
            case ast.FunctionDef(name):
                function = program.functions[name]
                function.doc, body = split_doc(node.body)
                function.body = read_body(source, program, function, body)
                module.items.append(function)
            case ast.Expr(ast.Constant(str())) if module.items and isinstance(module.items[-1], Variable):
                module.items[-1].doc = split_doc([node])[0]
            case _:
                module.items.append(_constant(source, program, node))
    return module


def _new_name(source: Source, program: Program, node: ast.stmt, name: str) -> str:
    if name in {*program.constants, *program.records, *program.functions, *program.host}:
        source.refuse(node, f"another module has `{name}` too, and the core becomes one file")
    return name


def _signature(source: Source, program: Program, node: ast.FunctionDef) -> Function:
    given = node.args
    extras = [
        given.posonlyargs,
        given.vararg,
        given.kwonlyargs,
        given.kwarg,
        given.defaults,
        node.decorator_list,
    ]
    if any(extras):
        source.refuse(node, "a function has plain parameters, with no defaults, and no decorator")

    def type_of(annotation: ast.expr | None) -> Type:
        if annotation is None:
            source.refuse(node, f"annotate the parameters and the result of `{node.name}`")
        return source.type_of(annotation, program.records)

    return Function(
        node.name, [Variable(a.arg, type_of(a.annotation)) for a in given.args], type_of(node.returns)
    )


def _constant(source: Source, program: Program, node: ast.stmt) -> Variable:
    expressions = Expressions(source, program)
    match node:
        case ast.Assign([ast.Name(name)], given):
            value = expressions.read(given)
        case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as given):
            value = expressions.typed(given, source.type_of(annotation, program.records))
        case _:
            source.refuse(node)
    if any(x.op not in ("literal", "constant", "list", "negative", "float", *"+-*/") for x in value.walk()):
        source.refuse(node, "a constant is a literal, a list of them, or arithmetic on other constants")
    comment = " ".join(source.comments_before((node.end_lineno or 0) + 1))
    constant = Variable(_new_name(source, program, node, name), value.type, value, comment)
    program.constants[name] = constant
    return constant


def _record(source: Source, program: Program, node: ast.ClassDef) -> Record:
    decorators = [ast.unparse(decorator).partition("(")[0] for decorator in node.decorator_list]
    if decorators != ["dataclass"] or node.bases:
        source.refuse(node, "a class must be a @dataclass with no base")
    record = program.records[node.name]
    record.doc, lines = split_doc(node.body)
    for line in lines:
        if not (isinstance(line, ast.AnnAssign) and isinstance(line.target, ast.Name)):
            source.refuse(line, "a record holds only annotated fields")
        type = source.type_of(line.annotation, program.records)
        doc = "\n".join(source.comments_before(line.lineno))
        comment = " ".join(source.comments_before((line.end_lineno or 0) + 1))
        default = _default(source, program, line.value, type) if line.value else None
        record.fields.append(Variable(line.target.id, type, default, comment, doc))
    return record


def _default(source: Source, program: Program, node: ast.expr, type: Type) -> Expr:
    if ast.unparse(node) == f"field(default_factory={type.name})" and type.item:
        return Expr(type.name, type)
    return Expressions(source, program).typed(node, type)
