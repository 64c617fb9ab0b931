"""The examples of docs/balance.md."""

import shutil
from pathlib import Path

from manual import Page

from sparmate import load_game

DUEL = Path(__file__).parents[2] / "examples" / "duel"


def test_the_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sparmate.reports.balance.write_balance_report", lambda *_: None)
    monkeypatch.setattr("sparmate.api.balancing.SMALLEST_TUNING_BUDGET", 200)
    shutil.copytree(DUEL, "duel")
    page = Page("balance.md")
    page.run_commands(balance="--budget 200 --workers 1")
    assert "too few matches were left to confirm it" in " ".join(capsys.readouterr().out.split())
    assert page.run_python()["found"].proposal["lance.reach"] <= 3
    game = (DUEL / "game.toml").read_text().partition("[tunable]")[0]
    Path("duel/game.toml").write_text(game + page.blocks("toml")[0].text)
    assert load_game("duel").info.tunable == {"dragon.cost": (7, 0, 12), "luck": (0.25, 0, 1)}
