"""How a portfolio compares with its solvers and with their oracle."""

from typing import NamedTuple

import numpy as np

from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.modelfile import DIGEST_DIGITS
from portfolio.dispatch.odds import Odds
from portfolio.hardness.model import Array
from portfolio.training.dataset import Dataset
from portfolio.training.replay import replay


class Score(NamedTuple):
    solved: int
    par: float  # mean seconds, with the penalty for no answer


class Comparison(NamedTuple):
    formulas: int
    cutoff: float
    penalty: float
    portfolio: Score
    oracle: Score
    solvers: dict[str, Score]
    single_best: str
    gap_closed: float | None  # percent of the way from the single best solver to the oracle


def score(data: Dataset, seconds: Array) -> Score:
    return Score(int(np.sum(seconds <= data.cutoff)), float(data.par(seconds).mean()))


def compare(data: Dataset, seconds: Array) -> Comparison:
    times = data.answer_times()
    solvers = {name: score(data, each) for name, each in zip(data.names, times.T, strict=True)}
    best = min(solvers, key=lambda name: solvers[name].par)
    ours, oracle = score(data, seconds), score(data, times.min(axis=1))
    gap = solvers[best].par - oracle.par
    closed = 100 * (solvers[best].par - ours.par) / gap if gap > 0 else None
    return Comparison(len(times), data.cutoff, data.penalty, ours, oracle, solvers, best, closed)


def evaluate(lineup: Lineup, data: Dataset) -> Array:
    """The seconds that a saved model takes on each formula, in a replay."""

    def forecast(row: int, groups: tuple[str, ...]) -> Odds:
        blocks = [data.blocks[group] for group in groups]
        values = {n: v for b in blocks for n, v in zip(b.names, b.values[row], strict=True)}
        stages = range(len(lineup.policy.stages) + 1)
        return lineup.odds([lineup.policy.groups(stage) for stage in stages].index(groups), values)

    return replay(data, lineup.policy, forecast, range(len(data.entries))).seconds


def seen_in_training(lineup: Lineup, data: Dataset) -> int:
    seen = set(lineup.model.formulas.split()) if lineup.model else set()
    return sum(entry.digest[:DIGEST_DIGITS] in seen for entry in data.entries)
