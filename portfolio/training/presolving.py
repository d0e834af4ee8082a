"""Chooses the backup solver, and proposes presolver schedules for the replay to judge."""

from collections.abc import Iterator

import numpy as np

from portfolio.dispatch.plan import LOAD_PER_LITERAL
from portfolio.hardness.model import Array
from portfolio.training.dataset import Dataset
from portfolio.training.replay import Replayed

BUDGET = 0.025  # of the cutoff, for all presolvers together
SLICES = 0.5 ** np.arange(1, 7)  # of the budget
SHORTEST_SLICE = 0.005
MOST_PRESOLVERS, MOST_RESUMING = 4, 6  # a slice that can resume wastes less
LOG_WEIGHT = 0.02
Schedule = tuple[tuple[str, float], ...]


def losses(data: Dataset, seconds: Array) -> Array:
    """PAR, and a little of the log of the time, so that easy formulas count for something."""
    par = data.par(seconds)
    return par + LOG_WEIGHT * data.cutoff * np.log1p(par / SHORTEST_SLICE)


def ranked_backups(data: Dataset, schedule: Schedule = ()) -> tuple[str, ...]:
    """The complete solvers by PAR on what the presolvers leave; a capped run counts as lost."""
    times = data.answer_times()
    left = np.ones(len(times), bool)
    for name, seconds in schedule:
        left &= times[:, data.names.index(name)] > seconds
    order = np.lexsort([data.par(times).sum(axis=0), data.par(times[left]).sum(axis=0)])
    return tuple(data.names[column] for column in order if data.members[column].complete)


def schedules(data: Dataset, rest: Replayed) -> Iterator[Schedule]:
    """Ever longer ones, greedily. `rest` is how each formula fares with no presolver."""
    load = LOAD_PER_LITERAL * np.array([entry.literals for entry in data.entries])
    budget = BUDGET * data.cutoff

    def estimate(schedule: Schedule) -> float:
        clock, seconds = np.zeros(len(load)), np.full(len(load), np.inf)
        resumed = np.zeros(len(load))
        for name, length in schedule:
            column = data.names.index(name)
            run, allowed = data.seconds[:, column], length + load
            seconds = np.fmin(
                seconds, np.where(data.solved[:, column] & (run <= allowed), clock + run, np.inf)
            )
            used = np.where(data.quit[:, column], np.minimum(run, allowed), allowed)
            clock, resumed = clock + used, resumed + used * (rest.winners == column) * data.resumes
        seconds = np.where(np.isfinite(seconds), seconds, clock - resumed + rest.seconds)
        return losses(data, seconds).mean()

    chosen: Schedule = ()
    for _ in range(MOST_RESUMING if data.resumes else MOST_PRESOLVERS):
        room = budget - sum(length for _, length in chosen)
        longer = [
            (*chosen[:place], (name, float(length)), *chosen[place:])
            for name in data.names
            if name not in dict(chosen)
            for length in np.unique((budget * SLICES).clip(min=SHORTEST_SLICE).round(4))
            if length <= room
            for place in range(len(chosen) + 1)
        ]
        if (best := min([chosen, *longer], key=estimate)) == chosen:
            return
        yield (chosen := best)
