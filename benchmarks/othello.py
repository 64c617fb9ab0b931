"""Othello, played by OpenSpiel, for benchmarks/knobs.py. A move is rated by its square and what it leads to."""

from random import Random

import pyspiel

from sparmate import Bot, GameInfo
from sparmate.scripts.declare import Phase, phases

GAME = pyspiel.load_game("othello")
SQUARES = ["a1", "b1", "c1", "d1", "b2", "c2", "d2", "c3", "d3"]  # the rest are their mirror images
WEIGHTS = [*SQUARES, "flips", "replies", "late-flips", "late-replies"]
DEFAULTS = dict.fromkeys(WEIGHTS, 0.0) | {"a1": 1.0, "b2": -0.5, "late-from": 44}
BOTS = {  # model-written
    "greedy": {"flips": 0.5, "late-flips": 0.5},
    "edges": {"b1": -0.2, "c1": 0.3, "d1": 0.2, "c2": -0.1, "d2": -0.1, "c3": 0.1, "late-flips": 0.2},
    "mobile": {"b1": -0.3, "b2": -1.0, "replies": -0.4, "late-replies": -0.4},
}
RULES = phases(
    [
        Phase(
            name="play",
            numbers=dict.fromkeys(WEIGHTS, (-1.0, 1.0)) | {"late-from": (20, 60)},
            defaults=DEFAULTS,
        )
    ]
)
RANDOM_MOVES = 4  # so that no two games are alike


def square_of(move):
    near, far = sorted(min(line, 7 - line) for line in divmod(move, 8))
    return f"{'abcd'[far]}{near + 1}"


def rating(state, move, knobs):
    late = "late-" if state.move_number() >= knobs["late-from"] else ""
    rated = knobs.get(square_of(move), 0)
    if knobs[f"{late}flips"] or knobs[f"{late}replies"]:
        after = state.child(move)
        rated += knobs[f"{late}replies"] * len(after.legal_actions()) / 4
        rated += knobs[f"{late}flips"] * discs(after)[state.current_player()] / 8
    return rated


def discs(state):
    board = str(state).partition("\n")[2]
    return [board.count("x"), board.count("o")]


def play(match):
    rng, state = Random(match.seed), GAME.new_initial_state()
    sides = [
        DEFAULTS | BOTS[side.name] if isinstance(side, Bot) else RULES.settings(side) for side in match.sides
    ]
    while not state.is_terminal():
        moves, knobs = state.legal_actions(), sides[state.current_player()]
        rng.shuffle(moves)
        forced = len(moves) == 1 or state.move_number() < RANDOM_MOVES
        state.apply_action(moves[0] if forced else max(moves, key=lambda move: rating(state, move, knobs)))
    return match.result(scores=discs(state))


class Othello:
    info = GameInfo(name="othello", rules=RULES, bots=tuple(BOTS), batch=20)

    def play(self, matches):
        return [play(match) for match in matches]
