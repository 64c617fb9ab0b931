"""The field: the rivals that a strong script should be ready for, whatever the league happens to breed most."""

from collections.abc import Sequence

import numpy as np

from sparmate.training.league.equilibrium import Floats
from sparmate.training.matches.habits import Habits
from sparmate.training.settings import SETTINGS


def field_of(chances: Floats, habits: Sequence[Habits]) -> Floats:
    """A share for each column. Each kind of army weighs by its best script, however many scripts it has.

    Without that, a league overlooks whatever its leaders happen to beat, and then falls to a better one of that kind.
    """
    strength, shares = 1 - chances.mean(axis=0), np.zeros(len(habits))
    kinds = np.array([" ".join(sorted(one.main_units)) for one in habits])
    for kind in sorted(set(kinds.tolist())):
        own = kinds == kind
        best = strength[own].max()
        near = np.exp((strength[own] - best) / SETTINGS.field_temperature)
        shares[own] = best**3 * near / near.sum()
    return shares / shares.sum()
