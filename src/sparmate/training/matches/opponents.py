"""An opponent together with its game: checking it against the rules, and making it a side of a match."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial

from sparmate.adapt.learner import MakeLearner
from sparmate.adapt.opponent import MethodName, Opponent, content_id
from sparmate.adapt.opponent_file import format_opponent, parse_opponent
from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.files import StrPath, read_text
from sparmate.games.load import DEFAULT_GAME, GameRef, close_game, load_game, restore_game
from sparmate.games.protocol import NOTHING, Counts, Game, Side
from sparmate.runtime import Choice, Session, load, opponent_file, read_opponent
from sparmate.scripts.genes import MAX_GENES, Script
from sparmate.scripts.rules import Rules
from sparmate.scripts.text import parse_script, read_reaction
from sparmate.training.matches.fallbacks import with_states

OpponentRef = StrPath | Opponent

_REMEMBERED = 1024  # frozen scripts, since a search meets the same seeds again and again
_MAX_REPEATS = 40  # choices in a script whose exits lead in a circle


@contextmanager
def open_opponent(opponent: OpponentRef, game: GameRef | None = None) -> Iterator[tuple[Opponent, Game]]:
    """The opponent, checked against its own game or the one given. The game's engines stop at the end."""
    known = opponent if isinstance(opponent, Opponent) else read_opponent(opponent, read_text)
    if game is None and known.game:
        loaded = restore_game(known.game, "opponent" if known is opponent else opponent)
    else:
        loaded = load_game(DEFAULT_GAME if game is None else game)
    try:
        yield fit_opponent(opponent, loaded.info.rules), loaded
    finally:
        if loaded is not game:
            close_game(loaded)


def own_maps(opponent: Opponent, game: Game, *, given: bool) -> list[str]:
    """The maps that it was trained on; in a game that was `given` in place of its own, those that this has."""
    return [name for name in opponent.maps if not given or name in game.info.maps]


def opponent_id(opponent: Opponent) -> str:
    """A name for an opponent that follows from its content."""
    return content_id([format_opponent(opponent)])


def fit_opponent(opponent: OpponentRef, rules: Rules) -> Opponent:
    """The opponent with every state, exit and fallback of these rules. An illegal gene raises `InputError`."""
    place = "opponent" if isinstance(opponent, Opponent) else opponent_file(opponent)
    text = format_opponent(opponent) if isinstance(opponent, Opponent) else read_text(place)
    read = partial(
        parse_opponent,
        text,
        cache(partial(_legal_gene, rules)),
        place,
        read_reaction=cache(lambda line: str(read_reaction(line, rules))),
    )
    states = rules.states if rules.lists_states else [one for one in read().states if one in rules.exits]
    known = read({state: {str(gene): to for gene, to in rules.exits[state].items()} for state in states})
    if all(tactic.ban for tactic in known.states.get(rules.start, ())):
        raise InputError(f"the game starts in state {quote(rules.start)}, which needs a tactic", place)
    return with_states(known, rules)


def _legal_gene(rules: Rules, state: str, line: str) -> str:
    if state not in rules.exits:
        raise InputError(f"the game has no state {quote(state)}; {suggest(state, rules.states)}")
    try:
        return str(parse_script(line, rules, state=state)[0])
    except InputError as error:
        if not error.cause.endswith(" above"):  # that cure suits a script, where states follow from the genes
            raise
        cure = f"state {quote(state)} lacks that, so move this gene to a later state's tactic"
        raise InputError(f"{error.cause.partition(';')[0]}; {cure}") from None


class Agent:
    """Puts an opponent into matches.

    `live` tells whether it chooses during them or beforehand, and `reacts` whether its reactions go with it.
    """

    def __init__(
        self,
        opponent: Opponent,
        game: Game,
        learner: MethodName | MakeLearner | None = None,
        observations: bool = True,
    ) -> None:
        self.runtime, self.observations, info = load(opponent, learner), observations, game.info
        # Our learners choose by the rival only for a tactic's `when`, and a whole script plays faster.
        looks = self.runtime.learner is not None or any(t.when for t in opponent.tactics)
        self.live = info.interactive and observations and looks
        self.reacts = observations and info.look_period is not None and (info.runs_reactions or not self.live)
        self._key = opponent_id(opponent) if self.live else ""
        self._frozen_script = lru_cache(_REMEMBERED)(self._frozen)

    def side(self, session: Session) -> Side:
        """A side that plays as a game that has just begun would. The session makes no choice for it."""
        return self.drawn(session)[0]

    def drawn(self, session: Session) -> tuple[Side, list[tuple[str, Choice]]]:
        """That side, with each state of its script and the choice for it. A live side has none yet."""
        if self.reacts:
            session.expect_reactions()
        twin = Session(self.runtime, session.profile.copy())
        if self.live:
            return LivePolicy(twin, content_id([self._key, twin.save()]), self.reacts), []
        choices = list(draw(twin))
        opening = tuple(gene for _, choice in choices for gene in choice.genes)[:MAX_GENES]
        return (*opening, *twin.reactions()) if self.reacts else opening, choices

    def frozen_side(self, seed: int, map: str = "") -> Side:
        """The opponent as a new player meets it. Each match needs a side of its own, from its own seed."""
        return self._frozen(seed, map) if self.live else self._frozen_script(seed, map)

    def _frozen(self, seed: int, map: str) -> Side:
        return self.side(self.runtime.begin(map=map, seed=seed, frozen=True))


class LivePolicy:
    """A session as a game's `Policy`, for one match. If it `reacts`, its first choice brings its reactions."""

    def __init__(self, session: Session, key: str, reacts: bool = True) -> None:
        self._session, self._owes_reactions = session, reacts
        self.key = key
        if reacts:
            session.expect_reactions()

    def choose(self, state: str, observation: Counts = NOTHING) -> Script:
        genes = self._session.choose(state, observation).genes
        reactions = self._session.reactions() if self._owes_reactions else ()
        self._owes_reactions = False
        return (*genes, *reactions)


def draw(session: Session) -> Iterator[tuple[str, Choice]]:
    """Each state of a whole script, and the choice for it, made with nothing seen of the rival."""
    opponent = session.runtime.opponent
    state: str | None = opponent.start
    for _ in range(max(len(opponent.states), _MAX_REPEATS)):
        if state is None:
            return
        choice = session.choose(state)
        yield state, choice
        state = choice.next
