"""Each plan's chance of beating this player, and what a game teaches about it.

A chance has three parts. The model of the player gives one from the league's table. A plan's `shift` is how much
better it has done than that. And each kind of plan, such as those with flyers, has a `shift` too, which serves where
the table does not: against a stranger, and after a patch has replaced every plan.
"""

from sparmate.adapt.core.compiled import OpponentData, Priors
from sparmate.adapt.core.dynamic_scripting import BREAK_EVEN
from sparmate.adapt.core.host import floor
from sparmate.adapt.core.player_model import (
    STAYS,
    STEADY,
    STRANGER,
    all_beliefs,
    forecast_of,
    habits_of,
    likelihood,
    remember_game,
    tilted,
)
from sparmate.adapt.core.profiles import Forecast, GameData, Lesson, PastPlay, ProfileData
from sparmate.adapt.core.values import clamp

TRUST_CEILING = 8.0  # however lucky a game is, training never outweighs more than this many results
TRUST_FLOOR = 0.3
UNLUCKY_LOSSES = 3.0  # in a row, which any game may bring
LUCK_LOSSES = 0.25  # more for each game of trust
LUCK_PER_WIN = 0.2  # and for each of those times each recent win
DISTRUST = 1.0  # for each loss beyond those
REMEMBERED_GAMES = 6.0  # a plan's experience counts up to here, so that recent games keep their say
SURPRISE = 0.6  # how much of a plan's experience an unexpected result wipes out
FADE = 0.45  # of the other plans' shifts, each game; divided by their number, since retrying many is dear
KIND_VARIANCE = 0.1  # of a kind's shift before any game, shared among a plan's kinds
RESULT_VARIANCE = 0.04  # of one result, around what a plan's kinds explain
KIND_GAMES = 3.0  # a kind's experience counts up to here
CARRY = 0.8  # the weight of the kinds just after a patch
WEAKNESS = 0.6  # the part of that weight which goes to the one kind that explains the results best
KIND_FADE = 0.99  # of a kind's count of losses and wins, each game
LOSS_WEIGHT = 3.0  # in that count: wins repeat one plan, while each loss is another's
CARRY_FADE = 0.8  # for each game since
SURE = 0.93  # no habit is surer than this of a result, so that one upset cannot rule it out
NEGLIGIBLE = 0.015  # to save time, a habit or a rival with less weight than this counts as an average one
GRAIN = 1000.0  # what is stored is rounded to one part in this many, which keeps a profile short


def priors_on(opponent: OpponentData, map_name: str, sees: bool) -> Priors:
    priors = opponent.priors if sees else opponent.blind_priors
    return priors.get(map_name, priors[""])


def beyond_luck(opponent: OpponentData, forecast: Forecast, losses: int) -> float:
    """How far a run of losses is longer than luck explains. In a lucky game, recent wins show that luck can."""
    luck = min(opponent.trust, TRUST_CEILING) * (LUCK_LOSSES + LUCK_PER_WIN * forecast.won)
    return max(float(losses) - UNLUCKY_LOSSES - luck, 0.0)


def trust_in(opponent: OpponentData, profile: ProfileData) -> float:
    """The games that training's opinion is worth. A run of losses too long for luck shows that it is wrong."""
    forecast = forecast_of(opponent, profile)
    beyond = beyond_luck(opponent, forecast, forecast.most_losses)
    return max(min(opponent.trust, TRUST_CEILING) / (1.0 + DISTRUST * beyond), TRUST_FLOOR)


def kind_chance(opponent: OpponentData, shift: list[float], prior: float, row: int) -> float:
    chance = prior
    for kind in opponent.plans[row].kinds:
        chance += shift[kind]
    return clamp(chance, 0.0, 1.0)


def kind_doubt(opponent: OpponentData, games: float) -> float:
    """The variance of the shift of a kind that has played so many games."""
    return opponent.kind_share * KIND_VARIANCE / (1.0 + games)


def table_chance(opponent: OpponentData, belief: list[float], odds: float, row: int) -> float:
    results = opponent.plans[row].results
    chance = 0.0
    for place in range(len(belief)):
        chance += belief[place] * results[place]
    return tilted(chance, odds)


def with_repeats(
    opponent: OpponentData, profile: ProfileData, alike: list[int], chance: float, row: int
) -> float:
    """Where a plan has met the player in the same frame of mind before, those results count most."""
    games = trust_in(opponent, profile)
    won = games * chance
    for index in alike:
        if profile.history[index].plan == opponent.plans[row].id:
            games += 1.0
            won += profile.history[index].success
    return won / games


