"""The best mixtures in a two-player game whose table holds the row player's chances."""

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

    def step(logs: Floats, chances: Floats) -> Floats:
        return (1 - temperature) * logs + chances

    def mix(logs: Floats) -> Floats:
        odds = np.exp(logs - logs.max())
        return odds / odds.sum()

    rows, columns = np.zeros(table.shape[0]), np.zeros(table.shape[1])
    for _ in range(round(_SETTLING / temperature)):  # with a look ahead, since plain steps would circle
        ahead = mix(step(rows, table @ mix(columns))), mix(step(columns, -mix(rows) @ table))
        rows, columns = step(rows, table @ ahead[1]), step(columns, -ahead[0] @ table)
    return _shares(mix(rows)), _shares(mix(columns))


def _shares(amounts: Floats) -> Floats:
    """Rounded, so that the solver's last digits decide nothing later on."""
    rounded = np.round(np.maximum(amounts, 0) / amounts.sum(), 6)
    return rounded / rounded.sum()
