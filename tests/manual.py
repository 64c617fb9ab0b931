"""Runs the examples on a page of the manual, in the current folder.

def test_the_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = Page("training.md", swap={"budget=2000": "budget=60"})
    page.run_commands(train="--budget 60", evolve="--budget 20")
    assert page.run_python()["counter"].matches
"""

import re
import shlex
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from sparmate.cli.main import run

DOCS = Path(__file__).parents[1] / "docs"
PAGES = sorted([*DOCS.rglob("*.md"), *DOCS.parent.glob("*.md")])

_BLOCK = re.compile(
    r"^```(?P<language>\w*)\n(?P<fenced>(?s:.*?))^```|(?<=\n\n)(?P<indented>(?:    .*\n)+)", re.MULTILINE
)


class Block(NamedTuple):
    language: str  # "" for an indented block
    text: str
    line: int


class Page:
    def __init__(self, name, swap=None):
        """`swap` replaces text in the examples, such as a large budget. Each key must be on the page."""
        self.path = DOCS / name
        text = self.path.read_text(encoding="utf-8")
        for old, new in (swap or {}).items():
            assert old in text, f"{name} no longer says {old!r}"
            text = text.replace(old, new)
        self._blocks = [_block(found, text) for found in _BLOCK.finditer(text)]

    def blocks(self, *languages, having=""):
        """The blocks in these languages that hold the text `having`. There must be one at least."""
        found = [block for block in self._blocks if block.language in languages and having in block.text]
        assert found, f"{self.path.name} has no {languages} block with {having!r}"
        return found

    def save(self, file, language, having=""):
        """Writes the first such block to a file, as a reader would."""
        Path(file).write_text(self.blocks(language, having=having)[0].text, encoding="utf-8")

    def run_python(self, having="", **names):
        """Runs the Python blocks in order as one program, which starts with `names`, and gives its names."""
        for block in self.blocks("python", having=having):
            padding = "\n" * (block.line - 1)  # so that a traceback shows the page's line
            exec(compile(padding + block.text, self.path, "exec"), names)
        return names

    def commands(self, having=""):
        """The arguments of each `sparmate` command line."""
        lines = [line for block in self.blocks("sh", "") for line in block.text.splitlines()]
        chosen = [line for line in lines if line.startswith("sparmate ") and having in line]
        assert chosen, f"{self.path.name} has no command with {having!r}"
        return [shlex.split(line, comments=True)[1:] for line in chosen]

    def run_commands(self, having="", **smaller):
        """Runs the command lines in order, and each must succeed.

        `train="--budget 60"` sets that option in each `train` line, and `strike_red=None` leaves those lines out.
        """
        for arguments in self.commands(having):
            options = smaller.get("_".join(arguments[:2]), smaller.get(arguments[0], ""))
            if options is not None:
                line = with_options(arguments, options)
                assert run(line) == 0, f"{self.path.name}: sparmate {shlex.join(line)} failed"


def with_options(arguments, options):
    """The command line with these options, each of one value, in place of its own."""
    line, words = list(arguments), shlex.split(options)
    for option, value in zip(words[::2], words[1::2], strict=True):
        if option in line:
            line[line.index(option) + 1] = value
        else:
            line += [option, value]
    return line


def _block(found, text):
    kind = "indented" if found["indented"] else "fenced"
    return Block(found["language"] or "", dedent(found[kind]), text.count("\n", 0, found.start(kind)) + 1)
