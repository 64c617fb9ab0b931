"""The calls of a shipped game. A loose argument arrives as JSON, with null for one left out, and is checked here.

A call that fails has changed nothing.
"""

from dataclasses import dataclass

from sparmate.adapt.core.compiled import OpponentData, StateData, TacticData
from sparmate.adapt.core.difficulty import open_account, set_level, settle
from sparmate.adapt.core.dynamic_scripting import choose_by_weight, game_fitness, learn_weights, success_of
from sparmate.adapt.core.host import (
    Json,
    fail,
    hint,
    json_flag,
    json_get,
    json_items,
    json_kind,
    lower,
    quoted,
)
from sparmate.adapt.core.lines import GeneData, ReactionData
from sparmate.adapt.core.plans import choose_by_plan, learn_plans
from sparmate.adapt.core.profiles import (
    MAX_PICKS,
    NO_AIM,
    GameData,
    Lesson,
    PickData,
    ProfileData,
    empty_profile,
    fit_profile,
)
from sparmate.adapt.core.saving import read_profile, write_profile
from sparmate.adapt.core.values import (
    MAX_NUMBER,
    is_null,
    read_flag,
    read_keys,
    read_number,
    read_numbers,
    read_text,
    read_whole,
)

MAX_SEED = 9007199254740992.0  # the whole numbers that every language holds exactly
NO_FITNESS = -1.0  # of an abandoned game


@dataclass
class SessionData:
    """One game against one player."""

    opponent: OpponentData
    profile: ProfileData


@dataclass
class ChoiceData:
    """What to do in a state."""

    tactic: str  # its id; "" only where there are no genes to play
    genes: list[GeneData]
    next: str  # the state that the last gene leads to; "" if the opponent knows of none


def begin_game(opponent: OpponentData, saved: Json, options: Json) -> SessionData:
    """Starts a game against the player whose saved profile this is; null is a new player."""
    known = ["map", "level", "win_rate", "frozen", "seed", "resume", "persona"]
    for name in read_keys(options, "options"):
        if name not in known:
            fail(f"unknown option {quoted(name)}; {hint(name, known)}")
    given = json_get(options, "seed")
    seed = 0 if is_null(given) else read_whole(given, -MAX_SEED, MAX_SEED, "seed")
    profile = empty_profile(seed) if is_null(saved) else read_profile(saved)
    fit_profile(profile, opponent)
    return start_game(opponent, profile, options)


def start_game(opponent: OpponentData, profile: ProfileData, options: Json) -> SessionData:
    """Without `resume`, a game that the profile holds counts as abandoned."""
    if option_flag(options, "resume"):
        if profile.game is None:
            fail("resume: this profile holds no game in progress")
        return SessionData(opponent, profile)
    picks: list[PickData] = []
    game = GameData(
        option_text(options, "map"), NO_AIM, False, option_flag(options, "frozen"), "", False, picks
    )
    set_level(game, json_get(options, "level"))
    if not is_null(json_get(options, "win_rate")):
        game.aim = read_number(json_get(options, "win_rate"), 0.0, 1.0, "win_rate")
    if game.aim != NO_AIM and opponent.layout.learner == "paper":
        fail("the paper's learner only plays at full strength; use the default method")
    open_account(profile, game)
    profile.game = game
    return SessionData(opponent, profile)


def option_flag(options: Json, name: str) -> bool:
    return not is_null(json_get(options, name)) and read_flag(json_get(options, name), name)


def option_text(options: Json, name: str) -> str:
    return "" if is_null(json_get(options, name)) else read_text(json_get(options, name), name)


def game_of(session: SessionData) -> GameData:
    game = session.profile.game
    if game is None:
        fail("this game is finished; begin another")
    return game


def read_observation(observation: Json) -> dict[str, float]:
    """Names in lower case. A flag counts as 0 or 1, and of two spellings of one name the larger number holds."""
    seen: dict[str, float] = {}
    if is_null(observation):
        return seen
    for name in read_keys(observation, "observation"):
        value = json_get(observation, name)
        number = 0.0
        if json_kind(value) == "flag":
            number = 1.0 if json_flag(value) else 0.0
        else:
            number = read_number(value, 0.0, MAX_NUMBER, "observation." + name)
        key = lower(name)
        seen[key] = max(seen.get(key, number), number)
    return seen


def read_scores(scores: Json) -> list[float]:
    if is_null(scores):
        none: list[float] = []
        return none
    if json_kind(scores) != "list" or len(json_items(scores)) != 2:
        fail("scores: give two numbers, the opponent's score and the player's")
    return read_numbers(scores, 0.0, MAX_NUMBER, "scores")


def state_named(opponent: OpponentData, name: str) -> StateData:
    if name not in opponent.states:
        fail(f"state: unknown state {quoted(name)}; {hint(name, opponent.state_names)}")
    return opponent.states[name]


