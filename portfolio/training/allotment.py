"""Splits the time left among solvers that cannot resume, as ASlib's cannot.

Each then runs once, so the split is for the best chance of any answer by the deadline.
"""

import numpy as np

from portfolio.hardness.model import Array, Forecast

SHARES = np.array(
    [1 / 256, 1 / 128, 1 / 64, 1 / 32, 1 / 16, 0.09, 1 / 8, 0.18, 1 / 4, 0.33, 0.42, 0.5]
)
MAINS_TRIED = 2
MOST_HELPERS = 6
MARGIN = 0.005  # the chance that a helper must add


def allot(forecast: Forecast, left: float) -> dict[int, float]:
    """Seconds by solver's column: one main solver, and helpers that take their time from it."""
    alone = forecast.weights @ forecast.answered(np.log10([left]))[..., 0].T
    splits = [_with_helpers(forecast, left, main) for main in np.argsort(-alone)[:MAINS_TRIED]]
    return min(splits, key=lambda split: split[0])[1]


def _with_helpers(forecast: Forecast, left: float, main: int) -> tuple[float, dict[int, float]]:
    """The chance of no answer, and the split. Helpers are added greedily."""

    def main_fails(seconds: Array) -> Array:
        return 1 - forecast.only(main).answered(np.log10(seconds))[0]

    slices = left * SHARES
    fails = 1 - forecast.answered(np.log10(slices, dtype=np.float32))
    split = {main: left}
    weights = forecast.weights
    risk = (weights @ main_fails(np.array([left]))).item()
    for _ in range(MOST_HELPERS):
        count = np.searchsorted(slices, 0.75 * split[main])
        rest = weights[:, None] * main_fails(split[main] - slices[:count])
        risks = np.einsum("sct,ct->st", fails[..., :count], rest)
        risks[list(split)] = np.inf
        helper, size = np.unravel_index(risks.argmin(), risks.shape)
        if risks[helper, size] > risk - MARGIN:
            break
        risk, weights = risks[helper, size], weights * fails[helper, :, size]
        split |= {int(helper): float(slices[size]), main: float(split[main] - slices[size])}
    return risk, split
