"""The linear relaxation of clauses and cardinality constraints, solved by HiGHS."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import highspy
import numpy as np
from numpy.typing import NDArray


class Relaxation:
    """Each variable lies in [0, 1]; each constraint's literals sum to at least its bound."""

    def __init__(
        self, variables: int, constraints: Sequence[tuple[Sequence[int], int]], iterations: int
    ) -> None:
        literals = np.fromiter(chain.from_iterable(each for each, _ in constraints), np.int32)
        lengths = np.array([len(each) for each, _ in constraints], dtype=np.int32)
        rows = np.repeat(np.arange(len(lengths)), lengths)
        negated = np.bincount(rows, literals < 0, len(lengths))
        self._highs: Any = highspy.Highs()
        # Presolve would leave no ray. Iterations, not seconds, bound the work, so runs repeat.
        options = {"output_flag": False, "threads": 1, "presolve": "off", "solver": "simplex"}
        for name, value in {**options, "simplex_iteration_limit": iterations}.items():
            self._highs.setOptionValue(name, value)
        self._highs.addVars(variables, np.zeros(variables), np.ones(variables))
        self._highs.addRows(
            len(lengths),
            np.array([bound for _, bound in constraints]) - negated,
            np.full(len(lengths), np.inf),
            len(literals),
            np.cumsum(lengths) - lengths,
            np.abs(literals) - 1,
            np.sign(literals).astype(float),
        )

    def infeasibility_ray(self) -> NDArray[np.float64] | None:
        self._highs.run()
        if self._highs.getModelStatus() != highspy.HighsModelStatus.kInfeasible:
            return None
        _, found, ray = self._highs.getDualRay()
        return np.asarray(ray) if found else None

    def maximise(self, gains: NDArray[np.float64]) -> NDArray[np.float64] | None:
        """An optimal point, if one is reached."""
        self._highs.changeColsCost(len(gains), np.arange(len(gains), dtype=np.int32), -gains)
        self._highs.run()
        if self._highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        return np.asarray(self._highs.getSolution().col_value)
