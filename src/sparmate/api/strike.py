"""Strike's calls beside planning: styles, scores, checks, maps, advice, and a Red that learns."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sparmate.adapt.profile import format_profile, parse_profile
from sparmate.api.strike_plan import Method, fly_mission
from sparmate.base.errors import InputError, in_range
from sparmate.base.files import StrPath, read_text, write_file
from sparmate.base.progress import Progress, silent
from sparmate.runs.seeds import seed_at
from sparmate.strike import scoring
from sparmate.strike.mission import MAX_THREATS, Mission, Point, load_mission
from sparmate.strike.plan import PlanSource, load_plan, read_plan
from sparmate.strike.planning.flight import Flight
from sparmate.strike.red import Red, with_popups
from sparmate.strike.scoring import Score
from sparmate.strike.style.advice import Advice, advise
from sparmate.strike.style.cases import load_cases
from sparmate.strike.style.learning import learn_habits, learn_style
from sparmate.strike.style.model import Style, load_style
from sparmate.strike.style.recording import Recording

MAX_RECORDINGS = 1000


def learn_strike_style(
    recordings: Iterable[tuple[Mission | StrPath, PlanSource]], *, progress: Progress = silent
) -> Style:
    """The style of a player, from pairs of a mission and the plan that they made for it."""
    pairs = list(recordings)
    in_range("the number of recorded plans", len(pairs), 1, MAX_RECORDINGS)
    loaded = [record(mission, plan) for mission, plan in pairs]
    if not any(recording.flown.any() for recording in loaded):
        raise InputError("no platform leaves the ground in these plans, so they show no style")
    if not any(sortie.strikes for recording in loaded for sortie in recording.plan.platforms):
        raise InputError("these plans strike nothing, so their ways cannot be compared with the short ones")
    return learn_style(loaded, progress)


def record(mission: Mission | StrPath, plan: PlanSource) -> Recording:
    mission = load_mission(mission)
    return Recording(mission, load_plan(plan, mission))


def score_plan(mission: Mission | StrPath, plan: PlanSource) -> Score:
    """Scores any plan, given as a file, as JSON data or as a `Plan`. A mission is a file or a built-in name."""
    mission = load_mission(mission)
    return scoring.score_plan(mission, load_plan(plan, mission))


def check_mission(path: StrPath) -> str:
    """Says what a sound file holds, as do the other checks. Faults raise `InputError`."""
    mission = load_mission(path)
    counts = f"platforms: {len(mission.platforms)}, targets: {len(mission.targets)}"
    return f"a Strike mission ({counts}, threats: {len(mission.threats)}, pop-ups: {len(mission.popups)})"


def check_plan(path: StrPath) -> str:
    """Checks the form alone; `score_plan` checks a plan against its mission."""
    sorties = read_plan(path).platforms
    return f"a Strike plan (platforms: {len(sorties)}, strikes: {sum(len(s.strikes) for s in sorties)})"


def check_strike_style(path: StrPath) -> str:
    return "a Strike style. " + " ".join(load_style(path).words)


def check_strike_cases(path: StrPath) -> str:
    return f"a Strike case base (cases: {len(load_cases(path))})"


def draw_map(
    mission: Mission | StrPath,
    path: StrPath,
    plan: PlanSource | None = None,
    *,
    before: PlanSource | None = None,
) -> None:
    """Draws the mission from above into a .png, .svg or .pdf file, with a plan, and an earlier one in dashes."""
    from sparmate.reports.strike_map import map_figure, picture_format  # Matplotlib is slow to load

    kind, mission, picture = picture_format(path), load_mission(mission), io.BytesIO()
    now, earlier = (None if source is None else load_plan(source, mission) for source in (plan, before))
    map_figure(mission, now, earlier).savefig(picture, format=kind, dpi=130)
    write_file(path, picture.getvalue())


def advise_plan(
    mission: Mission | StrPath,
    plan: PlanSource,
    *,
    style: Style | StrPath | None = None,
    changes: int = 3,
    progress: Progress = silent,
) -> Advice:
    """The few small changes that help a plan most. They keep to `style`, or else to the plan's own."""
    in_range("changes", changes, 1, 100)
    recording = record(mission, plan)
    kept = learn_habits([recording])[0] if style is None else load_style(style)
    return advise(recording, kept, changes, progress)


@dataclass(frozen=True)
class Round:
    """One mission: where Red stood, and how Blue's flight went."""

    posts: dict[str, Point]
    flight: Flight


@dataclass(frozen=True)
class RedSeries:
    red: Red
    rounds: tuple[Round, ...]

    def to_json(self) -> dict[str, Any]:
        favourites = {
            name: {"at": at, "chance": chance} for name, (at, chance) in self.red.favourites().items()
        }
        missions = [{"posts": each.posts} | each.flight.score.to_json() for each in self.rounds]
        return {"missions": missions, "favourites": favourites}


def train_red(
    mission: Mission | StrPath,
    *,
    missions: int = 20,
    popups: int = 1,
    visible: int = 0,
    plan: PlanSource | None = None,
    style: Style | StrPath | None = None,
    profile: StrPath | None = None,
    frozen: bool = False,
    method: Method = "default",
    evaluations: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress = silent,
) -> RedSeries:
    """Flies Blue again and again, while Red learns where to hide its pop-ups and stand `visible` threats.

    Blue sets out on `plan`, or plans in `style` by `method`. Red goes on from the file `profile`, and saves it
    after each mission. A `frozen` Red learns nothing; without a profile it places its threats at random.
    """
    in_range("missions", missions, 1, 10_000)
    in_range("popups", popups, 0, MAX_THREATS)
    in_range("visible", visible, 0, MAX_THREATS)
    board, habits = with_popups(load_mission(mission), popups), load_style(style or Style())
    first = None if plan is None else load_plan(plan, board)
    saved = parse_profile(read_text(profile), profile) if profile and Path(profile).exists() else None
    red, rounds = Red(board, visible=visible, profile=saved, seed=seed_at(seed, "red")), []
    for done in range(missions):
        progress("Flying", done, missions)
        posts, blue_seed = red.place(), seed_at(seed, "blue", done if frozen else red.profile.games)
        flight = fly_mission(
            red.deploy(posts),
            plan=first,
            style=habits,
            method=method,
            evaluations=evaluations,
            seed=blue_seed,
            workers=workers,
        )
        rounds.append(Round(posts, flight))
        if not frozen:
            red.learn(posts, flight.plan)
            if profile:
                write_file(profile, format_profile(red.profile))
    return RedSeries(red, tuple(rounds))
