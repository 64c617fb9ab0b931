"""Letting Red learn against one Blue."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sparmate.adapt.profile import format_profile, parse_profile
from sparmate.api.strike_fly import fly_mission
from sparmate.api.strike_plan import Method
from sparmate.base.errors import in_range
from sparmate.base.files import StrPath, read_text, write_file
from sparmate.base.progress import Progress, silent
from sparmate.runs.seeds import seed_at
from sparmate.strike.flight import Flight
from sparmate.strike.mission import MAX_THREATS, Mission, Point, load_mission
from sparmate.strike.plan import PlanSource, load_plan
from sparmate.strike.red import Red, with_popups
from sparmate.strike.style import Style, load_style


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
