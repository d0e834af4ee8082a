"""Learns clauses from conflicts, and forgets the ones that did not help."""

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memmove
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.search.arena import HEADER_WORDS, NO_CLAUSE, Clause
from cython.cimports.portfolio.search.proof import Proof
from cython.cimports.portfolio.search.propagator import Propagator

IMPLIED = cython.declare(cython.char, 1)  # in the learned clause, or implied by it
NEEDED = cython.declare(cython.char, 2)  # known not to be
CORE_GLUE = cython.declare(cython.int, 2)  # kept for ever
TIER_GLUE = cython.declare(cython.int, 6)  # kept while in use
MAX_DEPTH = cython.declare(cython.int, 200)


@cython.cclass
class Learner(Propagator):
    def __init__(self, formula: Formula, proof: Proof) -> None:
        super().__init__(formula)
        self.proof = proof
        self.learned = vector[cython.int]()
        self.analyzed = vector[cython.int]()  # the variables that the last conflict involved
        self.marked = vector[cython.int]()
        self.marks = vector[cython.char](self.variables + 1)
        self.level_stamps = vector[int64_t](self.variables + 1)
        self.stamp = 0
        self.logged_units = 0

    @cython.cfunc
    def analyze(self, conflict: cython.int) -> cython.int:
        """Put the minimised first-UIP clause in `learned` and return its glue.

        Its first literal is the asserting one, and its second is of the next highest level.
        """
        marks, levels = self.marks.data(), self.levels.data()
        self.learned.assign(1, 0)
        self.analyzed.clear()
        place, level = self.assigned, self.level()
        unresolved: cython.int = 0
        while True:
            clause = self.clause(conflict)
            if clause.glue > CORE_GLUE:
                note_use(self, clause)
            for code in clause.literals[: clause.size]:
                variable = code >> 1
                if not marks[variable] and levels[variable]:
                    marks[variable] = IMPLIED
                    self.analyzed.push_back(variable)
                    if levels[variable] == level:
                        unresolved += 1
                    else:
                        self.learned.push_back(code)
            place -= 1
            while not marks[self.trail[place] >> 1]:
                place -= 1
            unresolved -= 1
            if not unresolved:
                break
            conflict = self.reasons[self.trail[place] >> 1]
        self.learned[0] = self.trail[place] ^ 1

        minimize(self)
        for variable in self.analyzed:
            marks[variable] = 0
        learned, size = self.learned.data(), cython.cast(cython.int, self.learned.size())
        for i in range(2, size):
            if levels[learned[i] >> 1] > levels[learned[1] >> 1]:
                learned[1], learned[i] = learned[i], learned[1]
        self.proof.add(learned, size)
        self.ticks += self.analyzed.size()
        return max(1, stamp_levels(self, learned, size) - 1)

    @cython.cfunc
    def reduce_clauses(self) -> cython.int:
        """At level 0: drop most learned clauses not used of late, highest glue first."""
        ranks = vector[uint64_t]()
        reference: cython.size_t = 0
        while reference < self.arena.size():
            clause = self.clause(reference)
            if clause.used:
                clause.used -= 1
            elif clause.glue > CORE_GLUE:
                rank: uint64_t = (clause.glue << 16) + min(clause.size, 65535)
                ranks.push_back((rank << 32) + (INT_MAX - reference))
            reference += HEADER_WORDS + clause.size
        sort(ranks.begin(), ranks.end())
        for i in range(ranks.size() // 4, ranks.size()):
            self.clause(INT_MAX - cython.cast(cython.uint, ranks[i])).garbage = True
        return self.collect_garbage()

    @cython.cfunc
    def collect_garbage(self) -> cython.int:
        """At level 0, propagated: pack the arena without garbage or satisfied clauses."""
        for place in range(self.logged_units, self.assigned):  # their reasons are about to go
            self.proof.add(self.trail.data() + place, 1)
        self.logged_units = self.assigned
        for code in range(2 * self.variables + 2):
            self.watches[code].clear()
        reference: cython.size_t = 0
        end: cython.size_t = 0
        while reference < self.arena.size():
            clause = self.clause(reference)
            reference += HEADER_WORDS + clause.size
            self.learned.clear()
            for code in clause.literals[: clause.size]:
                clause.garbage |= self.values[code] > 0
                if not self.values[code]:
                    self.learned.push_back(code)
            size: cython.int = self.learned.size()
            if size < clause.size and not clause.garbage:
                self.proof.add(self.learned.data(), size)
            if size < clause.size or clause.garbage:
                self.proof.delete(clause.literals, clause.size)
            if not clause.garbage:
                clause.size, clause.searched = size, 2
                memmove(self.clause(end), clause, 4 * HEADER_WORDS)
                memmove(self.clause(end).literals, self.learned.data(), 4 * size)
                end += HEADER_WORDS + size
        self.arena.resize(end)
        for binaries in (True, False):  # binary watches go first, as they cost no clause visit
            reference = 0
            while reference < end:
                size = self.clause(reference).size
                if (size == 2) == binaries:
                    self.watch(reference)
                reference += HEADER_WORDS + size
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def note_use(learner: Learner, clause: cython.pointer[Clause]) -> cython.void:
    glue = stamp_levels(learner, clause.literals, clause.size) - 1
    clause.glue = max(1, min(glue, cython.cast(cython.int, clause.glue)))
    clause.used = 2 if clause.glue <= TIER_GLUE else 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def stamp_levels(learner: Learner, codes: cython.p_int, size: cython.int) -> cython.int:
    """Give the literals' levels a new stamp, and count them."""
    learner.stamp += 1
    stamp, stamps, levels = learner.stamp, learner.level_stamps.data(), learner.levels.data()
    count: cython.int = 0
    for code in codes[:size]:
        count += stamps[levels[code >> 1]] != stamp
        stamps[levels[code >> 1]] = stamp
    return count


@cython.cfunc
def minimize(learner: Learner) -> cython.int:
    """Drop the literals that the others imply (Sörensson and Biere, 2009)."""
    learned, size = learner.learned.data(), cython.cast(cython.int, learner.learned.size())
    stamp_levels(learner, learned + 1, size - 1)
    kept: cython.int = 1
    for i in range(1, size):
        if not reason_is_implied(learner, learned[i] >> 1, 0):
            learned[kept] = learned[i]
            kept += 1
    learner.learned.resize(kept)
    for variable in learner.marked:
        learner.marks[variable] = 0
    learner.marked.clear()
    return 0


@cython.cfunc
def reason_is_implied(learner: Learner, variable: cython.int, depth: cython.int) -> cython.bint:
    if learner.reasons[variable] == NO_CLAUSE or depth > MAX_DEPTH:
        return False
    clause = learner.clause(learner.reasons[variable])
    for code in clause.literals[: clause.size]:
        other = code >> 1
        if other == variable or learner.marks[other] == IMPLIED or not learner.levels[other]:
            continue
        if learner.marks[other] or learner.level_stamps[learner.levels[other]] != learner.stamp:
            return False
        implied = reason_is_implied(learner, other, depth + 1)
        learner.marks[other] = IMPLIED if implied else NEEDED
        learner.marked.push_back(other)
        if not implied:
            return False
    return True
