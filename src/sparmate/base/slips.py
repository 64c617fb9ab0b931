"""The true cause of a common slip in a TOML or JSON file, where the parser would name only a symptom."""

import re
from json import JSONDecodeError

TOML_BACKSLASH = (
    "between double quotes a backslash starts an escape; "
    "put a Windows path in single quotes, as in 'C:\\games\\duel.py', or write it with /"
)

_PASTED = {
    "“”„‘’«»": 'this line has curly quotes, as a word processor types them; write straight ones (")',
    "\N{NO-BREAK SPACE}": "this line has a no-break space, as copied from a web page; type its spaces again",
    "`": "this line has backticks, as around code on a web page; remove them",
}
_STRING_OR_COMMENT = re.compile("|".join(['"[^"]*+"', "'[^']*+'", "#.*"]))
_ESCAPE = re.compile(r"\\([\\btnfr]|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})")


def toml_slip(line: str) -> str | None:
    strings = [found[0] for found in _STRING_OR_COMMENT.finditer(line) if found[0].startswith('"')]
    if any("\\" in _ESCAPE.sub("", one) for one in strings):
        return TOML_BACKSLASH
    return _pasted(_STRING_OR_COMMENT.sub("", line))


def json_slip(error: JSONDecodeError) -> str | None:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if "escape" in error.msg:
        return "a backslash starts an escape; in a Windows path, write / or two backslashes"
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments; remove this one"
    if before.endswith(",") and rest.startswith(("]", "}")):
        return "remove the comma before this closing bracket"
    return _pasted(rest[:1])


def _pasted(text: str) -> str | None:
    return next((cause for letters, cause in _PASTED.items() if not set(letters).isdisjoint(text)), None)
