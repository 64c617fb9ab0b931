"""A profile as JSON. Reading checks every value, and opens each released version."""

from sparmate.adapt.core.chances import GRAIN
from sparmate.adapt.core.difficulty import TOP_LEVEL
from sparmate.adapt.core.dynamic_scripting import MAX_WEIGHT, MIN_WEIGHT
from sparmate.adapt.core.host import (
    Json,
    fail,
    json_get,
    json_kind,
    json_text,
    make_flag,
    make_list,
    make_null,
    make_number,
    make_object,
    make_text,
)
from sparmate.adapt.core.levels import TRIALS
from sparmate.adapt.core.player_model import HABIT_PRIORS, HISTORY
from sparmate.adapt.core.profiles import (
    MAX_PICKS,
    MODULUS,
    NO_AIM,
    GameData,
    Page,
    PastPlay,
    PickData,
    ProfileData,
    Trial,
    empty_profile,
    touched_part,
)
from sparmate.adapt.core.saved_run import write_run
from sparmate.adapt.core.values import (
    MAX_NUMBER,
    check_keys,
    clamp,
    is_null,
    make_numbers,
    make_texts,
    read_flag,
    read_items,
    read_keys,
    read_number,
    read_numbers,
    read_text,
    read_texts,
    read_whole,
)

PROFILE_FORMAT = "sparmate-profile"
PROFILE_VERSION = 2
LEAST_HABIT = 1e-9  # play never takes a habit's weight down to this


def profile_keys(version: int) -> list[str]:
    keys = ["format", "version", "learner", "ids", "memory", "random", "games", "owed", "game"]
    if version > 1:
        for key in ["shelf", "title", "words", "aim", "habits", "history", "trials"]:
            keys.append(key)
    return keys


def game_keys(version: int) -> list[str]:
    keys = ["map", "win_rate", "calm", "frozen", "plan", "attacked", "picks"]
    added = ["sees", "lead", "level", "persona", "run", "cause", "chance", "seen"]
    return keys if version == 1 else keys + added


def write_profile(profile: ProfileData) -> Json:
    page = touched_part(Page(profile.learner, profile.ids, profile.columns, profile.memory))
    history: list[Json] = []
    for past in profile.history:
        played = [make_text(past.plan), make_number(past.success), make_number(past.odds)]
        played.append(write_seen(past.names, past.counts))
        history.append(make_list(played))
    trials: list[Json] = []
    for trial in profile.trials:
        trials.append(
            make_list([make_text(trial.plan), make_number(trial.level), make_number(trial.success)])
        )
    shelf: list[Json] = []
    for shelved in profile.shelf:
        parts = [make_text(shelved.learner), make_texts(shelved.ids), write_memory(shelved)]
        shelf.append(make_object(["learner", "ids", "memory"], parts))
    game = profile.game
    values = [
        make_text(PROFILE_FORMAT),
        make_number(float(PROFILE_VERSION)),
        make_text(page.learner),
        make_texts(page.ids),
        write_memory(page),
        make_number(float(profile.random)),
        make_number(float(profile.games)),
        make_number(profile.owed),
        make_null() if game is None else write_game(game),
        make_list(shelf),
        make_text(profile.title),
        make_texts(profile.words),
        make_number(profile.aim),
        make_numbers(profile.habits),
        make_list(history),
        make_list(trials),
    ]
    return make_object(profile_keys(PROFILE_VERSION), values)


def write_memory(page: Page) -> Json:
    columns: list[Json] = []
    for column in page.columns:
        columns.append(make_numbers(page.memory[column]))
    return make_object(page.columns, columns)


def write_seen(names: list[str], counts: list[float]) -> Json:
    """Each name, followed by its count."""
    parts: list[Json] = []
    for index in range(len(names)):
        parts.append(make_text(names[index]))
        parts.append(make_number(counts[index]))
    return make_list(parts)


