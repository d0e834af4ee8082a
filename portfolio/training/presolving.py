"""Chooses the backup and the specialists' shares, and proposes presolver schedules."""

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
# A real solve is scored as on several machines, or a few runs near the cutoff would decide all.
SLOWDOWNS = np.geomspace(1, 2, 9)
MOST_SPECIALIST_SHARE = 0.5
Schedule = tuple[tuple[str, float], ...]


def losses(data: Dataset, seconds: Array) -> Array:
    """PAR, and a little of the log of the time, so that easy formulas count for something."""
    slowdowns = SLOWDOWNS if data.resumes else [1]
    par = np.mean([data.par(slowdown * seconds) for slowdown in slowdowns], axis=0)
    return par + LOG_WEIGHT * data.cutoff * np.log1p(par / SHORTEST_SLICE)


def ranked_backups(data: Dataset, schedule: Schedule = ()) -> tuple[str, ...]:
    """The complete solvers by PAR on what the presolvers leave; a capped run counts as lost."""
    times = data.answer_times()
    left = np.ones(len(times), bool)
    for name, seconds in schedule:
        left &= times[:, data.names.index(name)] > seconds
    order = np.lexsort([data.par(times).sum(axis=0), data.par(times[left]).sum(axis=0)])
    return tuple(data.names[column] for column in order if data.members[column].complete)


def specialists(data: Dataset) -> Schedule:
    """The solvers that mostly give up. Each one's share goes by how often it wins when it has not.

    Only runs that outlast presolving count, and each group counts once.
    """
    times = data.answer_times()
    best, early = times.min(axis=1), BUDGET * data.cutoff
    shares = []
    for column in np.flatnonzero(data.quit.mean(axis=0) > 0.5):
        trying = ~data.quit[:, column] | (data.seconds[:, column] > early)
        trying &= (early < best) & np.isfinite(best)
        won = times[:, column] == best
        wins = [won[trying & (data.groups == group)].mean() for group in set(data.groups[trying])]
        chance = (sum(sorted(wins)) + 0.5) / (len(wins) + 2)
        shares.append((data.names[column], round(float(MOST_SPECIALIST_SHARE * chance), 3)))
    return tuple(shares)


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
