"""The clauses that each literal occurs in."""

import cython
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.formula import Formula


@cython.final
@cython.cclass
class Occurrences:
    """Literal code l occurs in `clauses[starts[l]:starts[l + 1]]`, in ascending order."""

    def __init__(self, formula: Formula) -> None:
        self.starts = vector[int64_t](2 * formula.variables + 3)
        self.clauses = vector[cython.int](formula.literals.size())
        for code in formula.literals:
            self.starts[code] += 1
        for code in range(1, 2 * formula.variables + 3):
            self.starts[code] += self.starts[code - 1]
        for clause in range(formula.count() - 1, -1, -1):
            for code in formula.begin(clause)[: formula.size(clause)]:
                self.starts[code] -= 1
                self.clauses[self.starts[code]] = clause
