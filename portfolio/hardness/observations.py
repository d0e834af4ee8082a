"""What the models learn from, and the folds that test them."""

from typing import NamedTuple

import numpy as np
from scipy.special import erfcx
from sklearn.model_selection import GroupKFold, KFold

from portfolio.hardness.model import Array

FOLDS = 5
LEAST_DEVIATION = 0.05


class Observations(NamedTuple):
    """N formulas by S solvers."""

    times: Array  # log10 seconds, until an answer, a cap or a give-up
    censored: Array
    quit: Array  # gave up or crashed
    never: Array  # the solver cannot answer the formula's class
    satisfiable: Array  # N: 1, 0, or NaN where nobody knows
    groups: Array  # N
    selecting: bool = False  # whether the aim is to choose a solver, rather than the least error

    def rows(self, index: Array) -> Observations:
        return Observations._make([*(field[index] for field in self[:-1]), self.selecting])


def holds_out_groups(groups: Array) -> bool:
    """Whether there are enough groups, of even enough sizes, to make folds of."""
    sizes = np.unique(groups, return_counts=True)[1]
    return len(sizes) >= FOLDS and int(sizes.max()) <= 0.6 * len(groups)


def folds(groups: Array) -> list[tuple[Array, Array]]:
    """Training and held-out rows. A lone formula stands on both sides."""
    if holds_out_groups(groups):
        return list(GroupKFold(FOLDS).split(groups, groups=groups))
    if len(groups) == 1:
        return [(np.arange(1), np.arange(1))]
    return list(KFold(min(FOLDS, len(groups)), shuffle=True, random_state=0).split(groups))


def imputed(times: Array, censored: Array, mean: Array, deviation: Array | float) -> Array:
    """Schmee and Hahn: a run capped at κ took μ + s·φ(z)/(1 − Φ(z)), with z = (κ − μ)/s."""
    z = (times - mean) / deviation
    hazard = np.sqrt(2 / np.pi) / erfcx(z.clip(min=-20) / np.sqrt(2))
    return np.where(censored, mean + deviation * hazard, times)


def deviation_of(residuals: Array, counted: Array) -> Array:
    """Root mean square of the counted residuals of each column; 1 where there is none."""
    squares = np.where(counted, residuals, 0) ** 2
    count = counted.sum(axis=0)
    mean = np.where(count, squares.sum(axis=0) / np.maximum(count, 1), 1)
    return np.sqrt(mean).clip(min=LEAST_DEVIATION)
