"""A model of the player: which of training's rivals they are like, and how they pick their next strategy.

Each habit below is a guess at the second. Under each, the recent games give a belief over the rivals, and the
league's table turns that into a chance for every plan. A habit gains weight when it has foreseen a game.
"""

from sparmate.adapt.core.compiled import OpponentData
from sparmate.adapt.core.profiles import Forecast, PastPlay, ProfileData

STAYS = 0  # keeps to one strategy
ANSWERS = 1  # plays what beats the opponent's last plan
ANSWERS_LOSSES = 2  # does so only after losing
SWITCHES = 3  # takes any other strategy after losing
MIXES = 4  # takes any strategy each time
STRANGER = 5  # is like none of training's rivals, so that only the kinds of plan that have won say anything
STEADY = [STAYS, STRANGER]  # under these, a plan's result does not depend on the game before
HABIT_PRIORS = [0.6, 0.06, 0.06, 0.08, 0.12, 0.08]

HISTORY = 24  # the games that it remembers one by one
DRIFT = 0.1  # the chance, each game, that a player who stays has changed all the same
HABIT_DRIFT = 0.06  # and that a player has changed habit, after a result that nothing foresaw
ANSWER_EDGE = 0.5  # a rival answers a plan in so far as the plan wins less than this against it
ANSWER_FLOOR = 0.002  # a person may pick a poor answer
LOOK_FLOOR = 0.2  # how likely a rival is to field an army quite unlike its usual one
FAITH = 0.85  # in the table: a person is like one of its rivals, but never quite the same
RECENT = 10  # the games that a belief rests on; older ones have drifted out of it
RECENT_ALIKE = 4  # and under a habit of changing


def habits_of(profile: ProfileData) -> list[float]:
    return profile.habits if len(profile.habits) > 0 else HABIT_PRIORS


def tilted(chance: float, odds: float) -> float:
    """A chance whose odds are multiplied."""
    return chance * odds / (chance * odds + 1.0 - chance)


def likelihood(chance: float, success: float) -> float:
    return success * chance + (1.0 - success) * (1.0 - chance)


def look_likelihoods(opponent: OpponentData, past: PastPlay) -> list[float]:
    """For each rival, how well what the player fielded fits it."""
    fits = [1.0] * len(opponent.rivals)
    total = 0.0
    for index in range(len(past.names)):
        if past.names[index] in opponent.sign_places:
            total += past.counts[index]
    if total == 0.0:
        return fits
    overlaps = [0.0] * len(fits)
    for index in range(len(past.names)):
        sign = opponent.sign_places.get(past.names[index], -1)
        seen = past.counts[index] / total
        for place in range(len(fits) if sign >= 0 else 0):
            usual = opponent.rivals[place].fields[sign]
            overlaps[place] += seen if seen < usual else usual
    for place in range(len(fits)):
        fits[place] = LOOK_FLOOR + overlaps[place] * overlaps[place] * overlaps[place]
    return fits


def evidence_of(opponent: OpponentData, past: PastPlay) -> list[float]:
    """For each rival, how well a game's result fits it. That of another opponent's plan says nothing."""
    fits = [1.0] * len(opponent.rivals)
    if past.plan in opponent.plan_rows:
        results = opponent.plans[opponent.plan_rows[past.plan]].results
        slope = FAITH * (2.0 * past.success - 1.0)
        for place in range(len(fits)):
            wins = results[place] * past.odds
            fits[place] = 0.5 + slope * (wins / (wins + 1.0 - results[place]) - 0.5)
    return fits


def evidence_at(
    opponent: OpponentData, history: list[PastPlay], evidence: list[list[float]], index: int
) -> list[float]:
    """A game's evidence stays empty until it is needed, which for most of the older games is never."""
    if len(evidence[index]) == 0:
        evidence[index] = evidence_of(opponent, history[index])
    return evidence[index]


def weighed(belief: list[float], evidence: list[float]) -> list[float]:
    """Bayes' rule."""
    after = [0.0] * len(belief)
    total = 0.0
    for place in range(len(belief)):
        total += belief[place] * evidence[place]
    for place in range(len(belief)):
        after[place] = belief[place] * evidence[place] / total
    return after


def answers_to(opponent: OpponentData, plan: str) -> list[float]:
    """A belief about a player who sets out to beat this plan."""
    if plan not in opponent.plan_rows:
        return opponent.shares
    results = opponent.plans[opponent.plan_rows[plan]].results
    fits = [ANSWER_FLOOR] * len(results)
    for place in range(len(results)):
        lead = ANSWER_EDGE - results[place]
        if lead > 0.0:
            fits[place] += lead * lead
    return weighed(opponent.shares, fits)


