"""Recovers cardinality constraints from their clauses (Biere, Le Berre, Lonca, Manthey, 2014)."""

from typing import NamedTuple

import cython
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import decode, encode
from cython.cimports.portfolio.cnf.clauseset import ClauseSet
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.cnf.occurrences import Occurrences
from cython.cimports.portfolio.search.arena import NO_CLAUSE
from cython.cimports.portfolio.search.propagator import Propagator
from cython.cimports.portfolio.search.ranking import Ranked, keep_lowest

from portfolio.cnf.sampling import sample_in_context

MAX_LENGTH = cython.declare(cython.int, 12)
MAX_RIVALS = cython.declare(cython.size_t, 8)


class AtLeast(NamedTuple):
    """At least `bound` of these DIMACS literals are true."""

    literals: list[int]
    bound: int


@cython.final
@cython.cclass
class Cardinalities:
    """If every k of some n literals form a clause, at least n − k + 1 of them are true.

    Each clause that no constraint covers yet is grown, a literal at a time, into such a set.
    For k = 2 the sets are at-most-one constraints on the negated literals.
    """

    formula: Formula
    clauses: ClauseSet
    occurrences: Occurrences
    covered: vector[cython.char]
    marks: vector[cython.char]
    members: vector[cython.int]
    candidates: vector[Ranked]
    subset: cython.int[12]
    found: vector[cython.int]
    ticks: int64_t
    limit: int64_t
    constraints = cython.declare(list, visibility="readonly")
    covered_count = cython.declare(cython.int, visibility="readonly")

    def __init__(self, formula: Formula, ticks: int64_t, seeds: int64_t = 2**62) -> None:
        """Only the first `seeds` clauses are grown."""
        self.formula, self.limit = formula, ticks
        self.clauses = ClauseSet(formula)
        self.occurrences = Occurrences(formula)
        self.covered.resize(formula.count())
        self.marks.resize(2 * formula.variables + 2)
        self.constraints = []
        for clause in range(min(formula.count(), seeds)):
            size = formula.size(clause)
            if 2 <= size <= MAX_LENGTH and not self.covered[clause] and self.ticks < self.limit:
                self.grow(clause, size)

    def demand_share(self) -> float:
        """Of the other long clauses, the share with every literal limited, like a pigeon's."""
        limited = vector[cython.char](self.marks.size())
        for constraint in self.constraints:
            for literal in constraint.literals:
                limited[encode(-literal)] = True
        long: cython.int = 0
        demands: cython.int = 0
        for clause in range(self.formula.count()):
            if self.formula.size(clause) > 2 and not self.covered[clause]:
                long += 1
                for code in self.formula.begin(clause)[: self.formula.size(clause)]:
                    if not limited[code]:
                        break
                else:
                    demands += 1
        return 1.0 * demands / long if long else 1.0

    def other_clauses(self) -> list[AtLeast]:
        return [
            AtLeast(self.formula.clause(clause), 1)
            for clause in range(self.formula.count())
            if not self.covered[clause]
        ]

    @cython.cfunc
    def grow(self, clause: cython.int, size: cython.int) -> cython.int:
        codes = self.formula.begin(clause)
        self.members.assign(codes, codes + size)
        self.collect_candidates(size)
        self.rank_candidates(size)
        for i in range(self.candidates.size()):
            self.found.clear()
            self.subset[0] = self.candidates[i].second
            if self.all_present(1, 0, size):
                self.members.push_back(self.candidates[i].second)
                self.found.push_back(clause)
                for other in self.found:
                    self.covered_count += not self.covered[other]
                    self.covered[other] = True
        count: cython.int = self.members.size()
        if count > size:
            literals = [decode(code) for code in self.members]
            self.constraints.append(AtLeast(literals, count - size + 1))
        return 0

    @cython.cfunc
    def collect_candidates(self, size: cython.int) -> cython.int:
        """The literals that can join the clause, found in its rarest literal's list."""
        members = self.members.data()
        for i in range(size):
            if self.occurrences.size(members[i]) < self.occurrences.size(members[0]):
                members[0], members[i] = members[i], members[0]
        for code in members[: size - 1]:
            self.marks[code] = True
        self.candidates.clear()
        self.ticks += self.occurrences.size(members[0])
        for other in self.occurrences.begin(members[0])[: self.occurrences.size(members[0])]:
            if self.formula.size(other) == size:
                shared: cython.int = 0
                stranger: cython.int = 0
                for code in self.formula.begin(other)[:size]:
                    shared += self.marks[code]
                    stranger += code * (1 - self.marks[code])
                if shared == size - 1 and stranger != members[size - 1]:
                    self.found.clear()
                    self.subset[0] = stranger
                    if self.all_present(1, 0, size):
                        self.candidates.push_back(Ranked(0, stranger))
        for code in members[:size]:
            self.marks[code] = False
        return 0

    @cython.cfunc
    def rank_candidates(self, size: cython.int) -> cython.int:
        """Those that agree with most others go first: a stray one would end the set early."""
        count = self.candidates.size()
        for i in range(count):
            for step in range(1, min(count, MAX_RIVALS)):
                for j in range(size - 2):
                    self.subset[j] = self.members[j]
                self.subset[size - 2] = self.candidates[i].second
                self.subset[size - 1] = self.candidates[(i + step) % count].second
                self.candidates[i].first -= self.clauses.find(self.subset, size) >= 0
        self.ticks += 4 * count * MAX_RIVALS
        return keep_lowest(cython.address(self.candidates), count)

    @cython.cfunc
    def all_present(self, filled: cython.int, first: cython.int, size: cython.int) -> cython.bint:
        """Whether every way to fill `subset` with members from `first` on is a clause."""
        if filled == size:
            codes = cython.declare(cython.int[12])
            for i in range(size):
                codes[i] = self.subset[i]
            self.found.push_back(self.clauses.find(codes, size))
            self.ticks += 4
            return self.found.back() >= 0
        for i in range(first, cython.cast(cython.int, self.members.size()) - (size - filled) + 1):
            self.subset[filled] = self.members[i]
            if not self.all_present(filled + 1, i + 1, size):
                return False
        return True


def sampled_share(formula: Formula) -> float:
    """An estimate of the share of clauses in cardinality constraints."""
    sample, count = sample_in_context(formula, 200)
    found: Cardinalities = Cardinalities(sample, 10**6, count)
    return sum([found.covered[clause] for clause in range(count)]) / max(count, 1)


def with_implied_binaries(formula: Formula, ticks: int64_t) -> Formula:
    """Add ¬a ∨ ¬b wherever a propagates ¬b and both occur in long clauses.

    This turns ladder, product and other indirect at-most-one encodings into the pairwise one.
    """
    result: Formula = formula.copy()
    propagator: Propagator = Propagator(formula)
    wanted = vector[cython.char](2 * formula.variables + 2)
    for clause in range(formula.count()):
        for code in formula.begin(clause)[: formula.size(clause)]:
            wanted[code] |= formula.size(clause) > 2
    pair = cython.declare(cython.int[2])
    for code in range(2, 0 if propagator.refuted else 2 * formula.variables + 2):
        if wanted[code] and not propagator.values[code] and propagator.ticks < ticks:
            first = propagator.assigned + 1
            propagator.assume(code)
            if propagator.propagate() == NO_CLAUSE:
                for implied in propagator.trail.data()[first : propagator.assigned]:
                    if wanted[implied ^ 1] and implied ^ 1 > code:
                        pair[0], pair[1] = code ^ 1, implied
                        result.append(pair, 2)
            propagator.backtrack(0)
    return result.normalised()
