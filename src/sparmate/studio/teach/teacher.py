"""Strike in the studio: scoring and keeping drawn plans, learning styles from them, and flying missions."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sparmate.api.strike import learn_strike_style, record, score_plan
from sparmate.api.strike_plan import fly_mission
from sparmate.base.errors import InputError, quote
from sparmate.strike.mission import BUILT_IN
from sparmate.strike.plan import load_plan, read_plan
from sparmate.strike.style.agreement import disagreements, habits_kept
from sparmate.strike.style.model import load_style
from sparmate.strike.style.recording import Recording
from sparmate.studio.teach.missions import Popup, open_mission, with_popups
from sparmate.studio.workspace import Ref, Workspace, with_built_in


@dataclass(frozen=True)
class SavedPlan:
    mission: Ref
    plan: Ref


class Teacher:
    def __init__(self, workspace: Workspace, workers: int | None = None) -> None:
        self._workspace, self._workers = workspace, workers

    def missions(self) -> list[dict[str, Any]]:
        return with_built_in(self._workspace.missions.items(), BUILT_IN)

    def plans(self) -> list[dict[str, Any]]:
        """Those of all missions, newest first."""
        names = [mission["name"] for mission in self.missions()]
        plans = [item | {"mission": name} for name in names for item in self._workspace.plans(name).items()]
        return sorted(plans, key=lambda plan: plan["date"], reverse=True)

    def styles(self) -> list[dict[str, Any]]:
        return [item | {"words": self._words(item)} for item in self._workspace.styles.items()]

    def score(self, mission: Ref, plan: dict[str, Any]) -> dict[str, Any]:
        """A plan that is being drawn is often not legal, so a fault is an answer here."""
        loaded = open_mission(self._workspace, mission)
        try:
            score = score_plan(loaded, plan)
        except InputError as error:
            return {"fault": error.cause.partition(": ")[2] or error.cause}
        return score.to_json() | {"alive": score.alive}

    def read_plan(self, saved: SavedPlan) -> dict[str, Any]:
        """The plan with its score. One that its mission no longer allows comes as it is, to be mended."""
        mission = open_mission(self._workspace, saved.mission)
        plan = read_plan(self._workspace.plans(saved.mission.name).find(saved.plan))
        score = self.score(saved.mission, plan.to_json())
        return {"plan": (plan if "fault" in score else load_plan(plan, mission)).to_json(), "score": score}

    def save_plan(self, saved: SavedPlan, plan: dict[str, Any]) -> Ref:
        checked = load_plan(plan, open_mission(self._workspace, saved.mission))
        with self._workspace.editing:
            return self._workspace.plans(saved.mission.name).save(
                saved.plan, json.dumps(checked.to_json()) + "\n"
            )

    def disagreements(self, plans: Sequence[SavedPlan]) -> list[str]:
        several = len({saved.mission for saved in plans}) > 1
        names = [f"{s.plan.name} of {s.mission.name}" if several else s.plan.name for s in plans]
        return disagreements(dict(zip(names, map(self._recording, plans), strict=True)))

    def learn(self, plans: Sequence[SavedPlan], name: str) -> None:
        self._workspace.styles.new(name)
        recordings = map(self._recording, plans)
        style = learn_strike_style((recording.board.mission, recording.plan) for recording in recordings)
        with self._workspace.editing:
            style.save(self._workspace.styles.new(name))

    def fly(self, mission: Ref, style: Ref | None, popups: Sequence[Popup] = ()) -> dict[str, Any]:
        """A planner's flight, with the plan that it held before and after each pop-up."""
        loaded = with_popups(open_mission(self._workspace, mission), popups)
        taught = None if style is None else load_style(self._workspace.styles.find(style))
        flight = fly_mission(loaded, style=taught, workers=self._workers)
        first = score_plan(loaded, flight.first_plan)
        stages: list[dict[str, Any]] = [{"time": 0, "popups": (), "plan": flight.first_plan.to_json()}]
        stages += [
            {"time": one.time, "popups": one.popups, "plan": one.plan.to_json()} for one in flight.replans
        ]
        habits = []
        if taught:
            kept = habits_kept(taught, record(loaded, flight.first_plan)).words
            habits = [{"words": words, "kept": words in kept} for words in taught.words]
        return flight.score.to_json() | {
            "mission": loaded.model_dump(),
            "alive": flight.score.alive,
            "stages": stages,
            "planned_fitness": flight.planned_fitness,
            "without_replanning": (first.with_popups or first).fitness,
            "habits": habits,
        }

    def _words(self, item: dict[str, Any]) -> str:
        try:
            return " ".join(load_style(self._workspace.styles.path(item["name"])).words)
        except InputError as error:
            return f"This file cannot be read: {error.cause}"

    def _recording(self, saved: SavedPlan) -> Recording:
        read, name = self.read_plan(saved), quote(saved.plan.name)
        if "fault" in read["score"]:
            raise InputError(f"{name} no longer fits its mission; open it and mend it, or untick it")
        if not any(sortie["strikes"] for sortie in read["plan"]["platforms"]):
            raise InputError(
                f"{name} strikes nothing, so its way cannot be compared with the short one; add a target"
            )
        return record(open_mission(self._workspace, saved.mission), read["plan"])
