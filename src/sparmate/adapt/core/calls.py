"""The calls of a shipped game. A loose argument arrives as JSON, with null for one left out, and is checked here.

A call that fails has changed nothing.
"""

from dataclasses import dataclass

from sparmate.adapt.core.arguments import count_of, option_flag, option_text, read_observation, read_scores
from sparmate.adapt.core.chances import learn_plans
from sparmate.adapt.core.compiled import OpponentData, StateData, TacticData
from sparmate.adapt.core.difficulty import set_level, set_persona, settle
from sparmate.adapt.core.dynamic_scripting import choose_by_weight, game_fitness, learn_weights, success_of
from sparmate.adapt.core.host import (
    Json,
    fail,
    hint,
    json_get,
    make_null,
    quoted,
)
from sparmate.adapt.core.levels import note_trial, weak_tactic
from sparmate.adapt.core.lines import GeneData, ReactionData
from sparmate.adapt.core.opening import new_runner
from sparmate.adapt.core.plans import choose_by_plan
from sparmate.adapt.core.profiles import (
    MAX_PICKS,
    NO_AIM,
    GameData,
    Lesson,
    PickData,
    ProfileData,
    RunningScript,
    empty_profile,
    fit_profile,
)
from sparmate.adapt.core.runner import begin_look, end_look, give_tactic, wanted_state
from sparmate.adapt.core.saved_run import read_run
from sparmate.adapt.core.saving import read_profile, write_profile
from sparmate.adapt.core.sentences import belief_sentence, reason_sentence
from sparmate.adapt.core.values import (
    is_null,
    read_keys,
    read_number,
    read_whole,
)

MAX_SEED = 9007199254740992.0  # the whole numbers that every language holds exactly
NO_FITNESS = -1.0  # of an abandoned game


@dataclass
class SessionData:
    """One game against one player."""

    opponent: OpponentData
    profile: ProfileData
    ended: GameData | None = None  # the game, once it is finished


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
        saved = profile.game
        if saved is None:
            fail("resume: this profile holds no game in progress")
        wake_run(opponent, saved)
        return SessionData(opponent, profile)
    picks: list[PickData] = []
    game = GameData(
        option_text(options, "map"),
        NO_AIM,
        False,
        option_flag(options, "frozen"),
        "",
        False,
        picks,
        make_null(),
    )
    set_level(game, json_get(options, "level"))
    set_persona(opponent, game, option_text(options, "persona"))
    if not is_null(json_get(options, "win_rate")):
        game.aim = read_number(json_get(options, "win_rate"), 0.0, 1.0, "win_rate")
        game.level = 0
    if (game.aim != NO_AIM or game.level > 0) and opponent.layout.learner == "paper":
        fail("the paper's learner only plays at full strength; use the default method")
    if game.persona != "" and opponent.layout.learner == "paper":
        fail("the paper's learner has no personas; use the default method")
    profile.game = game
    return SessionData(opponent, profile)


def game_of(session: SessionData) -> GameData:
    game = session.profile.game
    if game is None:
        fail("this game is finished; begin another")
    return game


def note_player(opponent: OpponentData, game: GameData, seen: dict[str, float]) -> None:
    """Keeps the most that it has seen of each thing by which it tells players apart."""
    for name in opponent.signs:
        count = count_of(seen, name)
        if count > 0.0 and name not in game.names:
            game.names.append(name)
            game.counts.append(count)
        elif count > 0.0:
            for index in range(len(game.names)):
                if game.names[index] == name:
                    game.counts[index] = max(game.counts[index], count)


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
        met = met and count_of(seen, tactic.needs[index]) >= tactic.least[index]
    return met


def choose_tactic(session: SessionData, state: str, observation: Json, scores: Json) -> ChoiceData:
    """The tactic for a state just entered.

    The opponent never stalls. A state with no tactic to offer plays its fallback, which has no weight.
    """
    game = game_of(session)
    seen = read_observation(observation, True)
    return choose_in(session, game, state, seen, read_scores(scores))


