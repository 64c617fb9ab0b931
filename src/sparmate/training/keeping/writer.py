"""Writing a run's opponent.json: never with less training than it had, and never without its designer's edits.

The edits live in the file itself, and every version that is written has them, so no kill can lose one.
"""

import logging
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from sparmate.adapt.opponent import Opponent, Tactic, WeakPlan
from sparmate.adapt.opponent_file import format_opponent
from sparmate.base.errors import InputError, quote
from sparmate.base.files import parse_json, read_text, write_file
from sparmate.evolution import CaseBase
from sparmate.games.places import without_paths
from sparmate.games.protocol import GameInfo
from sparmate.runs.folder import CASES, OPPONENT, RunFolder
from sparmate.runtime import read_opponent
from sparmate.scripts.genes import Script
from sparmate.scripts.text import parse_script, read_reaction
from sparmate.training.keeping.edits import (
    Edits,
    all_tactics,
    find_edits,
    plan_word,
    tactic_word,
    unmarked,
    with_edits,
    words_of,
)
from sparmate.training.matches.fallbacks import with_states
from sparmate.training.search.cases import case_base

EDITING = threading.Lock()
"""Hold this to change an opponent's file while another thread may be training it."""

_BACKUP = ".edited-opponent"  # the last opponent with edits, for when the file is lost

log = logging.getLogger("sparmate")


class OpponentWriter:
    def __init__(self, folder: RunFolder, info: GameInfo) -> None:
        self._folder, self._info = folder, info
        self._plain = False  # whether the last opponent that it wrote had no edits
        self._said: set[str] = set()
        _present(folder)  # a designer's slip is refused before any match is played

    def write(self, trained: Opponent, scripts: Mapping[str, Script], matches: int) -> Opponent:
        """Gives what is in the file afterwards."""
        folder = self._folder
        cases = case_base(self._info, scripts.items()).text()
        if OPPONENT in folder.spared:
            folder.write({CASES: cases})
            return _backup(folder) or trained
        with EDITING:
            present = None if self._plain and folder.is_ours(OPPONENT) else _present(folder)
            made = set((folder.record.made or "").split())
            edits = find_edits(self._legal(present), made, folder.record.anchors) if present else None
            if edits is None or not (edits.tactics or edits.plans):
                opponent, ours = trained, words_of(trained)
            else:
                opponent = self._with_edits(trained, edits)
                ours = _not_edited(opponent, edits, made)
            if all(tactic.ban for tactic in opponent.states[opponent.start]):
                return present or trained  # a young league may know only what is banned
            text, self._plain = format_opponent(without_paths(opponent)), opponent is trained
            if self._plain:
                (folder.path / _BACKUP).unlink(missing_ok=True)
            else:
                write_file(folder.path / _BACKUP, text)
            texts, anchors = {OPPONENT: text, CASES: cases}, edits.anchors if edits else {}
            folder.write(texts, made=" ".join(sorted(made | ours)), anchors=anchors, trained=matches)
            folder.note(made=" ".join(sorted(ours)))
        return opponent

    def _with_edits(self, trained: Opponent, edits: Edits) -> Opponent:
        """In a tree with too many states to list, the edits may be in states that no new plan reaches."""
        rules = self._info.rules
        kept = [*edits.tactics, *(one for one in edits.source.tactics if set(one.plans) & set(edits.plans))]
        widened = with_states(trained, rules, [tactic.state for tactic in kept])
        return with_states(with_edits(widened, edits), rules)

    def _legal(self, present: Opponent) -> Opponent:
        """Without what the game's rules no longer allow."""
        states = {
            state: tuple(filter(partial(self._is_legal, state), known))
            for state, known in present.states.items()
        }
        plans = {
            name: replace(
                plan,
                reactions=tuple(filter(self._may_react, plan.reactions)),
                weak=tuple(filter(self._may_play, plan.weak)),
            )
            for name, plan in present.plans.items()
        }
        return replace(present, states=states, plans=plans)

    def _may_react(self, line: str) -> bool:
        with suppress(InputError):
            return bool(read_reaction(line, self._info.rules))
        return False

    def _may_play(self, version: WeakPlan) -> bool:
        try:
            if version.script:
                parse_script("\n".join(version.script), self._info.rules)
        except InputError:
            return False
        return True

    def _is_legal(self, state: str, tactic: Tactic) -> bool:
        rules = self._info.rules
        try:
            if state not in rules.options:
                raise InputError(f"the game has no state {quote(state)}")
            if tactic.genes:
                parse_script("\n".join(tactic.genes), rules, state=state)
        except InputError as error:
            if tactic_word(tactic) not in (self._folder.record.made or "") and tactic.id not in self._said:
                self._said.add(tactic.id)
                log.warning("Your tactic %s is left out: %s", quote("; ".join(tactic.genes)), error.cause)
            return False
        return True


def is_damaged(folder: RunFolder) -> bool:
    """Whether opponent.json is missing, or is not even JSON with states in it."""
    try:
        data = parse_json(read_text(folder.path / OPPONENT))
    except InputError:
        return True
    return not isinstance(data, dict) or "states" not in map(str.lower, data)


def made_by_run(folder: RunFolder) -> str:
    """A run of the first release did not note what it made. That is what stands in its plans and in its scripts."""
    if folder.record.made is not None or (present := _present(folder)) is None:
        return folder.record.made or ""
    tactics = [Tactic(tactic.state, tactic.genes) for tactic in all_tactics(present) if tactic.plans]
    plans = list(present.plans)
    with suppress(InputError):  # an unfinished run has no scripts
        cases = list(CaseBase.load(folder.path / CASES))
        lines = "\n".join(["", *(line for case in cases for line in case.meaning), ""])
        tactics = [tactic for tactic in tactics if "\n".join(["", *tactic.genes, ""]) in lines]
        plans = [name for name in plans if name in {case.source for case in cases}]
    return " ".join([*map(tactic_word, tactics), *(plan_word(name, present.plans[name]) for name in plans)])


def _present(folder: RunFolder) -> Opponent | None:
    return _backup(folder) if is_damaged(folder) else read_opponent(folder.path / OPPONENT, read_text)


def _backup(folder: RunFolder) -> Opponent | None:
    with suppress(InputError):
        return read_opponent(folder.path / _BACKUP)
    return None


def _not_edited(opponent: Opponent, edits: Edits, made: set[str]) -> set[str]:
    """A trained tactic that is pinned or banned counts as the run's again once it is freed."""
    designers = words_of(edits.source) - made
    freed = {tactic_word(unmarked(tactic)) for tactic in edits.tactics} & made
    return words_of(opponent) - designers | freed
