"""Fits a whole hierarchy."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtri

from portfolio.hardness.classifier import fit_classifier
from portfolio.hardness.forest import fit_forest
from portfolio.hardness.model import (
    Array,
    ForestExperts,
    Hierarchy,
    RidgeExperts,
    Scaler,
    distances,
)
from portfolio.hardness.observations import Observations
from portfolio.hardness.ridge import fit_ridge

EXPERTS: dict[str, Callable[..., RidgeExperts | ForestExperts]] = {
    "forest": fit_forest,
    "ridge": fit_ridge,
}
QUANTILES = np.linspace(0.005, 0.995, 34)
MOST_LANDMARKS = 1_000
FAMILIAR_SHARE = 0.95


def fit_scaler(features: Array) -> Scaler:
    knots, scores = np.zeros((2, features.shape[1], len(QUANTILES)))
    for column, values in enumerate(features.T):
        if (known := values[np.isfinite(values)]).size:
            knots[column] = np.quantile(known, QUANTILES, method="nearest")
            _, tie, sizes = np.unique(knots[column], return_inverse=True, return_counts=True)
            scores[column] = ndtri(np.bincount(tie, QUANTILES) / sizes)[tie]
    return Scaler(knots, scores.astype(np.float32))


def fit_hierarchy(features: Array, seen: Observations, experts: str, **options: int) -> Hierarchy:
    """The experts and their gates see the classifier's out-of-fold output."""
    scaler = fit_scaler(features)
    scaled = scaler.transform(features)
    classifier, logits = fit_classifier(scaled, seen.satisfiable, seen.groups)
    inputs = np.column_stack([scaled, logits]).astype(np.float32)
    landmarks = np.nan_to_num(scaled[:: 1 + len(scaled) // MOST_LANDMARKS])
    nearest = [
        np.sort(distances(landmarks, row))[:2].max()
        for row in landmarks[:: 1 + len(landmarks) // 200]
    ]
    radius = np.array(np.quantile(nearest, FAMILIAR_SHARE))
    return Hierarchy(
        scaler, classifier, EXPERTS[experts](inputs, seen, **options), landmarks, radius
    )
