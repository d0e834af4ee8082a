"""The structure that the parity, counting and symmetry engines look for."""

from portfolio.engines.counting import cardinality
from portfolio.engines.parity.xors import Xors
from portfolio.engines.symmetry.colours import Colours
from portfolio.features.statistics import ratio, stats
from portfolio.features.subject import Subject


def structure(subject: Subject) -> list[float]:
    xors = Xors(subject.formula)
    constraints = cardinality.Cardinalities(subject.formula, subject.ticks(10**5, 0.3)).constraints
    colours = Colours(subject.formula, min_share=0.1)
    return [
        ratio(xors.long_clauses, subject.m),
        ratio(len(xors), subject.n),
        cardinality.sampled_share(subject.formula),
        sum(bound == len(literals) - 1 for literals, bound in constraints),
        *stats([len(literals) for literals, _ in constraints]),
        colours.shared_share,
        colours.stable,
        *stats(colours.class_sizes()),
    ]
