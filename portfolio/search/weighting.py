"""Greedy local search on weighted clauses: GSAT, and the schemes that reweigh to escape."""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw_below, draw_unit
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.search.walker import Walker

SAMPLE = cython.declare(cython.int, 50)  # improving variables compared per step


@cython.cclass
class Greedy(Walker):
    """Flips the variable that lowers the unsatisfied weight most. As it stands, this is GSAT.

    `scores[v]` is the weight that flipping v satisfies less the weight that it breaks.
    `improving` holds every variable with a positive score, and some that had one.
    """

    def __init__(self, formula: Formula, seed: uint64_t) -> None:
        super().__init__(formula, seed)
        self.weights = vector[cython.int](formula.count())
        self.scores = vector[int64_t](formula.variables + 1)
        self.improving = vector[cython.int](formula.variables + 1)
        self.listed = vector[cython.char](formula.variables + 1)
        self.flipped_at = vector[int64_t](formula.variables + 1)
        self.improving_count = 0
        self.minima = 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def pick(self) -> cython.int:
        variable = self.best_improving()
        while not variable:
            self.minima += 1
            variable = self.escape() or self.best_improving()
        return 2 * variable + self.values[variable]

    @cython.cfunc
    @cython.exceptval(check=False)
    def best_improving(self) -> cython.int:
        """Ties go to the variable flipped longest ago. 0 at a local minimum."""
        best: cython.int = 0
        seen: cython.int = 0
        while seen < min(self.improving_count, SAMPLE):
            place = seen
            if self.improving_count > SAMPLE:
                place = draw_below(cython.address(self.random), self.improving_count)
            variable = self.improving[place]
            if self.scores[variable] <= 0:
                self.listed[variable] = False
                self.improving_count -= 1
                self.improving[place] = self.improving[self.improving_count]
                continue
            seen += 1
            lead = self.scores[variable] - self.scores[best]
            if lead > 0 or (lead == 0 and self.flipped_at[variable] < self.flipped_at[best]):
                best = variable
        self.ticks += seen
        return best

    @cython.cfunc
    @cython.exceptval(check=False)
    def escape(self) -> cython.int:
        """At a local minimum: a variable to flip, or 0 after changing weights.

        GSAT moves sideways, or as little uphill as a sample of the variables allows.
        """
        best = self.random_unsatisfied_variable()
        for _ in range(SAMPLE):
            variable = 1 + draw_below(cython.address(self.random), self.formula.variables)
            if self.scores[variable] > self.scores[best] or self.scores[variable] == 0:
                best = variable
        self.ticks += SAMPLE
        return best

    @cython.cfunc
    @cython.exceptval(check=False)
    def random_unsatisfied_variable(self) -> cython.int:
        random = cython.address(self.random)
        clause = self.unsatisfied[draw_below(random, self.unsatisfied_count)]
        return self.formula.begin(clause)[draw_below(random, self.formula.size(clause))] >> 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def flip(self, code: cython.int) -> cython.void:
        variable = code >> 1
        before = self.scores[variable]
        Walker.flip(self, code)
        for clause in self.gained.data()[: self.gained_count]:
            word = self.support[clause]
            if word & 1:
                credit_clause(self, clause, -self.weights[clause])
            else:
                credit(self, (word >> 32) - variable, self.weights[clause])
        for clause in self.lost.data()[: self.lost_count]:
            word = self.support[clause]
            if word & 1:
                self.scores[word >> 32] -= self.weights[clause]
            else:
                credit_clause(self, clause, self.weights[clause])
        credit(self, variable, -before - self.scores[variable])
        self.flipped_at[variable] = self.flips
        self.ticks += 2 * (self.gained_count + self.lost_count)

    @cython.cfunc
    @cython.exceptval(check=False)
    def reweigh(self, clause: cython.int, change: cython.int) -> cython.void:
        self.weights[clause] += change
        word = self.support[clause]
        if cython.cast(cython.uint, word) == 0:
            credit_clause(self, clause, change)
        elif cython.cast(cython.uint, word) == 1:
            credit(self, word >> 32, -change)
        self.ticks += 2

    @cython.cfunc
    @cython.exceptval(check=False)
    def recount(self) -> cython.void:
        Walker.recount(self)
        self.weights.assign(self.weights.size(), 0)
        self.scores.assign(self.scores.size(), 0)
        for clause in range(self.formula.count()):
            self.reweigh(clause, self.first_weight())

    @cython.cfunc
    @cython.exceptval(check=False)
    def first_weight(self) -> cython.int:
        return 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def credit(walker: Greedy, variable: cython.int, change: int64_t) -> cython.void:
    walker.scores[variable] += change
    if walker.scores[variable] > 0 and not walker.listed[variable]:
        walker.listed[variable] = True
        walker.improving[walker.improving_count] = variable
        walker.improving_count += 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def credit_clause(walker: Greedy, clause: cython.int, change: int64_t) -> cython.void:
    for code in walker.formula.begin(clause)[: walker.formula.size(clause)]:
        credit(walker, code >> 1, change)
    walker.ticks += walker.formula.size(clause)


