"""What a profile must not lose, and what a ban must not let through."""

import json
from dataclasses import replace

import pytest

from sparmate import runtime
from sparmate.adapt.opponent import Opponent, Tactic
from sparmate.base.errors import InputError

both_learners = pytest.mark.parametrize("method", ["default", "paper"])


def opponent_of(numbers, method="default", name="tree", verb="attack soldier"):
    tactics = tuple(Tactic("1", (f"{verb} {number}",)) for number in numbers)
    return runtime.load(Opponent(states={"1": tactics}, game={"name": name} if name else {}), method)


def played(opponent, games, saved=None):
    for _ in range(games):
        game = opponent.begin(saved)
        game.finish("won" if game.choose("1").genes[0].items[0].number % 3 == 0 else "lost")
        saved = game.save()
    return saved


@both_learners
@pytest.mark.parametrize("visited", ["default", "paper"])
def test_a_profile_survives_a_visit_to_another_opponent(method, visited):
    own, other = opponent_of(range(1, 20), method), opponent_of([1, 50], visited)
    saved = played(own, 30)
    visit = other.begin(saved, frozen=True)
    visit.choose("1")
    visit.finish("abandoned")
    assert own.weights(visit.save()) == own.weights(saved) != own.weights()


def test_games_with_other_opponents_leave_its_weights_alone():
    own = opponent_of(range(1, 400), "paper")
    saved = visited = played(own, 30)
    for first in (500, 600):
        visited = played(opponent_of(range(first, first + 9), "paper"), 5, visited)
    assert own.weights(visited) == own.weights(saved)


@both_learners
def test_a_profile_stays_small_through_many_patches(method):
    saved = None
    for patch in range(12):
        saved = played(opponent_of(range(100 * patch + 1, 100 * patch + 97), method), 25, saved)
    assert len(saved) < 16_000


def test_a_profile_of_another_game_is_refused():
    saved = played(opponent_of([1, 2]), 3)
    with pytest.raises(InputError, match='for the game "tree", not "duel"'):
        opponent_of([1, 2], name="duel").begin(saved)
    boxer = runtime.load(Opponent(states={"close": (Tactic("close", ("jab",)),)}))
    with pytest.raises(InputError, match="another game"):
        boxer.begin(saved)
    assert json.loads(opponent_of([7], name="").begin(saved).save())["title"] == "tree"


@both_learners
@pytest.mark.parametrize(
    ("state", "genes", "expected"),
    [("2", ("attack archer 5",), ["attack soldier 4"]), ("1", ("workers 9", "attack archer 5"), None)],
)
def test_a_banned_tactic_is_not_played_as_a_fallback(method, state, genes, expected):
    start = (Tactic("1", ("workers 9",), pin=True), Tactic("1", ("attack soldier 4",)))
    free = Opponent(states={"1": start, "2": ()}, fallbacks=dict.fromkeys("12", ("attack archer 5",)))
    banned = replace(
        free, states=free.states | {state: (*free.states[state], Tactic(state, genes, ban=True))}
    )
    before, after = (runtime.load(one, method).begin().choose(state).genes for one in (free, banned))
    assert tuple(map(str, before)) == genes
    assert list(map(str, after)) == (expected or ["workers 9", "attack soldier 4"])
