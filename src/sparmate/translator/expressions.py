"""Gives each expression its type, and refuses those that would not mean the same in every language."""

import ast
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from itertools import pairwise

from sparmate.translator.source import Source
from sparmate.translator.tree import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    SCALARS,
    STR,
    Expr,
    Program,
    Record,
    Type,
    literal,
    local,
)

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%", ast.FloorDiv: "//"}
_COMPARISONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_MAX_DIGITS = (
    15  # Godot 3 reads longer literals, and those with larger exponents, with an error in the last bit
)
_MAX_EXPONENT = 22


class Expressions:
    """`scope` holds the locals that are sure to have a value here."""

    def __init__(self, source: Source, program: Program) -> None:
        self.source, self.program = source, program
        self.scope: dict[str, Type] = {}

    def typed(self, node: ast.expr, wanted: Type) -> Expr:
        return self.fit(node, self.read(node, wanted), wanted)

    def fit(self, node: ast.expr, expr: Expr, wanted: Type) -> Expr:
        if expr.type == INT and wanted == FLOAT:
            return _as_float(expr)
        # Whether an optional record is there is for mypy to say.
        same = replace(expr.type, optional=False) == replace(wanted, optional=False)
        if not same and not (expr.type == NONE and wanted.optional):
            self.source.refuse(node, f"`{ast.unparse(node)}` is {expr.type}, where {wanted} is needed")
        return expr

    def read(self, node: ast.expr, hint: Type | None = None) -> Expr:
        """`hint` is the type that the place wants, which an empty list cannot tell by itself."""
        match node:
            case ast.Constant(None | bool() | int() | float() | str() as value):
                return self._literal(node, value)
            case ast.Name(name) if name in self.scope:
                return local(name, self.scope[name])
            case ast.Name(name) if name in self.program.constants:
                return Expr("constant", self.program.constants[name].type, value=name)
            case ast.Name(name):
                self.source.refuse(node, f"`{name}` may have no value here")
            case ast.Attribute():
                return self._field(node)
            case ast.Subscript(owner, index):
                return self._element(node, self.read(owner), index)
            case ast.List(items):
                return self._list(node, items, hint)
            case ast.Dict([], []) if hint and hint.name == "dict":
                return Expr("dict", hint)
            case ast.JoinedStr(parts) if parts:
                return reduce(lambda a, b: Expr("concat", STR, (a, b)), map(self._text, parts))
            case ast.UnaryOp(ast.Not(), operand):
                return _negated(self.typed(operand, BOOL))
            case ast.UnaryOp(ast.USub(), operand):
                return self._numeric("negative", operand)
            case ast.BoolOp(operator, operands):
                op = "and" if isinstance(operator, ast.And) else "or"
                return reduce(lambda a, b: Expr(op, BOOL, (a, b)), (self.typed(x, BOOL) for x in operands))
            case ast.BinOp(_, operator, _) if type(operator) in _ARITHMETIC:
                return self._binary(node, _ARITHMETIC[type(operator)], hint)
            case ast.Compare():
                return self._comparisons(node)
            case ast.IfExp(test, body, orelse):
                one, other = self.read(body, hint), self.read(orelse, hint)
                both = _common(one.type, other.type)
                branches = self.fit(body, one, both), self.fit(orelse, other, both)
                return Expr("if", both, (self.typed(test, BOOL), *branches))
            case ast.Call(ast.Name(name)) if name in self.program.records:
                return self._record(node, self.program.records[name])
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(node, name, arguments)
            case ast.Call(ast.Attribute(owner, name), arguments, []):
                return self._method(node, self.read(owner), name, arguments)
        self.source.refuse(node)

    def _literal(self, node: ast.expr, value: bool | int | float | str | None) -> Expr:
        if isinstance(value, str) and not (value.isascii() and value.isprintable()):
            self.source.refuse(node, "text in the core must be printable ASCII")
        if isinstance(value, float) and not (value.is_integer() and (value <= 1e15 or value == 2**53)):
            _, digits, exponent = Decimal(repr(value)).as_tuple()
            if len(digits) > _MAX_DIGITS or abs(int(exponent)) > _MAX_EXPONENT:
                limits = f"{_MAX_DIGITS} digits and {_MAX_EXPONENT} places"
                self.source.refuse(node, f"a float may have {limits}, or Godot reads it wrongly")
        return literal(value)

    def _field(self, node: ast.Attribute) -> Expr:
        owner = self.read(node.value)
        record = self.program.records.get(owner.type.name, Record(""))
        for field in record.fields:
            if field.name == node.attr:
                return Expr("field", field.type, (owner,), field.name)
        self.source.refuse(node, f"{owner.type} has no field `{node.attr}`")

    def _element(self, node: ast.expr, owner: Expr, index: ast.expr) -> Expr:
        if owner.type.item is None or isinstance(index, ast.Slice | ast.UnaryOp):
            self.source.refuse(node)
        op, key = ("index", INT) if owner.type.name == "list" else ("lookup", STR)
        return Expr(op, owner.type.item, (owner, self.typed(index, key)))

    def _list(self, node: ast.expr, items: list[ast.expr], hint: Type | None) -> Expr:
        if hint and hint.name == "list" and hint.item:
            return Expr("list", hint, tuple(self.typed(item, hint.item) for item in items))
        if not items:
            self.source.refuse(node, "an empty list needs an annotation")
        held = replace(reduce(_common, (self.read(item).type for item in items)), optional=False)
        if held == NONE:
            self.source.refuse(node)
        return self._list(node, items, Type("list", held))

    def _text(self, part: ast.expr) -> Expr:
        match part:
            case ast.FormattedValue(value, -1, None):
                expr = self.read(value)
                return Expr("text", STR, (expr,)) if expr.type == INT else self.fit(value, expr, STR)
        return self.read(part)

    def _numeric(self, op: str, *operands: ast.expr) -> Expr:
        """On ints if all operands are, and else on floats."""
        read = [self.read(operand) for operand in operands]
        whole = op in ("%", "//") or (op != "/" and all(expr.type == INT for expr in read))
        type = INT if whole else FLOAT
        return Expr(op, type, tuple(self.fit(n, x, type) for n, x in zip(operands, read, strict=True)))

    def _binary(self, node: ast.BinOp, op: str, hint: Type | None) -> Expr:
        left = self.read(node.left, hint)
        if op == "+" and (left.type == STR or left.type.name == "list"):
            op = "concat" if left.type == STR else "joined"
            return Expr(op, left.type, (left, self.typed(node.right, left.type)))
        if op == "*" and left.op == "list" and len(left.args) == 1:
            return Expr("repeated", left.type, (left.args[0], self.typed(node.right, INT)))
        return self._numeric(op, node.left, node.right)

    def _comparisons(self, node: ast.Compare) -> Expr:
        if any(isinstance(x, ast.Call) for middle in node.comparators[:-1] for x in ast.walk(middle)):
            self.source.refuse(node, "a call in the middle of a chain of comparisons would be made twice")
        pairs = zip(node.ops, pairwise([node.left, *node.comparators]), strict=True)
        tests = (self._comparison(node, operator, left, right) for operator, (left, right) in pairs)
        return reduce(lambda a, b: Expr("and", BOOL, (a, b)), tests)

    def _comparison(self, node: ast.expr, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> Expr:
        one, other = self.read(left), self.read(right)
        match operator:
            case ast.Is() | ast.IsNot() if one.type.is_record:
                other = self.fit(right, other, replace(one.type, optional=True))
                return Expr("==" if isinstance(operator, ast.Is) else "!=", BOOL, (one, other))
            case ast.In() | ast.NotIn() if other.type.name == "dict":
                test = Expr("has", BOOL, (other, self.fit(left, one, STR)))
                return test if isinstance(operator, ast.In) else _negated(test)
            case ast.In() | ast.NotIn() if other.type.item and other.type.item in SCALARS:
                test = Expr("contains", BOOL, (other, self.fit(left, one, other.type.item)))
                return test if isinstance(operator, ast.In) else _negated(test)
            case ast.Eq() | ast.NotEq() if one.type in (STR, BOOL):
                return Expr(_COMPARISONS[type(operator)], BOOL, (one, self.fit(right, other, one.type)))
        if type(operator) not in _COMPARISONS or one.type not in (INT, FLOAT):
            self.source.refuse(node, f"{one.type} and {other.type} cannot be compared in this way")
        return replace(self._numeric(_COMPARISONS[type(operator)], left, right), type=BOOL)

    def _record(self, node: ast.Call, record: Record) -> Expr:
        names = [field.name for field in record.fields]
        given = dict(zip(names, node.args, strict=False)) | {k.arg or "": k.value for k in node.keywords}
        if len(node.args) > len(names) or list(given) != [name for name in names if name in given]:
            self.source.refuse(node, f"give the fields of {record.name} in their order: {', '.join(names)}")
        values = []
        for field in record.fields:
            value = self.typed(given[field.name], field.type) if field.name in given else field.value
            if value is None:
                self.source.refuse(node, f"{record.name} needs `{field.name}`")
            values.append(value)
        return Expr("record", Type(record.name), tuple(values))

    def _call(self, node: ast.expr, name: str, arguments: list[ast.expr]) -> Expr:
        function = self.program.functions.get(name) or self.program.host.get(name)
        if function and len(arguments) == len(function.parameters):
            values = (self.typed(a, p.type) for a, p in zip(arguments, function.parameters, strict=True))
            return Expr("host" if name in self.program.host else "call", function.result, tuple(values), name)
        match name, arguments:
            case "min" | "max", [_, _, *_]:
                every = self._numeric(name, *arguments)
                return reduce(lambda a, b: Expr(name, every.type, (a, b)), every.args)
            case "abs", [number]:
                return self._numeric(name, number)
            case "float", [number]:
                return self.typed(number, FLOAT)
            case "len" | "list", [argument] if (items := self.read(argument)).type.name == "list":
                return Expr("len", INT, (items,)) if name == "len" else Expr("copy", items.type, (items,))
        self.source.refuse(node)

    def _method(self, node: ast.expr, owner: Expr, name: str, arguments: list[ast.expr]) -> Expr:
        held = owner.type.item or NONE
        match owner.type.name, name, arguments:
            case "list", "append", [item]:
                return Expr("append", NONE, (owner, self.typed(item, held)))
            case "list", "insert", [index, item]:
                return Expr("insert", NONE, (owner, self.typed(index, INT), self.typed(item, held)))
            case "list", "pop", []:
                return Expr("pop", held, (owner,))
            case "list", "pop", [index] if not isinstance(index, ast.UnaryOp):
                return Expr("pop_at", held, (owner, self.typed(index, INT)))
            case "dict", "get", [key] | [key, ast.Constant(None)] if held.is_record:
                return Expr("get", replace(held, optional=True), (owner, self.typed(key, STR), literal(None)))
            case "dict", "get", [key, default]:
                return Expr("get", held, (owner, self.typed(key, STR), self.typed(default, held)))
        self.source.refuse(node)


def _as_float(expr: Expr) -> Expr:
    return literal(float(expr.value)) if expr.op == "literal" else Expr("float", FLOAT, (expr,))


def _negated(expr: Expr) -> Expr:
    return Expr("not", BOOL, (expr,))


def _common(one: Type, other: Type) -> Type:
    """The type that can hold both, if there is one."""
    if {one, other} == {INT, FLOAT}:
        return FLOAT
    known = other if one == NONE else one
    return replace(known, optional=True) if known.is_record and one != other else known
