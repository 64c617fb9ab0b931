"""The run-time for a shipped game: `load`, `begin`, `look`, `finish` and `save`.

    opponent = runtime.load("opponent.json")
    game = opponent.begin(saved_profile)      # None for a new player
    genes = game.look({"time": 0})            # every few seconds; carry out these genes
    game.finish("lost")
    saved_profile = game.save()

A game that follows the states itself calls `choose` in place of `look`. It uses the standard library alone.
The logic is in `adapt/core`, which the other languages share.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, get_args

from sparmate.adapt.compile import compile_opponent
from sparmate.adapt.core.arguments import read_observation, read_scores
from sparmate.adapt.core.calls import (
    NO_FITNESS,
    ChoiceData,
    SessionData,
    choose_tactic,
    close_game,
    count_game,
    explain_plan,
    explain_player,
    fallback_of,
    finish_game,
    follow_choice,
    game_look,
    game_of,
    give_reward,
    open_look,
    options_in,
    play_tactic,
    reactions_in,
    reward_lesson,
    start_game,
    state_due,
    state_named,
)
from sparmate.adapt.core.chances import plan_chances
from sparmate.adapt.core.compiled import Layout, load_opponent
from sparmate.adapt.core.lines import GeneData
from sparmate.adapt.core.profiles import Lesson, fit_profile
from sparmate.adapt.core.runner import end_look
from sparmate.adapt.fitness import Outcome
from sparmate.adapt.learner import Feedback, Learner, MakeLearner, Seen
from sparmate.adapt.opponent import Level, MethodName, Opponent
from sparmate.adapt.opponent_file import format_opponent, parse_opponent
from sparmate.adapt.profile import GameState, Pick, Profile, Scores, format_profile, parse_profile
from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.files import StrPath, read_json_text, write_file
from sparmate.scripts.genes import Genes, Reaction, split_gene
from sparmate.scripts.reactions import split_reaction


class Choice(NamedTuple):
    """What to do in a state."""

    tactic: str  # its id; "" only where there are no genes to play
    genes: Genes
    next: str | None = None  # the state that the last gene leads to, if the opponent knows of one


def read_opponent(path: StrPath, read: Callable[[StrPath], str] = read_json_text) -> Opponent:
    """An opponent file as data. Whether its genes are legal is for the game's rules to say."""
    file = opponent_file(path)
    return parse_opponent(read(file), lambda state, line: str(split_gene(line)), file)


def opponent_file(path: StrPath) -> StrPath:
    """A run's folder stands for the opponent in it."""
    return os.path.join(path, "opponent.json") if os.path.isdir(path) else path  # noqa: PTH112, PTH118


def write_opponent(opponent: Opponent, path: StrPath) -> None:
    write_file(path, format_opponent(opponent))


def load(opponent: StrPath | Opponent, learner: MethodName | MakeLearner | None = None) -> "Runtime":
    """Makes an opponent ready to play, with its own method's learner unless another is given."""
    known = opponent if isinstance(opponent, Opponent) else read_opponent(opponent)
    if isinstance(learner, str) and learner not in get_args(MethodName):
        raise InputError(f"unknown method {quote(learner)}; {suggest(learner, get_args(MethodName))}")
    return Runtime(known, learner or known.method)


