"""The run-time for a shipped game: `load`, `begin`, `choose`, `finish` and `save`.

    opponent = runtime.load("opponent.json")
    game = opponent.begin(saved_profile)      # None for a new player
    choice = game.choose("1")                 # on entering each state; carry out choice.genes
    game.finish("lost")
    saved_profile = game.save()

It uses the standard library alone.
"""

import os
from collections.abc import Sequence
from typing import NamedTuple

from sparmate.adapt.difficulty import LEVELS, LevelName, settle
from sparmate.adapt.fitness import SUCCESS, Outcome, overall_fitness
from sparmate.adapt.learner import Feedback, Learner, MakeLearner, Seen
from sparmate.adapt.opponent import MethodName, Opponent, Tactic
from sparmate.adapt.opponent_file import format_opponent, parse_opponent
from sparmate.adapt.paper import PaperLearner
from sparmate.adapt.plans import PlanLearner
from sparmate.adapt.profile import (
    MAX_PICKS,
    MAX_SCORE,
    GameState,
    Pick,
    Profile,
    Scores,
    first_state,
    format_profile,
    parse_profile,
)
from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.files import StrPath, read_text, write_file
from sparmate.scripts.genes import Genes, split_gene
from sparmate.scripts.rules import ATTACK

LEARNERS: dict[str, MakeLearner] = {"default": PlanLearner, "paper": PaperLearner}
OUTCOMES = (*SUCCESS, "abandoned")


class Choice(NamedTuple):
    """What to do in a state."""

    tactic: str  # its id; "" only where there are no genes to play
    genes: Genes
    next: str | None = None  # the state that the last gene leads to, if the opponent knows of one


def read_opponent(path: StrPath) -> Opponent:
    """An opponent file as data. Whether its genes are legal is for the game's rules to say."""
    file = opponent_file(path)
    return parse_opponent(read_text(file), lambda state, line: str(split_gene(line)), file)


def opponent_file(path: StrPath) -> StrPath:
    """A run's folder stands for the opponent in it."""
    return os.path.join(path, "opponent.json") if os.path.isdir(path) else path  # noqa: PTH112, PTH118


def write_opponent(opponent: Opponent, path: StrPath) -> None:
    write_file(path, format_opponent(opponent))


def load(opponent: StrPath | Opponent, learner: MethodName | MakeLearner | None = None) -> "Runtime":
    """Makes an opponent ready to play, with its own method's learner unless another is given."""
    known = opponent if isinstance(opponent, Opponent) else read_opponent(opponent)
    wanted = learner or known.method
    if isinstance(wanted, str) and wanted not in LEARNERS:
        raise InputError(f"unknown method {quote(wanted)}; {suggest(wanted, LEARNERS)}")
    return Runtime(known, LEARNERS[wanted](known) if isinstance(wanted, str) else wanted(known))


