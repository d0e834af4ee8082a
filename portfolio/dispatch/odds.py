"""What a forecast says about each solver's next slice, given the slices that brought no answer."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import inf, log2
from typing import NamedTuple

import numpy as np

from portfolio.dispatch.caution import GUARDED, Caution
from portfolio.dispatch.plan import Situation
from portfolio.hardness.model import Array, Forecast, Hierarchy

FIRST_TIME = 0.004
STEPS_PER_DOUBLING = 2
DOUBT, NOVEL_DOUBT = 0.05, 0.2
SURPRISE = 0.02  # the least likelihood of anything that one solver does
BACKUP_FAVOUR = 4  # how much better another solver must look, since forecasts err
LARGE_WIN = 1.0  # in decades


class Estimate(NamedTuple):
    """Quantiles of a solver's seconds to an answer, infinite past ten training cutoffs."""

    median: float
    low: float  # 10%
    high: float  # 90%
    chance: float  # of an answer within the training cutoff


class Odds:
    """Tables of solvers × the forecast's cases × a geometric grid of times up to the cutoff."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        features: Array,
        names: Sequence[str],
        cutoff: float,
        caution: Caution = GUARDED,
    ) -> None:
        """`names` are the hierarchy's solvers."""
        inputs = hierarchy.inputs(features[None])[0]
        self.novel = hierarchy.is_novel(inputs)
        doubt = NOVEL_DOUBT if self.novel else DOUBT
        self.expected = hierarchy.experts.forecast(inputs, doubt, caution.sharpness)
        self.satisfiable = float(self.expected.weights @ self.expected.satisfiable)
        self.forecast = caution.applied(self.expected, cutoff)
        self.rows = {name: row for row, name in enumerate(names)}
        steps = max(int(STEPS_PER_DOUBLING * log2(cutoff / FIRST_TIME)), 0)
        self.times = [0.0, *(cutoff * 2 ** (-i / STEPS_PER_DOUBLING) for i in range(steps, -1, -1))]
        logs = np.log10([1e-12, *self.times[1:]], dtype=np.float32)
        self.answered = self.forecast.answered(logs)
        self.running = 1 - self.answered - self.forecast.given_up(logs)

    def ranking(
        self, live: Sequence[str], backup: str | None, now: Situation
    ) -> Iterator[tuple[str, float]]:
        """Solvers, and the times to run them to, by chance of an answer per expected second.

        Each is rated on the assumption that those before it fail, so that they complement.
        """
        spent, waiting = dict(now.spent), [name for name in live if name in self.rows]
        while waiting:
            rates = self._rates(now._replace(spent=spent))[[self.rows[name] for name in waiting]]
            rates[[name == backup for name in waiting]] *= BACKUP_FAVOUR
            row, column = np.unravel_index(rates.argmax(), rates.shape)
            if rates[row, column] <= 0:
                return
            name = waiting.pop(row)
            spent[name] = self.times[column]
            yield name, self.times[column]

    def advantages(self, rivals: Sequence[str], backup: str, now: Situation) -> dict[str, float]:
        """Each rival's chance of being the fastest by far, among the cases that are hard."""
        shares = dict.fromkeys(rivals, 0.0)
        known = [name for name in rivals if name in self.rows]
        if known and backup in self.rows:
            location = np.where(self.forecast.quits > 0.5, inf, self.forecast.location)
            theirs = location[:, [self.rows[name] for name in known]]
            margin = location[:, self.rows[backup]] - LARGE_WIN
            weights = self.forecast.weights * self._likelihoods(now).prod(axis=0) ** 0.25
            wins = weights * (theirs.min(axis=1) < margin) / weights.sum()
            for name, share in zip(
                known, np.bincount(theirs.argmin(1), wins, len(known)), strict=True
            ):
                shares[name] += float(share)
        return shares

    def quitters(self) -> frozenset[str]:
        """The solvers that will more likely than not give up."""
        chances = self.expected.weights @ self.expected.quits
        return frozenset(name for name, row in self.rows.items() if chances[row] > 0.5)

    def given(self, now: Situation) -> Forecast:
        """The forecast for a formula that is still unsolved, and that some solver can solve."""
        weights = self.forecast.weights * self._likelihoods(now).prod(axis=0)
        weights *= self.answered[:, :, -1].max(axis=0) + SURPRISE
        return self.forecast._replace(weights=weights / weights.sum())

    def estimates(self) -> dict[str, Estimate]:
        cutoff = np.log10(self.times[-1])
        logs = np.arange(-4, cutoff + 1, 0.1, dtype=np.float32)
        chances = self.expected.weights @ self.expected.answered(logs)

        def quantile(row: int, share: float) -> float:
            return float(10 ** np.interp(share, chances[row], logs, right=inf))

        return {
            name: Estimate(
                median=quantile(row, 0.5),
                low=quantile(row, 0.1),
                high=quantile(row, 0.9),
                chance=float(np.interp(cutoff, logs, chances[row])),
            )
            for name, row in self.rows.items()
        }

    def _places(self, now: Situation) -> Array:
        return np.array([bisect_right(self.times, now.spent.get(n, 0)) - 1 for n in self.rows])

    def _likelihoods(self, now: Situation) -> Array:
        """Of each solver's lack of an answer so far, in each case."""
        likelihoods = self.running[np.arange(len(self.rows)), :, self._places(now)]
        for name in now.ended & self.rows.keys() & now.spent.keys():
            likelihoods[self.rows[name]] = self.forecast.quits[:, self.rows[name]]
        for name in now.unproving & self.rows.keys():
            likelihoods[self.rows[name]].clip(min=0.5, out=likelihoods[self.rows[name]])
        return likelihoods + SURPRISE

    def _rates(self, now: Situation) -> Array:
        likelihoods = self._likelihoods(now).astype(float)
        weights = self.forecast.weights * likelihoods.prod(axis=0)
        if now.refuted:
            weights *= 1 + SURPRISE - self.forecast.satisfiable
        # A solver's own evidence is in its table already.
        others = (weights / weights.sum() / likelihoods).astype(np.float32)[:, None]
        running = (others @ self.running)[:, 0]
        for name in now.unproving & self.rows.keys():
            others[self.rows[name]] *= self.forecast.satisfiable
        answered = (others @ self.answered)[:, 0]

        times = np.array(self.times)
        spans = (running[:, 1:] + running[:, :-1]) / 2 * np.diff(times)
        used = np.column_stack([np.zeros(len(spans)), spans.cumsum(axis=1)])
        here = np.arange(len(self.rows)), self._places(now)
        gains = answered - answered[here][:, None]
        costs = used - used[here][:, None]
        in_reach = np.append(0, times[:-1]) < times[here[1], None] + now.left
        return np.where(in_reach & (costs > 0), gains / (np.abs(costs) + 1e-9), 0)
