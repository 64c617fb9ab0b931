import json
from contextlib import ExitStack

import pytest
from export.vectors import sample, sample_data
from fastapi.testclient import TestClient

from sparmate import runtime
from sparmate.service.app import create_app


@pytest.fixture
def profiles(tmp_path):
    return tmp_path / "profiles.sqlite"


@pytest.fixture
def start(profiles):
    """Starts the service in this process, and gives a client of it."""
    with ExitStack() as stack:

        def call(opponent=None, **options):
            app = create_app(runtime.load(opponent or sample("default")), profiles, **options)
            return stack.enter_context(TestClient(app, "http://127.0.0.1:8000"))

        yield call


@pytest.fixture
def client(start):
    return start()


@pytest.fixture
def opponent_file(tmp_path):
    path = tmp_path / "opponent.json"
    path.write_text(json.dumps(sample_data("default")))
    return path
