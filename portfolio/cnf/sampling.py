"""A sample of a formula, for judging in one pass whether a search for structure can pay."""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw_below
from cython.cimports.portfolio.cnf.formula import Formula


def sample_in_context(formula: Formula, wanted: cython.int) -> tuple[Formula, int]:
    """A normalised formula that starts with this many sampled clauses, or with all of them.

    It goes on with every clause that has at most one variable outside the sample.
    """
    if formula.count() <= 4 * wanted:
        return formula.normalised(), len(formula.normalised())
    random: uint64_t = 1
    sample: Formula = Formula((), formula.variables)
    for _ in range(wanted):
        clause = draw_below(cython.address(random), formula.count())
        sample.append(formula.begin(clause), formula.size(clause))
    sample = sample.normalised().copy()
    sampled = len(sample)
    outside = vector[cython.char](formula.variables + 1, True)
    for code in sample.literals:
        outside[code >> 1] = False
    for clause in range(formula.count()):
        strangers: int64_t = 0
        for code in formula.begin(clause)[: formula.size(clause)]:
            strangers += outside[code >> 1]
        if strangers <= 1:
            sample.append(formula.begin(clause), formula.size(clause))
    return sample.normalised(), sampled
