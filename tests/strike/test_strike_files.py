import json
import re

import pytest
from strike_cases import STRAIGHT, THERE_AND_BACK, mission, plan, platform, sortie, target

from sparmate.api.strike import check_mission, score_plan
from sparmate.api.strike_plan import plan_mission
from sparmate.base.errors import InputError
from sparmate.strike.mission import BUILT_IN, load_mission

MISSION = """size = [48, 32, 2]
distance_cost = 0.25

[effectiveness]
rocket = { depot = 0.8 }
flak = { glider = 0.1 }

[[platforms]]
name = "blue"
kind = "glider"
at = [0, 10, 0]
value = 300
assets = ["rocket"]

[[targets]]
name = "depot"
kind = "depot"
at = [40, 10, 0]
value = 100

[[threats]]
name = "flak"
at = [20, 10, 0]
radius = 5
weapon = "flak"
reload = 5
"""
TERRAIN = "reload = 5\n[[terrain]]\n"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "m.toml").write_text(MISSION)
    (tmp_path / "p.json").write_text(json.dumps(STRAIGHT))
    return tmp_path / "m.toml", tmp_path / "p.json"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("radius", "radios", ':24: threats[0].radios: unknown key; did you mean "radius"'),
        ("[40, 10, 0]", "[48, 10, 0]", ":18: targets[0].at: [48, 10, 0] is off the map"),
        ("[40, 10, 0]", "[40, 10]", ":18: targets[0].at: should be three numbers"),
        ("0.8", "1.2", ":5: effectiveness.rocket.depot: should be less than or equal to 1"),
        ("value = 100", "value = nan", ":19: targets[0].value: should be a finite number"),
        ("value = 100", "value = true", ":19: targets[0].value: should be a valid number"),
        ('name = "flak"', 'name = "Depot"', ':22: threats[0].name: the name "Depot" is repeated'),
        ("reload = 5", "reload = 0", ":26: threats[0].reload: should be greater"),
        ("reload = 5", "reload = 5\ntrigger = 2", "add popup = true"),
        ("reload = 5", "reload = 5\nvalue = 2", 'needs both "kind" and "value"'),
        ("[48, 32, 2]", "[4000, 4000, 2]", ":1: size: 32,000,000 voxels are over the limit"),
        (
            "reload = 5",
            TERRAIN + "low = [30, 0, 0]\nhigh = [30, 31, 1]",
            ':18: targets[0].at: "depot" cannot be reached',
        ),
        ("reload = 5", TERRAIN + "low = [40, 10, 0]\nhigh = [40, 10, 0]", "it is inside terrain"),
    ],
)
def test_a_faulty_mission_gets_the_line_the_key_and_the_cause(cli, files, old, new, message):
    files[0].write_text(MISSION.replace(old, new))
    outcome = cli("strike", "plan", files[0])
    assert outcome.status == 2
    assert message in outcome.err


@pytest.mark.parametrize(
    ("sorties", "message"),
    [
        (
            [sortie(THERE_AND_BACK, (0, "depot", 0))],
            'strikes[0].waypoint: waypoint 0 is 40 away from "depot"',
        ),
        (
            [sortie(THERE_AND_BACK, (0, "depot", 1), (0, "depot", 1))],
            "strikes[1].asset: asset 0 is used twice",
        ),
        ([sortie(THERE_AND_BACK, (1, "depot", 1))], "there is no asset 1"),
        ([sortie(THERE_AND_BACK, (-1, "depot", 1))], "asset: should be greater than or equal to 0"),
        ([sortie(THERE_AND_BACK, (0, "depot", 3))], "there is no waypoint 3"),
        ([sortie(THERE_AND_BACK, (0, "dept", 1))], 'did you mean "depot"'),
        ([sortie(THERE_AND_BACK[:2])], '"blue" lands at [0, 10, 0], not at [40, 10, 0]'),
        ([sortie([(0, 10, 0), (0, -3, 0), (0, 10, 0)])], "route[1]: [0, -3, 0] is off the map"),
        ([sortie(THERE_AND_BACK, name="red")], 'no platform "red"'),
        ([sortie(THERE_AND_BACK)] * 2, "is repeated"),
    ],
)
def test_a_faulty_plan_gets_the_key_and_the_cause(sorties, message):
    with pytest.raises(InputError, match=re.escape(message)):
        score_plan(mission(), plan(*sorties))