@cython.final
@cython.cclass
class Saps(Greedy):
    """Scaling and probabilistic smoothing (Hutter, Tompkins and Hoos, 2002), in fixed point."""

    @cython.cfunc
    @cython.exceptval(check=False)
    def first_weight(self) -> cython.int:
        return 1000

    @cython.cfunc
    @cython.exceptval(check=False)
    def escape(self) -> cython.int:
        if draw_unit(cython.address(self.random)) < 0.01:
            return 1 + draw_below(cython.address(self.random), self.formula.variables)
        heaviest: cython.int = 0
        for clause in self.unsatisfied.data()[: self.unsatisfied_count]:
            self.reweigh(clause, 1 + cython.cast(cython.int, 0.3 * self.weights[clause]))
            heaviest = max(heaviest, self.weights[clause])
        if heaviest > 2**29 or draw_unit(cython.address(self.random)) < 0.05:
            self.smooth()
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def smooth(self) -> cython.void:
        """Pull the weights a fifth of the way to their mean, and scale that back to the first."""
        total = 0.0
        for weight in self.weights:
            total += weight
        scale = 1000.0 * self.formula.count() / total
        for clause in range(self.formula.count()):
            target = cython.cast(cython.int, 0.8 * scale * self.weights[clause]) + 200
            self.reweigh(clause, target - self.weights[clause])


@cython.final
@cython.cclass
class Paws(Greedy):
    """Pure additive weighting (Thornton et al., 2004): small integer weights, cheap to decay."""

    heavy: vector[cython.int]  # the clauses whose weight is above 1
    heavy_count: cython.int
    period = cython.declare(cython.int, visibility="public")  # local minima between decays

    def __init__(self, formula: Formula, seed: uint64_t) -> None:
        super().__init__(formula, seed)
        self.heavy.resize(formula.count())
        self.period = 10

    @cython.cfunc
    @cython.exceptval(check=False)
    def recount(self) -> cython.void:
        Greedy.recount(self)
        self.heavy_count = 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def escape(self) -> cython.int:
        if draw_unit(cython.address(self.random)) < 0.15 and (sideways := self.sideways_move()):
            return sideways
        for clause in self.unsatisfied.data()[: self.unsatisfied_count]:
            if self.weights[clause] == 1:
                self.heavy[self.heavy_count] = clause
                self.heavy_count += 1
            self.reweigh(clause, self.weights[clause] < 2**30)
        if self.minima % self.period == 0:
            kept: cython.int = 0
            for clause in self.heavy.data()[: self.heavy_count]:
                self.reweigh(clause, -1)
                self.heavy[kept] = clause
                kept += self.weights[clause] > 1
            self.heavy_count = kept
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def sideways_move(self) -> cython.int:
        for _ in range(SAMPLE):
            variable = self.random_unsatisfied_variable()
            if self.scores[variable] == 0:
                return variable
        self.ticks += SAMPLE
        return 0
