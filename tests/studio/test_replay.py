"""Recording replays. What the viewer makes of them is tested in the browser."""

import base64
import zlib

import numpy as np
import pytest

from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.reports.replay import record_replay, write_replay
from sparmate.scripts.text import parse_script
from sparmate.training.rivals import load_rival


def unpacked(text):
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), "<i4").cumsum()


@pytest.mark.parametrize("seat", [0, 1])
def test_a_replay_ends_as_the_match_does(seat):
    game = Skirmish()
    match = Match(load_rival(game, "soldier-rush").side, load_rival(game, "balanced").side, "open", seat, 7)
    (result,), replay = game.play([match]), record_replay(game, match)
    assert (replay["winner"], replay["cycles"]) == (result.winner, result.cycles)
    for side, (military, building) in (("a", result.a.points), ("b", result.b.points)):
        assert unpacked(replay["sides"][side]["score"])[-1] == pytest.approx(
            0.7 * military + 0.3 * building, abs=0.51
        )


def test_half_an_hour_with_hundreds_of_units_is_a_small_file(tmp_path):
    game = Skirmish()
    script = parse_script("workers 60\nbuild barracks\nbuild barracks\ndefend soldier 100", game.info.rules)
    replay = record_replay(game, Match(script, script, "large"))
    write_replay(replay, tmp_path / "long.html")
    assert replay["cycles"] == 54_000
    assert sum(unpacked(side["units"])[-1] for side in replay["sides"].values()) >= 200
    assert (tmp_path / "long.html").stat().st_size < 2_000_000