class Runtime:
    """A loaded opponent. It holds nothing about any player, so all players and threads can share it."""

    def __init__(self, opponent: Opponent, learner: MethodName | MakeLearner) -> None:
        self.opponent = opponent
        self.data = load_opponent(compile_opponent(opponent, learner if isinstance(learner, str) else None))
        self.learner = None if isinstance(learner, str) else learner(opponent)  # only one of your own
        if self.learner:
            self.data.layout = _layout(self.learner)

    @property
    def method(self) -> str:
        """The learner's name."""
        return self.data.layout.learner

    @property
    def look_period(self) -> float:
        """The game time between the looks that it was trained with; 0 makes every call a look."""
        return self.data.look_period

    @property
    def personas(self) -> dict[str, str]:
        """Each persona's name, with a sentence on how it plays."""
        return {persona.name: persona.about for persona in self.data.personas}

    @cached_property
    def choices(self) -> dict[str, Choice]:
        """Each tactic that may be played, by its id."""
        weak = [tactic for plan in self.data.anyone.weak for tactic in plan.chain.values()]
        return {t.id: Choice(t.id, _genes(t.genes), t.next or None) for t in [*self.data.tactics, *weak]}

    def begin(
        self,
        profile: str | Profile | None = None,
        *,
        map: str = "",
        win_rate: float | None = None,
        level: Level = "hard",
        persona: str | None = None,
        frozen: bool = False,
        seed: int = 0,
        resume: bool = False,
    ) -> "Session":
        """Starts a game against the player whose saved `profile` this is; None or "" is a new player.

        `win_rate` is the share of games that the opponent aims to win, in place of the `level`'s. A `frozen`
        game teaches nothing. `seed` starts a new profile's random numbers. `resume` goes on with the game
        that was in progress when the profile was saved; without it, such a game counts as abandoned.
        A `Profile` object, such as an earlier session's, is updated in place.
        """
        session = Session(self, self.profile(profile, seed))
        options = {"map": map, "win_rate": _plain(win_rate), "level": level, "persona": persona}
        start_game(self.data, session.profile, options | {"frozen": bool(frozen), "resume": bool(resume)})
        return session

    def profile(self, saved: str | Profile | None = None, seed: int = 0) -> Profile:
        """A new or saved profile, made ready for this opponent. It keeps what it knows of other opponents."""
        if isinstance(saved, Profile):
            if saved.ids is self.data.layout.ids:
                return saved
            known = saved.copy()
        elif saved is None or isinstance(saved, str):
            known = parse_profile(saved) if saved else Profile.new(seed)
        else:
            raise InputError(f"profile: give the text that save() returned, not {type(saved).__name__}")
        fit_profile(known, self.data)
        return known

    def weights(self, profile: str | Profile | None = None, map: str = "") -> dict[str, float]:
        """Each tactic's weight by its id, for showing what has been learnt.

        The default learner's is 100 times the chance of winning that it gives the best plan with that tactic.
        """
        known = self.profile(profile)
        if self.learner or self.method == "paper":
            return dict(zip(known.ids, known.memory.get("weight", ()), strict=False))
        weights: dict[str, float] = {}
        for plan, chance in zip(self.data.plans, plan_chances(self.data, known, map, True), strict=True):
            for tactic in (self.data.tactics[row].id for row in plan.chain.values()):
                weights[tactic] = max(weights.get(tactic, 0.0), 100 * min(chance, 1.0))
        return weights


