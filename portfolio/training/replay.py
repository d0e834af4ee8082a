"""Runs the real planner against recorded runs. A run never ends past its cap."""

from collections.abc import Callable, Iterable
from math import inf
from typing import NamedTuple

import numpy as np

from portfolio.dispatch.odds import Odds
from portfolio.dispatch.plan import FEATURES, Situation, plan
from portfolio.dispatch.policy import Policy
from portfolio.hardness.model import Array
from portfolio.training.allotment import allot
from portfolio.training.dataset import Dataset

# What no group's cost includes: a fork and a forecast, and at first the import of numpy.
STAGE_SECONDS, FIRST_STAGE_SECONDS = 0.015, 0.1
Forecaster = Callable[[int, tuple[str, ...]], Odds]  # from a row and the groups bought


class Replayed(NamedTuple):
    seconds: Array  # infinite with no answer
    winners: Array  # the solver's column; -1 for a probe or for nobody


def replay(data: Dataset, policy: Policy, forecast: Forecaster, rows: Iterable[int]) -> Replayed:
    columns = {name: column for column, name in enumerate(data.names)}
    outcomes = [_replay_one(data, row, policy, forecast, columns) for row in rows]
    return Replayed(*map(np.array, zip(*outcomes, strict=True)))


def _replay_one(
    data: Dataset, row: int, policy: Policy, forecast: Forecaster, columns: dict[str, int]
) -> tuple[float, int]:
    ends = np.where(data.solved[row] | data.quit[row], data.seconds[row], inf).tolist()
    now = Situation(data.entries[row].literals, {}, left=data.cutoff)
    while now.left > 0 and (slices := plan(policy, now)):
        name, until, stage = slices[0]
        before = now.spent.get(name, 0)
        if name == FEATURES:
            seconds = data.resumes * (STAGE_SECONDS if now.stage else FIRST_STAGE_SECONDS)
            for group in policy.groups(stage)[len(policy.groups(now.stage)) :]:
                seconds += data.blocks[group].seconds[row]
                if data.blocks[group].solved[row] and seconds <= now.left:
                    return data.cutoff - now.left + seconds, -1
            now = now._replace(stage=stage, odds=forecast(row, policy.groups(stage)))
            until = before + seconds
        elif not data.resumes and now.odds:
            return _without_resuming(data, row, now.odds, now)
        else:
            before *= data.resumes
            if (end := ends[columns[name]]) <= min(until, before + now.left):
                if data.solved[row, columns[name]]:
                    return data.cutoff - now.left + end - before, columns[name]
                until, now = end, now._replace(ended=now.ended | {name})
        now = now._replace(spent={**now.spent, name: until}, left=now.left - (until - before))
    return inf, -1


def _without_resuming(data: Dataset, row: int, odds: Odds, now: Situation) -> tuple[float, int]:
    """Each solver runs at most once more, from the start. The shortest slice goes first."""
    clock = data.cutoff - now.left
    split = allot(odds.given(now), now.left)
    for column in sorted(split, key=split.__getitem__):
        if data.solved[row, column] and data.seconds[row, column] <= split[column]:
            return clock + data.seconds[row, column], column
        clock += split[column]
    return inf, -1
