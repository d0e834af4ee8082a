"""The hierarchical hardness model as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from portfolio.hardness.fitting import EXPERTS, fit_hierarchy
from portfolio.hardness.model import Array
from portfolio.hardness.observations import Observations, folds


class HierarchicalHardnessModel(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Predicts log10 runtimes through a SAT/UNSAT classifier and an expert for each class.

    `experts` is "ridge", "forest", or "auto" for the one with the lower cross-validated error.
    """

    def __init__(self, experts: str = "auto") -> None:
        self.experts = experts

    def fit(
        self,
        X: ArrayLike,  # noqa: N803
        y: ArrayLike,
        satisfiable: ArrayLike | None = None,
        censored: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """`y` has a column for each solver, and `censored` marks the runs that were cut off.

        A missing feature or label is NaN. With no labels the model is unconditional. Inner folds
        hold out whole `groups`.
        """
        if self.experts not in ("auto", *EXPERTS):
            raise ValueError(f"experts must be 'auto', 'ridge' or 'forest', not {self.experts!r}")
        features, times = validate_data(
            self,
            X,
            y,
            multi_output=True,
            y_numeric=True,
            dtype=float,
            ensure_all_finite="allow-nan",
        )
        self._flat = times.ndim == 1
        labels = _shaped("satisfiable", satisfiable, np.nan, times.shape[:1]).astype(float)
        if not np.isin(labels[~np.isnan(labels)], (0, 1)).all():
            raise ValueError("satisfiable must hold 1, 0 or NaN")
        capped = _shaped("censored", censored, False, times.shape).astype(bool)
        columns = times.astype(float).reshape(len(times), -1)
        none = np.zeros(columns.shape, bool)
        names = _shaped("groups", groups, 0, times.shape[:1])
        seen = Observations(columns, capped.reshape(columns.shape), none, none, labels, names)
        self.experts_ = self.experts
        if self.experts == "auto":
            self.experts_ = min(EXPERTS, key=lambda kind: _held_out_error(features, seen, kind))
        self.hierarchy_ = fit_hierarchy(features, seen, self.experts_)
        return self

    def predict(self, X: ArrayLike) -> Array:  # noqa: N803
        features = self._checked(X)
        times = self.hierarchy_.predict(features).astype(float)
        return times[:, 0] if self._flat else times

    def predict_satisfiable(self, X: ArrayLike) -> Array:  # noqa: N803
        features = self._checked(X)
        return self.hierarchy_.satisfiable(features)

    def _checked(self, features: ArrayLike) -> Array:
        check_is_fitted(self)
        return validate_data(
            self, features, reset=False, dtype=float, ensure_all_finite="allow-nan"
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _shaped(name: str, values: ArrayLike | None, default: float, shape: tuple[int, ...]) -> Array:
    array = np.full(shape, default) if values is None else np.asarray(values)
    if array.shape != shape:
        raise ValueError(f"{name} has the shape {array.shape}, not {shape}")
    return array


def _held_out_error(features: Array, seen: Observations, kind: str) -> float:
    """A prediction above a censored run's cap is no error."""
    total = 0.0
    for train, held in folds(seen.groups):
        errors = fit_hierarchy(features[train], seen.rows(train), kind).predict(features[held])
        errors = errors - seen.times[held]
        total += np.sum(np.where(seen.censored[held], errors.clip(max=0), errors) ** 2)
    return total
