"""What the script editor says about a script: its faults, its states, and how well it plays."""

from functools import lru_cache
from statistics import fmean
from typing import Any

from sparmate.base.errors import InputError
from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import SCRIPTS, Skirmish
from sparmate.scripts.genes import opening_of, reactions_of
from sparmate.scripts.reactions import is_reaction
from sparmate.scripts.text import gene_lines, parse_script
from sparmate.studio.fields import faults_of
from sparmate.studio.library import built_in_rival

SCORE_GAMES = 10  # against each built-in script, on both seats in turn


def check_script(text: str) -> dict[str, Any]:
    """A note for each line that has a fault, or that leads to another state."""
    rules = Skirmish().info.rules
    observed = {"observed": list(rules.observed)}
    try:
        script = parse_script(text, rules)
    except InputError as error:
        return observed | {"faults": faults_of(error)}
    lines = [number for number, line in gene_lines(text) if not is_reaction(line)]
    notes, state = [], rules.start
    for line, gene in zip(lines, opening_of(script), strict=True):
        if (following := rules.after(state, gene)) != state:
            notes.append({"line": line, "text": f"state {state} → {following}"})
        state = following
    return observed | {
        "faults": [],
        "notes": notes,
        "genes": len(lines),
        "reactions": len(reactions_of(script)),
    }


@lru_cache(maxsize=1024)
def score_script(text: str) -> float | None:
    """The share of games that a script wins against the built-in ones. One with faults has none."""
    game = Skirmish()
    try:
        script = parse_script(text, game.info.rules)
    except InputError:
        return None
    rivals = [built_in_rival(game, name).side for name in SCRIPTS]
    matches = [Match(script, rival, seat=n % 2, seed=n) for rival in rivals for n in range(SCORE_GAMES)]
    return fmean(result.winner == "a" for result in game.play(matches))
