"""Unit propagation over two watched literals, for the engines and the feature probes."""

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import prefetch
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.search.arena import HEADER_WORDS, NO_CLAUSE, Clause, Watch


@cython.cclass
class Propagator:
    """Holds a normalised formula, propagated at level 0; `refuted` says that this failed.

    `values[code]` is 1, -1 or 0 for a true, false or free literal. A clause lives in the arena
    under its reference, and watches its first two literals. `decisions[l]` is the place on the
    trail where level l + 1 starts. A tick is about one cache line touched.
    """

    def __init__(self, formula: Formula) -> None:
        self.variables = formula.variables
        self.values = vector[cython.schar](2 * self.variables + 2)
        self.levels = vector[cython.int](self.variables + 1)
        self.reasons = vector[cython.int](self.variables + 1)
        self.trail = vector[cython.int](self.variables + 1)
        self.decisions = vector[cython.int]()
        self.arena = vector[cython.int]()
        self.watches = vector[vector[Watch]](2 * self.variables + 2)
        self.assigned = self.propagated = 0
        self.ticks = 0
        self.refuted = False

        self.arena.reserve(formula.literals.size() + HEADER_WORDS * formula.starts.size())
        watch_counts = vector[cython.int](2 * self.variables + 2)
        for clause in range(formula.count()):
            for code in formula.begin(clause)[: min(formula.size(clause), 2)]:
                watch_counts[code] += 1
        for code in range(2 * self.variables + 2):
            self.watches[code].reserve(watch_counts[code])
        for clause in range(formula.count()):
            codes, size = formula.begin(clause), formula.size(clause)
            if size > 1:
                self.watch(self.allocate(codes, size, 0))
            elif size == 0 or self.values[codes[0]] < 0:
                self.refuted = True
            elif self.values[codes[0]] == 0:
                self.assign(codes[0], NO_CLAUSE)
        self.refuted = self.refuted or self.propagate() != NO_CLAUSE

    def model(self, rest: bytes | None = None) -> bytes:
        """The assignment, with free variables as in `rest`, or false."""
        model = bytearray(self.variables + 1 if rest is None else rest)
        for code in self.trail.data()[: self.assigned]:
            model[code >> 1] = 1 - (code & 1)
        return bytes(model)

    def assert_literal(self, code: cython.int) -> None:
        """At level 0: make a free literal true, and propagate."""
        self.assign(code, NO_CLAUSE)
        self.refuted = self.propagate() != NO_CLAUSE

    @cython.ccall
    def residual(self, max_glue: cython.int) -> Formula:
        """The unsatisfied clauses, of at most this glue, without their false literals."""
        formula: Formula = Formula((), self.variables)
        reference: cython.size_t = 0
        while reference < self.arena.size():
            clause = self.clause(reference)
            reference += HEADER_WORDS + clause.size
            if clause.glue > max_glue or clause.garbage:
                continue
            for code in clause.literals[: clause.size]:
                if self.values[code] > 0:
                    formula.literals.resize(formula.starts.back())
                    break
                if self.values[code] == 0:
                    formula.literals.push_back(code)
            else:
                formula.starts.push_back(formula.literals.size())
        return formula

    @cython.cfunc
    def allocate(self, codes: cython.p_int, size: cython.int, glue: cython.int) -> cython.int:
        reference: int64_t = self.arena.size()
        if reference + HEADER_WORDS + size > INT_MAX:
            raise MemoryError("the clauses pass the arena's limit of 8 GB")
        self.arena.resize(reference + HEADER_WORDS + size)
        clause = self.clause(reference)
        clause.size, clause.searched, clause.glue = size, 2, min(glue, 255)
        literals: cython.p_int = clause.literals
        for i in range(size):
            literals[i] = codes[i]
        return reference

    @cython.cfunc
    def watch(self, reference: cython.int) -> cython.int:
        clause = self.clause(reference)
        tagged = ~reference if clause.size == 2 else reference
        self.watches[clause.literals[0]].push_back(Watch(clause.literals[1], tagged))
        self.watches[clause.literals[1]].push_back(Watch(clause.literals[0], tagged))
        return 0

    @cython.cfunc
    def assume(self, code: cython.int) -> cython.int:
        """Open a level with a free literal as its decision."""
        self.decisions.push_back(self.assigned)
        self.assign(code, NO_CLAUSE)
        return 0

    @cython.cfunc
    def try_literal(self, code: cython.int) -> cython.bint:
        """Make a literal true and propagate. If that fails, leave all as it was."""
        if self.values[code]:
            return self.values[code] > 0
        self.assume(code)
        if self.propagate() == NO_CLAUSE:
            return True
        self.backtrack(self.level() - 1)
        return False

    @cython.cfunc
    @cython.exceptval(check=False)
    def backtrack(self, level: cython.int) -> cython.void:
        while self.level() > level:
            for place in range(self.decisions.back(), self.assigned):
                self.values[self.trail[place]] = self.values[self.trail[place] ^ 1] = 0
            self.assigned = self.propagated = self.decisions.back()
            self.decisions.pop_back()

    @cython.cfunc
    def propagate(self) -> cython.int:
        """Return a falsified clause; or NO_CLAUSE, and then no clause is unit or falsified."""
        values, arena = self.values.data(), self.arena.data()
        conflict: cython.int = NO_CLAUSE
        ticks: int64_t = 0
        while self.propagated < self.assigned and conflict == NO_CLAUSE:
            falsified = self.trail[self.propagated] ^ 1
            self.propagated += 1
            watches = self.watches[falsified].data()
            count: int64_t = self.watches[falsified].size()
            ticks += 1 + (count >> 3)
            seen: int64_t = 0
            kept: int64_t = 0
            while seen < count:
                watch = watches[seen]
                watches[kept] = watch
                seen += 1
                kept += 1
                value = values[watch.blocker]
                if value > 0:
                    continue
                reference, other = watch.reference, watch.blocker
                if reference < 0:
                    reference = ~reference
                else:
                    ticks += 1
                    clause = cython.cast(cython.pointer[Clause], arena + reference)
                    literals: cython.p_int = clause.literals
                    other = literals[0] ^ literals[1] ^ falsified
                    value = values[other]
                    if value > 0:
                        watches[kept - 1].blocker = other
                        continue
                    if place := find_unfalsified(clause, values):
                        replacement = literals[place]
                        if values[replacement] > 0:
                            watches[kept - 1].blocker = replacement
                        else:
                            literals[0], literals[1] = other, replacement
                            literals[place] = falsified
                            self.watches[replacement].push_back(Watch(other, reference))
                            kept -= 1
                        continue
                if value < 0:
                    conflict = reference
                    break
                self.assign(other, reference)
                prefetch(self.watches[other ^ 1].data())
            for i in range(seen, count):
                watches[kept] = watches[i]
                kept += 1
            self.watches[falsified].resize(kept)
        self.ticks += ticks
        return conflict


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def find_unfalsified(clause: cython.pointer[Clause], values: cython.p_schar) -> cython.int:
    """The place of an unwatched literal that is not false, or 0. It searches in a circle."""
    literals: cython.p_int = clause.literals
    for place in range(clause.searched, clause.size):
        if values[literals[place]] >= 0:
            clause.searched = place
            return place
    for place in range(2, clause.searched):
        if values[literals[place]] >= 0:
            clause.searched = place
            return place
    return 0
