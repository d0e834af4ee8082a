"""Fits the tree experts: one ensemble for all solvers, since their runtimes move together."""

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor

from portfolio.hardness.model import MISSING, Array, ForestExperts
from portfolio.hardness.observations import Observations, deviation_of, imputed

TREES = 100
LEAF_ROWS = 2
FEATURE_SHARE = 0.3
SCALE = 0.12  # how far a formula's log-runtime lies from a neighbour's
DECADES_THAT_COUNT = 2.5  # below the longest run; among faster ones, the winner matters little
BEYOND_CAP = 1.0  # decades past its formula's longest cap, where a forecast puts a censored run


def fit_forest(inputs: Array, seen: Observations, trees: int = TREES) -> ForestExperts:
    inputs = np.nan_to_num(inputs, nan=MISSING)
    hopeless = seen.quit | seen.never
    targets = _with_censored_imputed(inputs, seen, hopeless)
    ensemble = _ensemble(trees, inputs, _split_targets(targets, seen))

    grown = [estimator.tree_ for estimator in ensemble.estimators_]
    roots = np.cumsum([0] + [tree.node_count for tree in grown[:-1]])
    children = []
    for root, tree in zip(roots, grown, strict=True):
        pairs = np.column_stack([tree.children_left, tree.children_right])
        children.append(root + np.where(pairs < 0, np.arange(len(pairs))[:, None], pairs))
    caps = seen.times.max(axis=1, where=seen.censored, initial=-np.inf, keepdims=True)
    location = np.where(seen.censored, np.maximum(targets, caps + BEYOND_CAP), targets)
    return ForestExperts(
        roots=roots.astype(np.int32),
        feature=np.concatenate([tree.feature for tree in grown]).clip(min=0).astype(np.int16),
        threshold=np.concatenate([_rounded_down(tree.threshold) for tree in grown]),
        children=np.concatenate(children).astype(np.int32),
        leaves=(roots + ensemble.apply(inputs)).astype(np.int32),
        satisfiable=np.nan_to_num(seen.satisfiable, nan=0.5).astype(np.float32),
        targets=targets.astype(np.float32),
        location=np.where(hopeless, np.inf, location).astype(np.float32),
        quits=seen.quit.astype(np.float32),
        quit_time=seen.times.astype(np.float32),
        scale=np.full(seen.times.shape[1], SCALE, np.float32),
    )


def importances(inputs: Array, seen: Observations) -> Array:
    """Each input's share of the variance that the trees explain."""
    targets = _split_targets(_penalised(seen), seen)
    return _ensemble(TREES // 2, np.nan_to_num(inputs, nan=MISSING), targets).feature_importances_


def _penalised(seen: Observations) -> Array:
    """A run with no hope of an answer stands a decade above the longest."""
    return np.where(seen.quit | seen.never, seen.times.max() + 1, seen.times)


def _ensemble(trees: int, inputs: Array, targets: Array) -> ExtraTreesRegressor:
    ensemble = ExtraTreesRegressor(
        trees, min_samples_leaf=LEAF_ROWS, max_features=FEATURE_SHARE, random_state=0
    )
    return ensemble.fit(inputs, targets if targets.shape[1] > 1 else targets[:, 0])


def _split_targets(times: Array, seen: Observations) -> Array:
    """To choose a solver, splits should part the formulas by who wins, not only by hardness."""
    if not seen.selecting or times.shape[1] == 1:
        return times
    unanswered = seen.censored | seen.quit | seen.never
    top = times.max(where=~unanswered, initial=times.min())
    scores = (times + unanswered).clip(top - DECADES_THAT_COUNT, top + 1)
    return np.column_stack([scores, 2 * (scores - scores.mean(axis=1, keepdims=True))])


def _with_censored_imputed(inputs: Array, seen: Observations, hopeless: Array) -> Array:
    times = targets = _penalised(seen)
    censored = seen.censored & ~hopeless
    for _ in range(2 if censored.any() else 0):
        mean = _ensemble(TREES // 8, inputs, targets).predict(inputs).reshape(times.shape)
        # A formula is about half of its own leaf, which halves its residual.
        deviation = deviation_of(2 * (targets - mean), ~hopeless)
        targets = imputed(times, censored, mean, deviation)
    return targets


def _rounded_down(thresholds: Array) -> Array:
    """To single precision, such that every single-precision input takes the same branch."""
    rounded = thresholds.astype(np.float32)
    return np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)