def options_in(state: StateData, seen: dict[str, float]) -> list[TacticData]:
    """The tactics that conditions and pins leave."""
    options: list[TacticData] = []
    pinned: list[TacticData] = []
    for tactic in state.tactics:
        if len(tactic.needs) == 0 or needs_met(tactic, seen):
            options.append(tactic)
            if tactic.pin:
                pinned.append(tactic)
    return pinned if len(pinned) > 0 else options


def needs_met(tactic: TacticData, seen: dict[str, float]) -> bool:
    met = True
    for index in range(len(tactic.needs)):
        met = met and seen.get(tactic.needs[index], 0.0) >= tactic.least[index]
    return met


def choose_tactic(session: SessionData, state: str, observation: Json, scores: Json) -> ChoiceData:
    """The tactic for a state just entered.

    The opponent never stalls. A state with no tactic to offer plays its fallback, which has no weight.
    """
    game = game_of(session)
    seen = read_observation(observation)
    entry = read_scores(scores)
    known = state_named(session.opponent, state)
    options = options_in(known, seen)
    if len(options) == 0:
        return fallback_of(known)
    if session.opponent.layout.learner == "paper":
        return play_tactic(game, choose_by_weight(session.profile, options), entry)
    return play_tactic(game, choose_by_plan(session.opponent, session.profile, game, options), entry)


def fallback_of(state: StateData) -> ChoiceData:
    return ChoiceData(state.fallback_id, state.fallback, "")


def play_tactic(game: GameData, tactic: TacticData, scores: list[float]) -> ChoiceData:
    """Books a learner's choice. The fallback follows a tactic that would end the script before any attack."""
    if len(game.picks) == MAX_PICKS:
        for index in range(1, MAX_PICKS):
            game.picks[index - 1] = game.picks[index]
        game.picks.pop()
    game.picks.append(PickData(tactic.id, game.plan, scores))
    game.attacked = game.attacked or tactic.attacks
    if game.attacked or len(tactic.closing) == 0:
        return ChoiceData(tactic.id, tactic.genes, tactic.next)
    genes: list[GeneData] = []
    for gene in tactic.genes:
        genes.append(gene)
    for gene in tactic.closing:
        genes.append(gene)
    return ChoiceData(tactic.id, genes, tactic.next)


def reactions_in(opponent: OpponentData, game: GameData) -> list[ReactionData]:
    """Those of the game's first plan, whatever tactics follow."""
    if game.lead in opponent.plan_rows:
        return opponent.plans[opponent.plan_rows[game.lead]].reactions
    none: list[ReactionData] = []
    return none


def give_reward(session: SessionData, value: Json) -> None:
    """Judges, in mid-game, the choices made since the last reward: from 0 (bad) to 1 (good)."""
    game = game_of(session)
    learn_lesson(session, game, reward_lesson(game, value))


def reward_lesson(game: GameData, value: Json) -> Lesson:
    reward = read_number(value, 0.0, 1.0, "reward")
    scores: list[float] = []
    lesson = Lesson(game.picks, reward, reward, scores)
    picks: list[PickData] = []
    game.picks = picks
    return lesson


def finish_game(session: SessionData, outcome: str, scores: Json, observation: Json) -> float:
    """Ends the game, as the opponent sees it, and gives its fitness. `observation` is the last that it saw."""
    game = game_of(session)
    lesson = close_game(session, outcome, scores, observation)
    if lesson is None:
        return NO_FITNESS
    learn_lesson(session, game, lesson)
    count_game(session.profile, game, outcome)
    return lesson.fitness


def close_game(session: SessionData, outcome: str, scores: Json, observation: Json) -> Lesson | None:
    """An abandoned game has no lesson."""
    game = game_of(session)
    final = read_scores(scores)
    read_observation(observation)
    outcomes = ["won", "draw", "lost", "abandoned"]
    if outcome not in outcomes:
        fail(f"outcome: unknown outcome {quoted(outcome)}; {hint(outcome, outcomes)}")
    session.profile.game = None
    if outcome == "abandoned":
        return None
    return Lesson(game.picks, success_of(outcome), game_fitness(outcome, final), final)


def learn_lesson(session: SessionData, game: GameData, lesson: Lesson) -> None:
    if game.frozen:
        return
    if session.opponent.layout.learner == "paper":
        learn_weights(session.opponent, session.profile, lesson)
    else:
        learn_plans(session.opponent, session.profile, game, lesson)


def count_game(profile: ProfileData, game: GameData, outcome: str) -> None:
    if game.frozen:
        return
    profile.games += 1
    if game.aim != NO_AIM:
        settle(profile, game.aim, outcome == "won")


def save_profile(session: SessionData) -> Json:
    """The profile, with the game if it is still in progress."""
    return write_profile(session.profile)