class Session:
    """One game against one player. A call that raises `InputError` changes nothing."""

    def __init__(self, runtime: Runtime, profile: Profile) -> None:
        self.runtime = runtime
        self.profile = profile
        self._data = SessionData(runtime.data, profile)

    def choose(self, state: str, observation: Seen | None = None, scores: Scores | None = None) -> Choice:
        """The tactic for a state just entered. `scores` are the opponent's and the player's.

        The opponent never stalls. A state with no tactic to offer plays its fallback, which is a tactic that
        has no weight. Its genes also follow a tactic that would end the script before any attack.
        """
        if not isinstance(state, str):
            raise InputError(f'state: should be text in quotes, as in "1", not {quote(state)}')
        if learner := self.runtime.learner:
            seen, entry = read_observation(_plain(observation), True), read_scores(_plain(scores))
            choice = self._ask(learner, state, seen, entry, observation)
        else:
            choice = choose_tactic(self._data, state, _plain(observation), _plain(scores))
        return Choice(choice.tactic, _genes(choice.genes), choice.next or None)

    def look(self, observation: Mapping[str, Any] | None = None) -> Genes:
        """The genes that are in force, given what the opponent can see. It takes the place of `choose`.

        Call it at least once in each `look_period` of game time. A call in between gives the orders that stand.
        """
        if not (learner := self.runtime.learner):
            return _genes(game_look(self._data, _plain(observation)))
        game, seen = self._game(), read_observation(_plain(observation), False)
        run = open_look(self.runtime.data, game, seen)
        while state := state_due(run, seen):
            follow_choice(self.runtime.data, game, run, self._ask(learner, state, seen, []))
        return _genes(end_look(run.runner, run.reactions, seen))

    def expect_reactions(self) -> None:
        """For a game that calls `choose` and runs `reactions` itself: plans then count at their whole strength."""
        game_of(self._data).sees = True

    def reactions(self) -> tuple[Reaction, ...]:
        """Those of the game's first plan; none before the first choice."""
        return tuple(
            split_reaction(line.text) for line in reactions_in(self.runtime.data, game_of(self._data))
        )

    def reward(self, value: float) -> None:
        """Judges, in mid-game, the choices made since the last reward: from 0 (bad) to 1 (good).

        The game's result then judges only the choices that no reward has.
        """
        number = float(value) if isinstance(value, bool) else _plain(value)
        if learner := self.runtime.learner:
            game = self._game()
            self._teach(learner, game, reward_lesson(game, number))
        else:
            give_reward(self._data, number)

    def finish(
        self, outcome: Outcome, scores: Scores | None = None, observation: Mapping[str, Any] | None = None
    ) -> float | None:
        """Ends the game, as the opponent sees it, and gives its fitness. An abandoned one has none."""
        ending = str(outcome), _plain(scores), _plain(observation)
        if not (learner := self.runtime.learner):
            fitness = finish_game(self._data, *ending)
            return None if fitness == NO_FITNESS else fitness
        game = self._game()
        if (lesson := close_game(self._data, *ending)) is None:
            return None
        self._teach(learner, game, lesson)
        count_game(self.profile, game, outcome)
        return lesson.fitness

    def belief(self) -> str:
        """A sentence on what it believes about this player."""
        return explain_player(self._data)

    def reason(self) -> str:
        """A sentence on why it chose its plan, during the game or after it."""
        return explain_plan(self._data)

    def save(self) -> str:
        """The profile as one line of text, with the game if it is still in progress."""
        return format_profile(self.profile)

    def _game(self) -> GameState:
        game = game_of(self._data)
        self.profile.game = game = game if isinstance(game, GameState) else GameState(**vars(game))
        return game

    def _ask(
        self,
        learner: Learner,
        state: str,
        seen: dict[str, float],
        entry: list[float],
        given: Seen | None = None,
    ) -> ChoiceData:
        """`choose`, with a learner that the core does not hold."""
        game, data = self._game(), self.runtime.data
        known = state_named(data, state)
        if not (options := [self.runtime.opponent.tactics[tactic.row] for tactic in options_in(known, seen)]):
            return fallback_of(known)
        chosen = learner.choose(self.profile, game, options, given or seen)
        tactic = data.tactics[data.tactic_rows[chosen.id]]
        # It chooses no plan, so the first that has its tactic lends the reactions. The paper has none.
        if not game.lead and learner.name != "paper":
            holders = (data.plans[row] for row in known.plans)
            game.lead = next((plan.id for plan in holders if plan.chain[state] == tactic.row), "")
        return play_tactic(game, tactic, entry)

    def _teach(self, learner: Learner, game: GameState, lesson: Lesson) -> None:
        if not game.frozen:
            picks = [Pick(pick.tactic, pick.plan, _pair(pick.scores)) for pick in lesson.picks]
            learner.learn(
                self.profile, game, Feedback(picks, lesson.success, lesson.fitness, _pair(lesson.scores))
            )


def _layout(learner: Learner) -> Layout:
    initial = learner.initial()
    return Layout(learner.name, list(learner.ids), list(initial), initial)


def _genes(genes: Iterable[GeneData]) -> Genes:
    return tuple([split_gene(gene.text) for gene in genes])


def _pair(scores: list[float]) -> Scores | None:
    return (scores[0], scores[1]) if scores else None


def _plain(value: Any) -> Any:
    """An argument as JSON data. A game may give any mapping, and any kind of number."""
    if value is None or type(value) in (float, int, bool, str):
        return value
    if isinstance(value, Mapping):
        return {str(name): _plain(inner) for name, inner in value.items()}
    if isinstance(value, tuple | list):
        return list(map(_plain, value))
    try:
        return float(value)
    except (TypeError, ValueError):
        return str(value)
