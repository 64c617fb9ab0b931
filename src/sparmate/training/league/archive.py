"""Which scripts a full league lets go: those that another one does the same job as."""

import numpy as np

from sparmate.scripts.tidying import differences
from sparmate.training.league.equilibrium import Floats
from sparmate.training.league.payoffs import PayoffTable
from sparmate.training.matches.outcomes import Faction

_BANDS = 6  # of strength; difficulty needs scripts in each
_BAND_SHARE = 1 / 14  # of the archive, that each band may keep
_OTHER_UNIT = 0.1  # the distance that another main unit adds, in chance of winning
_OTHER_GENES = 0.25  # and that wholly other genes add; results alone are too noisy to tell near copies


def prune(table: PayoffTable, faction: Faction, mix: Floats, size: int) -> None:
    """Removes the weaker of the two most alike scripts, until `size` are left.

    Given rivals, the mix, each map's best script, each main unit's best, blind and not, and the last few of each
    strength stay.
    """
    players, chances = list(table.players(faction)), table.chances(faction)
    strength = chances.mean(axis=1)
    units = np.array([f"{player.habits().main_unit} {player.blind}" for player in players])
    bands = np.minimum((strength * _BANDS).astype(int), _BANDS - 1)
    kept = (mix > 0) | np.array([player.given for player in players])
    champions = [table.best_on(name)[0] for name in table.maps_on_record()]
    kept |= np.array([player in champions for player in players])
    for unit in set(units.tolist()):
        kept[np.where(units == unit, strength, -1).argmax()] = True

    # What a script adds over another is where it does better, so one that is worse everywhere adds nothing.
    adds = np.sqrt((np.maximum(chances[:, None] - chances[None], 0) ** 2).mean(axis=2))
    adds += _OTHER_UNIT * (units[:, None] != units[None])
    scripts = [player.script if player.has_script else () for player in players]
    adds += _OTHER_GENES * np.array(differences(scripts))
    np.fill_diagonal(adds, np.inf)
    alive = np.ones(len(players), bool)
    while (alive & ~np.array([player.given for player in players])).sum() > size:
        scarce = np.bincount(bands[alive], minlength=_BANDS)[bands] <= max(1, size * _BAND_SHARE)
        worth = np.where(alive & ~kept & ~scarce, adds[:, alive].min(axis=1), np.inf)
        if np.isinf(worth.min()):
            return
        alive[worth.argmin()] = False
        table.remove(players[worth.argmin()])
