"""The AKADS experiment."""

import pytest
from toys import HANDS, PHASES, Hands

from sparmate.adapt.learner import Feedback
from sparmate.adapt.profile import Pick
from sparmate.games.load import load_game
from sparmate.papers.akads import (
    ActionLearner,
    PrintedLearner,
    single_actions,
    tournament,
)
from sparmate.papers.akads_results import EVOLVED, PUBLISHED
from sparmate.scripts.text import parse_script
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent
from sparmate.training.rivals import Rival


@pytest.fixture(scope="module")
def game():
    return load_game()


def test_the_published_rows_average_56_games():
    assert sum(row.won for row in PUBLISHED[EVOLVED]) / 8 == 56


def test_both_forms_of_state_fitness(game):
    picks = [Pick("a", "", (0, 0)), Pick("b", "", (60, 40)), Pick("c", "", (60, 40))]
    printed, actions = (kind(single_actions(game)) for kind in (PrintedLearner, ActionLearner))
    two_states = Feedback(picks[:2], 1, 0.75, (150, 50))
    assert [printed.state_fitness(two_states, n) for n in range(2)] == pytest.approx([0.6, 0.15])
    assert [actions.state_fitness(two_states._replace(picks=picks), n) for n in range(3)] == [0.6, 0.9, 0.9]


def test_single_actions_make_legal_scripts_that_attack(game):
    opponent = single_actions(game)
    assert {len(tactic.genes) for tactic in opponent.tactics} == {1}
    player = Agent(opponent, game, ActionLearner, observations=False)
    for seed in range(50):
        script = player.frozen_side(seed)
        assert parse_script("\n".join(map(str, script)), game.info.rules) == script
        assert any(gene.verb == "attack" for gene in script)


def test_the_tournament_ranks_by_wins():
    field = [
        Rival(f"{name} {effort}", parse_script(f"hand {name}\nphase finish\neffort {effort}", PHASES))
        for name, effort in [(HANDS[0], 12), (HANDS[0], 13), (HANDS[1], 13)]
    ]
    ranking = tournament(Arena(Hands()), field, [""], 0)
    assert next(iter(ranking.items())) == (field[2], 1)
    assert sum(ranking.values()) == pytest.approx(1.5)


def test_the_command_writes_the_table_and_a_report(cli, tmp_path):
    printed = cli(
        "paper", "akads", "--games", 10, "--runs", 1, "--out", tmp_path, "--workers", 1, "--json"
    ).json
    assert len(printed["table"]) == 4 * 8
    assert [row["rival"] for row in printed["table"][4:8]] == list(printed["tournament"])[:4]
    knights = next(
        r for r in printed["table"] if (r["variant"], r["rival"]) == (EVOLVED, "knight-rush@large")
    )
    assert knights["paper"]["won"] == 13
    assert "The games differ" in (tmp_path / "report.html").read_text(encoding="utf-8")
