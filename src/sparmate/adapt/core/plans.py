"""The default learner's choice. It chooses among whole plans, since splicing breaks what was evolved together.

It draws among the plans that are near the best, so that a player cannot read it and does not tire of it.
"""

from sparmate.adapt.core.chances import beyond_luck, kind_doubt, plan_chances, priors_on, trust_in
from sparmate.adapt.core.compiled import OpponentData, TacticData
from sparmate.adapt.core.difficulty import TOP_LEVEL, aim_merits, level_merits, persona_of
from sparmate.adapt.core.player_model import (
    ANSWERS,
    ANSWERS_LOSSES,
    MIXES,
    STAYS,
    STRANGER,
    forecast_of,
    habits_of,
)
from sparmate.adapt.core.profiles import NO_AIM, GameData, ProfileData, spin_wheel
from sparmate.adapt.core.values import place_of_most

BAND = 0.035  # plans this near the best take turns
FIRST_BAND = 0.1  # and in a first game, where it knows nothing that would make one of them safe
CURIOSITY = 0.05  # what an untried plan gains, times the chance of losing with the best one
KIND_CURIOSITY = 2.0  # and the same for the doubt about its kinds
LUCK_CALM = 0.5  # both shrink by this for each game of trust: where luck decides, one trial shows little
DESPAIR = 0.3  # and what it gains for each loss in a row beyond bad luck
CAUTION = 0.45  # off a plan that lost its last game, while others are winning, or wins are rare
CAUTIOUS_WINS = 2  # in a row, for all of that
RARE_WINS = 0.2  # of the recent games
BORING_WINS = 10  # in a row, after which it has the choice, and gives other plans a turn
BOREDOM = 0.03  # off a plan for each of its wins among those
BOREDOM_LIMIT = 0.12  # and for all of them
KIND_BOREDOM = 0.1  # off a plan that has all the kinds of the last
MIXING = 0.2  # how far it returns to the shares of a first game against a player who mixes


def choose_by_plan(
    opponent: OpponentData, profile: ProfileData, game: GameData, options: list[TacticData]
) -> TacticData:
    """Follows the game's plan. Only a lone tactic competes with it, unless it has no option in this state."""
    state = options[0].state
    offered = [False] * len(opponent.tactics)
    for tactic in options:
        offered[tactic.row] = True
    current = opponent.plan_rows.get(game.plan, -1)
    following = False
    candidates: list[int] = []
    if current >= 0:
        plan = opponent.plans[current]
        following = len(plan.states) > 1 and state in plan.chain and offered[plan.chain[state]]
    if following:
        candidates.append(current)
    for row in opponent.states[state].plans:
        other = opponent.plans[row]
        if offered[other.chain[state]] and (not following or len(other.states) == 1):
            candidates.append(row)
    if game.persona != "":
        candidates = of_persona(persona_of(opponent, game).plans, candidates)
    if game.calm:
        candidates = without_rushes(opponent, candidates)
    chosen = candidates[0] if len(candidates) == 1 else pick_plan(opponent, profile, game, candidates)
    game.plan = opponent.plans[chosen].id
    if game.lead == "":
        game.lead = game.plan
        game.cause = "only" if len(candidates) == 1 else game.cause
    return opponent.tactics[opponent.plans[chosen].chain[state]]


def of_persona(own: list[bool], candidates: list[int]) -> list[int]:
    """All of them, where pins or bans have left none of its own."""
    kept: list[int] = []
    for row in candidates:
        if own[row]:
            kept.append(row)
    return kept if len(kept) > 0 else candidates


def without_rushes(opponent: OpponentData, candidates: list[int]) -> list[int]:
    """All of them, if all rush."""
    calm: list[int] = []
    for row in candidates:
        if not opponent.plans[row].rush:
            calm.append(row)
    return calm if len(calm) > 0 else candidates


