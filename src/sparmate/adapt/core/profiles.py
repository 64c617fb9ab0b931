"""A profile: what opponents have learnt about one player, the random state, and any game in progress."""

from dataclasses import dataclass, field

from sparmate.adapt.core.compiled import Layout, OpponentData
from sparmate.adapt.core.host import Json, fail, quoted
from sparmate.adapt.core.lines import ReactionData
from sparmate.adapt.core.opening import Runner

MULTIPLIER = 48271  # products stay under 2**53, so that doubles hold them
MODULUS = 2147483647
HALF_WORD = 65536
MAX_PICKS = 64  # a game in progress remembers its latest choices only
NO_AIM = -1.0  # full strength

# The shelf keeps the latest two other opponents whole, and older ones while the profile stays small.
MIN_PAGES = 2
SHELF_ROWS = 200


@dataclass
class PickData:
    """A choice that still waits for its reward."""

    tactic: str  # its id
    plan: str  # the id of the plan that it was played for, if any
    scores: list[float]  # the opponent's and the player's on entering the state, or none


@dataclass
class RunningScript:
    """What `look` keeps between its calls."""

    runner: Runner
    reactions: list[ReactionData]


@dataclass
class GameData:
    """A game in progress."""

    map: str
    aim: float  # the share of games to win, or NO_AIM
    calm: bool  # whether rushes are ruled out
    frozen: bool
    plan: str  # the id of the plan being followed
    attacked: bool  # whether any tactic so far held an attack
    picks: list[PickData]
    saved_run: Json  # the run as it was saved, until the rules that it needs are at hand
    run: RunningScript | None = None
    level: int = 0  # from 1 to 10, if its strength is fixed
    persona: str = ""
    sees: bool = False  # whether its reactions will be carried out
    lead: str = ""  # the id of its first plan, whose reactions hold throughout
    cause: str = ""  # a word for why it chose that plan, and the chance that it gave it
    chance: float = 0.0
    names: list[str] = field(default_factory=list)  # the things that it has seen of the player's
    counts: list[float] = field(default_factory=list)  # and the most of each


@dataclass
class PastPlay:
    """A finished game, or the part of one that a reward has judged."""

    plan: str  # its id
    success: float
    odds: float  # how the map, or playing blind, had tilted the plan's chances
    names: list[str]  # what was seen of the player, as in the game
    counts: list[float]


@dataclass
class Trial:
    """A finished game below full strength, or one for an aim."""

    plan: str  # its id
    level: float  # of that plan
    success: float


@dataclass
class Forecast:
    """What the recent games say about the player's next."""

    evidence: list[list[float]]  # for each of those games, how well it fits each rival
    beliefs: list[list[float]]  # for each habit, how likely the player is to be like each rival
    alike: list[list[int]]  # for each habit, the games in which the player had the same cause to play as now
    won: float  # of all the recent games
    wins: int  # in a row, up to now
    losses: int  # in a row, up to now
    most_losses: int  # in a row, among the recent games


@dataclass
class Page:
    """What a learner knows about some ids: named columns, each with a number for each id."""

    learner: str
    ids: list[str]
    columns: list[str]
    memory: dict[str, list[float]]


@dataclass
class ProfileData:
    learner: str  # these four are the page in use
    ids: list[str]
    columns: list[str]
    memory: dict[str, list[float]]
    shelf: list[Page]  # what it knows that the present opponent has no use for, the latest first
    title: str  # of its game, as in the opponent
    words: list[str]
    random: int  # the generator's state, from 1 to MODULUS - 1
    games: int  # finished games that it has learnt from
    owed: float  # wins that the opponent is behind its aim
    game: GameData | None
    aim: float = NO_AIM  # of the latest game
    habits: list[float] = field(default_factory=list)  # the weight of each; none before the first game
    history: list[PastPlay] = field(default_factory=list)  # the latest games, oldest first
    trials: list[Trial] = field(default_factory=list)  # the latest, oldest first
    forecast: Forecast | None = None


@dataclass
class Lesson:
    """How some choices turned out: at the end of a game, or at a reward within it."""

    picks: list[PickData]
    success: float  # 1 for a win, 0.5 for a draw, 0 for a loss; or the reward
    fitness: float  # Eq. 1; without scores it equals `success`
    scores: list[float]  # at the end, or none


def draw_number(profile: ProfileData) -> float:
    """The next random number, above 0 and below 1."""
    profile.random = profile.random * MULTIPLIER % MODULUS
    return float(profile.random) / float(MODULUS)


