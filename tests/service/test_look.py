"""`look`, the sentences, and one file of profiles under several opponents."""

import json
from dataclasses import replace

import pytest
from export.vectors import sample

from sparmate import runtime
from sparmate.adapt.compile import gene_data
from sparmate.adapt.opponent import Opponent, Persona, Plan, Tactic, WeakPlan

REACTIVE = Opponent(
    states={"1": (Tactic("1", ("aggression 0.25", "attack soldier 4"), plans=("push",)),)},
    plans={"push": Plan(reactions=("when lead < -0.5 and weather.rain: hold",))},
)


def begin(client, **options):
    return "/games/" + client.post("/games", json={"player": "p1", **options}).json()["id"]


def test_a_look_gives_the_run_times_orders_also_after_a_restart(start):
    game, local = begin(start(REACTIVE)), runtime.load(REACTIVE).begin()
    for observation in [{}, {"lead": -1, "weather": "Rain", "fog": None}, {"lead": 0, "day": True}]:
        genes = start(REACTIVE).post(f"{game}/look", json={"observation": observation}).json()["genes"]
        assert genes == [gene_data(gene) for gene in local.look(observation)]
        assert (genes[-1]["text"] == "hold") == ("weather" in observation)
    assert genes[0]["items"] == [{"name": "", "number": 0.25}]


def test_it_explains_itself(start):
    client = start(REACTIVE)
    game = begin(client)
    client.post(f"{game}/look", json={"observation": {}})
    assert client.get(f"{game}/explain").json() == {
        "belief": "It has not played you yet, so it goes by its training.",
        "reason": "It chose push, since no other plan was open to it.",
    }


@pytest.mark.parametrize(
    ("body", "field"),
    [({"level": 11}, "level"), ({"level": "easier"}, "level"), ({"persona": "nobody"}, "persona")],
)
def test_a_bad_option_is_named(client, body, field):
    answer = client.post("/games", json={"player": "p1"} | body)
    assert (answer.status_code, answer.json()["field"]) == (422, field)


def test_a_bad_observation_is_named(client):
    answer = client.post(f"{begin(client)}/look", json={"observation": {"time": [1]}})
    assert (answer.status_code, answer.json()["field"]) == (422, "observation.time")


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_profile_survives_a_visit_to_another_opponent(start, method):
    def weights(client):
        return runtime.load(sample(method)).weights(client.get("/players/p1").json()["profile"])

    client = start(sample(method))
    for _ in range(5):
        game = begin(client)
        client.post(f"{game}/choose", json={"state": "1"})
        client.post(f"{game}/result", json={"outcome": "lost"})
    before = weights(client)
    visitor = start(Opponent(states=REACTIVE.states, plans=REACTIVE.plans, game=sample(method).game))
    visitor.post(f"{begin(visitor, frozen=True)}/result", json={"outcome": "abandoned"})
    assert weights(start(sample(method))) == before != runtime.load(sample(method)).weights()


def test_a_profile_of_another_game_is_refused(client):
    boxer = runtime.load(Opponent(states={"close": (Tactic("close", ("jab",)),)}, game={"name": "boxing"}))
    answer = client.put("/players/p1", json={"profile": boxer.begin().save()})
    assert answer.status_code == 409 and "game" in json.dumps(answer.json()["detail"])


def test_personas_are_listed_and_played_at_a_level(start):
    plans = {"push": Plan(weak=(WeakPlan(2, ("attack soldier 1",)),))}
    client = start(replace(REACTIVE, plans=plans, personas={"Brute": Persona(("push",), "Pushes.")}))
    assert client.get("/personas").json() == {"personas": [{"name": "Brute", "about": "Pushes."}]}
    choice = client.post(begin(client, level=2, persona="brute") + "/choose", json={"state": "1"}).json()
    assert [gene["text"] for gene in choice["genes"]] == ["attack soldier 1"]


@pytest.mark.parametrize(("names", "accepted"), [(2000, True), (2001, False)])
def test_a_look_may_be_as_wide_as_in_training(start, names, accepted):
    client = start(REACTIVE)
    observation = {f"sign{number}": 1 for number in range(names)}
    assert client.post(f"{begin(client)}/look", json={"observation": observation}).is_success == accepted