def choose_in(
    session: SessionData, game: GameData, state: str, seen: dict[str, float], entry: list[float]
) -> ChoiceData:
    known = state_named(session.opponent, state)
    note_player(session.opponent, game, seen)
    options = options_in(known, seen)
    weak = weak_tactic(session.opponent, session.profile, game, state, options)
    if weak is not None:
        return play_tactic(game, weak, entry)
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


def game_look(session: SessionData, observation: Json) -> list[GeneData]:
    """The genes that are in force. It chooses a tactic whenever the opening enters a state."""
    game = game_of(session)
    seen = read_observation(observation, False)
    run = open_look(session.opponent, game, seen)
    state = state_due(run, seen)
    while state != "":
        no_scores: list[float] = []
        follow_choice(session.opponent, game, run, choose_in(session, game, state, seen, no_scores))
        state = state_due(run, seen)
    return end_look(run.runner, run.reactions, seen)


def wake_run(opponent: OpponentData, game: GameData) -> None:
    if not is_null(game.saved_run):
        game.run = read_run(game.saved_run, opponent.rules)
        game.saved_run = make_null()


def open_look(opponent: OpponentData, game: GameData, seen: dict[str, float]) -> RunningScript:
    wake_run(opponent, game)
    run = game.run
    if run is None:
        reactions: list[ReactionData] = []
        run = RunningScript(new_runner(opponent.rules), reactions)
        game.run = run
        game.sees = True
    begin_look(run.runner, seen)
    note_player(opponent, game, seen)
    if (
        run.runner.next_state not in opponent.states
    ):  # a patch has removed the state that a saved game was to enter
        run.runner.next_state = ""
    return run


def state_due(run: RunningScript, seen: dict[str, float]) -> str:
    """The state whose tactic the runner needs, or "". An opening ends where it would go round in a circle."""
    state = wanted_state(run.runner, seen)
    for stage in run.runner.stages:
        if stage.state == state:
            run.runner.next_state = ""
            return ""
    return state


def follow_choice(opponent: OpponentData, game: GameData, run: RunningScript, choice: ChoiceData) -> None:
    if len(run.runner.stages) == 0:
        run.reactions = reactions_in(opponent, game)
    give_tactic(run.runner, choice.genes, choice.next)


def reactions_in(opponent: OpponentData, game: GameData) -> list[ReactionData]:
    """Those of the game's first plan, whatever tactics follow."""
    if game.lead in opponent.plan_rows:
        return opponent.plans[opponent.plan_rows[game.lead]].reactions
    if game.lead in opponent.weak_plans:
        return opponent.weak_plans[game.lead].reactions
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
    if not game.frozen:
        note_trial(session.opponent, session.profile, game, success_of(outcome))
    count_game(session.profile, game, outcome)
    return lesson.fitness


def close_game(session: SessionData, outcome: str, scores: Json, observation: Json) -> Lesson | None:
    """An abandoned game has no lesson."""
    game = game_of(session)
    final = read_scores(scores)
    seen = read_observation(observation, False)
    outcomes = ["won", "draw", "lost", "abandoned"]
    if outcome not in outcomes:
        fail(f"outcome: unknown outcome {quoted(outcome)}; {hint(outcome, outcomes)}")
    note_player(session.opponent, game, seen)
    session.ended = game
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
    settle(profile, game, outcome == "won")


def save_profile(session: SessionData) -> Json:
    """The profile, with the game if it is still in progress."""
    return write_profile(session.profile)


def explain_player(session: SessionData) -> str:
    """A sentence on what it believes about this player."""
    return belief_sentence(session.opponent, session.profile)


def explain_plan(session: SessionData) -> str:
    """A sentence on why it chose its plan. It can be asked after the game too."""
    game = session.ended
    if game is None:
        game = game_of(session)
    return reason_sentence(session.opponent, game)
