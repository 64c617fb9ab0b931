"""The default learner. It chooses among whole plans, since splicing breaks what was evolved together.

A plan's chance of beating this player starts at training's estimate. A game moves it toward the result, and moves
the plans that beat the same rivals a part of the way too. A surprise makes it forget how sure it was.
"""

from sparmate.adapt.core.compiled import OpponentData, PlanData, TacticData
from sparmate.adapt.core.difficulty import fitting, level_fitting, target_chance
from sparmate.adapt.core.dynamic_scripting import BREAK_EVEN
from sparmate.adapt.core.profiles import NO_AIM, GameData, Lesson, ProfileData, spin_wheel

BOREDOM = 0.02  # off a plan's chance for each of its wins in this streak, so others get a turn
KINSHIP = 0.6  # how much a win counts for another plan, times the share of its states that were just seen
BAND = 0.05  # plans this near the best take turns, for variety
SURPRISE = 1.0  # how much of a plan's experience an unexpected result wipes out
MAX_GAMES = 5.0  # experience counts up to here, so that recent games keep their say
SPREAD = 0.35  # the part of a lesson that plans alike take
OWN_VARIANCE = 0.05  # the part of a plan's results that its traits don't explain
FADE = 0.15  # of the other plans' shifts, each game; divided by their number, since retrying many is dear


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
    if game.calm:
        candidates = without_rushes(opponent, candidates)
    chosen = candidates[0] if len(candidates) == 1 else pick_plan(opponent, profile, game, candidates)
    game.plan = opponent.plans[chosen].id
    if game.lead == "":
        game.lead = game.plan
    return opponent.tactics[opponent.plans[chosen].chain[state]]


def without_rushes(opponent: OpponentData, candidates: list[int]) -> list[int]:
    """All of them, if all rush."""
    calm: list[int] = []
    for row in candidates:
        if not opponent.plans[row].rush:
            calm.append(row)
    return calm if len(calm) > 0 else candidates


def priors_on(opponent: OpponentData, map_name: str, sees: bool) -> list[float]:
    priors = opponent.priors if sees else opponent.blind_priors
    return priors.get(map_name, priors[""])


def plan_chances(opponent: OpponentData, profile: ProfileData, map_name: str, sees: bool) -> list[float]:
    """Each plan's chance of beating this player."""
    prior = priors_on(opponent, map_name, sees)
    shift = profile.memory["shift"]
    chances: list[float] = []
    for row in range(len(prior)):
        chances.append(prior[row] + shift[row])
    return chances


def pick_plan(opponent: OpponentData, profile: ProfileData, game: GameData, candidates: list[int]) -> int:
    chances = plan_chances(opponent, profile, game.map, game.sees)
    merits: list[float] = []
    if game.level > 0:
        for row in candidates:
            merits.append(level_fitting(game.level, priors_on(opponent, game.map, game.sees)[row]))
    elif game.aim == NO_AIM:
        for row in candidates:
            merits.append(chances[row] - BOREDOM * profile.memory["wins"][row])
    else:
        target = target_chance(profile, game.aim)
        for row in candidates:
            merits.append(fitting(target, chances[row], profile.memory["margin"][row]))
    best = merits[0]
    for merit in merits:
        best = max(best, merit)
    least = best - BAND
    near: list[int] = []
    leads: list[float] = []
    for place in range(len(merits)):
        if merits[place] >= least:
            near.append(candidates[place])
            leads.append(merits[place] - least)
    return near[spin_wheel(profile, leads)]


def learn_plans(opponent: OpponentData, profile: ProfileData, game: GameData, lesson: Lesson) -> None:
    done: list[str] = []
    for pick in lesson.picks:
        if pick.plan in opponent.plan_rows and pick.plan not in done:  # else it was retrained in mid-game
            done.append(pick.plan)
            learn_plan(opponent, profile, game, lesson, opponent.plan_rows[pick.plan])


def learn_plan(
    opponent: OpponentData, profile: ProfileData, game: GameData, lesson: Lesson, row: int
) -> None:
    shift = profile.memory["shift"]
    games = profile.memory["games"]
    wins = profile.memory["wins"]
    margin = profile.memory["margin"]
    plan = opponent.plans[row]
    error = lesson.success - (priors_on(opponent, game.map, game.sees)[row] + shift[row])
    kept = games[row] * (1.0 - SURPRISE * error * error / (1.0 + opponent.trust))
    games[row] = min(max(kept, 0.0) + 1.0, MAX_GAMES)
    step = error / (opponent.trust + games[row])
    keep = 1.0 - FADE / float(len(shift))
    scale = SPREAD / (dot(plan.traits, plan.traits) + OWN_VARIANCE)
    for other in range(len(shift)):
        if other == row:
            shift[row] = shift[row] + step
        else:
            shift[other] = shift[other] * keep + step * (
                dot(plan.traits, opponent.plans[other].traits) * scale
            )
        if lesson.success > BREAK_EVEN:
            wins[other] += 1.0 if other == row else kinship(plan, opponent.plans[other])
        else:
            wins[other] = 0.0
    if len(lesson.scores) > 0:
        margin[row] += (abs(lesson.fitness - BREAK_EVEN) - margin[row]) / games[row]


def kinship(plan: PlanData, other: PlanData) -> float:
    shared = 0
    for state in other.states:
        if state in plan.chain:
            shared += 1
    return KINSHIP * float(shared) / float(len(other.states))


def dot(one: list[float], other: list[float]) -> float:
    total = 0.0
    for index in range(min(len(one), len(other))):  # a hand-written plan has no traits
        total += one[index] * other[index]
    return total
