"""The linear relaxation."""

import numpy as np

from portfolio.features.statistics import stats
from portfolio.features.subject import Subject
from portfolio.search.linear import Relaxation

MAX_LITERALS = 50_000
ITERATIONS = 2_000


def lp(subject: Subject) -> list[float]:
    if not subject.n or subject.formula.literal_count > MAX_LITERALS:
        return []
    numbers = {variable: number for number, variable in enumerate(subject.used.tolist(), 1)}
    numbers |= {-variable: -number for variable, number in numbers.items()}
    clauses = [([numbers[literal] for literal in clause], 1) for clause in subject.formula]
    gains = (subject.positive_counts - subject.negative_counts).astype(float)
    point = Relaxation(subject.n, clauses, ITERATIONS).maximise(gains)
    if point is None:
        return []
    slack = np.minimum(point, 1 - point).round(9).clip(min=0)
    return [gains @ point / subject.m, *stats(slack), np.mean(slack == 0)]