def pick_plan(opponent: OpponentData, profile: ProfileData, game: GameData, candidates: list[int]) -> int:
    chances = plan_chances(opponent, profile, game.map, game.sees)
    first = profile.games == 0 and len(profile.history) == 0
    band = BAND
    # An opponent that has weak plans comes here when they are not enough, and then does its best.
    holds_back = len(opponent.anyone.weak) == 0 or game.lead in opponent.weak_plans
    if holds_back and 0 < game.level < TOP_LEVEL:
        merits = level_merits(game.level, priors_on(opponent, game.map, game.sees).chances)
    elif holds_back and game.aim != NO_AIM:
        merits = aim_merits(profile, game, chances)
    else:
        merits = full_merits(opponent, profile, game, chances, first)
        band = FIRST_BAND if first else BAND
    row = draw_plan(profile, merits, candidates, band)
    if game.lead == "":
        game.chance = chances[row]
        game.cause = "first" if first else cause_of(profile, chances, candidates, row)
    return row


def full_merits(
    opponent: OpponentData, profile: ProfileData, game: GameData, chances: list[float], first: bool
) -> list[float]:
    """It explores the more, the less it expects to win."""
    offsets = priors_on(opponent, game.map, game.sees).offsets
    games = profile.memory["games"]
    forecast = forecast_of(opponent, profile)
    need = (
        0.0
        if first
        else (1.0 - chances[place_of_most(chances)]) / (1.0 + LUCK_CALM * trust_in(opponent, profile))
    )
    mixing = 1.0 if first else MIXING * habits_of(profile)[MIXES]
    novelty = need * CURIOSITY + DESPAIR * beyond_luck(opponent, forecast, forecast.losses)
    lost = profile.memory["lost"]
    caution = CAUTION * float(min(forecast.wins, CAUTIOUS_WINS)) / float(CAUTIOUS_WINS)
    if forecast.won <= RARE_WINS * float(len(profile.history)):
        caution = CAUTION
    doubts = [0.0] * len(games)
    for kind in range(len(chances), len(games)):
        doubts[kind] = need * KIND_CURIOSITY * kind_doubt(opponent, games[kind])
    merits = [0.0] * len(chances)
    for row in range(len(chances)):
        merit = chances[row] + mixing * offsets[row] + novelty / (1.0 + games[row]) - caution * lost[row]
        for kind in opponent.plans[row].kinds:
            merit += doubts[kind]
        merits[row] = merit
    if forecast.wins >= BORING_WINS:
        take_turns(opponent, profile, merits, forecast.wins)
    return merits


def take_turns(opponent: OpponentData, profile: ProfileData, merits: list[float], wins: int) -> None:
    """Marks down the plans of a winning streak, and those like the last. Trying others shows which kinds matter."""
    steady = habits_of(profile)[STAYS] + habits_of(profile)[STRANGER]
    boredom = [0.0] * len(merits)
    last = -1
    for index in range(len(profile.history) - wins, len(profile.history)):
        last = opponent.plan_rows.get(profile.history[index].plan, -1)
        if last >= 0:
            boredom[last] = min(boredom[last] + BOREDOM, BOREDOM_LIMIT)
    repeated = [0.0] * len(opponent.layout.ids)
    if last >= 0:
        for kind in opponent.plans[last].kinds:
            repeated[kind] = KIND_BOREDOM * opponent.kind_share
    for row in range(len(merits)):
        for kind in opponent.plans[row].kinds:
            boredom[row] += repeated[kind]
        merits[row] -= steady * boredom[row]


def draw_plan(profile: ProfileData, merits: list[float], candidates: list[int], band: float) -> int:
    """A plan's chance of being drawn falls with the square of its distance from the best, to 0 at `band`."""
    best = merits[candidates[0]]
    for row in candidates:
        if merits[row] > best:
            best = merits[row]
    near: list[int] = []
    weights: list[float] = []
    for row in candidates:
        lead = merits[row] - (best - band)
        if lead > 0.0:
            near.append(row)
            weights.append(lead * lead)
    return near[spin_wheel(profile, weights)]


def cause_of(profile: ProfileData, chances: list[float], candidates: list[int], row: int) -> str:
    """A word for why a plan was drawn, from which `reason_sentence` makes its sentence."""
    best = 0.0
    for other in candidates:
        if chances[other] > best:
            best = chances[other]
    if chances[row] < best - BAND and profile.memory["games"][row] == 0.0:
        return "new"
    if habits_of(profile)[ANSWERS] + habits_of(profile)[ANSWERS_LOSSES] > 0.5:
        return "answer"
    return "variety" if chances[row] < best else "best"
