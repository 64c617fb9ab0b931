"""The core as a typed tree, which is all that a printer sees."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Type:
    name: str  # int, float, bool, str, Json, None, list, dict, or a record's name
    item: "Type | None" = None  # what a list or dict holds
    optional: bool = False  # only a record can be None

    def __str__(self) -> str:
        if self.item:
            return f"list[{self.item}]" if self.name == "list" else f"dict[str, {self.item}]"
        return self.name + (" | None" if self.optional else "")

    @property
    def is_record(self) -> bool:
        return self.item is None and self not in (*SCALARS, JSON, NONE)


INT, FLOAT, BOOL, STR, JSON, NONE = map(Type, ("int", "float", "bool", "str", "Json", "None"))
SCALARS = (INT, FLOAT, BOOL, STR)


@dataclass(frozen=True)
class Expr:
    """An operation on `args`. `value` is a literal's value, or the name of a variable, field or function."""

    op: str
    type: Type
    args: tuple["Expr", ...] = ()
    value: Any = None

    def walk(self) -> Iterator["Expr"]:
        yield self
        for arg in self.args:
            yield from arg.walk()


@dataclass
class Statement:
    """One of these kinds, with its `args`:

    declare (a local, and perhaps its value); assign (a target, a value); do (a call); fail (a message);
    return (perhaps a value); break; continue; if (a condition); while (a condition); each (a local, a list);
    count (a local, its first value, its end); comment; blank.
    """

    kind: str
    args: tuple[Expr, ...] = ()
    body: list["Statement"] = field(default_factory=list)
    otherwise: list["Statement"] = field(default_factory=list)
    comment: str = ""

    def walk(self) -> Iterator["Statement"]:
        yield self
        for inner in self.body + self.otherwise:
            yield from inner.walk()

    def expressions(self) -> Iterator[Expr]:
        """Every expression in this statement and in those that it holds."""
        return (expr for statement in self.walk() for arg in statement.args for expr in arg.walk())

    def exits(self, kind: str) -> bool:
        """Whether this loop has a `break` or `continue` of its own."""
        return any(
            inner.kind == kind or (inner.kind == "if" and inner.exits(kind))
            for inner in self.body + self.otherwise
        )

    @property
    def is_endless(self) -> bool:
        return self.kind == "while" and self.args[0] == literal(True) and not self.exits("break")


@dataclass
class Variable:
    """A constant, a parameter or a field. `value` is the constant's value, or the field's default."""

    name: str
    type: Type
    value: Expr | None = None
    comment: str = ""
    doc: str = ""


@dataclass
class Record:
    name: str
    fields: list[Variable] = field(default_factory=list)
    doc: str = ""


@dataclass
class Function:
    name: str
    parameters: list[Variable]
    result: Type
    body: list[Statement] = field(default_factory=list)
    doc: str = ""


@dataclass
class Module:
    name: str
    doc: str
    items: list[Variable | Record | Function | str]  # text is a comment


@dataclass
class Program:
    """Modules in the order of their imports, and their names. The host's functions have no body."""

    modules: list[Module] = field(default_factory=list)
    constants: dict[str, Variable] = field(default_factory=dict)
    records: dict[str, Record] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    host: dict[str, Function] = field(default_factory=dict)


def literal(value: bool | int | float | str | None) -> Expr:
    return Expr("literal", NONE if value is None else Type(type(value).__name__), value=value)


def local(name: str, type: Type) -> Expr:
    return Expr("local", type, value=name)
