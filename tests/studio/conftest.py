import time

import pytest
from fastapi.testclient import TestClient

from sparmate.studio.app import create_app
from sparmate.studio.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def client(workspace):
    with TestClient(create_app(workspace, workers=1), base_url="http://127.0.0.1:8420") as client:
        yield client


@pytest.fixture
def call(client):
    def post(route, status=200, **fields):
        answer = client.post(f"/api/{route}", json=fields)
        assert answer.status_code == status, answer.text
        return answer.json() if status == 200 else answer.json()["detail"]

    return post


@pytest.fixture
def ref(call):
    """A thing as a page that has just read the catalog would name it."""

    def latest(shelf, name):
        catalog = call("catalog")
        item = next(item for item in (catalog["sides"] | catalog)[shelf] if item["name"] == name)
        return {"name": name, "version": item["version"]}

    return latest


@pytest.fixture
def ended(call):
    """Waits for a run to end, and gives it."""

    def wait(name):
        while call("catalog")["busy"]:
            time.sleep(0.05)
        return call("train/look", name=name)

    return wait
