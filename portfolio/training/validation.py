"""Hierarchies fitted fold by fold, so that every forecast is for a formula that it never saw."""

from functools import cache, lru_cache

import numpy as np

from portfolio.dispatch.odds import Odds
from portfolio.hardness.fitting import fit_hierarchy
from portfolio.hardness.model import Array, Hierarchy
from portfolio.hardness.observations import folds
from portfolio.training.dataset import Dataset


class CrossValidation:
    def __init__(self, data: Dataset, experts: str) -> None:
        self.data, self.experts = data, experts
        self.folds = folds(data.groups)
        self.fold_of = np.zeros(len(data.entries), int)
        for fold, (_, held) in enumerate(self.folds):
            self.fold_of[held] = fold
        self.features = cache(data.features)
        self.hierarchies = cache(self._fit)
        self.forecast = lru_cache(1_500)(self._forecast)

    def predictions(self, groups: tuple[str, ...]) -> tuple[Array, Array]:
        """P(satisfiable), and log-runtimes."""
        satisfiable, times = np.zeros(len(self.fold_of)), np.zeros(self.data.seconds.shape)
        for hierarchy, (_, held) in zip(self.hierarchies(groups), self.folds, strict=True):
            satisfiable[held] = hierarchy.satisfiable(self.features(groups)[held])
            times[held] = hierarchy.predict(self.features(groups)[held])
        return satisfiable, times

    def _fit(self, groups: tuple[str, ...]) -> list[Hierarchy]:
        features, seen = self.features(groups), self.data.observations()
        return [
            fit_hierarchy(features[rows], seen.rows(rows), self.experts) for rows, _ in self.folds
        ]

    def _forecast(self, row: int, groups: tuple[str, ...]) -> Odds:
        hierarchy = self.hierarchies(groups)[self.fold_of[row]]
        return Odds(hierarchy, self.features(groups)[row], self.data.names, self.data.cutoff)