def carry_weight(opponent: OpponentData, profile: ProfileData) -> float:
    """How much of the recent past was played by another opponent's plans, of which the table can make nothing."""
    carry = 0.0
    for past in profile.history:
        carry = carry * CARRY_FADE + (0.0 if past.plan in opponent.plan_rows else CARRY * (1.0 - CARRY_FADE))
    return carry


def habit_weights(opponent: OpponentData, profile: ProfileData) -> list[float]:
    """After a patch the kinds weigh more."""
    carry = carry_weight(opponent, profile)
    weights: list[float] = []
    for weight in habits_of(profile):
        weights.append(weight * (1.0 - carry))
    weights[STRANGER] += carry
    return weights


def plan_chances(opponent: OpponentData, profile: ProfileData, map_name: str, sees: bool) -> list[float]:
    """It spells out `tilted` and `kind_chance`, since calls for each plan are slow in some languages."""
    priors = priors_on(opponent, map_name, sees)
    weights = habit_weights(opponent, profile)
    chances = table_chances(opponent, all_beliefs(opponent, profile), weights)
    repeats = repeat_gains(opponent, profile, priors, weights)
    shift = profile.memory["shift"]
    strange = weights[STRANGER]
    for row in range(len(chances)):
        wins = chances[row] * priors.odds[row]
        usual = wins / (wins + 1.0 - chances[row])
        by_kind = priors.chances[row]
        for kind in opponent.plans[row].kinds:
            by_kind += shift[kind]
        by_kind = 0.0 if by_kind < 0.0 else (1.0 if by_kind > 1.0 else by_kind)
        chance = usual + strange * (by_kind - usual) + shift[row] + repeats[row]
        chances[row] = 0.0 if chance < 0.0 else (1.0 if chance > 1.0 else chance)
    carry = carry_weight(opponent, profile)
    if carry > NEGLIGIBLE:
        lean_to_weakness(opponent, profile, chances, WEAKNESS * carry)
    return chances


def lean_to_weakness(
    opponent: OpponentData, profile: ProfileData, chances: list[float], weight: float
) -> None:
    """Supposes that the player loses to just one kind, and favours the plans that have the likeliest.

    Shifts share the credit among kinds that have won together, and a new opponent may no longer pair them. The kind
    that was there in every win, and in no loss, is the one to keep.
    """
    lost = profile.memory["lost"]
    fewest = lost[len(chances)]
    for kind in range(len(chances), len(lost)):
        fewest = min(fewest, lost[kind])
    odds = [0.0] * len(lost)
    total = 0.0
    for kind in range(len(chances), len(lost)):
        behind = 1.0 + lost[kind] - fewest
        odds[kind] = 1.0 / (behind * behind * behind)
        total += odds[kind]
    for row in range(len(chances)):
        held = 0.0
        for kind in opponent.plans[row].kinds:
            held += odds[kind]
        chances[row] += weight * (held / total - chances[row])


def table_chances(opponent: OpponentData, beliefs: list[list[float]], weights: list[float]) -> list[float]:
    """Over all habits but the stranger's. Only the rivals whose weight has moved much are looked at one by one."""
    belief = [0.0] * len(opponent.rivals)
    for habit in range(STRANGER):
        share = weights[habit] / (1.0 - weights[STRANGER])
        own = beliefs[habit]
        for place in range(len(belief)):
            belief[place] += share * own[place]
    chances = list(opponent.means)
    total = 1.0
    for place in range(len(belief)):
        gain = belief[place] - opponent.shares[place]
        if gain > NEGLIGIBLE or gain < -NEGLIGIBLE:
            total += gain
            results = opponent.rivals[place].results
            for row in range(len(chances)):
                chances[row] += gain * results[row]
    for row in range(len(chances)):
        chances[row] = chances[row] / total
    return chances


def repeat_gains(
    opponent: OpponentData, profile: ProfileData, priors: Priors, weights: list[float]
) -> list[float]:
    """What `with_repeats` adds to each plan's chance, over all habits."""
    forecast = forecast_of(opponent, profile)
    beliefs = all_beliefs(opponent, profile)
    gains = [0.0] * len(opponent.plans)
    for habit in range(STRANGER):
        done: list[int] = []
        for index in forecast.alike[habit]:
            row = opponent.plan_rows.get(profile.history[index].plan, -1)
            if weights[habit] > NEGLIGIBLE and row >= 0 and row not in done:
                done.append(row)
                before = table_chance(opponent, beliefs[habit], priors.odds[row], row)
                gains[row] += weights[habit] * (
                    with_repeats(opponent, profile, forecast.alike[habit], before, row) - before
                )
    return gains


