import json

import pytest
from toys import TREE, Hands

import sparmate
from sparmate.games.protocol import GameInfo, Tally
from sparmate.scripts.edits import repair
from sparmate.scripts.text import parse_script
from sparmate.training.analysis.advice import edits_of
from sparmate.training.search.cases import read_cases
from sparmate.training.search.style import fit_style, learn_style

INFO = GameInfo(name="tree", rules=TREE)
ARCHERS = "workers 14\ndefend soldier 2\nbuild mill\nattack archer 9\n"


def script(text, rules=TREE):
    return parse_script(text.replace(";", "\n"), rules)


def test_a_style_by_hand():
    other = script("workers 20; build mill; build smithy; attack soldier 1, archer 1; attack archer 3")
    style = learn_style(INFO, [("one", script(ARCHERS)), ("two", other)])
    assert style.army == pytest.approx(
        {"archer": (18 / 20 + 7 / 8) / 2, "soldier": (2 / 20 + 1 / 8) / 2}, abs=1e-3
    )
    assert style.sizes == {"workers": 17, "attack": (9 + 2.5) / 2}
    assert style.habits == ["build mill"]
    assert style.words[0] == "Fields 89% archer, 11% soldier."


def test_a_game_is_worth_less_the_further_it_strays():
    own = script(ARCHERS)
    style = fit_style(learn_style(INFO, [("own", own)]), INFO)
    worth = [style(own, Tally(made={"archer": n, "soldier": 10 - n})) for n in (9, 5, 0)]
    assert worth[0] == 1 and worth[1] < 0.6 and worth[2] == pytest.approx(0.1)


def test_cases_get_what_changed_rules_now_need():
    assert read_cases([script("build mill; attack archer 2")[1:]], INFO) == [
        script("build mill; attack archer 2")
    ]


def test_every_edit_is_legal_and_keeps_to_the_scripts_units():
    own = script(ARCHERS)
    edits = list(edits_of(TREE, own, len(own)))
    assert len(edits) > 40
    for edit in edits:
        assert repair(TREE, edit.applied(own)) == edit.applied(own) != own
        if edit.new and edit.new.verb in ("attack", "defend"):
            assert {item.name for item in edit.new.items} <= {"soldier", "archer"}


def test_evolve_and_train_keep_to_a_learnt_style(cli, tmp_path):
    (tmp_path / "mine.txt").write_text(ARCHERS)
    style = tmp_path / "style.json"
    assert cli("learn", tmp_path / "mine.txt", "--out", style, "--json").json["army"]["archer"] == 0.9
    assert cli("check", style, "--json").json["kind"] == "style"
    made = cli("evolve", "--against", "knight-rush", "--style", style, "--budget", 400, "--json").json["made"]
    assert made["archer"] > sum(made.get(unit, 0) for unit in TREE.verbs["attack"].names) / 2
    assert cli("train", "--style", style, "--budget", 400, "--out", tmp_path / "run").status == 0
    assert all("archer" in path.read_text() for path in tmp_path.glob("run/scripts/*.txt"))


def test_a_past_run_warm_starts_its_own_game_only(cli, tmp_path):
    past = sparmate.train(game=Hands(), budget=500, out=tmp_path / "past").folder
    warm = sparmate.train(game=Hands(), budget=60, cases=past, out=tmp_path / "warm").folder
    old, new = (
        [case["meaning"] for case in json.loads((f / "cases.json").read_text())["cases"]]
        for f in (past, warm)
    )
    assert old[0] in new
    refused = cli("train", "--cases", past, "--out", tmp_path / "other")
    assert refused.status == 2 and "scripts of hands" in refused.err


def test_advice_finds_the_one_change_that_wins():
    own = script("hand scissors; phase finish; effort 13", Hands.info.rules)
    advice = sparmate.advise(own, ["rocky"], game=Hands(), budget=3000)
    assert advice.before == 0
    assert [(change.gain, change.line in (1, 2)) for change in advice.changes] == [(1, True)]
    assert "hand paper" in advice.text


def test_advice_names_lines_of_the_file_and_never_overwrites_it(cli, tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("# mine\n\n\nworkers 2\nattack soldier 1\n")
    advice = cli("advise", path, "--against", "knight-rush", "--budget", 600, "--json").json
    assert advice["changes"] and all(change["line"] in (4, 5) for change in advice["changes"])
    assert cli("advise", path, "--against", "balanced", "--out", path).status == 2
    assert path.read_text().startswith("# mine")
