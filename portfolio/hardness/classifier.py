"""Sparse logistic regression, for satisfiability and for giving up."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from portfolio.hardness.model import Array, Logistic
from portfolio.hardness.observations import folds

STRENGTHS = (50, 15, 5, 1.5, 0.5)  # of the L1 penalty: the higher, the sparser
LEAST_PER_CLASS = 3


def fit_logistic(inputs: Array, labels: Array, strength: float) -> Logistic:
    """Rows labelled NaN are left out. With too few of a class, it knows the base rate only."""
    known = ~np.isnan(labels)
    positives, negatives = np.sum(labels == 1), np.sum(labels == 0)
    if min(positives, negatives) < LEAST_PER_CLASS:
        odds = (positives + 0.5) / (negatives + 0.5)
        return Logistic(np.append(np.zeros(inputs.shape[1]), np.log(odds)))
    model = LogisticRegression(alpha=strength, l1_ratio=1, tol=1e-3)
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        model.fit(np.nan_to_num(inputs[known]).astype(float), labels[known])
    return Logistic(np.append(model.coef_[0], model.intercept_))


def fit_classifier(scaled: Array, labels: Array, groups: Array) -> tuple[Logistic, Array]:
    """The classifier with the least held-out log loss, and its out-of-fold logits."""
    splits = folds(groups)
    best: tuple[float, float, Array] | None = None
    for strength in STRENGTHS:
        logits = np.zeros(len(scaled))
        for train, held in splits:
            logits[held] = fit_logistic(scaled[train], labels[train], strength).logits(scaled[held])
        signs = np.nan_to_num(1 - 2 * labels)
        loss = float(np.logaddexp(0, signs * logits).sum())
        if best and loss >= best[0]:
            break
        best = loss, strength, logits
    assert best is not None
    return fit_logistic(scaled, labels, best[1]), best[2]