def habit_chances(opponent: OpponentData, profile: ProfileData, priors: Priors, row: int) -> list[float]:
    """One plan's chance under each habit, without its shift."""
    forecast = forecast_of(opponent, profile)
    beliefs = all_beliefs(opponent, profile)
    chances: list[float] = []
    for habit in range(STRANGER):
        chance = table_chance(opponent, beliefs[habit], priors.odds[row], row)
        chances.append(with_repeats(opponent, profile, forecast.alike[habit], chance, row))
    chances.append(kind_chance(opponent, profile.memory["shift"], priors.chances[row], row))
    return chances


def rounded(number: float) -> float:
    return float(floor(number * GRAIN + 0.5)) / GRAIN


def learn_plans(opponent: OpponentData, profile: ProfileData, game: GameData, lesson: Lesson) -> None:
    """Where a pin or a ban has spliced plans, each of them learns, and the first stands for the game."""
    rows: list[int] = []
    for pick in lesson.picks:
        played = opponent.plan_rows.get(pick.plan, -1)  # a patch in mid-game may have removed it
        if played >= 0 and played not in rows:
            rows.append(played)
    if len(rows) == 0:
        return
    priors = priors_on(opponent, game.map, game.sees)
    learn_habits(opponent, profile, game, lesson.success, rows[0])
    for row in rows:
        learn_kinds(opponent, profile, priors, lesson.success, row)
        learn_shift(opponent, profile, priors, lesson, row)


def learn_habits(
    opponent: OpponentData, profile: ProfileData, game: GameData, success: float, row: int
) -> None:
    priors = priors_on(opponent, game.map, game.sees)
    odds = rounded(clamp(priors.odds[row], 1.0 / GRAIN, GRAIN))
    past = PastPlay(opponent.plans[row].id, success, odds, list(game.names), list(game.counts))
    foreseen = habit_chances(opponent, profile, priors, row)
    for habit in range(len(foreseen)):
        own = profile.memory["shift"][row] if habit in STEADY else 0.0
        foreseen[habit] = likelihood(clamp(foreseen[habit] + own, 1.0 - SURE, SURE), success)
    remember_game(opponent, profile, past, foreseen)


def learn_kinds(
    opponent: OpponentData, profile: ProfileData, priors: Priors, success: float, row: int
) -> None:
    """A Kalman step, in which the kinds that are least known take most of the credit."""
    shift = profile.memory["shift"]
    games = profile.memory["games"]
    lost = profile.memory["lost"]  # of a kind: its losses less its wins
    error = success - kind_chance(opponent, shift, priors.chances[row], row)
    spread = RESULT_VARIANCE * trust_in(opponent, profile)
    for kind in opponent.plans[row].kinds:
        spread += kind_doubt(opponent, games[kind])
    for kind in opponent.plans[row].kinds:
        gain = kind_doubt(opponent, games[kind]) / spread
        shift[kind] = rounded(shift[kind] + gain * error)
        games[kind] = min(games[kind] + 1.0, KIND_GAMES)
        lost[kind] += LOSS_WEIGHT * (1.0 - success) - success
    for kind in range(len(opponent.plans), len(lost)):
        if lost[kind] != 0.0:
            lost[kind] = rounded(lost[kind] * KIND_FADE)


def learn_shift(
    opponent: OpponentData, profile: ProfileData, priors: Priors, lesson: Lesson, row: int
) -> None:
    """It learns what is left of the result once the model of the player has taken the game in."""
    shift = profile.memory["shift"]
    games = profile.memory["games"]
    lost = profile.memory["lost"]
    margin = profile.memory["margin"]
    weights = habit_weights(opponent, profile)
    staying = table_chance(opponent, forecast_of(opponent, profile).beliefs[STAYS], priors.odds[row], row)
    by_kind = kind_chance(opponent, shift, priors.chances[row], row)
    steady = weights[STAYS] + weights[STRANGER]
    expected = (weights[STAYS] * staying + weights[STRANGER] * by_kind) / steady
    error = lesson.success - clamp(expected + shift[row], 0.0, 1.0)
    trust = trust_in(opponent, profile)
    kept = games[row] * (1.0 - SURPRISE * error * error / (1.0 + trust))
    games[row] = rounded(min(kept + 1.0, REMEMBERED_GAMES))
    keep = 1.0 - FADE / float(len(opponent.plans))
    for other in range(len(opponent.plans)):
        if other != row and shift[other] != 0.0:
            shift[other] = rounded(shift[other] * keep)
        if lost[other] != 0.0 and lesson.success > BREAK_EVEN:  # while it searches, every loss stays in mind
            lost[other] = rounded(lost[other] * keep)
    lost[row] = rounded(steady * (1.0 - lesson.success))
    shift[row] = rounded(shift[row] + steady * error / (trust + games[row]))
    if len(lesson.scores) > 0:
        margin[row] = rounded(margin[row] + (abs(lesson.fitness - BREAK_EVEN) - margin[row]) / games[row])
