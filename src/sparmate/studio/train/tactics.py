"""An opponent's states and tactics as the page lists them, and the pins and bans that a designer puts on them."""

from dataclasses import replace
from typing import Any, Literal

from sparmate.adapt.opponent import Opponent, Tactic
from sparmate.adapt.opponent_file import format_opponent, parse_opponent
from sparmate.base.errors import InputError
from sparmate.runtime import load, write_opponent
from sparmate.studio.library import Library, game_of, plays_skirmish
from sparmate.studio.workspace import Ref, StaleError
from sparmate.training.keeping.writer import EDITING

Mark = Literal["pin", "ban", "none"]


def knowledge(library: Library, ref: Ref) -> dict[str, Any]:
    """The tactics of each state, with their weights for a new player and for this one."""
    opponent = library.opponent(ref)
    runtime = load(opponent)
    known = runtime.profile(library.profile(ref.name))
    initial, learnt = runtime.weights(runtime.profile()), runtime.weights(known)
    belief = runtime.begin(known.copy(), frozen=True).belief() if known.games else ""
    labels = game_of(opponent, ref.name).info.rules.labels if plays_skirmish(opponent) else {}

    def row(tactic: Tactic) -> dict[str, Any]:
        mark = "pin" if tactic.pin else "ban" if tactic.ban else "none"
        weights = {"before": initial.get(tactic.id), "after": learnt.get(tactic.id)}
        about = {"id": tactic.id, "name": tactic.name, "genes": tactic.genes}
        plans = [(name, plan.about) for name in tactic.plans if (plan := opponent.plans.get(name))]
        return about | weights | {"plans": plans, "mark": mark, "next": opponent.after(tactic)}

    states = [
        {"state": state, "label": labels.get(state, ""), "tactics": list(map(row, tactics))}
        for state, tactics in opponent.states.items()
        if tactics
    ]
    return {"method": opponent.method, "games": known.games, "belief": belief, "states": states}


def put_mark(library: Library, name: str, tactic_id: str, mark: Mark) -> None:
    """Pins, bans or frees a tactic, also while its run goes on. The bundled opponent is first copied.

    An id follows from the tactic's genes, so it names the version that is meant.
    """
    with EDITING:
        changed = _marked(library.latest(name), tactic_id, mark)
        parse_opponent(format_opponent(changed), lambda state, line: line, name)  # never store a bad file
        write_opponent(changed, library.workspace.opponents.path(name))


def _marked(opponent: Opponent, tactic_id: str, mark: Mark) -> Opponent:
    found = [tactic for tactics in opponent.states.values() for tactic in tactics if tactic.id == tactic_id]
    if not found:
        raise StaleError("this tactic is no longer in the opponent")
    old, new = found[0], replace(found[0], pin=mark == "pin", ban=mark == "ban")
    tactics = tuple(new if tactic is old else tactic for tactic in opponent.states[old.state])
    if old.state == opponent.start and all(tactic.ban for tactic in tactics):
        raise InputError(
            "this is the last tactic of the first state, and the opponent needs one to begin with"
        )
    return replace(opponent, states={**opponent.states, old.state: tactics})
