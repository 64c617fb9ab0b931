"""One module's source: its syntax tree, its comments, and refusals that name a line."""

import ast
import io
import tokenize
from collections.abc import Container
from typing import NoReturn

from sparmate.base.errors import InputError
from sparmate.translator.tree import JSON, NONE, SCALARS, Type

_NAMED = {type.name: type for type in (*SCALARS, JSON)}


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.tree = ast.parse(text, f"{name}.py")
        self._lines = text.splitlines()
        tokens = tokenize.generate_tokens(io.StringIO(text).readline)
        self._comments = {t.start[0]: t.string.lstrip("# ") for t in tokens if t.type == tokenize.COMMENT}

    def refuse(self, node: ast.AST, cause: str = "") -> NoReturn:
        cause = cause or f"`{ast.unparse(node).splitlines()[0]}` is outside the core's subset"
        raise InputError(cause, f"{self.name}.py", getattr(node, "lineno", None))

    def comments_before(self, line: int) -> list[str]:
        """Takes the comments above a line that nothing has taken yet."""
        return [self._comments.pop(at) for at in list(self._comments) if at < line]

    def comment_on(self, line: int) -> str:
        return self._comments.pop(line, "")

    def follows_blank(self, line: int) -> bool:
        return not self._lines[line - 2].strip()

    def type_of(self, node: ast.expr, records: Container[str]) -> Type:
        """The type that an annotation names."""
        match node:
            case ast.Constant(None) | ast.Name("NoReturn"):
                return NONE
            case ast.Name(name) if name in _NAMED or name in records:
                return _NAMED.get(name, Type(name))
            case ast.BinOp(ast.Name(name), ast.BitOr(), ast.Constant(None)) if name in records:
                return Type(name, optional=True)
            case ast.Subscript(ast.Name("list" as name), item) | ast.Subscript(
                ast.Name("dict" as name), ast.Tuple([ast.Name("str"), item])
            ):
                held = self.type_of(item, records)
                if held.optional or held == NONE:
                    self.refuse(node, "a list or dict cannot hold None, since a table in Lua cannot")
                return Type(name, held)
        self.refuse(node, f"the type `{ast.unparse(node)}` is outside the core's subset")


def split_doc(body: list[ast.stmt]) -> tuple[str, list[ast.stmt]]:
    """The docstring that starts a block, and the rest."""
    doc = ast.get_docstring(ast.Module(body, []))
    return (doc, body[1:]) if doc is not None else ("", body)
