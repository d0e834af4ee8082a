"""How far the planner trusts a forecast.

A formula from a family that the model never saw is often its neighbours' kind at another size, and
now and then nothing like them.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from portfolio.hardness.model import Forecast

CASES = 200
UPSET_TIME, UPSET_SCALE = 0.03, 0.5  # as a share of the cutoff, and in decades


class Caution(NamedTuple):
    sharpness: float  # the power of the neighbours' weights
    widening: float  # of each runtime's spread
    shifts: Mapping[float, float]  # of all runtimes together, in decades, with their weights
    upset: float  # the weight, for each solver, of a formula that it alone can solve

    def applied(self, forecast: Forecast, cutoff: float) -> Forecast:
        forecast = forecast._replace(scale=self.widening * forecast.scale)
        if self.shifts:
            forecast = _shifted(forecast, self.shifts)
        return _with_upsets(forecast, self.upset, cutoff) if self.upset else forecast


# Chosen with whole families held out, and on ASlib's random folds.
GUARDED = Caution(1, 1.8, {-0.4: 0.6, 0: 1, 0.5: 1, 1: 0.7, 1.7: 0.6}, 0.005)
FAMILIAR = Caution(1.5, 1, {}, 0)


def _shifted(forecast: Forecast, shifts: Mapping[float, float]) -> Forecast:
    """A sample of cases × shifts. It goes by the weights' roots, so that light cases stay in."""
    weights = np.outer(list(shifts.values()), forecast.weights).ravel()
    totals = np.sqrt(weights).cumsum()
    draws = np.searchsorted(totals, (np.arange(CASES) + 0.5) * totals[-1] / CASES)
    picks, counts = np.unique(draws, return_counts=True)
    which, rows = np.divmod(picks, len(forecast.weights))
    sample = Forecast(*(table[rows] for table in forecast))
    shift = np.array(list(shifts), np.float32)[which, None]
    weights = counts * np.sqrt(weights[picks])
    return sample._replace(
        weights=weights / weights.sum(),
        location=sample.location + shift,
        quit_time=sample.quit_time + shift.clip(min=0) / 2,
    )


def _with_upsets(forecast: Forecast, weight: float, cutoff: float) -> Forecast:
    """Add a case for each solver, in which it alone answers, at a time that is hardly known."""
    own = np.eye(forecast.location.shape[1])
    upsets = Forecast(
        weights=np.full(len(own), weight),
        satisfiable=np.full(len(own), 0.5),
        location=np.where(own, np.log10(UPSET_TIME * cutoff), np.inf),
        scale=np.full(own.shape, UPSET_SCALE),
        quits=(1 - own) * forecast.quits.any(axis=0) / 2,
        quit_time=np.full(own.shape, -4),
    )
    pairs = zip(forecast, upsets, strict=True)
    return Forecast(*(np.concatenate(pair, dtype=np.float32) for pair in pairs))
