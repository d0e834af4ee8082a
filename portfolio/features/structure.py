"""The structure that the parity, counting and symmetry engines look for."""

from portfolio.engines.counting.cardinality import Cardinalities
from portfolio.engines.parity.xors import Xors
from portfolio.engines.symmetry.partition import Partition
from portfolio.features.statistics import ratio, stats
from portfolio.features.subject import Subject


def structure(subject: Subject) -> list[float]:
    xors = Xors(subject.formula)
    found = Cardinalities(subject.formula, subject.ticks(10**5, 10))
    partition = Partition(subject.formula, subject.ticks(10**6, 20))
    return [
        ratio(xors.long_clauses, subject.m),
        ratio(len(xors), subject.n),
        ratio(found.covered_count, subject.m),
        sum(bound == len(literals) - 1 for literals, bound in found.constraints),
        *stats([len(literals) for literals, _ in found.constraints]),
        partition.shared_share,
        *stats(partition.class_sizes()),
    ]
