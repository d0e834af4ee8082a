"""The linear relaxation."""

import numpy as np

from portfolio.features.statistics import stats
from portfolio.features.subject import Subject
from portfolio.search.linear import Relaxation

MAX_LITERALS = 50_000
ITERATIONS, TICKS = 2_000, 8_000_000  # an iteration costs about a tick for each literal


def lp(subject: Subject) -> list[float]:
    if not subject.n or subject.formula.literal_count > MAX_LITERALS:
        return []
    numbers = {variable: number for number, variable in enumerate(subject.used.tolist(), 1)}
    numbers |= {-variable: -number for variable, number in numbers.items()}
    clauses = [([numbers[literal] for literal in clause], 1) for clause in subject.formula]
    gains = (subject.positive_counts - subject.negative_counts).astype(float)
    iterations = min(ITERATIONS, TICKS // subject.formula.literal_count)
    point = Relaxation(subject.n, clauses, iterations).maximise(gains)
    if point is None:
        return []
    slack = np.minimum(point, 1 - point).round(9).clip(min=0)
    return [gains @ point / subject.m, *stats(slack), np.mean(slack == 0)]
