"""Prints Lua that runs on 5.1 to 5.4 and LuaJIT.

Everything stands in the table `core`, since a chunk may have only 200 locals and a function 60 upvalues.
Indexes count from 0, as in the source, so 1 is added wherever a table is read or written.
"""

from collections.abc import Iterator
from dataclasses import replace

from sparmate.translator.printer import ADD, AND, ATOM, COMPARE, OPERATIONS, OR, UNARY, Code, Printer
from sparmate.translator.shells import shell
from sparmate.translator.tree import BOOL, INT, Expr, Function, Program, Statement, Variable, literal, local

_RESERVED = """do elseif end false function goto local nil repeat then true until
    core host lists math table ipairs stopped"""


class Lua(Printer):
    comment_mark, indentation, null = "--", "  ", "nil"
    reserved = frozenset(_RESERVED.split())
    operations = OPERATIONS | {
        "!=": ("{0:5} ~= {1:5}", COMPARE),
        "//": ("math.floor({0:6} / {1:7})", ATOM),
        "concat": ("{0:5} .. {1:5}", ADD),
        "and": ("{0:3} and {1:3}", AND),
        "or": ("{0:2} or {1:2}", OR),
        "not": ("not {0:8}", UNARY),
        "if": ("{0:3} and {1:4} or {2:3}", OR),
        "boxed if": ("({0:3} and {{ {1} }} or {{ {2} }})[1]", ATOM),
        "constant": ("core.{name}", ATOM),
        "call": ("core.{name}({all})", ATOM),
        "host": ("host.{name}({all})", ATOM),
        "record": ("{{{all}}}", UNARY),
        "list": ("{{{all}}}", UNARY),
        "dict": ("{{}}", UNARY),
        "float": ("{0:5} + 0.0", ADD),
        "text": ('("%.0f"):format({0})', ATOM),
        "len": ("#{0:8}", UNARY),
        **{name: (f"math.{name}({{all}})", ATOM) for name in ("min", "max", "abs")},
        "has": ("{0:8}[{1}] ~= nil", COMPARE),
        "get": ("{0:8}[{1}] or {2:3}", OR),
        "get bool": ("lists.flag({all})", ATOM),
        **{name: (f"lists.{name}({{all}})", ATOM) for name in ("contains", "repeated", "joined")},
        "copy": ("lists.joined({0}, {{}})", ATOM),
        **dict.fromkeys(("append", "insert"), ("table.insert({all})", ATOM)),
        **dict.fromkeys(("pop", "pop_at"), ("table.remove({all})", ATOM)),
    }
    statements = {
        "declare": "local {0} = {1}",
        "declare nothing": "local {0}",
        "assign": "{0} = {1}",
        "do": "{0}",
        "fail": "host.fail({0})",
        "return": "return {0}",
        "return nothing": "return",
        "break": "break",
        "continue": "break",
        "if": "if {0} then",
        "elif": "elseif {0} then",
        "else": "else",
        "while": "while {0} do",
        "each": "for _, {0} in ipairs({1}) do",
        "count": "for {0} = {1}, {2:5} - 1 do",
        "end": "end",
    }

    def constant(self, constant: Variable, value: Code) -> str:
        return f"core.{self.name(constant.name)} = {value}"

    def function(self, function: Function) -> list[str]:
        parameters = ", ".join(self.name(parameter.name) for parameter in function.parameters)
        return [f"function core.{self.name(function.name)}({parameters})", *self.block(function.body), "end"]

    def name(self, name: str) -> str:
        return "stopped" if name == _STOPPED.value else super().name(name)

    def member(self, field: str, value: str) -> str:
        return f"{field} = {value}"

    def code(self, expr: Expr) -> Code:
        if expr.op in ("index", "insert", "pop_at"):
            items, index, *rest = expr.args
            moved = literal(index.value + 1) if index.op == "literal" else Expr("+", INT, (index, literal(1)))
            expr = replace(expr, args=(items, moved, *rest))
        elif expr.op == "if" and (expr.type == BOOL or expr.type.optional):
            expr = replace(expr, op="boxed if")  # `a and b or c` is wrong where b can be false or nil
        return super().code(expr)

    def body(self, statement: Statement) -> list[str]:
        """Lua 5.1 has no `continue`, so such a loop's body becomes an inner loop that runs once."""
        if statement.kind == "if" or not statement.exits("continue"):
            return self.block(statement.body)
        lines = [
            "repeat  -- in here, break goes on to the next round",
            *self.block(_marked(statement.body)),
            "until true",
        ]
        if statement.exits("break"):
            lines = ["local stopped = false", *lines, "if stopped then break end"]
        return self.indented(lines)

    def statement(self, statement: Statement) -> Iterator[str]:
        """A line that starts with a bracket would continue the line before it."""
        lines = list(super().statement(statement))
        yield from ["do", *self.indented(lines), "end"] if lines[0].startswith("(") else lines


_STOPPED = local("<stopped>", BOOL)


def _marked(block: list[Statement]) -> list[Statement]:
    """Each `break` of the loop says so first, which tells it from a `continue`."""
    marked = []
    for statement in block:
        if statement.kind == "break":
            marked.append(Statement("assign", (_STOPPED, literal(True))))
        if statement.kind == "if":
            statement = replace(
                statement, body=_marked(statement.body), otherwise=_marked(statement.otherwise)
            )
        marked.append(statement)
    return marked


def core_text(program: Program) -> str:
    """The start of a chunk, which leaves the program's functions in the local `core`."""
    return "\n".join(
        [*(shell("lua", part) for part in ("head.lua", "json.lua", "host.lua")), Lua(program).text()]
    )
