"""Survey propagation (Braunstein, Mézard and Zecchina, 2005), with decimation that backtracks.

η on an edge is the probability that the clause warns the variable to satisfy it. With Π(l) the
product of 1 − η over literal l's edges, a variable is pushed away from l with weight
(1 − Π(¬l))·Π(l), towards l with weight (1 − Π(l))·Π(¬l), and is free with weight Π(l)·Π(¬l).
Backtracking follows Marino, Parisi and Ricci-Tersenghi (2016).
"""

import cython
from cython.cimports.libc.math import fabs
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw_unit, mix, prefetch
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.search.propagator import Propagator
from cython.cimports.portfolio.search.ranking import Ranked, keep_lowest

TOLERANCE = cython.declare(cython.double, 0.002)  # on the mean change of an edge's η
TRIVIAL = cython.declare(cython.double, 0.001)  # a mean η under this says nothing any more
SURE = cython.declare(cython.double, 1 - 1e-6)  # keeps 1 − η divisible
STEP_SWEEPS = 100
LOOK_AHEAD = cython.declare(cython.int, 48)  # edges between a prefetch and its use


@cython.final
@cython.cclass
class Decimator(Propagator):
    """Fixed variables are decisions. Sweeps run on a packed copy of the clauses left."""

    formula: Formula
    warnings: vector[cython.float]  # η by edge of the whole formula
    left: Formula  # the unsatisfied clauses' free literals
    left_warnings: vector[cython.float]
    left_edges: vector[cython.uint]  # each one's edge in the whole formula
    products: vector[cython.double]  # Π by literal
    away: vector[cython.double]
    before: vector[cython.double]
    ranked: vector[Ranked]
    mean_warning: cython.double

    def __init__(self, formula: Formula, seed: uint64_t) -> None:
        super().__init__(formula)
        random = mix(seed)
        self.formula = formula
        self.left = Formula((), formula.variables)
        self.warnings.resize(formula.literals.size())
        for edge in range(formula.literals.size()):
            self.warnings[edge] = draw_unit(cython.address(random))
        self.away.resize(formula.lengths()[1])
        self.before.resize(formula.lengths()[1])
        self.pack()

    def decimate(self, fraction: float, release_ratio: float) -> bool:
        """Fix variables until the surveys are trivial. False at a dead end.

        A step fixes `fraction` of the free variables, and releases `release_ratio` as many. That
        could go round in circles, so releases stop at twice what a full decimation needs.
        """
        releases_left = 2 * self.variables * release_ratio / (1 - release_ratio)
        while self.mean_warning > TRIVIAL:
            count = max(1, int(fraction * (self.variables - self.assigned)))
            if self.refuted or not self.fix(count):
                return False
            self.pack()
            if not self.converge(STEP_SWEEPS):
                return False
            if releases := int(min(release_ratio * count, releases_left)):
                releases_left -= releases
                self.release(releases)
                self.pack()
                self.converge(STEP_SWEEPS)
        return not self.refuted

    def remainder(self) -> Formula:
        return self.residual(0)

    def converge(self, max_sweeps: int) -> bool:
        for _ in range(max_sweeps):  # noqa: SIM110 (a generator would not compile to C)
            if self.sweep() <= TOLERANCE:
                return True
        return False

    @cython.cfunc
    def pack(self) -> cython.int:
        """Bring the packed clauses, and the products, in line with the assignment."""
        for i in range(self.left_edges.size()):
            self.warnings[self.left_edges[i]] = self.left_warnings[i]
        room = self.formula.literals.size() + LOOK_AHEAD
        self.left.literals.resize(room)
        self.left_edges.resize(room)
        self.left.starts.resize(1)
        codes, edges = self.left.literals.data(), self.left_edges.data()
        end: int64_t = 0
        for clause in range(self.formula.count()):
            satisfied: cython.bint = False
            for edge in range(self.formula.starts[clause], self.formula.starts[clause + 1]):
                codes[end], edges[end] = self.formula.literals[edge], edge
                satisfied |= self.values[codes[end]] > 0
                end += self.values[codes[end]] == 0
            if satisfied:
                end = self.left.starts.back()
            else:
                self.left.starts.push_back(end)
        self.left_edges.resize(end)
        self.left_warnings.resize(end)
        self.products.assign(2 * self.variables + 2, 1.0)
        for edge in range(end):
            self.left_warnings[edge] = self.warnings[edges[edge]]
            self.products[codes[edge]] *= 1.0 - self.left_warnings[edge]
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def sweep(self) -> cython.double:
        """Update every η in place; return their mean change."""
        products, away, before = self.products.data(), self.away.data(), self.before.data()
        change, total = 0.0, 0.0
        for clause in range(self.left.count()):
            codes, size = self.left.begin(clause), self.left.size(clause)
            warnings = self.left_warnings.data() + self.left.starts[clause]
            prefix = 1.0
            for i in range(size):
                prefetch(products + codes[i + LOOK_AHEAD])
                products[codes[i]] /= 1.0 - warnings[i]
                away[i] = pushed_away(products[codes[i]], products[codes[i] ^ 1])
                before[i] = prefix
                prefix *= away[i]
            suffix = 1.0
            for i in range(size - 1, -1, -1):
                warning: cython.float = min(before[i] * suffix, SURE)
                suffix *= away[i]
                change += fabs(warning - warnings[i])
                total += warning
                warnings[i] = warning
                products[codes[i]] *= 1.0 - warning
        edges: cython.double = max(1.0, cython.cast(cython.double, self.left_edges.size()))
        self.mean_warning = total / edges
        return change / edges

    @cython.cfunc
    def fix(self, count: cython.size_t) -> cython.bint:
        """Decide the most biased free literals. False if some variable has no value left."""
        self.ranked.clear()
        for variable in range(1, self.variables + 1):
            if not self.values[2 * variable]:
                code: cython.int = 2 * variable
                code += self.products[code + 1] < self.products[code]
                same, opposite = self.products[code], self.products[code ^ 1]
                bias = pushed_away(opposite, same) - pushed_away(same, opposite)
                self.ranked.push_back(Ranked(-bias, code))
        keep_lowest(cython.address(self.ranked), count)
        for i in range(self.ranked.size()):
            code = self.ranked[i].second
            if not (self.try_literal(code) or self.try_literal(code ^ 1)):
                return False
        return True

    @cython.cfunc
    def release(self, count: cython.size_t) -> cython.int:
        """Undo the decisions that the present surveys would now push hardest the other way."""
        silence = vector[cython.double]()  # Π of the fixed literals, were they set free
        silence.assign(2 * self.variables + 2, 1.0)
        for clause in range(self.formula.count()):
            codes, size = self.formula.begin(clause), self.formula.size(clause)
            true_count: cython.int = 0
            warning = 1.0
            for code in codes[:size]:
                true_count += self.values[code] > 0
                if not self.values[code]:
                    warning *= pushed_away(self.products[code], self.products[code ^ 1])
            for code in codes[: size if true_count < 2 else 0]:
                if self.values[code] == (1 if true_count else -1):
                    silence[code] *= 1 - min(warning, SURE)

        decided = vector[cython.int]()
        self.ranked.clear()
        for place in self.decisions:
            code = self.trail[place]
            doubt = pushed_away(silence[code], silence[code ^ 1])
            self.ranked.push_back(Ranked(-doubt, decided.size()))
            decided.push_back(code)
        keep_lowest(cython.address(self.ranked), count)
        for i in range(self.ranked.size()):
            decided[self.ranked[i].second] = 0
        self.backtrack(0)
        for code in decided:
            if code:
                self.try_literal(code)
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def pushed_away(same: cython.double, opposite: cython.double) -> cython.double:
    """The probability that a literal is forced false, from Π of it and of its negation."""
    forced = max(0.0, 1 - opposite) * same
    return forced / (forced + opposite + 1e-300)
