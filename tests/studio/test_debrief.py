"""What a person is told about a game is true of that game."""

import re
from statistics import fmean

import pytest

from sparmate import learn
from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import Skirmish, packaged
from sparmate.scripts.genes import split_gene
from sparmate.scripts.text import parse_script
from sparmate.studio.play.advice import advise_on
from sparmate.studio.play.counters import counters
from sparmate.studio.play.glossary import glossary
from sparmate.studio.play.recording import Pick, Recording
from sparmate.studio.play.story import why_it_ended, why_it_was_lost
from sparmate.studio.play.transcript import script_text

GAME = Skirmish()
FLYERS = (
    "workers 20;build mill;build smithy;build keep;build stables;build castle;build aviary;attack flyer 4"
)
LATE = {0: "workers 14", 300: "defend soldier 8", 310: "build barracks", 330: "attack soldier 12"}
PROMPT = {0: "workers 14", 5: "defend soldier 4", 20: "build barracks", 150: "attack soldier 10"}
MIXED = {
    0: "workers 16",
    10: "defend soldier 5",
    100: "build mill",
    101: "research arrows",
    102: "research arrows",
}
MIXED |= {160: "attack archer 3", 200: "cancel attack", 220: "build tower", 420: "attack soldier 8, archer 6"}


def recorded(orders, rival):
    """A finished game, with the orders given at their seconds against a script."""
    lines = [str(gene) for gene in parse_script(rival.replace(";", "\n"), GAME.info.rules)]
    terms = {
        "name": "g",
        "opponent": "o",
        "level": "hard",
        "game": GAME.describe(),
        "map": "small",
        "seed": 7,
    }
    recording = Recording(
        **terms, rematch="g", picks=[Pick(state="1", tactic="t", genes=lines)], cycle=54_000
    )
    recording.orders = [(30 * second, line) for second, line in orders.items()]
    recording.cycle = recording.play().cycle
    return recording


def share_won(orders, plan, seeds):
    """By a player who gives each order at its second, in games that the studio has not seen."""
    wins = 0
    for seed in seeds:
        running = GAME.start(Match((), plan, "small", seed=seed))
        for second, line in orders:
            running.advance(30 * second)
            running.order("a", split_gene(line))
        running.advance()
        wins += running.result().winner == "a"
    return wins / len(seeds)


def test_advice_rates_the_timed_orders_and_its_promise_comes_true():
    recording = recorded(PROMPT, packaged("balanced.txt"))
    untimed = parse_script("\n".join(PROMPT.values()), GAME.info.rules)
    assert {
        one.winner for one in GAME.play([Match(untimed, recording.plan(), seed=n) for n in range(9)])
    } == {"a"}
    advice = advise_on(recording)
    assert advice["changes"]
    assert all(re.search(r"\d:\d\d", change["text"]) for change in advice["changes"])
    for told, orders in ((advice["given"], PROMPT.items()), (advice["changes"][-1], advice["orders"])):
        low, high = (int(end) / 100 for end in re.findall(r"\d+", told["interval"]))
        assert low <= share_won(orders, recording.plan(), range(100, 600)) <= high
    assert advice["given"]["won"] < 0.7 < advice["changes"][-1]["won"]


@pytest.mark.parametrize(
    ("orders", "rival"), [(LATE, "soldier-rush"), (PROMPT, "balanced"), (MIXED, "soldier-rush")]
)
def test_a_games_script_plays_like_the_game(orders, rival):
    recording, seeds = recorded(orders, packaged(f"{rival}.txt")), range(100, 140)
    script = parse_script(script_text(recording), GAME.info.rules)
    results = GAME.play([Match(script, recording.plan(), seed=seed) for seed in seeds])
    timed = share_won(orders.items(), recording.plan(), seeds)
    assert fmean(result.winner == "a" for result in results) == pytest.approx(timed, abs=0.2)


def test_a_style_is_learnt_from_the_timed_orders(tmp_path):
    (tmp_path / "game.txt").write_text(script_text(recorded(MIXED, "workers 4")))
    style = learn(tmp_path / "game.txt")
    assert (set(style.army), style.sizes["workers"]) == ({"soldier", "archer"}, 16)
    assert style.habits == ["build mill", "research arrows", "build tower"]


def test_a_script_has_room_for_any_number_of_orders():
    orders = {7 * n: f"{('attack', 'defend')[n % 2]} soldier {1 + n % 9}" for n in range(200)}
    assert len(parse_script(script_text(recorded(orders, "workers 4")), GAME.info.rules)) == 33


def test_a_loss_to_flyers_is_put_down_to_them():
    running = recorded({0: "workers 12", 1: "defend soldier 10"}, FLYERS).play()
    flyers = running.result().b.made["flyer"]
    assert why_it_was_lost(running)[0].startswith(
        f"It trained {flyers} flyers, and soldiers cannot hit them."
    )


def test_the_time_limit_is_named():
    assert why_it_ended(recorded({0: "workers 5"}, "workers 9").play()) == (
        "The time ran out at 30:00, so the scores decided: its was higher."
    )


def test_counters_follow_the_rules():
    rules = packaged("rules.toml")
    assert {"soldier", "knight", "catapult"} <= set(counters(rules)["flyer"])
    assert "knight" not in counters(rules)["soldier"]
    assert "knight" in counters(rules.replace("hp = 60\narmor = 2", "hp = 600\narmor = 2"))["soldier"]


def test_everything_on_a_button_is_explained():
    file, told = GAME.factions[0].file, glossary(GAME.factions[0])
    assert all(told[name] for name in [*file.kinds, *file.research])
    assert "Cannot hit flyers." in told["soldier"]
    assert told["weapons"] == "Gives soldiers and knights +2 damage. It has 2 levels."
