"""Play below full strength: which weak plan suits a fixed level, or an aim against this player.

Training has given each weak plan a level. A player has one too, which is the level at which they win half their games.
"""

from sparmate.adapt.core.compiled import OpponentData, TacticData, WeakPlanData
from sparmate.adapt.core.difficulty import TOP_LEVEL, owed_in, persona_of
from sparmate.adapt.core.plans import draw_plan
from sparmate.adapt.core.profiles import NO_AIM, GameData, ProfileData, Trial, draw_number, spin_wheel

TRIALS = 20  # the games below full strength that it remembers
REACH = 0.5  # a level plays the plans that are this near it
NO_PLAN = 100.0  # a level far beyond all
SPREAD = 1.0  # a plan so many levels above a player wins three games in four
SKILL_PRIORS = [2.0, 3.0, 4.0, 4.0, 4.0, 3.0, 3.0, 2.0, 2.0, 1.0, 1.0]  # for a player of level 1, 2 and so on
SKILL_DRIFT = 0.02  # the chance, each game, that the player has changed
LEVELS_OWED = 1.5  # how far each win owed moves the level
LEVEL_WOBBLE = 1.0  # the width of the level's random part, which keeps wins and losses from alternating
AIM_ROOM = 1.02  # just over 1, so that an aim of 0 or 1 lies far beyond all levels
OWN_LEVELS = 4.0  # how far a plan's own results against the player can move its level
LEVEL_BAND = 0.8  # under an aim, plans this near the best fit take turns


def weak_tactic(
    opponent: OpponentData, profile: ProfileData, game: GameData, state: str, options: list[TacticData]
) -> TacticData | None:
    """None where the game is one at full strength. Pinned `options` go before a weak plan's own tactic."""
    if game.lead == "" and (game.aim != NO_AIM or 0 < game.level < TOP_LEVEL):
        pick_weak_plan(opponent, profile, game, state)
    if game.plan not in opponent.weak_plans:
        return None
    if len(options) > 0 and options[0].pin:
        return options[spin_wheel(profile, [1.0] * len(options))]
    plan = opponent.weak_plans[game.plan]
    if state not in plan.chain:
        others = weak_options(opponent, game, state)
        if len(others) == 0:
            return None
        plan = draw_at_level(profile, others, plan.level)
        game.plan = plan.id
    return plan.chain[state]


def weak_options(opponent: OpponentData, game: GameData, state: str) -> list[WeakPlanData]:
    """The persona's that have a tactic for this state. A calm game leaves out rushes, unless all rush."""
    found: list[WeakPlanData] = []
    calm: list[WeakPlanData] = []
    for plan in persona_of(opponent, game).weak:
        if state in plan.chain:
            found.append(plan)
            if not plan.rush:
                calm.append(plan)
    return calm if game.calm and len(calm) > 0 else found


def pick_weak_plan(opponent: OpponentData, profile: ProfileData, game: GameData, state: str) -> None:
    """It picks none if the game calls for more than they can do."""
    plans = weak_options(opponent, game, state)
    if len(plans) == 0:
        return
    highest = 0.0
    for plan in plans:
        if plan.level > highest:
            highest = plan.level
    skill = 0.0
    wanted = float(game.level)
    if game.level == 0:
        skill = skill_of(profile)
        wanted = skill + aim_lead(profile, game)
    if wanted > highest + REACH:
        return
    chosen = (
        draw_at_level(profile, plans, wanted) if game.level > 0 else draw_fit(profile, plans, wanted, skill)
    )
    game.plan = chosen.id
    game.lead = chosen.id
    game.cause = "weak"


def lead_chance(lead: float) -> float:
    """The chance of winning for a plan that is so many levels above the player."""
    return 0.5 + 0.5 * lead / (SPREAD + abs(lead))


def aim_lead(profile: ProfileData, game: GameData) -> float:
    """How many levels above the player the next plan should be: the reverse of `lead_chance`, and what is owed."""
    edge = 2.0 * game.aim - 1.0
    wobble = LEVEL_WOBBLE * (draw_number(profile) - 0.5)
    return SPREAD * edge / (AIM_ROOM - abs(edge)) + LEVELS_OWED * owed_in(profile, game) + wobble


