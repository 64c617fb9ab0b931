"""The `serve` command, in a process of its own."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance
from service.harness import PATIENCE, Load, Server


@pytest.fixture
def server(opponent_file, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server(opponent_file) as running:
        yield running


def test_it_listens_on_loopback_and_says_so_if_the_port_is_taken(server, cli, opponent_file):
    assert server.url.startswith("http://127.0.0.1:")
    assert server.about["profiles"] == str(opponent_file.with_name("opponent.profiles.sqlite"))
    for port in (server.port, 70000):
        outcome = cli("serve", opponent_file, "--port", port)
        assert outcome.status == 2
        assert "--port" in outcome.err


def test_a_kill_in_mid_load_loses_nothing_and_counts_nothing_twice(server):
    def kill_now_and_then(finished):
        if finished % 150 == 100:
            server.kill()
            server.start()

    load = Load(server, players=[f"p{n}" for n in range(8)], clients=32)
    load.run(400, kill_now_and_then)
    assert sum(client.retries for client in load.clients) >= 32
    assert load.stored() == load.acknowledged
    assert load.acknowledged.total() == 400


def test_schemathesis_finds_no_server_error(server):
    def fuzz(operation, mode):
        @settings(max_examples=15, suppress_health_check=list(HealthCheck))
        @given(operation.as_strategy(generation_mode=mode), st.booleans())
        def call(case, real):
            if real and "id" in case.path_parameters:
                case.path_parameters["id"] = client.post("/games", json={"player": "p1"}).json()["id"]
            statuses.add(case.call_and_validate(checks=checks, timeout=PATIENCE).status_code)

        call()

    checks, statuses = [not_a_server_error, status_code_conformance, response_schema_conformance], set()
    with server.client() as client:
        schema = schemathesis.openapi.from_url(server.about["openapi"], timeout=PATIENCE)
        for found in schema.get_all_operations():
            operation = found.ok()
            always_valid = operation.label in (
                "GET /personas",
                "GET /games/{id}/explain",
            )  # any text is an id
            for mode in [GenerationMode.POSITIVE] if always_valid else GenerationMode:
                fuzz(operation, mode)
    assert statuses >= {200, 404, 422}
