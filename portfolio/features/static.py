"""The cheap groups: exact counts over the clauses."""

import numpy as np

from portfolio.features.statistics import ratio, with_entropy
from portfolio.features.subject import Subject

THRESHOLD = 4.26


def size(subject: Subject) -> list[float]:
    n, m = subject.n, subject.m
    ratios = ratio(m, n), ratio(n, m), abs(ratio(m, n) - THRESHOLD)
    powers = [value**power for value in ratios for power in (1, 2, 3)]
    return [n, m, subject.formula.literal_count, *powers]


def variable_clause_graph(subject: Subject) -> list[float]:
    return [
        *with_entropy(subject.lengths, subject.n),
        *with_entropy(subject.positive_counts + subject.negative_counts, subject.m),
        *(ratio(int((subject.lengths <= length).sum()), subject.m) for length in (1, 2, 3)),
        ratio(subject.formula.literal_count, subject.m),
    ]


def balance(subject: Subject) -> list[float]:
    positive, negative = subject.positive_counts, subject.negative_counts
    by_clause = np.abs(2 * subject.positives - subject.lengths) / np.maximum(subject.lengths, 1)
    by_variable = np.abs(positive - negative) / (positive + negative)
    return [*with_entropy(by_clause), *with_entropy(by_variable)]


def horn(subject: Subject) -> list[float]:
    share = ratio(int((subject.positives <= 1).sum()), subject.m)
    return [share, *with_entropy(subject.horn_counts, subject.m)]
