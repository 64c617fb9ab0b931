from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toys import PHASES, TREE

from sparmate.base.errors import InputError
from sparmate.scripts.drawing import random_script
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import Gene, Item
from sparmate.scripts.text import format_script, parse_script, read_script


def test_a_file_as_people_type_it(tmp_path):
    path = tmp_path / "typed.txt"
    path.write_bytes("\ufeffWorkers\t10\r\n\r\n  BUILD\xa0mill # wood\rattack soldier 6 ,archer  4".encode())
    assert read_script(path, TREE) == (
        Gene("workers", (Item("", 10),)),
        Gene("build", (Item("mill"),)),
        Gene("attack", (Item("soldier", 6), Item("archer", 4))),
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("attack knight 2", 'knight needs stables; add "build stables" above'),
        ("attack mage 2", 'add "build mill", "build stables", "build castle" and "build academy" above'),
        ("attack solider 2", 'did you mean "soldier"?'),
        ("atack soldier 2", 'did you mean "attack"?'),
        ("attack soldier 0", "from 1 to 200, not 0"),
        ("workers 1000000", "from 1 to 200, not 1000000"),
        ("workers 1,000", 'write it like "workers'),
        ("workers 2.5", "must be whole"),
        ("attack soldier", "needs a count"),
        ("attack 6 soldier", 'write "attack soldier 6"'),
        ("attack soldier 6 archer 2", 'write "attack soldier 6, archer 2"'),
        ("attack soldier 1, soldier 2", "stands twice"),
        ("14 barracks", 'write "build barracks"'),
        ("2:30 mill", 'write "build mill"'),
        ("1. build mill", 'write "build mill"'),
        ("9/10 - Weapons", 'write "research weapons"'),
        ("barracks", 'write "build barracks"'),
        ("build barracks 2", "a line for each"),
        ("build soldier", 'write "attack soldier'),
        ("build smithy", "only once"),
    ],
)
def test_a_fault_names_file_line_and_cure(line, words):
    with pytest.raises(InputError) as caught:
        parse_script(f"build smithy\nbuild keep\n\n{line}\n", TREE, "rush.txt")
    assert str(caught.value).startswith("rush.txt:4: ")
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("text", "words"), [("# nothing\n", "no genes"), ("workers 5\n" * 1001, "1,000 genes")]
)
def test_too_few_or_too_many_genes(text, words):
    with pytest.raises(InputError, match=words):
        parse_script(text, TREE)


def test_the_printer_shows_states():
    assert "# state 1 -> 3" in format_script(parse_script("build smithy", TREE), TREE)


@given(st.sampled_from([TREE, PHASES]), st.integers())
def test_a_printed_script_reads_back(rules, seed):
    script = random_script(rules, Random(seed))
    assert parse_script(format_script(script, rules, "two\nlines"), rules) == script


WORDS = [
    *TREE.verbs,
    "soldier",
    "mill",
    "knight",
    ",",
    "3",
    "-1",
    "٣",
    "²",
    "2:30",
    "#",
    "\n",
    "\n",
    "9" * 5000,
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=8))
def test_any_text_is_legal_or_refused(words):
    try:
        script = parse_script(" ".join(words), TREE)
    except InputError as fault:
        assert fault.line
    else:
        assert repair(TREE, script) == script
