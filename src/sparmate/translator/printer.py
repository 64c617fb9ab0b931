"""What the printers share. A language is mostly two tables of templates, for operations and for statements."""

import json
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sparmate.translator.tree import Expr, Function, Program, Record, Statement, Type, Variable

# How tightly an operation binds. In a template, `{0:6}` puts an operand in brackets if it binds less than 6.
CHOICE, OR, AND, COMPARE, ADD, MULTIPLY, UNARY, ATOM = range(1, 9)

_WIDTH = 90  # of a list of arguments that stays on one line

OPERATIONS = {
    "+": ("{0:5} + {1:6}", ADD),
    "-": ("{0:5} - {1:6}", ADD),
    "*": ("{0:6} * {1:7}", MULTIPLY),
    "/": ("{0:6} / {1:7}", MULTIPLY),
    "%": ("{0:6} % {1:7}", MULTIPLY),
    **{op: (f"{{0:5}} {op} {{1:5}}", COMPARE) for op in ("==", "!=", "<", "<=", ">", ">=")},
    "negative": ("-{0:8}", UNARY),
    "concat": ("{0:5} + {1:5}", ADD),
    "and": ("{0:3} && {1:3}", AND),
    "or": ("{0:2} || {1:2}", OR),
    "not": ("!{0:8}", UNARY),
    "if": ("{0:2} ? {1:2} : {2:2}", CHOICE),
    "local": ("{name}", ATOM),
    "constant": ("{name}", ATOM),
    "field": ("{0:8}.{name}", ATOM),
    "index": ("{0:8}[{1}]", ATOM),
    "lookup": ("{0:8}[{1}]", ATOM),
    "call": ("{name}({all})", ATOM),
    "host": ("{name}({all})", ATOM),
}

# The statements of languages with braces.
STATEMENTS = {
    "assign": "{0} = {1};",
    "do": "{0};",
    "return": "return {0};",
    "return nothing": "return;",
    "break": "break;",
    "continue": "continue;",
    "if": "if ({0}) {{",
    "elif": "}} else if ({0}) {{",
    "else": "}} else {{",
    "while": "while ({0}) {{",
    "end": "}}",
}


@dataclass(frozen=True)
class Code:
    text: str
    binds: int = ATOM

    def __format__(self, least: str) -> str:
        return f"({self.text})" if self.binds < int(least or 0) else self.text


class Printer:
    """A key of `operations` may name the result's type too, as in "min int"; the more exact key wins."""

    comment_mark: str
    indentation: str
    null: str
    reserved: frozenset[str]  # names that get an underscore
    operations: dict[str, tuple[str, int]]
    statements: dict[str, str]

    def __init__(self, program: Program) -> None:
        self.program = program

    def text(self) -> str:
        parts = []
        for module in self.program.modules:
            parts.append(self.comments(f"{module.name} {'-' * (100 - len(module.name))}\n{module.doc}"))
            for item in module.items:
                parts.append(self._item(item))
        return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"

    def _item(self, item: Variable | Record | Function | str) -> list[str]:
        if isinstance(item, str):
            return self.comments(item)
        if isinstance(item, Record):
            return self.comments(item.doc) + self.record(item)
        if isinstance(item, Function):
            return self.comments(item.doc) + self.function(item)
        assert item.value is not None
        return self.described(item, self.constant(item, self.code(item.value)))

    def constant(self, constant: Variable, value: Code) -> str:
        raise NotImplementedError

    def record(self, record: Record) -> list[str]:
        """For a language that needs no declaration, a comment lists the fields."""
        fields = (f"  {self.name(f.name)}: {f.type}  {f.doc} {f.comment}".rstrip() for f in record.fields)
        return self.comments("\n".join([f"The fields of {record.name}:", *fields]))

    def function(self, function: Function) -> list[str]:
        raise NotImplementedError

    def type(self, type: Type) -> str:
        return ""

    def annotation(self, type: Type) -> str:
        """A type as it stands in a declaration."""
        return self.type(type)

    def name(self, name: str) -> str:
        return name + "_" if name in self.reserved else name

    def comments(self, text: str) -> list[str]:
        return [f"{self.comment_mark} {line}".rstrip() for line in _ascii(text).splitlines()]

    def remarked(self, line: str, comment: str) -> str:
        return f"{line}  {self.comment_mark} {_ascii(comment)}" if comment else line

    def described(self, variable: Variable, line: str) -> list[str]:
        return [*self.comments(variable.doc), self.remarked(line, variable.comment)]

    def indented(self, lines: Sequence[str]) -> list[str]:
        return [textwrap.indent(line, self.indentation) for line in lines]

    def listed(self, items: Sequence[str]) -> str:
        line = ", ".join(items)
        return line if len(line) <= _WIDTH else "\n" + ",\n".join(self.indented(items)) + "\n"

    def code(self, expr: Expr) -> Code:
        if expr.op == "literal":
            return Code(self.null if expr.value is None else json.dumps(expr.value))
        operands = [self.code(arg) for arg in expr.args]
        template, binds = self.operations.get(f"{expr.op} {expr.type.name}") or self.operations[expr.op]
        items = [operand.text for operand in operands]
        if expr.op == "record":
            fields = self.program.records[expr.type.name].fields
            items = [self.member(self.name(f.name), item) for f, item in zip(fields, items, strict=True)]
        extras = {
            "name": self.name(expr.value or ""),
            "all": self.listed(items),
            "type": self.type(expr.type),
        }
        return Code(template.format(*operands, **extras), binds)

    def member(self, field: str, value: str) -> str:
        """One value in the making of a record."""
        return value

    def block(self, statements: list[Statement]) -> list[str]:
        return self.indented([line for statement in statements for line in self.statement(statement)])

    def statement(self, statement: Statement) -> Iterator[str]:
        if statement.kind in ("comment", "blank"):
            yield from self.comments(statement.comment) or [""]
            return
        yield self.line(self.template(statement), statement)
        if not statement.body:
            return
        yield from self.body(statement)
        while statement.otherwise:
            if [inner.kind for inner in statement.otherwise] != ["if"]:
                yield self.statements["else"].format()
                yield from self.block(statement.otherwise)
                break
            statement = statement.otherwise[0]
            yield self.line("elif", statement)
            yield from self.block(statement.body)
        if "end" in self.statements:
            yield self.statements["end"].format()

    def body(self, statement: Statement) -> list[str]:
        return self.block(statement.body)

    def template(self, statement: Statement) -> str:
        """The key in `statements`: the statement's kind, or a special form of it that the language has."""
        kind, args = statement.kind, statement.args
        special = ""
        if (kind, len(args)) in (("return", 0), ("declare", 1)):
            special = "nothing"
        elif kind == "assign":
            special = args[0].op
        elif kind == "count" and args[2].op in ("literal", "constant"):
            special = "fixed"  # any other end is worked out once, as Python does
        return f"{kind} {special}" if f"{kind} {special}" in self.statements else kind

    def line(self, key: str, statement: Statement) -> str:
        args = statement.args
        parts = [self.code(part) for part in args[0].args] if args else []
        type = self.annotation(args[0].type) if args else ""
        line = self.statements[key].format(*map(self.code, args), type=type, parts=parts)
        return self.remarked(line, statement.comment)


def _ascii(text: str) -> str:
    """Engines disagree about the encoding of source files, so comments keep to ASCII."""
    return text.translate(str.maketrans("−×÷", "-*/")).encode("ascii", "replace").decode()
