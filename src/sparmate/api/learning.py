"""Learning a build style from recorded play."""

from collections.abc import Sequence

from sparmate.base.errors import in_range
from sparmate.base.files import StrPath, listed, write_file
from sparmate.games.load import DEFAULT_GAME, GameRef, open_game
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import Script, opening_of, reactions_of
from sparmate.scripts.rules import Rules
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
        loaded = [load_script(played, one) for one in sources]
        style = learn_style(
            played.info, [(name, _untimed(played.info.rules, script)) for name, script in loaded]
        )
    if out is not None:
        write_file(out, style.text())
    return style


def _untimed(rules: Rules, script: Script) -> Script:
    """A recorded game gives its orders by reactions on the time alone. In their order, they are its opening."""
    reactions = reactions_of(script)
    if not reactions or any(test.name != "time" for reaction in reactions for test in reaction.conditions):
        return script
    in_order = sorted(reactions, key=lambda reaction: reaction.conditions[0].number)
    genes = [*opening_of(script), *(gene for reaction in in_order for gene in reaction.genes)]
    return repair(rules, [gene for gene in genes if gene.verb in rules.verbs])
