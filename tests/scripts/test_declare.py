import pytest
from toys import PHASES, TREE

from sparmate.base.models import parse_toml, validate
from sparmate.scripts.declare import Phase, RulesTable, phases, tech_tree
from sparmate.scripts.genes import split_gene
from sparmate.scripts.names import RuleFault


def test_the_needs_give_the_papers_twenty_states():
    assert TREE.states == tuple(str(n) for n in range(1, 21))
    assert {str(gene): to for gene, to in TREE.exits["1"].items()} == {
        "build mill": "2",
        "build smithy": "3",
        "build keep": "5",
    }
    assert TREE.labels["9"] == "keep, stables"
    assert TREE.labels["13"] == "mill, smithy, keep, stables, castle"
    assert not TREE.exits["20"]


def test_research_can_mark_states_and_a_mark_can_repeat():
    rules = tech_tree(
        units={"light": ["camp"]},
        buildings={"camp": []},
        research={"boots": []},
        marks=["boots"],
        repeatable=["camp"],
    )
    assert len(rules.states) == 4
    assert rules.after("1", split_gene("research boots")) == "3"
    assert rules.allows("2", split_gene("build camp"))
    assert not rules.allows("3", split_gene("research boots"))


def test_phases_follow_each_other():
    assert PHASES.after("opening", split_gene("phase finish")) == "finish"
    assert PHASES.allows("finish", split_gene("effort 0"))
    assert not PHASES.allows("finish", split_gene("effort 21"))
    assert not PHASES.allows("finish", split_gene("hand rock"))


def test_a_rules_table_ignores_letter_case():
    text = '[[Phases]]\nName = "Opening"\nCHOICES = { Hand = ["Rock", "paper"] }'
    assert validate(RulesTable, parse_toml(text)).build().options == {"opening": {"hand": ("rock", "paper")}}


@pytest.mark.parametrize(
    ("buildings", "words"),
    [
        ({"camp": ["fort"], "fort": ["camp"]}, "can never be built"),
        ({"camps": []}, 'did you mean "camps"'),
        ({"camp": [], "big hall": []}, "cannot stand in a script"),
    ],
)
def test_bad_trees_are_refused(buildings, words):
    with pytest.raises(RuleFault, match=words):
        tech_tree(units={"light": ["camp"]}, buildings=buildings)


@pytest.mark.parametrize(
    ("listed", "words"),
    [
        ([Phase(name="a")], "nothing to decide"),
        ([Phase(name="a", numbers={"x": (5, 1)})], "low, high"),
        ([Phase(name="a", next=[]), Phase(name="b")], "no earlier phase"),
        ([Phase(name="a", next=["b"])], "is no phase"),
        ([Phase(name="a", numbers={"x": (0, 1)}), Phase(name="b", numbers={"x": (0, 2)})], "another range"),
    ],
)
def test_bad_phases_are_refused(listed, words):
    with pytest.raises(RuleFault, match=words):
        phases(listed)