def spin_wheel(profile: ProfileData, weights: list[float]) -> int:
    """An index, with a chance in proportion to its weight."""
    total = 0.0
    for weight in weights:
        total += weight
    left = draw_number(profile) * total
    for index in range(len(weights)):
        left = left - weights[index]
        if left < 0.0:
            return index
    return len(weights) - 1


def first_state(seed: int) -> int:
    """The generator's state for a seed. The generator is linear, so close seeds are stirred apart."""
    state = abs(seed) % (MODULUS - 1)
    if seed < 0 and state > 0:
        state = MODULUS - 1 - state
    state += 1
    for _ in range(4):
        state = state * MULTIPLIER % MODULUS
        state = (state + state % HALF_WORD * (state // HALF_WORD + 1)) % (MODULUS - 1) + 1
    return state


def empty_profile(seed: int) -> ProfileData:
    """A new player's, which `fit_memory` makes ready for a learner."""
    ids: list[str] = []
    columns: list[str] = []
    memory: dict[str, list[float]] = {}
    shelf: list[Page] = []
    words: list[str] = []
    return ProfileData("", ids, columns, memory, shelf, "", words, first_state(seed), 0, 0.0, None)


def fit_profile(profile: ProfileData, opponent: OpponentData) -> None:
    """Makes a profile ready for an opponent of its game, and refuses one of another game."""
    if profile.title != "" and opponent.title != "":
        if profile.title != opponent.title:
            fail(f"profile: it is for the game {quoted(profile.title)}, not {quoted(opponent.title)}")
    elif len(profile.words) > 0 and not share_a_word(profile.words, opponent.words):
        fail("profile: it is for another game, with which this opponent shares no verb and no first state")
    if opponent.title != "":
        profile.title = opponent.title
    profile.words = opponent.words
    fit_memory(profile, opponent.layout)


def share_a_word(words: list[str], others: list[str]) -> bool:
    shared = False
    for word in words:
        shared = shared or word in others
    return shared


def fit_memory(profile: ProfileData, layout: Layout) -> None:
    """Known ids keep their numbers, and new ones start. The rest goes to the shelf, until its opponent returns."""
    rows: dict[str, int] = {}
    for row in range(len(layout.ids)):
        rows[layout.ids[row]] = row
    memory: dict[str, list[float]] = {}
    for column in layout.columns:
        numbers: list[float] = []
        for number in layout.initial[column]:
            numbers.append(number)
        memory[column] = numbers
    pages = [Page(profile.learner, profile.ids, profile.columns, profile.memory)]
    for shelved in profile.shelf:
        pages.append(shelved)
    shelf: list[Page] = []
    held = 0
    for page in pages:
        rest = take_rows(page, rows, memory) if page.learner == layout.learner else touched_part(page)
        held += len(rest.ids)
        if len(rest.ids) > 0 and (len(shelf) < MIN_PAGES or held <= SHELF_ROWS):
            shelf.append(rest)
    profile.learner = layout.learner
    profile.ids = layout.ids
    profile.columns = layout.columns
    profile.memory = memory
    profile.shelf = shelf
    profile.forecast = None


def take_rows(page: Page, rows: dict[str, int], memory: dict[str, list[float]]) -> Page:
    """Copies a page's numbers into `memory` for the ids in `rows`, and gives the rest of the page."""
    others: list[int] = []
    for index in range(len(page.ids)):
        if page.ids[index] in rows:
            for column in page.columns:
                if column in memory:
                    memory[column][rows[page.ids[index]]] = page.memory[column][index]
        elif is_touched(page, index):
            others.append(index)
    return page_part(page, others)


def is_touched(page: Page, index: int) -> bool:
    """The default learner's rows all start alike, so those that no game has touched need not be kept."""
    if page.learner != "default" or "shift" not in page.memory or "games" not in page.memory:
        return True
    return page.memory["shift"][index] != 0.0 or page.memory["games"][index] != 0.0


def touched_part(page: Page) -> Page:
    indexes: list[int] = []
    for index in range(len(page.ids)):
        if is_touched(page, index):
            indexes.append(index)
    return page_part(page, indexes)


def page_part(page: Page, indexes: list[int]) -> Page:
    ids: list[str] = []
    for index in indexes:
        ids.append(page.ids[index])
    memory: dict[str, list[float]] = {}
    for column in page.columns:
        numbers: list[float] = []
        for index in indexes:
            numbers.append(page.memory[column][index])
        memory[column] = numbers
    return Page(page.learner, ids, page.columns, memory)