def read_seen(data: Json, names: list[str], counts: list[float], place: str) -> None:
    parts = read_items(data, place)
    if len(parts) % 2 == 1:
        fail(place + ": a name lacks its count")
    for index in range(len(parts) // 2):
        names.append(read_text(parts[2 * index], place))
        counts.append(read_number(parts[2 * index + 1], 0.0, MAX_NUMBER, place))


def write_game(game: GameData) -> Json:
    picks: list[Json] = []
    for pick in game.picks:
        parts = [make_text(pick.tactic), make_text(pick.plan)]
        for score in pick.scores:
            parts.append(make_number(score))
        picks.append(make_list(parts))
    run = game.run
    values = [
        make_text(game.map),
        make_null() if game.aim == NO_AIM else make_number(game.aim),
        make_flag(game.calm),
        make_flag(game.frozen),
        make_text(game.plan),
        make_flag(game.attacked),
        make_list(picks),
        make_flag(game.sees),
        make_text(game.lead),
        make_number(float(game.level)),
        make_text(game.persona),
        game.saved_run if run is None else write_run(run),
        make_text(game.cause),
        make_number(game.chance),
        write_seen(game.names, game.counts),
    ]
    return make_object(game_keys(PROFILE_VERSION), values)


def read_profile(data: Json) -> ProfileData:
    version = read_version(data)
    check_keys(data, profile_keys(version), "profile")
    page = read_page(data, "profile: ")
    profile = empty_profile(0)
    profile.learner = page.learner
    profile.ids = page.ids
    profile.columns = page.columns
    profile.memory = page.memory
    profile.random = read_whole(json_get(data, "random"), 1.0, float(MODULUS - 1), "profile: random")
    profile.games = read_whole(json_get(data, "games"), 0.0, MAX_NUMBER, "profile: games")
    profile.owed = read_number(json_get(data, "owed"), -MAX_NUMBER, MAX_NUMBER, "profile: owed")
    if not is_null(json_get(data, "game")):
        profile.game = read_game(json_get(data, "game"), version)
    if version > 1:
        for shelved in read_items(json_get(data, "shelf"), "profile: shelf"):
            check_keys(shelved, ["learner", "ids", "memory"], "profile: shelf")
            profile.shelf.append(read_page(shelved, "profile: shelf."))
        profile.title = read_text(json_get(data, "title"), "profile: title")
        profile.words = read_texts(json_get(data, "words"), "profile: words")
        profile.aim = read_number(json_get(data, "aim"), NO_AIM, 1.0, "profile: aim")
        read_player(data, profile)
        profile.trials = read_trials(json_get(data, "trials"))
    return profile


def read_player(data: Json, profile: ProfileData) -> None:
    profile.habits = read_numbers(json_get(data, "habits"), 0.0, 1.0, "profile: habits")
    whole = len(profile.habits) == 0 or len(profile.habits) == len(HABIT_PRIORS)
    for weight in profile.habits:
        whole = whole and weight >= LEAST_HABIT and weight <= 1.0 - LEAST_HABIT
    if not whole:
        fail("profile: habits: should have a weight for each habit")
    place = "profile: history"
    games = read_items(json_get(data, "history"), place)
    if len(games) > HISTORY:
        fail(f"{place}: this list is over the limit of {HISTORY} items")
    for game in games:
        parts = read_items(game, place)
        if len(parts) != 4:
            fail(place + ": each game should hold a plan, a result, odds and what was seen")
        names: list[str] = []
        counts: list[float] = []
        read_seen(parts[3], names, counts, place)
        success = read_number(parts[1], 0.0, 1.0, place)
        odds = clamp(read_number(parts[2], 0.0, MAX_NUMBER, place), 1.0 / GRAIN, GRAIN)
        profile.history.append(PastPlay(read_text(parts[0], place), success, odds, names, counts))


def read_trials(data: Json) -> list[Trial]:
    place = "profile: trials"
    games = read_items(data, place)
    if len(games) > TRIALS:
        fail(f"{place}: this list is over the limit of {TRIALS} items")
    trials: list[Trial] = []
    for game in games:
        parts = read_items(game, place)
        if len(parts) != 3:
            fail(place + ": each game should hold a plan, its level and a result")
        level = read_number(parts[1], 1.0, float(TOP_LEVEL), place)
        trials.append(Trial(read_text(parts[0], place), level, read_number(parts[2], 0.0, 1.0, place)))
    return trials


def read_version(data: Json) -> int:
    stamp = json_get(data, "format") if json_kind(data) == "object" else make_null()
    if json_kind(stamp) != "text" or json_text(stamp) != PROFILE_FORMAT:
        fail("profile: this is no Sparmate profile")
    version = read_whole(json_get(data, "version"), 1.0, MAX_NUMBER, "profile: version")
    if version > PROFILE_VERSION:
        cause = f"it has format version {version}, and this release reads up to {PROFILE_VERSION}"
        fail(f"profile: {cause}; upgrade Sparmate")
    return version


def read_page(data: Json, place: str) -> Page:
    learner = read_text(json_get(data, "learner"), place + "learner")
    ids = read_texts(json_get(data, "ids"), place + "ids")
    stored = json_get(data, "memory")
    columns = read_keys(stored, place + "memory")
    memory: dict[str, list[float]] = {}
    for column in columns:
        where = f"{place}memory.{column}"
        bounds = column_bounds(learner, column)
        numbers = read_numbers(json_get(stored, column), bounds[0], bounds[1], where)
        if len(numbers) != len(ids):
            fail(f"{where}: has {len(numbers)} numbers for {len(ids)} ids")
        memory[column] = numbers
    return Page(learner, ids, columns, memory)


def column_bounds(learner: str, column: str) -> list[float]:
    """Beyond these, a number in a column of our own learners is damage."""
    if learner == "paper" and column == "weight":
        return [MIN_WEIGHT, MAX_WEIGHT]
    if learner == "default" and column == "games":
        return [0.0, MAX_NUMBER]
    if learner == "default" and column == "margin":
        return [0.0, 1.0]
    return [-MAX_NUMBER, MAX_NUMBER]


def read_game(data: Json, version: int) -> GameData:
    check_keys(data, game_keys(version), "profile: game")
    picks: list[PickData] = []
    for pick in read_items(json_get(data, "picks"), "profile: game.picks"):
        picks.append(read_pick(pick))
    if len(picks) > MAX_PICKS:
        fail(f"profile: game.picks: this list is over the limit of {MAX_PICKS} items")
    aim = json_get(data, "win_rate")
    game = GameData(
        read_text(json_get(data, "map"), "profile: game.map"),
        NO_AIM if is_null(aim) else read_number(aim, 0.0, 1.0, "profile: game.win_rate"),
        read_flag(json_get(data, "calm"), "profile: game.calm"),
        read_flag(json_get(data, "frozen"), "profile: game.frozen"),
        read_text(json_get(data, "plan"), "profile: game.plan"),
        read_flag(json_get(data, "attacked"), "profile: game.attacked"),
        picks,
        json_get(data, "run"),
    )
    if version > 1:
        game.sees = read_flag(json_get(data, "sees"), "profile: game.sees")
        game.lead = read_text(json_get(data, "lead"), "profile: game.lead")
        game.level = read_whole(json_get(data, "level"), 0.0, float(TOP_LEVEL), "profile: game.level")
        game.persona = read_text(json_get(data, "persona"), "profile: game.persona")
        game.cause = read_text(json_get(data, "cause"), "profile: game.cause")
        game.chance = read_number(json_get(data, "chance"), 0.0, 1.0, "profile: game.chance")
        read_seen(json_get(data, "seen"), game.names, game.counts, "profile: game.seen")
    return game


def read_pick(data: Json) -> PickData:
    place = "profile: game.picks"
    parts = read_items(data, place)
    if len(parts) != 2 and len(parts) != 4:
        fail(place + ": each should hold a tactic, a plan and perhaps two scores")
    scores: list[float] = []
    for index in range(2, len(parts)):
        scores.append(read_number(parts[index], 0.0, MAX_NUMBER, place))
    return PickData(read_text(parts[0], place), read_text(parts[1], place), scores)
