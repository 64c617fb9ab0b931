"""Prints JavaScript. A record is a plain object, and a dict is a Map, so that no key is special."""

from sparmate.translator.printer import ATOM, COMPARE, OPERATIONS, STATEMENTS, Code, Printer
from sparmate.translator.tree import Function, Variable

_RESERVED = """arguments case catch const debugger default delete do enum eval export extends false function implements
    instanceof interface let new null package private protected public static super switch this throw true typeof
    undefined var void load"""


class JavaScript(Printer):
    comment_mark, indentation, null = "//", "  ", "null"
    reserved = frozenset(_RESERVED.split())
    operations = OPERATIONS | {
        "==": ("{0:5} === {1:5}", COMPARE),
        "!=": ("{0:5} !== {1:5}", COMPARE),
        "//": ("Math.floor({0:6} / {1:7})", ATOM),
        "record": ("{{{all}}}", ATOM),
        "list": ("[{all}]", ATOM),
        "dict": ("new Map()", ATOM),
        "float": ("({0})", ATOM),
        "text": ("String({0})", ATOM),
        "len": ("{0:8}.length", ATOM),
        **{name: (f"Math.{name}({{all}})", ATOM) for name in ("min", "max", "abs")},
        "lookup": ("{0:8}.get({1})", ATOM),
        "has": ("{0:8}.has({1})", ATOM),
        "get": ("({0:8}.get({1}) ?? {2:5})", ATOM),
        "contains": ("{0:8}.includes({1})", ATOM),
        "repeated": ("new Array(Math.max({1}, 0)).fill({0})", ATOM),
        "joined": ("{0:8}.concat({1})", ATOM),
        "copy": ("{0:8}.slice()", ATOM),
        "append": ("{0:8}.push({1})", ATOM),
        "insert": ("{0:8}.splice({1}, 0, {2})", ATOM),
        "pop": ("{0:8}.pop()", ATOM),
        "pop_at": ("{0:8}.splice({1}, 1)[0]", ATOM),
    }
    statements = STATEMENTS | {
        "declare": "let {0} = {1};",
        "declare nothing": "let {0};",
        "assign lookup": "{parts[0]:8}.set({parts[1]}, {1});",
        "fail": "fail({0});",
        "each": "for (const {0} of {1}) {{",
        "count": "for (let {0} = {1}, {0}_end = {2}; {0} < {0}_end; {0}++) {{",
        "count fixed": "for (let {0} = {1}; {0} < {2}; {0}++) {{",
    }

    def constant(self, constant: Variable, value: Code) -> str:
        return f"const {self.name(constant.name)} = {value};"

    def function(self, function: Function) -> list[str]:
        parameters = ", ".join(self.name(parameter.name) for parameter in function.parameters)
        return [f"function {self.name(function.name)}({parameters}) {{", *self.block(function.body), "}"]

    def member(self, field: str, value: str) -> str:
        return f"{field}: {value}"
