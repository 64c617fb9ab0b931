"""For a language without exceptions: after each call that may fail, the caller checks, and returns if it did."""

from dataclasses import replace

from sparmate.translator.tree import BOOL, Expr, Function, Program, Statement, literal, local

CHECK = Statement("check")


def failing_functions(program: Program) -> set[str]:
    """Those that fail, or call one that may."""
    found: set[str] = set()
    while more := {
        name for name, f in program.functions.items() if name not in found and _may_fail(f, found)
    }:
        found |= more
    return found


def _may_fail(function: Function, failing: set[str]) -> bool:
    whole = Statement("body", body=function.body)
    calls = {expr.value for expr in whole.expressions() if expr.op == "call"}
    return bool(calls & failing) or any(statement.kind == "fail" for statement in whole.walk())


class Unwinding:
    """Rewrites one function. A call that may fail moves out of its expression, into a local of its own."""

    def __init__(self, failing: set[str]) -> None:
        self._failing, self._locals = failing, 0

    def block(self, statements: list[Statement]) -> list[Statement]:
        block: list[Statement] = []
        for statement in statements:
            self._statement(statement, block)
        return block

    def _statement(self, statement: Statement, block: list[Statement]) -> None:
        kind, args = statement.kind, statement.args
        statement = replace(
            statement, body=self.block(statement.body), otherwise=self.block(statement.otherwise)
        )
        if kind == "while" and self._holds_failing(args[0]):
            head: list[Statement] = []
            stop = Statement("if", (Expr("not", BOOL, (self._safe(args[0], head),)),), [Statement("break")])
            block.append(replace(statement, args=(literal(True),), body=[*head, stop, *statement.body]))
        elif _has_room(statement) and self._is_failing(args[-1]):
            call = replace(args[-1], args=self._all_safe(args[-1].args, block))
            block.append(replace(statement, args=(*args[:-1], call)))
            if kind != "return":
                block.append(CHECK)
        else:
            safe = tuple(self._safe(arg, block) for arg in args)
            block.append(replace(statement, args=safe))

    def _safe(self, expr: Expr, block: list[Statement]) -> Expr:
        """The expression with no call in it that may fail. Those calls are added to `block`."""
        if not self._holds_failing(expr):
            return expr
        if expr.op in ("and", "or", "if") and any(map(self._holds_failing, expr.args[1:])):
            return self._branched(expr, block)
        expr = replace(expr, args=self._all_safe(expr.args, block))
        if not self._is_failing(expr):
            return expr
        result = self._stored(expr, block)
        block.append(CHECK)
        return result

    def _all_safe(self, args: tuple[Expr, ...], block: list[Statement]) -> tuple[Expr, ...]:
        safe = []
        for at, arg in enumerate(args):
            arg = self._safe(arg, block)
            has_effect = any(part.op in ("call", "pop", "pop_at") for part in arg.walk())
            overtaken = any(map(self._holds_failing, args[at + 1 :]))
            safe.append(self._stored(arg, block) if has_effect and overtaken else arg)
        return tuple(safe)

    def _branched(self, expr: Expr, block: list[Statement]) -> Expr:
        """A call that is made only on some condition needs an `if` of its own."""
        test, *values = expr.args
        if expr.op != "if":
            values = [values[0], literal(False)] if expr.op == "and" else [literal(True), values[0]]
        test, result = self._safe(test, block), self._new_local(expr)
        body, otherwise = (self.block([Statement("assign", (result, value))]) for value in values)
        block += [Statement("declare", (result,)), Statement("if", (test,), body, otherwise)]
        return result

    def _stored(self, expr: Expr, block: list[Statement]) -> Expr:
        result = self._new_local(expr)
        block.append(Statement("declare", (result, expr)))
        return result

    def _new_local(self, expr: Expr) -> Expr:
        self._locals += 1
        return local(f"{expr.value if expr.op == 'call' else 'value'}_{self._locals}", expr.type)

    def _is_failing(self, expr: Expr) -> bool:
        return expr.op == "call" and expr.value in self._failing

    def _holds_failing(self, expr: Expr) -> bool:
        return any(map(self._is_failing, expr.walk()))


def _has_room(statement: Statement) -> bool:
    """Whether the result of a failed call can do no harm as this statement's value."""
    kinds = ("do", "return", "declare")
    return bool(statement.args) and (
        statement.kind in kinds or (statement.kind == "assign" and statement.args[0].op == "local")
    )
