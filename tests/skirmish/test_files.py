"""Rules and maps as people write them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sparmate.base.errors import InputError
from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import MAPS, Skirmish, check_map, check_rules, packaged

FIRST_ROW = 3  # the line of a packaged map's first row


def drawn_over(*patches):
    """The open map with rectangles (letter, x, y, width, height) drawn on it."""
    lines = packaged("open.map").splitlines()
    for letter, x, y, width, height in patches:
        for n in range(FIRST_ROW - 1 + y, min(FIRST_ROW - 1 + y + height, len(lines))):
            lines[n] = (lines[n][:x] + letter * width + lines[n][x + width :])[:64]
    return "\n".join(lines)


def saved(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


def test_the_packaged_files_pass_their_checks(tmp_path):
    rules = saved(tmp_path, "rules.toml", packaged("rules.toml"))
    assert check_rules(rules) == "Skirmish rules: 7 units, 12 buildings, 6 upgrades, 20 states"
    for name in MAPS:
        assert check_map(saved(tmp_path, "mine.map", packaged(f"{name}.map"))).endswith(
            "mines, point-symmetric"
        )


@pytest.mark.parametrize(
    ("changes", "line", "cause"),
    [
        (
            {"knight": {"needs": '["stable"]'}},
            '"stable"',
            'unknown building "stable"; did you mean "stables"',
        ),
        ({"soldier": {"hp": 0}}, "hp = 0", "units.soldier.hp: should be greater than or equal to 1"),
        ({"farm": {"gold": 10**9}}, "gold = 1000000000", "less than or equal to 100000"),
        ({"archer": {"rnage": 3}}, "rnage", 'did you mean "range"'),
        ({"archer": {"pace": 1.5}}, "pace = 1.5", "integer"),
        ({"keep": {"needs": '["temple"]'}}, '["temple"]', "go round in a circle"),
        ({"keep": {"size": 3}}, "size = 3", "must be 4"),
        ({"mage": {"min_range": 9}}, "min_range = 9", "must not be over the range"),
        ({"barracks": {"range": 7}}, "range = 7", "cannot shoot too"),
        ({"arrows": {"improves": '["archers"]'}}, "archers", 'did you mean "archer"'),
        ({"start": {"buildings": '["hal"]'}}, '"hal"', 'did you mean "hall"'),
        ({"knight": {"harvests": "true  # too"}}, "[units.knight]", "exactly one unit"),
        ({"castle": {"upgrades": '"hall"  # too'}}, "# too", "only one may"),
    ],
)
def test_bad_rules_name_file_line_and_cause(tmp_path, edited, changes, line, cause):
    path = saved(tmp_path, "rules.toml", edited(**changes))
    with pytest.raises(InputError, match=cause) as caught:
        check_rules(path)
    assert caught.value.place == str(path)
    assert line in path.read_text().splitlines()[caught.value.line - 1]


@pytest.mark.parametrize(
    ("text", "row", "cause"),
    [
        (drawn_over().replace("..MMM", ".MMM", 1), 5, "ragged: this row has 63 tiles, the others 64"),
        (drawn_over(("?", 30, 20, 1, 1)), 20, r'unknown tile "\?" in column 31'),
        (drawn_over(("#", 0, 20, 64, 1)), 20, 'unknown tile "#"'),
        (drawn_over(("X", 29, 29, 5, 5), ("M", 30, 30, 3, 3)), 30, "mine in column 31 cannot be reached"),
        (drawn_over(("X", 0, 32, 64, 1)), 49, "cannot be reached from the other hall"),
        (drawn_over((".", 6, 6, 1, 1)), 5, "must be a full 3 by 3 square"),
        (drawn_over((".", 5, 5, 3, 3)), 11, r"has no mine \(M\)"),
        (drawn_over((".", 11, 11, 4, 4)), 63, "needs two halls"),
        (drawn_over(("H", 30, 55, 4, 4)), 55, "is a third one"),
        (drawn_over().replace("T", "X"), 11, "has no forest"),
        ("# a note\n\n" + "....\n" * 4, 3, "4 by 4 tiles; each side must be 32 to 256"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_map_names_file_line_and_cause(tmp_path, text, row, cause):
    path = saved(tmp_path, "bad.map", text)
    with pytest.raises(InputError, match=cause) as caught:
        check_map(path)
    assert (caught.value.place, caught.value.line) == (str(path), FIRST_ROW + row)


def test_letter_case_spacing_and_line_ends_do_not_matter(tmp_path, game, script):
    def retyped(text):
        return "\ufeff\r\n" + text.replace("\n", "  \r\n\r\n")

    rules = (
        packaged("rules.toml")
        .replace("soldier", "Soldier")
        .replace("hp", "HP")
        .replace("skirmish", "Skirmish")
    )
    other = Skirmish.from_files(saved(tmp_path, "r.toml", retyped(rules)))
    name = other.add_map(saved(tmp_path, "Copy.map", retyped(packaged("small.map").lower())))
    match = Match(script("balanced"), script("soldier-rush"))
    assert other.play([match._replace(map=name)]) == game.play([match])


def test_a_description_holds_its_maps_and_a_name_means_one_map(tmp_path, edited, script):
    game = Skirmish(edited(soldier={"hp": 90}), packaged("rules.toml"))
    path = saved(tmp_path, "small.map", drawn_over(("X", 20, 30, 24, 4)))
    name = game.add_map(path)
    assert name.startswith("small-") and game.add_map(path) == name and game.add_map("Small") == "small"
    stored = json.dumps(game.describe())
    path.unlink()
    match = Match(script("balanced"), script("balanced"), name)
    assert Skirmish.restore(json.loads(stored)).play([match]) == game.play([match])
    assert tmp_path.name not in stored


_PLACES, _LENGTHS = st.integers(0, 63), st.integers(1, 30)
_PATCHES = st.tuples(st.sampled_from(".TX~W"), _PLACES, _PLACES, _LENGTHS, st.integers(1, 4))
_SQUARES = st.tuples(st.sampled_from([("M", 3), ("B", 3), ("F", 2)]), _PLACES, _PLACES).map(
    lambda drawn: (drawn[0][0], *drawn[1:], drawn[0][1], drawn[0][1])
)


@settings(max_examples=30)
@given(st.lists(_PATCHES | _SQUARES, max_size=8))
def test_a_scribbled_map_is_refused_or_can_be_won(script, patches):
    game = Skirmish.restore({"maps": {"scribble": drawn_over(*patches)}})
    try:
        results = game.play([Match(script("balanced"), (), "scribble", seat) for seat in (0, 1)])
    except InputError as error:
        assert error.line
    else:
        assert [(result.winner, result.timed_out) for result in results] == [("a", False)] * 2
