"""Learning a build style from recorded play."""

from collections.abc import Sequence

from sparmate.base.errors import in_range
from sparmate.base.files import StrPath, listed, write_file
from sparmate.games.load import DEFAULT_GAME, GameRef, open_game
from sparmate.training.rivals import RivalRef, check_output, load_script
from sparmate.training.search.style import StyleFile, learn_style

MAX_SCRIPTS = 2000


def learn(
    scripts: Sequence[RivalRef] | StrPath, *, out: StrPath | None = None, game: GameRef = DEFAULT_GAME
) -> StyleFile:
    """Turns a player's recorded scripts into cases and a style, for `train` and `evolve`."""
    sources = listed(scripts)
    in_range("the number of scripts", len(sources), 1, MAX_SCRIPTS)
    check_output(out, *sources, game)
    with open_game(game) as played:
        style = learn_style(played.info, [load_script(played, one) for one in sources])
    if out is not None:
        write_file(out, style.text())
    return style
