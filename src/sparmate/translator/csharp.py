"""Prints C# 6, as the members of one class. An int is a long, and the shell's `Items<T>` takes one as an index."""

from sparmate.translator.printer import ATOM, MULTIPLY, OPERATIONS, STATEMENTS, UNARY, Code, Printer
from sparmate.translator.tree import Function, Record, Type, Variable

_RESERVED = """abstract base bool byte case catch char checked const decimal default delegate do double enum event
    explicit extern false fixed float foreach goto implicit int interface internal lock long namespace new null
    object operator out override params private protected public readonly ref sbyte sealed short sizeof stackalloc
    static string struct switch this throw true typeof uint ulong unchecked unsafe ushort using virtual void volatile"""

_TYPES = {"int": "long", "float": "double", "str": "string", "None": "void", "Json": "object"}


class CSharp(Printer):
    comment_mark, indentation, null = "//", "    ", "null"
    reserved = frozenset(_RESERVED.split())
    operations = OPERATIONS | {
        "//": ("{0:6} / {1:7}", MULTIPLY),
        "record": ("new {type}({all})", ATOM),
        "list": ("new {type} {{{all}}}", ATOM),
        "dict": ("new {type}()", ATOM),
        "float": ("(double){0:8}", UNARY),
        "text": ("WholeText({0})", ATOM),
        "len": ("{0:8}.Length", ATOM),
        **{name: (f"Math.{name.title()}({{all}})", ATOM) for name in ("min", "max", "abs")},
        "has": ("{0:8}.ContainsKey({1})", ATOM),
        "get": ("Get({all})", ATOM),
        "contains": ("{0:8}.Contains({1})", ATOM),
        "repeated": ("new {type}({all})", ATOM),
        "joined": ("{0:8}.Joined({1})", ATOM),
        "copy": ("new {type}({0})", ATOM),
        "append": ("{0:8}.Add({1})", ATOM),
        "insert": ("{0:8}.Insert((int){1:8}, {2})", ATOM),
        "pop": ("{0:8}.Pop()", ATOM),
        "pop_at": ("{0:8}.Pop({1})", ATOM),
    }
    statements = STATEMENTS | {
        "declare": "{type} {0} = {1};",
        "declare nothing": "{type} {0};",
        "fail": "throw fail({0});",
        "each": "foreach ({type} {0} in {1}) {{",
        "count": "for (long {0} = {1}, {0}_end = {2}; {0} < {0}_end; {0}++) {{",
        "count fixed": "for (long {0} = {1}; {0} < {2}; {0}++) {{",
    }

    def type(self, type: Type) -> str:
        if type.item is None:
            return _TYPES.get(type.name, type.name)
        item = self.type(type.item)
        return f"Items<{item}>" if type.name == "list" else f"Dictionary<string, {item}>"

    def constant(self, constant: Variable, value: Code) -> str:
        kind = "static readonly" if constant.type.item else "const"
        return f"internal {kind} {self._declared(constant)} = {value};"

    def record(self, record: Record) -> list[str]:
        fields = [line for f in record.fields for line in self.described(f, f"public {self._declared(f)};")]
        names = [self.name(field.name) for field in record.fields]
        constructor = [
            f"public {record.name}({self._parameters(record.fields)}) {{",
            *self.indented([f"this.{name} = {name};" for name in names]),
            "}",
        ]
        return [f"internal sealed class {record.name} {{", *self.indented([*fields, "", *constructor]), "}"]

    def function(self, function: Function) -> list[str]:
        head = f"{self.type(function.result)} {self.name(function.name)}({self._parameters(function.parameters)})"
        return [f"internal static {head} {{", *self.block(function.body), "}"]

    def _parameters(self, variables: list[Variable]) -> str:
        return self.listed([self._declared(variable) for variable in variables])

    def _declared(self, variable: Variable) -> str:
        return f"{self.type(variable.type)} {self.name(variable.name)}"
