"""A Gaussian process over scripts, which learns how much each knob matters.

A script is a row of features. A reward is the mean of a few games that a whole group of scripts played, and the model
takes it as the sum of five things: the script's merit, the harm of straying from the starting script, how hard the
rivals were, the luck of the group's seeds, and noise.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparmate.training.league.equilibrium import Floats

Ints = NDArray[np.int64]

# Rewards run from -1 to 1.
_FIRST_EFFECT = 0.1  # of one gene, before anything is known; less where there are over `_MANY_KNOBS`
_MANY_KNOBS = 25
_LEAST_EFFECT = 0.7  # of that, which the usual effect keeps; a model that expects less stops learning
_REACH = 0.5  # effects add up until they are about this large, and then interact
# How many well-measured values of a knob the usual effect is worth; few knobs matter much.
_PRIOR_WEIGHT = 1.0
_HARM, _HARM_DOUBT = 0.4, 0.3  # somebody chose the starting values, so most changes are for the worse
_FIRST_NOISE, _FIRST_LUCK = 0.4, 0.1  # variances in one game
_LEAST_VARIANCE = 0.01  # keeps the equations sound in a game without luck
_STEADYING = 2.0  # added to both sides of a ratio of variances, so that little evidence moves them little

Changes = tuple[slice, Floats]
"""One knob's columns, and a row of features for each of some values."""


class Evidence(NamedTuple):
    """A row for each script in each group."""

    features: Floats
    rewards: Floats
    games: Floats
    groups: Ints
    rivals: Floats  # the share of the row's games against each


class Model:
    """`owners` gives the knob of each feature, and `origin` the features of the starting script.

    Once it is fitted, `effects` holds for each feature the usual effect of its knob.
    """

    def __init__(self, owners: Ints, origin: Floats) -> None:
        self._owners, self._origin = owners, origin
        knobs = int(owners.max()) + 1
        self._usual = _FIRST_EFFECT**2 * min(1, _MANY_KNOBS / knobs)  # the variance of a knob's effect
        self._least = self._usual * _LEAST_EFFECT**2
        self._ratios = np.ones(knobs)  # of each knob's variance to the usual
        self._luck = _FIRST_LUCK
        self.noise = _FIRST_NOISE
        self.fitted = False

    def fit(self, evidence: Evidence) -> None:
        """Takes the evidence in, and moves the variances a step toward the likeliest (MacKay's fixed point)."""
        from scipy.linalg import lapack

        self.fitted = True
        self.effects = np.sqrt(np.minimum(self._usual * self._ratios, 1))[self._owners]
        self._known = known = evidence.features * self.effects
        self._sizes = (known**2).sum(axis=1)
        signal = _kernel(self._sizes[:, None] + self._sizes - 2 * known @ known.T)
        strays = self._strays(evidence.features)
        plain = np.column_stack([evidence.rivals, _HARM_DOUBT * strays])
        luck = self._luck * (evidence.groups[:, None] == evidence.groups) / evidence.games
        covariance = signal + luck + plain @ plain.T
        covariance[np.diag_indices_from(covariance)] += self.noise / evidence.games
        factor, _ = lapack.dpotrf(covariance.T, lower=True, overwrite_a=True)
        self._whiten, _ = lapack.dtrtri(factor, lower=True, overwrite_c=True)
        inverse = self._whiten.T @ self._whiten
        self._weights = weights = inverse @ (evidence.rewards + _HARM * strays)
        self._harm = _HARM - _HARM_DOUBT**2 * float(strays @ weights)

        seen, expected = self._by_knob(signal * np.outer(weights, weights)), self._by_knob(signal * inverse)
        unsure = 1 / (1 + expected / _PRIOR_WEIGHT)
        self._usual = max(self._usual * _ratio(unsure @ seen, unsure @ expected), self._least)
        self._ratios = (self._ratios * seen + _PRIOR_WEIGHT) / (expected + _PRIOR_WEIGHT)
        self._luck = max(
            self._luck * _ratio(weights @ luck @ weights, np.vdot(inverse, luck)), _LEAST_VARIANCE
        )
        noise = self.noise / evidence.games
        self.noise = max(self.noise * _ratio(weights**2 @ noise, inverse.diagonal() @ noise), _LEAST_VARIANCE)

    def means(self, features: Floats) -> Floats:
        """Each script's expected reward, plus a constant."""
        if not self.fitted:
            return np.zeros(len(features))
        points = features * self.effects
        apart = (points**2).sum(axis=1)[:, None] + self._sizes - 2 * points @ self._known.T
        return _kernel(apart) @ self._weights - self._harm * self._strays(features)

    def gains(self, base: Floats, changes: Sequence[Changes]) -> Floats:
        """What each change of one knob is expected to gain over the script `base`."""
        moved = (base - self._origin) ** 2
        further = [
            ((values - self._origin[own]) ** 2 - moved[own]) @ self.effects[own] for own, values in changes
        ]
        strays = np.log1p(moved @ self.effects + np.concatenate(further)) - self._strays(base)
        return self._cross(base, changes) @ self._weights - self._harm * strays

    def doubts(self, base: Floats, changes: Sequence[Changes]) -> list[Floats]:
        """For each knob, the covariance of those gains."""
        explained = self._cross(base, changes) @ self._whiten.T
        covariances = []
        for columns, values in changes:
            steps = (values - base[columns]) * self.effects[columns]
            own, explained = explained[: len(values)], explained[len(values) :]
            sizes = (steps**2).sum(axis=1)
            near = _kernel(sizes)
            prior = _kernel(sizes[:, None] + sizes - 2 * steps @ steps.T) - near[:, None] - near + _REACH**2
            covariances.append(prior - own @ own.T)
        return covariances

    def _cross(self, base: Floats, changes: Sequence[Changes]) -> Floats:
        """The covariance of each change's gain with each row of the evidence."""
        offsets = (base * self.effects - self._known).T.copy()
        apart = (offsets**2).sum(axis=0)
        further = []
        for columns, values in changes:
            steps = (values - base[columns]) * self.effects[columns]
            further.append(2 * steps @ offsets[columns] + (steps**2).sum(axis=1)[:, None])
        return _kernel(np.concatenate(further) + apart) - _kernel(apart)

    def _strays(self, features: Floats) -> Floats:
        """Harm levels off, since a script can do no worse than always lose."""
        return np.log1p((features - self._origin) ** 2 @ self.effects)

    def _by_knob(self, weights: Floats) -> Floats:
        """For each knob, the weighted sum of the kernel's slopes in the logarithm of its variance."""
        known = self._known
        columns = (known * (weights @ known)).sum(axis=0) - weights.sum(axis=0) @ known**2
        return np.maximum(np.bincount(self._owners, columns) / _REACH**2, 0)


def _kernel(apart: Floats) -> Floats:
    """The covariance of two scripts' merits, from the square of their distance."""
    return _REACH**2 * np.exp(apart * (-0.5 / _REACH**2))


def _ratio(seen: float | Floats, expected: float | Floats) -> float:
    return float((seen + _STEADYING) / (expected + _STEADYING))
