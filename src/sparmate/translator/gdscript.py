"""Prints the GDScript that both Godot 3 and Godot 4 run, as the members of one class.

GDScript has no exceptions, so `fail` sets the member `failed`, and every caller returns when it sees that.
"""

from collections.abc import Iterator

from sparmate.translator.printer import (
    AND,
    ATOM,
    CHOICE,
    MULTIPLY,
    OPERATIONS,
    OR,
    Code,
    Printer,
)
from sparmate.translator.tree import JSON, Function, Program, Record, Statement, Type, Variable
from sparmate.translator.unwinding import Unwinding, failing_functions

# The words of either version: keywords, global functions, members of Object, and what the shell declares.
_RESERVED = """_ bool breakpoint case class_name const do enum export extends false float func int master
    mastersync match namespace null onready preload puppet puppetsync remote remotesync self setget signal slave static
    super switch sync tool trait true var void when
    abs acos asin atan atan2 ceil char clamp convert cos cosh decimals dectime ease exp floor fmod fposmod funcref hash
    inverse_lerp is_equal_approx is_inf is_nan is_same is_zero_approx len lerp load log max min move_toward nearest_po2
    ord pingpong posmod pow print randf randi randomize range remap round seed sign sin sinh smoothstep snapped sqrt
    stepify str tan tanh typeof weakref wrap
    call callv connect disconnect emit_signal free get get_class has_method notification reference script set
    get_script set_script to_string tr unreference PI TAU INF NAN OK FAILED JSON OS
    failed failure popped repeated smaller larger"""

_TYPES = {"int": "int", "float": "float", "bool": "bool", "str": "String", "None": "void"}
_TYPES |= {"list": "Array", "dict": "Dictionary"}
_EMPTY = {
    "int": " 0",
    "float": " 0.0",
    "bool": " false",
    "str": ' ""',
    "None": "",
    "list": " []",
    "dict": " {}",
}


class GDScript(Printer):
    comment_mark, indentation, null = "#", "\t", "null"
    reserved = frozenset(_RESERVED.split())
    operations = OPERATIONS | {
        "//": ("{0:6} / {1:7}", MULTIPLY),
        "and": ("{0:3} and {1:3}", AND),
        "or": ("{0:2} or {1:2}", OR),
        "not": ("not {0:8}", AND),
        "if": ("{1:2} if {0:2} else {2:2}", CHOICE),
        "record": ("{type}.new({all})", ATOM),
        "list": ("[{all}]", ATOM),
        "dict": ("{{}}", ATOM),
        "float": ("1.0 * {0:7}", MULTIPLY),  # Godot 3's float() rounds to 32 bits
        "text": ("str({0})", ATOM),
        "len": ("{0:8}.size()", ATOM),
        "min": ("smaller({all})", ATOM),
        "max": ("larger({all})", ATOM),
        "abs": ("abs({0})", ATOM),
        "abs int": ("int(abs({0}))", ATOM),
        "has": ("{0:8}.has({1})", ATOM),
        "get": ("{0:8}.get({1}, {2})", ATOM),
        "contains": ("{0:8}.has({1})", ATOM),
        "repeated": ("repeated({all})", ATOM),
        "joined": OPERATIONS["concat"],
        "copy": ("{0:8}.duplicate()", ATOM),
        "append": ("{0:8}.append({1})", ATOM),
        "insert": ("{0:8}.insert({1}, {2})", ATOM),
        "pop": ("{0:8}.pop_back()", ATOM),
        "pop_at": ("popped({all})", ATOM),
    }
    statements = {
        "declare": "var {0}{type} = {1}",
        "declare nothing": "var {0}{type}",
        "assign": "{0} = {1}",
        "do": "{0}",
        "fail": "fail({0})",
        "return": "return {0}",
        "return nothing": "return",
        "break": "break",
        "continue": "continue",
        "if": "if {0}:",
        "elif": "elif {0}:",
        "else": "else:",
        "while": "while {0}:",
        "each": "for {0} in {1}:",
        "count": "for {0} in range({1}, {2}):",
    }

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._failing = failing_functions(program)
        self._give_up = ""  # the line that leaves the function that is being printed

    def type(self, type: Type) -> str:
        # In Godot 4, an inner class may not have the name of any class in the game.
        return "" if type == JSON else _TYPES.get(type.name, f"Sparmate{type.name}")

    def constant(self, constant: Variable, value: Code) -> str:
        return f"const {self.name(constant.name)} = {value}"

    def record(self, record: Record) -> list[str]:
        fields = [line for f in record.fields for line in self.described(f, f"var {self._declared(f)}")]
        names = [self.name(field.name) for field in record.fields]
        constructor = [
            f"func _init({self.listed([f'p_{name}' for name in names])}):",
            *self.indented([f"{name} = p_{name}" for name in names]),
        ]
        return [f"class {self.type(Type(record.name))}:", *self.indented([*fields, "", *constructor])]

    def function(self, function: Function) -> list[str]:
        self._give_up = "return" + _EMPTY.get(function.result.name, " null")
        parameters = self.listed([self._declared(parameter) for parameter in function.parameters])
        result = "" if function.result == JSON else f" -> {self.type(function.result)}"
        body = Unwinding(self._failing).block(function.body)
        return [
            f"func {self.name(function.name)}({parameters}){result}:",
            *self.block(body or [Statement("return")]),
        ]

    def statement(self, statement: Statement) -> Iterator[str]:
        if statement.kind == "check":
            yield f"if failed: {self._give_up}"
            return
        yield from super().statement(statement)
        if statement.kind == "fail" or statement.is_endless:  # Godot 4 wants a return after an endless loop
            yield self._give_up

    def annotation(self, type: Type) -> str:
        return "" if type == JSON else f": {self.type(type)}"

    def _declared(self, variable: Variable) -> str:
        return self.name(variable.name) + self.annotation(variable.type)
