"""The routes of Teach."""

from typing import Annotated

from fastapi import Body, FastAPI, Response

from sparmate.base.web import json_response
from sparmate.studio.fields import Data, Text, Thing
from sparmate.studio.teach.missions import Popup, check_mission, described, mission_text, open_mission
from sparmate.studio.teach.teacher import SavedPlan, Teacher
from sparmate.studio.workspace import Ref, Workspace

MAX_POPUPS = 20

Plans = Annotated[list[SavedPlan], Body(embed=True)]


def add_missions(app: FastAPI, workspace: Workspace) -> None:
    @app.post("/api/mission/open")
    def describe(mission: Thing) -> Response:
        return json_response(described(open_mission(workspace, mission)))

    @app.post("/api/mission/read")
    def read(file: Thing) -> Response:
        return json_response(mission_text(workspace, file))

    @app.post("/api/mission/check")
    def check(text: Text) -> Response:
        return json_response(check_mission(text))

    @app.post("/api/mission/save")
    def save(file: Thing, text: Text) -> Response:
        with workspace.editing:
            return json_response(vars(workspace.missions.save(file, text)))


def add_teach(app: FastAPI, teacher: Teacher) -> None:
    @app.post("/api/teach/score")
    def score(mission: Thing, plan: Data) -> Response:
        return json_response(teacher.score(mission, plan))

    @app.post("/api/teach/plan")
    def read_plan(saved: SavedPlan) -> Response:
        return json_response(teacher.read_plan(saved))

    @app.post("/api/teach/save")
    def save(saved: SavedPlan, plan: Data) -> Response:
        return json_response(vars(teacher.save_plan(saved, plan)))

    @app.post("/api/teach/disagreements")
    def disagreements(plans: Plans) -> Response:
        return json_response(teacher.disagreements(plans))

    @app.post("/api/teach/learn")
    def learn(plans: Plans, name: Text) -> None:
        teacher.learn(plans, name)

    @app.post("/api/teach/fly")
    def fly(
        mission: Thing,
        style: Annotated[Ref | None, Body()],
        popups: Annotated[list[Popup], Body(max_length=MAX_POPUPS)],
    ) -> Response:
        return json_response(teacher.fly(mission, style, popups))
