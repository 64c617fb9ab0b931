"""What the opponent believes about a player, and why it chose its plan, in words for that player."""

from sparmate.adapt.core.chances import rounded
from sparmate.adapt.core.compiled import OpponentData
from sparmate.adapt.core.difficulty import TOP_LEVEL
from sparmate.adapt.core.host import floor
from sparmate.adapt.core.levels import skill_of
from sparmate.adapt.core.player_model import STAYS, STEADY, forecast_of, habits_of
from sparmate.adapt.core.profiles import NO_AIM, GameData, ProfileData
from sparmate.adapt.core.values import place_of_most

HABIT_WORDS = [
    "you keep to one strategy",
    "you answer what it played last",
    "you answer what it played last whenever you lose",
    "you change your strategy whenever you lose",
    "you change your strategy from game to game",
    "you play like nobody that it trained against",
]
CLEAR_BELIEF = 0.3  # the share of the belief at which one rival is worth naming
CLEAR_SHARE = 0.5  # of the player's recent armies, for one unit to be worth naming
CLEAR_SHIFT = 0.15  # and the lead for a kind of plan
RECENT_GAMES = 5


def percent(chance: float) -> str:
    return f"{floor(100.0 * chance + 0.5)}%"


def level_text(level: float) -> str:
    return f"{min(floor(level + 0.5), TOP_LEVEL)}"


def belief_sentence(opponent: OpponentData, profile: ProfileData) -> str:
    if profile.games == 0 and len(profile.history) == 0:
        return "It has not played you yet, so it goes by its training."
    games = "1 game" if profile.games == 1 else f"{profile.games} games"
    if len(profile.history) == 0 and len(profile.trials) > 0:
        return f"After {games}, it believes that you play at about level {level_text(skill_of(profile))}."
    if len(profile.history) == 0 or opponent.layout.learner != "default":
        return f"After {games}, it has a weight for each of its ways to play, and no model of you."
    habit = place_of_most(habits_of(profile))
    words = HABIT_WORDS[habit]
    belief = forecast_of(opponent, profile).beliefs[STAYS]
    nearest = place_of_most(belief)
    if habit == STAYS and belief[nearest] >= CLEAR_BELIEF and opponent.rivals[nearest].name != "":
        words = f"{words}, one like {opponent.rivals[nearest].name}"
    unit = usual_unit(opponent, profile)
    if unit != "":
        words = f"{words}; it has mostly seen your {unit}"
    kind = best_kind(opponent, profile) if habit in STEADY else ""
    if kind != "":
        words = f"{words}; its plans with {kind} have done better than it expected"
    if len(profile.trials) > 0:
        words = f"{words}; you play at about level {level_text(skill_of(profile))}"
    return f"After {games}, it believes that {words}." if profile.games > 0 else f"It believes that {words}."


def usual_unit(opponent: OpponentData, profile: ProfileData) -> str:
    totals = [0.0] * len(opponent.signs)
    seen = 0.0
    for index in range(max(len(profile.history) - RECENT_GAMES, 0), len(profile.history)):
        past = profile.history[index]
        for place in range(len(past.names)):
            if past.names[place] in opponent.sign_places:
                totals[opponent.sign_places[past.names[place]]] += past.counts[place]
                seen += past.counts[place]
    if seen == 0.0 or totals[place_of_most(totals)] <= CLEAR_SHARE * seen:
        return ""
    return opponent.sign_words[place_of_most(totals)]


def best_kind(opponent: OpponentData, profile: ProfileData) -> str:
    words = ""
    best = CLEAR_SHIFT
    for index in range(len(opponent.kind_words)):
        shift = profile.memory["shift"][len(opponent.plans) + index]
        if shift > best and opponent.kind_words[index] != "":
            words = opponent.kind_words[index]
            best = shift
    return words


def reason_sentence(opponent: OpponentData, game: GameData) -> str:
    if game.lead in opponent.weak_plans:
        weak = opponent.weak_plans[game.lead]
        chosen = f"It chose {weak.name}, played at level {level_text(weak.level)}"
        if game.aim == NO_AIM:
            return f"{chosen}, since this game asked for level {game.level}."
        return f"{chosen}, to keep near its aim of winning {percent(game.aim)} of games."
    if game.lead not in opponent.plan_rows or game.cause == "":
        if len(game.picks) > 0 or game.lead != "":
            return "It chose its tactics by what its learner has kept of earlier games."
        return "It has not chosen a plan yet."
    start = "It chose " + opponent.plans[opponent.plan_rows[game.lead]].name
    chance = f"it gives that plan a chance of {percent(rounded(game.chance))}"
    if game.cause == "only":
        return start + ", since no other plan was open to it."
    if 0 < game.level < TOP_LEVEL:
        return f"{start} for its strength, which suits level {game.level}."
    if game.aim != NO_AIM:
        return f"{start} to keep near its aim of winning {percent(game.aim)} of games; {chance}."
    if game.cause == "first":
        return start + " by lot among its soundest plans, so that no single answer beats it."
    if game.cause == "new":
        return f"{start} to try something new against you; {chance}."
    if game.cause == "answer":
        return f"{start} to beat the answer that it expects from you; {chance}."
    if game.cause == "variety":
        return f"{start} for variety, among plans that are about as good; {chance}."
    return f"{start} as its best against you; {chance}."