class Runtime:
    """A loaded opponent. It holds nothing about any player, so all players and threads can share it."""

    def __init__(self, opponent: Opponent, learner: Learner) -> None:
        self.opponent = opponent
        self.learner = learner
        self.choices = {t.id: Choice(t.id, _parsed(t.genes), opponent.after(t)) for t in opponent.tactics}
        self.fallbacks = {s: _fallback(s, opponent.fallbacks.get(s, ())) for s in opponent.states}
        self.attacking = {key for key, c in self.choices.items() if any(g.verb == ATTACK for g in c.genes)}
        self._playable = {state: [t for t in known if not t.ban] for state, known in opponent.states.items()}
        self._fixed = {
            s: _pinned(known) for s, known in self._playable.items() if not any(t.when for t in known)
        }

    def begin(
        self,
        profile: str | Profile | None = None,
        *,
        map: str = "",
        win_rate: float | None = None,
        level: LevelName = "hard",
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
        known = self.profile(profile, seed)
        if resume:
            if known.game is None:
                raise InputError("resume: this profile holds no game in progress")
            return Session(self, known)
        if level not in LEVELS:
            raise InputError(f"unknown level {quote(level)}; {suggest(str(level), LEVELS)}")
        aim = LEVELS[level].win_rate if win_rate is None else _number("win_rate", win_rate, 1)
        if aim is not None and isinstance(self.learner, PaperLearner):
            raise InputError("the paper's learner only plays at full strength; use the default method")
        if known.games == 0:
            known.owed = LEVELS[level].owed
        known.game = GameState(map, aim, LEVELS[level].calm, frozen)
        return Session(self, known)

    def profile(self, saved: str | Profile | None = None, seed: int = 0) -> Profile:
        """A new or saved profile, fitted to this opponent: what it knows of tactics that remain is kept."""
        learner = self.learner
        if saved is None or saved == "":
            return Profile(learner.name, learner.ids, learner.initial(), first_state(seed))
        if isinstance(saved, Profile) and saved.ids is learner.ids:
            return saved
        if not isinstance(saved, str | Profile):
            raise InputError(f"profile: give the text that save() returned, not {type(saved).__name__}")
        known = parse_profile(saved) if isinstance(saved, str) else saved
        return known.carried_over(learner.name, learner.ids, learner.initial())

    def weights(self, profile: str | Profile | None = None, map: str = "") -> dict[str, float]:
        """Each tactic's weight by its id, for showing what has been learnt.

        The default learner's is 100 times the chance of winning that it gives the best plan with that tactic.
        """
        memory, learner = self.profile(profile).memory, self.learner
        if isinstance(learner, PlanLearner):
            return learner.weights(memory, map)
        return dict(zip(learner.ids, memory.get("weight", ()), strict=False))

    def options(self, state: str, seen: Seen) -> Sequence[Tactic]:
        """The tactics that bans, conditions and pins leave in a state."""
        if state in self._fixed:
            return self._fixed[state]
        if state not in self._playable:
            raise InputError(f"state: unknown state {quote(state)}; {suggest(str(state), self._playable)}")
        counts: dict[str, float] = {}
        for name, count in seen.items():  # the file's names are read in lower case
            key = str(name).lower()
            counts[key] = max(counts.get(key, 0), count)
        known = self._playable[state]
        return _pinned([t for t in known if all(counts.get(name, 0) >= n for name, n in t.when.items())])


class Session:
    """One game against one player. A call that raises `InputError` changes nothing."""

    def __init__(self, runtime: Runtime, profile: Profile) -> None:
        self.runtime = runtime
        self.profile = profile

    def choose(self, state: str, observation: Seen | None = None, scores: Scores | None = None) -> Choice:
        """The tactic for a state just entered. `scores` are the opponent's and the player's.

        The opponent never stalls. A state with no tactic to offer plays its fallback, which is a tactic that
        has no weight. Its genes also follow a tactic that would end the script before any attack.
        """
        runtime, game = self.runtime, self._game()
        seen = observation or {}
        for name, count in seen.items():
            _number(f"observation.{name}", count, MAX_SCORE)
        scores = _scores(scores)
        options = runtime.options(state, seen)
        if not options:
            return runtime.fallbacks[state]
        choice = runtime.choices[runtime.learner.choose(self.profile, game, options, seen).id]
        game.picks.append(Pick(choice.tactic, game.plan, scores))
        del game.picks[:-MAX_PICKS]
        game.attacked = game.attacked or choice.tactic in runtime.attacking
        if choice.next is None and not game.attacked:
            return choice._replace(genes=choice.genes + runtime.fallbacks[state].genes)
        return choice

    def reward(self, value: float) -> None:
        """Judges, in mid-game, the choices made since the last reward: from 0 (bad) to 1 (good).

        The game's result then judges only the choices that no reward has.
        """
        game, value = self._game(), _number("reward", value, 1)
        if not game.frozen:
            self.runtime.learner.learn(self.profile, game, Feedback(game.picks, value, value))
        game.picks = []

    def finish(self, outcome: Outcome, scores: Scores | None = None) -> float | None:
        """Ends the game, as the opponent sees it, and gives its fitness. An abandoned one has none."""
        game, scores = self._game(), _scores(scores)
        if outcome not in OUTCOMES:
            raise InputError(f"outcome: unknown outcome {quote(outcome)}; {suggest(str(outcome), OUTCOMES)}")
        self.profile.game = None
        if outcome == "abandoned":
            return None
        fitness = overall_fitness(outcome, scores)
        if not game.frozen:
            self.runtime.learner.learn(
                self.profile, game, Feedback(game.picks, SUCCESS[outcome], fitness, scores)
            )
            self.profile.games += 1
            if game.win_rate is not None:
                settle(self.profile, game.win_rate, outcome == "won")
        return fitness

    def save(self) -> str:
        """The profile as one line of text, with the game if it is still in progress."""
        return format_profile(self.profile)

    def _game(self) -> GameState:
        if self.profile.game is None:
            raise InputError("this game is finished; begin another")
        return self.profile.game


def _parsed(lines: Sequence[str]) -> Genes:
    return tuple(map(split_gene, lines))


def _fallback(state: str, lines: tuple[str, ...]) -> Choice:
    return Choice(Tactic(state, lines).id if lines else "", _parsed(lines))


def _pinned(tactics: list[Tactic]) -> list[Tactic]:
    return [tactic for tactic in tactics if tactic.pin] or tactics


def _number(name: str, value: float, most: float) -> float:
    try:
        if 0 <= value <= most:
            return float(value)
    except TypeError:
        pass
    raise InputError(f"{name}: should be a number from 0 to {most:g}, not {quote(value)}")


def _scores(scores: Scores | None) -> Scores | None:
    if scores is None:
        return None
    if not isinstance(scores, tuple | list) or len(scores) != 2:
        raise InputError("scores: give two numbers, the opponent's score and the player's")
    return _number("scores", scores[0], MAX_SCORE), _number("scores", scores[1], MAX_SCORE)