def skill_of(profile: ProfileData) -> float:
    """The player's level, as the mean of a belief. It spells out `lead_chance`, since calls are slow."""
    belief = list(SKILL_PRIORS)
    whole = 0.0
    for weight in SKILL_PRIORS:
        whole += weight
    total = whole
    for trial in profile.trials:
        kept = (1.0 - SKILL_DRIFT) * whole / total
        sign = 2.0 * trial.success - 1.0
        total = 0.0
        for place in range(len(belief)):
            lead = trial.level - float(place + 1)
            fit = 1.0 + sign * lead / (SPREAD + (lead if lead > 0.0 else -lead))
            belief[place] = (kept * belief[place] + SKILL_DRIFT * SKILL_PRIORS[place]) * fit
            total += belief[place]
    mean = 0.0
    for place in range(len(belief)):
        mean += float(place + 1) * belief[place] / total
    return mean


def draw_fit(profile: ProfileData, plans: list[WeakPlanData], wanted: float, skill: float) -> WeakPlanData:
    """A plan that has done better against this player than its level says counts as that much higher."""
    games: dict[str, float] = {}
    surprises: dict[str, float] = {}
    for trial in profile.trials:
        games[trial.plan] = games.get(trial.plan, 0.0) + 1.0
        surprises[trial.plan] = (
            surprises.get(trial.plan, 0.0) + trial.success - lead_chance(trial.level - skill)
        )
    merits: list[float] = []
    rows: list[int] = []
    for plan in plans:
        gap = plan.level - wanted
        if plan.id in games:
            gap += OWN_LEVELS * surprises[plan.id] / (games[plan.id] + 1.0)
        rows.append(len(merits))
        merits.append(gap if gap < 0.0 else -gap)
    return plans[draw_plan(profile, merits, rows, LEVEL_BAND)]


def draw_at_level(profile: ProfileData, plans: list[WeakPlanData], level: float) -> WeakPlanData:
    """Among the plans of a level, each in proportion to its chance against this player."""
    middle = level_at_hand(profile, plans, level)
    near: list[WeakPlanData] = []
    chances: list[float] = []
    for plan in plans:
        if plan.level - middle >= -REACH and plan.level - middle <= REACH:
            near.append(plan)
            chances.append(record_chance(profile, plan.id))
    return near[spin_wheel(profile, chances)]


def level_at_hand(profile: ProfileData, plans: list[WeakPlanData], level: float) -> float:
    """A level that has no plans is played as the next below or above it, in shares that make up for the gap."""
    below = -NO_PLAN
    above = NO_PLAN
    for plan in plans:
        if below < plan.level and plan.level <= level:
            below = plan.level
        if level < plan.level and plan.level < above:
            above = plan.level
    if level - below <= REACH or above - level <= REACH:
        return level
    if below == -NO_PLAN or above == NO_PLAN:
        return below if above == NO_PLAN else above
    return above if draw_number(profile) * (above - below) < level - below else below


def record_chance(profile: ProfileData, plan: str) -> float:
    games = 1.0
    won = 0.5
    for trial in profile.trials:
        if trial.plan == plan:
            games += 1.0
            won += trial.success
    return won / games


def note_trial(opponent: OpponentData, profile: ProfileData, game: GameData, success: float) -> None:
    """Remembers a finished game that was played with a weak plan, or for an aim. Its level outlasts a patch."""
    level = float(TOP_LEVEL)
    if game.lead in opponent.weak_plans:
        level = opponent.weak_plans[game.lead].level
    elif game.aim == NO_AIM or game.lead not in opponent.plan_rows or len(opponent.anyone.weak) == 0:
        return
    trials: list[Trial] = []
    for index in range(max(len(profile.trials) + 1 - TRIALS, 0), len(profile.trials)):
        trials.append(profile.trials[index])
    trials.append(Trial(game.lead, level, success))
    profile.trials = trials
