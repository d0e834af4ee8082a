"""The variable graph and the clause graph."""

from portfolio.features.neighbours import Sampler
from portfolio.features.statistics import stats, with_entropy
from portfolio.features.subject import Subject


def variable_graph(subject: Subject) -> list[float]:
    sampler = Sampler(subject.formula, subject.seed)
    degrees = sampler.variable_degrees(subject.ticks(10**6, 0.2))
    return [*stats(degrees, subject.m), *with_entropy(sampler.depths(subject.ticks(10**6, 1)))]


def clause_graph(subject: Subject) -> list[float]:
    sampler = Sampler(subject.formula, subject.seed)
    degrees, densities = sampler.clause_neighbourhoods(subject.ticks(2 * 10**6, 0.2))
    return [*with_entropy(degrees, subject.m), *with_entropy(densities)]