def staying_belief(
    opponent: OpponentData, history: list[PastPlay], evidence: list[list[float]]
) -> list[float]:
    """About a player who stays. It is scaled at the end, so each step carries its total."""
    shares = opponent.shares
    belief = list(shares)
    total = 1.0
    for index in range(max(len(evidence) - RECENT, 0), len(evidence)):
        fits = evidence_at(opponent, history, evidence, index)
        kept = (1.0 - DRIFT) / total
        total = 0.0
        for place in range(len(shares)):
            weight = (belief[place] * kept + DRIFT * shares[place]) * fits[place]
            belief[place] = weight
            total += weight
    for place in range(len(shares)):
        belief[place] = belief[place] * (1.0 - DRIFT) / total + DRIFT * shares[place]
    return belief


def make_forecast(opponent: OpponentData, history: list[PastPlay], evidence: list[list[float]]) -> Forecast:
    """Under each habit, the earlier games in which the player had the same cause to play as now.

    Of the beliefs it has only that about a player who stays, which is all that learning needs; see `all_beliefs`.
    """
    last = ""
    last_won = ""
    lasts: list[str] = []
    last_wins: list[str] = []
    streak_start = 0
    won = 0.0
    wins = 0
    losses = 0
    most_losses = 0
    for index in range(len(history)):
        lasts.append(last)
        last_wins.append(last_won)
        last = history[index].plan
        won += history[index].success
        wins = wins + 1 if history[index].success > 0.5 else 0
        losses = losses + 1 if history[index].success < 0.5 else 0
        most_losses = max(most_losses, losses)
        if history[index].success > 0.5:
            last_won = last
            streak_start = index + 1
    after_last: list[int] = []
    after_win: list[int] = []
    streak: list[int] = []
    for index in range(len(history)):
        if lasts[index] == last and last != "":
            after_last.append(index)
        if last_wins[index] == last_won:
            after_win.append(index)
        if index >= streak_start:
            streak.append(index)
    none: list[int] = []
    alike = [none, after_last, after_win, streak, none]
    stays = staying_belief(opponent, history, evidence)
    if len(history) > 0:
        stays = weighed(stays, look_likelihoods(opponent, history[len(history) - 1]))
    return Forecast(evidence, [stays], alike, won, wins, losses, most_losses)


def forecast_of(opponent: OpponentData, profile: ProfileData) -> Forecast:
    """It follows from the history alone, so it is kept only until that changes, and is never saved."""
    forecast = profile.forecast
    if forecast is None:
        unknown: list[float] = []
        forecast = make_forecast(opponent, profile.history, [unknown] * len(profile.history))
        profile.forecast = forecast
    return forecast


def all_beliefs(opponent: OpponentData, profile: ProfileData) -> list[list[float]]:
    """The belief under each habit but the stranger's."""
    forecast = forecast_of(opponent, profile)
    if len(forecast.beliefs) == STRANGER:
        return forecast.beliefs
    last = ""
    last_won = ""
    for past in profile.history:
        last = past.plan
        last_won = past.plan if past.success > 0.5 else last_won
    for habit in range(ANSWERS, STRANGER):
        belief = opponent.shares
        if habit in [ANSWERS, ANSWERS_LOSSES]:
            belief = answers_to(opponent, last if habit == ANSWERS else last_won)
        alike = forecast.alike[habit]
        for index in range(max(len(alike) - RECENT_ALIKE, 0), len(alike)):
            belief = weighed(belief, evidence_at(opponent, profile.history, forecast.evidence, alike[index]))
        forecast.beliefs.append(belief)
    return forecast.beliefs


def remember_game(
    opponent: OpponentData, profile: ProfileData, past: PastPlay, foreseen: list[float]
) -> None:
    """`foreseen` is how likely each habit had made this game."""
    forecast = forecast_of(opponent, profile)
    drift = HABIT_DRIFT
    for habit in range(len(foreseen)):
        drift -= HABIT_DRIFT * habits_of(profile)[habit] * foreseen[habit]
    habits = weighed(habits_of(profile), foreseen)
    for habit in range(len(habits)):
        habits[habit] += drift * (HABIT_PRIORS[habit] - habits[habit])
    history: list[PastPlay] = []
    evidence: list[list[float]] = []
    for index in range(max(len(profile.history) + 1 - HISTORY, 0), len(profile.history)):
        history.append(profile.history[index])
        evidence.append(forecast.evidence[index])
    history.append(past)
    evidence.append(evidence_of(opponent, past))
    profile.habits = habits
    profile.history = history
    profile.forecast = make_forecast(opponent, history, evidence)
