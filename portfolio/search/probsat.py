"""probSAT (Balint and Schöning, 2012): a random walk that prefers flips that break little."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw_unit, prefetch
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.search.walker import Walker

MAX_BREAK = cython.declare(cython.int, 63)
# The authors' base of the exponential weight, by clause length.
BASES = {4: 2.85, 5: 3.7, 6: 5.1, 7: 5.4}


@cython.final
@cython.cclass
class ProbSat(Walker):
    weights: vector[cython.double]  # by break count
    sums: vector[cython.double]
    width: cython.int  # the length of every clause, or 0 if they differ

    def __init__(self, formula: Formula, seed: uint64_t) -> None:
        super().__init__(formula, seed)
        shortest, longest = formula.lengths()
        self.width = longest if shortest == longest else 0
        self.sums.resize(longest)
        length = round(formula.literal_count / max(len(formula), 1))
        self.weights = [
            (0.9 + breaks) ** -2.06 if length <= 3 else BASES[min(length, 7)] ** -float(breaks)
            for breaks in range(MAX_BREAK + 1)
        ]

    @cython.cfunc
    @cython.exceptval(check=False)
    def pick(self) -> cython.int:
        # Stepping through the list, as the authors do, finds models sooner than drawing from it.
        step: cython.uint = self.flips
        clause = self.unsatisfied[step % self.unsatisfied_count]
        if self.width:  # On a large formula each look-up is a cache miss; this spares one.
            codes = self.formula.literals.data() + cython.cast(uint64_t, clause) * self.width
            size = self.width
        else:
            codes, size = self.formula.begin(clause), self.formula.size(clause)
        total = 0.0
        for i in range(size):
            total += self.weights[min(self.break_count[codes[i] >> 1], MAX_BREAK)]
            self.sums[i] = total
            prefetch(self.occurrences.begin(codes[i] & ~1))
            prefetch(self.occurrences.begin(codes[i] | 1))
        threshold = total * draw_unit(cython.address(self.random))
        chosen: cython.int = 0
        for i in range(size - 1):
            chosen += self.sums[i] <= threshold
        return codes[chosen]
