"""Summaries of a sample, in the catalogue's order. NaN stands for missing."""

from math import nan

import numpy as np
from numpy.typing import ArrayLike

ENTROPY_BINS = 100


def ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else nan


def stats(sample: ArrayLike, scale: float = 1) -> list[float]:
    """Mean, coefficient of variation, minimum and maximum of `sample / scale`."""
    values = np.asarray(sample)
    if not values.size or not scale:
        return [nan] * 4
    mean = values.mean()
    variation = values.std() / mean if mean else 0.0
    return [mean / scale, variation, values.min() / scale, values.max() / scale]


def with_entropy(sample: ArrayLike, scale: float = 1) -> list[float]:
    """Integers count by value; fractions of 1 are put in a hundred bins."""
    values = np.asarray(sample)
    if not values.size or not scale:
        return [nan] * 5
    bins = values if values.dtype.kind in "iu" else (values * ENTROPY_BINS + 1e-9).astype(int)
    counts = np.bincount(bins)
    shares = counts[counts > 0] / values.size
    return [*stats(values, scale), abs(float(shares @ np.log(shares)))]


def with_quantiles(sample: ArrayLike) -> list[float]:
    values = np.sort(sample)
    if not values.size:
        return [nan] * 9
    places = np.array([0.1, 0.25, 0.5, 0.75, 0.9]) * (values.size - 1)
    return [*stats(values), *np.interp(places, np.arange(values.size), values)]
