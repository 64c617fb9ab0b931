"""The best mixtures in a two-player game whose table holds the row player's chances."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_SETTLING = 12  # the error shrinks by e to this power


def solve(table: Floats) -> tuple[Floats, Floats]:
    """The equilibrium mixes of rows and of columns. Equal rows, or columns, get equal shares."""
    from scipy.optimize import linprog

    rows, row_of, row_copies = np.unique(table, axis=0, return_inverse=True, return_counts=True)
    merged, column_of, column_copies = np.unique(rows, axis=1, return_inverse=True, return_counts=True)
    # With every entry positive, the mix is the least total that earns 1 against each column, scaled to sum to 1.
    solution = linprog(np.ones(len(merged)), -(merged - merged.min() + 1).T, -np.ones(merged.shape[1]))
    assert solution.x is not None  # such a program always has a solution
    row_mix, column_mix = solution.x / row_copies, -solution.ineqlin.marginals / column_copies
    return _shares(row_mix[row_of.ravel()]), _shares(column_mix[column_of.ravel()])


def soften(table: Floats, temperature: float) -> tuple[Floats, Floats]:
    """The logit equilibrium, which spreads over all that is nearly as good as the best.

    The exact one stakes all on a few lucky cells of a noisy table, and a new script beats it more easily.
    """
    rows, columns = _softened(np.asarray(table, float).tobytes(), table.shape, temperature)
    return _shares(rows), _shares(columns)


@lru_cache(maxsize=8)  # a round's searches all ask about one table
def _softened(data: bytes, shape: tuple[int, ...], temperature: float) -> tuple[Floats, Floats]:
    table = np.frombuffer(data).reshape(shape)
    gains, losses, add = table - table.mean(), table.mean() - table.T, np.add.reduce

    def step(rows: Floats, columns: Floats, against: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
        ours, theirs = np.exp(against[0]), np.exp(against[1])
        return rows + gains.dot(theirs / add(theirs)), columns + losses.dot(ours / add(ours))

    logs = np.zeros(shape[0]), np.zeros(shape[1])  # they stay within 1 / temperature of 0
    for _ in range(round(_SETTLING / temperature)):  # with a look ahead, since plain steps would circle
        kept = (1 - temperature) * logs[0], (1 - temperature) * logs[1]
        logs = step(*kept, step(*kept, logs))
    return np.exp(logs[0]), np.exp(logs[1])


def _shares(amounts: Floats) -> Floats:
    """Rounded, so that the solver's last digits decide nothing later on."""
    rounded = np.round(np.maximum(amounts, 0) / amounts.sum(), 6)
    return rounded / rounded.sum()