def test_letter_case_line_ends_and_a_byte_order_mark_change_nothing(files):
    expected = score_plan(*files).fitness
    files[0].write_text("\ufeff" + MISSION.upper().replace("\n", "\r\n"), encoding="utf-8", newline="")
    assert score_plan(*files).fitness == expected


def test_strikes_may_be_listed_in_any_order():
    loaded = mission(
        platforms=[platform(assets=["rocket"] * 2)], targets=[target(), target("near", (9, 10, 0))]
    )
    route, strikes = [(0, 10, 0), (9, 10, 0), *THERE_AND_BACK[1:]], [(0, "near", 1), (1, "depot", 2)]
    assert score_plan(loaded, plan(sortie(route, *strikes))) == score_plan(
        loaded, plan(sortie(route, *strikes[::-1]))
    )


def test_the_built_in_missions_are_as_described():
    assert all("Strike mission" in check_mission(name) for name in BUILT_IN)
    campaign, corridor = load_mission("campaign"), plan_mission("corridor", evaluations=2000)
    assets = sum(len(each.assets) for each in campaign.platforms)
    assert (len(campaign.platforms), assets, len(campaign.targets), len(campaign.threats)) == (12, 60, 40, 30)
    assert 0.1 < 0.25 * corridor.score.distance / corridor.fitness < 0.2


def test_each_command_reads_what_another_wrote(cli, files, tmp_path):
    loaded, out, style = files[0], tmp_path / "out.json", tmp_path / "style.json"
    planned = cli("strike", "plan", loaded, "--out", out, "--draw", tmp_path / "map.svg", "--json").json
    assert {"platforms", "fitness", "rc", "seconds"} <= planned.keys()
    assert json.loads(out.read_text()) == planned
    assert "<svg" in (tmp_path / "map.svg").read_text()
    scored = cli("strike", "score", loaded, out, "--json").json
    assert scored == {key: planned[key] for key in ("fitness", "damage_red", "damage_blue", "distance")}
    assert cli("strike", "learn", loaded, out, "--out", style, "--json").json["words"]
    assert cli("strike", "fly", loaded, "--style", style, "--json").json["replans"] == []
    assert "Redraw" in cli("strike", "advise", *files, "--out", out).out
    assert cli("strike", "score", loaded, out, "--json").json["damage_blue"] == 0
    assert len(cli("strike", "red", loaded, "--missions", 2, "--json").json["missions"]) == 2


def test_no_command_overwrites_its_input(cli, files):
    assert cli("strike", "plan", files[0], "--out", files[0]).status == 2
    assert cli("strike", "learn", *files, "--out", files[1]).status == 2
    assert cli("strike", "plan", files[0], "--cases", files[1]).status == 2
    assert (files[0].read_text(), json.loads(files[1].read_text())) == (
        MISSION,
        json.loads(json.dumps(STRAIGHT)),
    )


def test_paper_gap_reports_our_shares_beside_the_papers(cli, tmp_path):
    result = cli("paper", "gap", "--runs", 1, "--out", tmp_path, "--json").json
    assert sorted(row["paper"] for row in result["table"] if row["paper"] is not None) == [0, 0.64, 0.86]
    assert all(row["green"]["value"] == 1 for row in result["table"] if "Sparmate" in row["variant"])
    assert result["figure_8_gap"] < 0.02
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(f"Figure {number}:" in page for number in (5, 7, 8, 9, 10, 12, 13, 14))
    green = {
        row["population"]: row["green"]["value"]
        for row in result["table"]
        if (row["variant"], row["mission"], row["budget"]) == ("no injection", "corridor", 2500)
    }
    assert ("settles later" in page) == (green[200] < green[25])


def test_a_kind_that_no_row_names_gets_a_warning(files, caplog):
    files[0].write_text(MISSION.replace('kind = "glider"', 'kind = "gilder"'))
    assert score_plan(*files).damage_blue == 0
    assert '"gilder" is in no row' in caplog.text


def test_an_index_may_be_written_with_a_point():
    assert score_plan(mission(), plan(sortie(THERE_AND_BACK, (0.0, "depot", 1.0)))).damage_red == 80
