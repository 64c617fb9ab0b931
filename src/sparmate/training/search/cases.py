"""Scripts as cases, which carry what a person or a past run knew into a new search."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sparmate.base.errors import InputError
from sparmate.base.files import StrPath
from sparmate.evolution import CaseBase
from sparmate.games.protocol import GameInfo
from sparmate.runs.folder import CASES
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import MAX_GENES, MAX_REACTIONS, Script, split_gene
from sparmate.scripts.reactions import is_reaction
from sparmate.scripts.rules import Rules
from sparmate.scripts.text import read_reaction

MAX_CASES = 200  # that a run uses, the first ones


@dataclass(frozen=True)
class ScriptCodec:
    """A case means a script's lines. Under changed rules, lines get what they now need or are dropped."""

    info: GameInfo

    @property
    def domain(self) -> str:
        return f"scripts of {self.info.name}"

    def describe(self, member: Script) -> list[str]:
        return [str(gene) for gene in member]

    def encode(self, meaning: Any) -> Script:
        if not isinstance(meaning, list) or not all(isinstance(line, str) for line in meaning):
            raise InputError("a case should be a list of script lines")
        return read_lines(self.info.rules, meaning)


def read_lines(rules: Rules, lines: Sequence[str]) -> Script:
    """A script from its lines, which may have been written under other rules."""
    genes = [split_gene(line) for line in lines[:MAX_GENES] if not is_reaction(line)]
    script = repair(rules, genes, provide=True)
    if genes and 2 * len(set(script) & set(genes)) <= len(set(genes)):
        raise InputError("most of its genes are not legal under these rules")
    reactions = []
    for line in filter(is_reaction, lines[:MAX_GENES]):
        with suppress(InputError):
            reactions.append(read_reaction(line, rules))
    return (*script, *reactions[:MAX_REACTIONS])


def fitted(rules: Rules, scripts: Iterable[Script]) -> Iterator[Script]:
    """Those of the scripts that can be fitted to these rules."""
    for script in scripts:
        with suppress(InputError):
            yield read_lines(rules, [str(line) for line in script])


def case_base(info: GameInfo, scripts: Iterable[tuple[str, Script]]) -> CaseBase:
    """Named scripts as cases, in their order."""
    codec = ScriptCodec(info)
    base = CaseBase(codec.domain)
    for name, script in scripts:
        base.add(codec.describe(script), source=name)
    return base


def read_cases(source: StrPath | Sequence[Script], info: GameInfo) -> list[Script]:
    """The scripts of a run folder or its cases.json, or the scripts given, fitted to this game."""
    if isinstance(source, Sequence) and not isinstance(source, str):
        base = case_base(info, (("", script) for script in source))
    else:
        base = CaseBase.load(Path(source, CASES) if Path(source).is_dir() else source)
    return base.encode(ScriptCodec(info))[:MAX_CASES]
