"""Checks a function's body, and finds where each of its locals is to be declared."""

import ast
from dataclasses import replace

from sparmate.translator.expressions import Expressions
from sparmate.translator.source import Source
from sparmate.translator.tree import (
    BOOL,
    INT,
    NONE,
    STR,
    Expr,
    Function,
    Program,
    Statement,
    Type,
    literal,
    local,
)

_EFFECTS = ("call", "host", "append", "insert", "pop", "pop_at")


def read_body(source: Source, program: Program, function: Function, nodes: list[ast.stmt]) -> list[Statement]:
    reader = _Body(source, program, function)
    body = reader.block(nodes)
    if function.result != NONE and not _leaves(body):
        source.refuse(nodes[-1], f"`{function.name}` must end with a return")
    parameters = {parameter.name for parameter in function.parameters}
    return _declared(body, {name: type for name, type in reader.types.items() if name not in parameters})


class _Body(Expressions):
    def __init__(self, source: Source, program: Program, function: Function) -> None:
        super().__init__(source, program)
        self.result = function.result
        self.types = {parameter.name: parameter.type for parameter in function.parameters}
        self.scope = dict(self.types)
        self.counters: set[str] = set()  # the variables of loops

    def block(self, nodes: list[ast.stmt]) -> list[Statement]:
        block: list[Statement] = []
        for node in nodes:
            if _leaves(block):
                self.source.refuse(node, "this line can never run")
            compound = isinstance(node, ast.If | ast.While | ast.For)
            if block and self.source.follows_blank(node.lineno):
                block.append(Statement("blank"))
            last = node.lineno if compound else node.end_lineno or node.lineno
            block += [Statement("comment", comment=text) for text in self.source.comments_before(last)]
            comment = self.source.comment_on(last)
            block.append(replace(self._statement(node), comment=comment))
        return block

    def _statement(self, node: ast.stmt) -> Statement:
        match node:
            case ast.Assign([target], value):
                return self._assign(target, value)
            case ast.AnnAssign(ast.Name(name) as target, annotation, ast.expr() as value):
                type = self.source.type_of(annotation, self.program.records)
                if self.types.setdefault(name, type) != type:
                    self.source.refuse(node, f"`{name}` is already {self.types[name]}")
                return self._assign(target, value)
            case ast.AugAssign(target, operator, value):
                return self._update(target, ast.copy_location(ast.BinOp(target, operator, value), node))
            case ast.Expr(ast.Call(ast.Name("fail"), [message], [])):
                return Statement("fail", (self.typed(message, STR),))
            case ast.Expr(ast.Call() as call) if (expr := self.read(call)).op in _EFFECTS:
                return Statement("do", (expr,))
            case ast.Return(None) if self.result == NONE:
                return Statement("return")
            case ast.Return(ast.expr() as value) if self.result != NONE:
                return Statement("return", (self.typed(value, self.result),))
            case ast.Break() | ast.Continue():
                return Statement("break" if isinstance(node, ast.Break) else "continue")
            case ast.If():
                return self._branches(node)
            case ast.While(test, body, []):
                return self._loop("while", (self.typed(test, BOOL),), body, {})
            case ast.For(ast.Name(name), _, _, []):
                return self._for(node, name)
        self.source.refuse(node)

    def _assign(self, target: ast.expr, value: ast.expr) -> Statement:
        if not isinstance(target, ast.Name):
            place = self.read(target)
            if place.op not in ("field", "index", "lookup"):
                self.source.refuse(target)
            return Statement("assign", (place, self.typed(value, place.type)))
        name = target.id
        if name in self.counters or name in self.program.constants:
            self.source.refuse(target, f"`{name}` is a constant or a loop's variable; use another name")
        expr = self.typed(value, self.types[name]) if name in self.types else self.read(value)
        type = self.types.setdefault(name, expr.type)
        if type == NONE:
            self.source.refuse(target, f"`{name}` needs an annotation")
        self.scope[name] = type
        return Statement("assign", (local(name, type), expr))

    def _update(self, target: ast.expr, value: ast.BinOp) -> Statement:
        if self.read(target).type.item or any(
            isinstance(x, ast.Call) and not _is_len(x) for x in ast.walk(target)
        ):
            self.source.refuse(target, "`+=` takes no list, and no call on its left")
        return self._assign(target, value)

    def _branches(self, node: ast.If) -> Statement:
        """Afterwards, a local has a value if each branch that goes on gave it one."""
        test, before, blocks, scopes = self.typed(node.test, BOOL), self.scope, [], []
        for nodes in (node.body, node.orelse):
            self.scope = dict(before)
            blocks.append(self.block(nodes))
            if not _leaves(blocks[-1]):
                scopes.append(self.scope)
        self.scope = (
            {name: type for name, type in scopes[0].items() if name in scopes[-1]} if scopes else before
        )
        return Statement("if", (test,), blocks[0], blocks[1])

    def _for(self, node: ast.For, name: str) -> Statement:
        if name in self.types or name in self.scope:
            self.source.refuse(node, f"`{name}` is already a variable; give the loop another name")
        self.counters.add(name)
        match node.iter:
            case ast.Call(ast.Name("range"), [_] | [_, _] as bounds, []):
                first, end = [literal(0), *(self.typed(bound, INT) for bound in bounds)][-2:]
                return self._loop("count", (local(name, INT), first, end), node.body, {name: INT})
        items = self.read(node.iter)
        if items.type.name != "list" or items.type.item is None:
            self.source.refuse(node, f"a loop goes over a list or a range, not over {items.type}")
        return self._loop("each", (local(name, items.type.item), items), node.body, {name: items.type.item})

    def _loop(
        self, kind: str, args: tuple[Expr, ...], body: list[ast.stmt], own: dict[str, Type]
    ) -> Statement:
        before, self.scope = self.scope, self.scope | own
        loop = Statement(kind, args, self.block(body))
        self.scope = before
        return loop


def _is_len(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Name) and call.func.id == "len"


def _leaves(block: list[Statement]) -> bool:
    """Whether nothing after this block can run."""
    if not block:
        return False
    last = block[-1]
    if last.kind == "if":
        return _leaves(last.body) and _leaves(last.otherwise)
    return last.kind in ("return", "fail", "break", "continue") or last.is_endless


def _names(statements: list[Statement]) -> set[str]:
    return {expr.value for statement in statements for expr in statement.expressions() if expr.op == "local"}


def _declared(block: list[Statement], types: dict[str, Type]) -> list[Statement]:
    """Declares each of these locals in the innermost block that holds all its uses."""
    done: list[Statement] = []
    waiting = dict(types)
    for at, statement in enumerate(block):
        used = _names([statement])
        first_used = {name: waiting.pop(name) for name in list(waiting) if name in used}
        if not first_used:
            done.append(statement)
        elif statement.kind == "assign":
            done.append(replace(statement, kind="declare"))
        else:
            wider = _names(block[at + 1 :]) | (_names(statement.body) & _names(statement.otherwise))
            done += [Statement("declare", (local(n, type),)) for n, type in first_used.items() if n in wider]
            inner = {name: type for name, type in first_used.items() if name not in wider}
            body, otherwise = _declared(statement.body, inner), _declared(statement.otherwise, inner)
            done.append(replace(statement, body=body, otherwise=otherwise))
    return done
