"""The examples on the pages about scripts, reactions and Skirmish."""

import re

from manual import DOCS, Page

from sparmate.scripts.conditions import never_fires
from sparmate.scripts.genes import reactions_of
from sparmate.scripts.text import parse_script


def test_the_page_on_reactions(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, rules = Page("reactions.md"), game.info.rules
    page.save("mine.txt", "text")
    page.run_commands()
    page.run_python()
    for block in page.blocks("text") + Page("scripts.md").blocks("text", having="when "):
        assert not list(never_fires(reactions_of(parse_script(block.text, rules)), rules))


def test_the_page_on_skirmish_runs_and_names_all_that_a_side_sees(game):
    assert Page("skirmish.md").run_python()["match"].cycle == 3000
    file, text = game.factions[0].file, (DOCS / "skirmish.md").read_text(encoding="utf-8")
    general = {
        name
        for name in game.info.rules.observed
        if name.partition(".")[2] not in {*file.kinds, *file.research}
    }
    assert general <= set(re.findall(r"`([\w.]+)`", text))
