"""Samples the variable graph and the clause graph, neither of which is ever built."""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw_below, mix
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.cnf.occurrences import Occurrences

MAX_SEARCHES = cython.declare(cython.size_t, 32)
MAX_NEIGHBOURS_TRIED = cython.declare(cython.int, 32)


@cython.final
@cython.cclass
class Sampler:
    """Each method visits vertices in random order until it has seen all or spent its ticks."""

    formula: Formula
    occurrences: Occurrences
    random: uint64_t
    order: vector[cython.int]
    found: vector[cython.int]
    variable_stamps: vector[cython.int]
    clause_stamps: vector[cython.int]
    stamp: cython.int
    ticks: int64_t

    def __init__(self, formula: Formula, seed: uint64_t) -> None:
        self.formula = formula
        self.occurrences = Occurrences(formula)
        self.random = mix(seed)
        self.variable_stamps.resize(formula.variables + 1)
        self.clause_stamps.resize(formula.count())

    def variable_degrees(self, ticks: int64_t) -> list[int]:
        degrees = vector[cython.int]()
        self.begin_variables()
        while self.order.size() and self.ticks < ticks:
            self.start_at(self.draw())
            self.expand(self.found[0])
            degrees.push_back(self.found.size() - 1)
        return degrees

    def depths(self, ticks: int64_t) -> list[int]:
        depths = vector[cython.int]()
        self.begin_variables()
        while self.order.size() and self.ticks < ticks and depths.size() < MAX_SEARCHES:
            self.start_at(self.draw())
            depths.push_back(-1)
            done: cython.size_t = 0
            while done < self.found.size():
                depths[depths.size() - 1] += 1
                level_end = self.found.size()
                for place in range(done, level_end):
                    self.expand(self.found[place])
                done = level_end
        return depths

    def clause_neighbourhoods(self, ticks: int64_t) -> tuple[list[int], list[float]]:
        """Each clause's degree, and the share of pairs joined among it and its neighbours."""
        degrees, densities = vector[cython.int](), vector[cython.double]()
        joined = vector[cython.int](self.formula.count())
        visit: cython.int = 0
        self.ticks = 0
        self.order.resize(self.formula.count())
        for clause in range(self.formula.count()):
            self.order[clause] = clause
        while self.order.size() and self.ticks < ticks:
            self.stamp += 1
            self.found.clear()
            self.clashing(self.draw(), self.clause_stamps.data(), self.stamp)
            degree: cython.int = self.found.size()
            tried = min(degree, MAX_NEIGHBOURS_TRIED)
            inner: int64_t = 0
            for i in range(tried):
                visit += 1
                self.clashing(
                    self.found[i * cython.cast(int64_t, degree) // tried], joined.data(), visit
                )
                for place in range(degree, self.found.size()):
                    if self.clause_stamps[self.found[place]] == self.stamp:
                        inner += 1
                self.found.resize(degree)
            degrees.push_back(degree)
            densities.push_back((2 + 1.0 * inner / tried) / (degree + 1) if degree else 0.0)
        return degrees, densities

    @cython.cfunc
    def clashing(self, clause: cython.int, stamps: cython.p_int, stamp: cython.int) -> cython.int:
        for code in self.formula.begin(clause)[: self.formula.size(clause)]:
            self.ticks += 2 + self.occurrences.size(code ^ 1)
            for other in self.occurrences.begin(code ^ 1)[: self.occurrences.size(code ^ 1)]:
                if stamps[other] != stamp:
                    stamps[other] = stamp
                    self.found.push_back(other)
        return 0

    @cython.cfunc
    def begin_variables(self) -> cython.int:
        self.ticks = 0
        self.order.clear()
        for variable in range(1, self.formula.variables + 1):
            if self.occurrences.size(2 * variable) or self.occurrences.size(2 * variable + 1):
                self.order.push_back(variable)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def draw(self) -> cython.int:
        place = draw_below(cython.address(self.random), self.order.size())
        vertex = self.order[place]
        self.order[place] = self.order.back()
        self.order.pop_back()
        return vertex

    @cython.cfunc
    def start_at(self, variable: cython.int) -> cython.int:
        self.stamp += 1
        self.variable_stamps[variable] = self.stamp
        self.found.assign(1, variable)
        return 0

    @cython.cfunc
    def expand(self, variable: cython.int) -> cython.int:
        """Add the variable's neighbours that are new since `start_at` to `found`."""
        count = self.occurrences.size(2 * variable) + self.occurrences.size(2 * variable + 1)
        self.ticks += count
        for clause in self.occurrences.begin(2 * variable)[:count]:
            if self.clause_stamps[clause] != self.stamp:
                self.clause_stamps[clause] = self.stamp
                self.ticks += self.formula.size(clause)
                for code in self.formula.begin(clause)[: self.formula.size(clause)]:
                    if self.variable_stamps[code >> 1] != self.stamp:
                        self.variable_stamps[code >> 1] = self.stamp
                        self.found.push_back(code >> 1)
        return 0
