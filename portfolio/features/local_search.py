"""Local-search probes."""

from portfolio.features.probes import descend
from portfolio.features.statistics import stats
from portfolio.features.subject import Subject
from portfolio.search.probsat import ProbSat
from portfolio.search.walker import Walker
from portfolio.search.weighting import Greedy, Saps

RUNS, RUNS_WHEN_LARGE = 10, 2
LARGE_LITERALS = 200_000
LONG_RUN_TICKS = 30_000_000


def walk(subject: Subject) -> list[float]:
    return _probe(subject, ProbSat)


def saps(subject: Subject) -> list[float]:
    return _probe(subject, Saps)


def gsat(subject: Subject) -> list[float]:
    return _probe(subject, Greedy)


def long_walk(subject: Subject) -> list[float]:
    if not len(subject.residual):
        return []
    walker = ProbSat(subject.residual, subject.seed)
    best, best_step, *_ = descend(walker, subject.ticks(LONG_RUN_TICKS, 1))
    if not best:
        subject.found_model(walker.model())
    return [best, best_step / max(walker.flips, 1)]


def _probe(subject: Subject, kind: type[Walker]) -> list[float]:
    if not len(subject.residual):
        return []
    walker = kind(subject.residual, subject.seed)
    runs = []
    for _ in range(RUNS if subject.formula.literal_count < LARGE_LITERALS else RUNS_WHEN_LARGE):
        runs.append(descend(walker, subject.ticks(300_000, 1)))
        if not walker.unsatisfied_count:
            subject.found_model(walker.model())
    return [value for measure in zip(*runs, strict=True) for value in stats(measure)[:2]]
