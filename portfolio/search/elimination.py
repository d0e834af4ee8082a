"""Subsumption and bounded variable elimination (Eén and Biere, 2005)."""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.search.proof import Proof

MAX_RESOLVENT = cython.declare(cython.int, 24)
MAX_PAIRS = cython.declare(cython.int, 2000)
MAX_SUBSUMPTION_LIST = cython.declare(cython.size_t, 500)


@cython.final
@cython.cclass
class Eliminator:
    """Simplifies a normalised formula. Units need no case of their own: they subsume.

    Clauses are only ever appended; one that shrinks is removed and added anew. The occurrence
    lists may name removed clauses.
    """

    clauses: Formula
    proof: Proof
    occurrences: vector[vector[cython.int]]
    counts: vector[cython.int]  # by literal, of the clauses not removed
    signatures: vector[uint64_t]  # a bit per variable, modulo 64; 0 once removed
    marks: vector[cython.char]
    touched: vector[cython.char]
    scratch: vector[cython.int]
    witnesses: vector[cython.int]  # pairs: a removed clause, and the literal that repairs it
    subsumers_done: cython.int
    ticks: int64_t
    refuted = cython.declare(cython.bint, visibility="readonly")

    def __init__(self, formula: Formula, proof: Proof) -> None:
        self.clauses = formula.copy()
        self.proof = proof
        self.occurrences.resize(2 * formula.variables + 2)
        self.counts.resize(2 * formula.variables + 2)
        self.marks.resize(2 * formula.variables + 2)
        self.touched.resize(formula.variables + 1)
        for code in formula.literals:
            self.counts[code] += 1
        for code in range(2 * formula.variables + 2):
            self.occurrences[code].reserve(self.counts[code])
            self.counts[code] = 0
        for clause in range(formula.count()):
            self.connect(clause)

    def simplify(self, ticks: int64_t) -> Formula:
        """An equisatisfiable formula, after a fixed point or about this many ticks."""
        limit = self.ticks + ticks
        self.subsume(self.ticks + ticks // 2)
        queue = vector[uint64_t]()
        while not self.refuted and self.ticks < limit:
            queue.clear()
            for variable in range(1, self.clauses.variables + 1):
                pairs = cython.cast(uint64_t, self.counts[2 * variable])
                pairs *= self.counts[2 * variable + 1]
                if self.touched[variable] and pairs <= cython.cast(uint64_t, MAX_PAIRS):
                    queue.push_back((pairs << 32) + variable)
                self.touched[variable] = False
            if queue.empty():
                break
            self.ticks += self.clauses.variables // 4
            sort(queue.begin(), queue.end())
            for entry in queue:
                if not self.refuted and self.ticks < limit:
                    self.try_to_eliminate(cython.cast(cython.uint, entry))
                    self.subsume(limit)
        if self.refuted:
            return Formula([[]], self.clauses.variables)
        result: Formula = Formula((), self.clauses.variables)
        for clause in range(self.clauses.count()):
            if self.signatures[clause]:
                result.append(self.clauses.begin(clause), self.clauses.size(clause))
        return result

    def reconstruct(self, model: bytes) -> bytes:
        """Extend a model of the simplified formula to one of the original."""
        extended = bytearray(model)
        values: cython.p_uchar = extended
        for i in range(cython.cast(int64_t, self.witnesses.size()) - 2, -1, -2):
            clause, witness = self.witnesses[i], self.witnesses[i + 1]
            for code in self.clauses.begin(clause)[: self.clauses.size(clause)]:
                if values[code >> 1] != code & 1:
                    break
            else:
                values[witness >> 1] = 1 - (witness & 1)
        return bytes(extended)

    @cython.cfunc
    def connect(self, clause: cython.int) -> cython.int:
        signature: uint64_t = 0
        for code in self.clauses.begin(clause)[: self.clauses.size(clause)]:
            signature |= cython.cast(uint64_t, 1) << ((code >> 1) & 63)
            self.occurrences[code].push_back(clause)
            self.counts[code] += 1
            self.touched[code >> 1] = True
        self.signatures.push_back(signature)
        self.refuted |= signature == 0
        return 0

    @cython.cfunc
    def add_scratch(self) -> cython.int:
        self.proof.add(self.scratch.data(), self.scratch.size())
        self.clauses.append(self.scratch.data(), self.scratch.size())
        return self.connect(self.clauses.count() - 1)

    @cython.cfunc
    def remove(self, clause: cython.int) -> cython.int:
        codes, size = self.clauses.begin(clause), self.clauses.size(clause)
        for code in codes[:size]:
            self.counts[code] -= 1
            self.touched[code >> 1] = True
        self.signatures[clause] = 0
        return self.proof.delete(codes, size) if size > 1 else 0  # checkers keep units anyway

    @cython.cfunc
    @cython.exceptval(check=False)
    def mark(self, clause: cython.int, value: cython.char) -> cython.void:
        for code in self.clauses.begin(clause)[: self.clauses.size(clause)]:
            self.marks[code] = value

    @cython.cfunc
    def flush(self, code: cython.int) -> cython.int:
        """Drop the removed clauses from a literal's list."""
        clauses = cython.address(self.occurrences[code])
        if cython.cast(cython.int, clauses.size()) > self.counts[code]:
            kept: cython.int = 0
            for clause in clauses.data()[: clauses.size()]:
                clauses.data()[kept] = clause
                kept += self.signatures[clause] != 0
            self.ticks += clauses.size()
            clauses.resize(kept)
        return 0

    @cython.cfunc
    def subsume(self, limit: int64_t) -> cython.int:
        """Let each new clause remove those that contain it, and shorten those that nearly do."""
        while self.subsumers_done < self.clauses.count() and not self.refuted:
            clause = self.subsumers_done
            self.subsumers_done += 1
            if not self.signatures[clause] or (
                self.ticks > limit and self.clauses.size(clause) > 1
            ):
                continue
            rarest = self.clauses.begin(clause)[0]
            for code in self.clauses.begin(clause)[: self.clauses.size(clause)]:
                if self.degree(code) < self.degree(rarest):
                    rarest = code
            if self.degree(rarest) <= MAX_SUBSUMPTION_LIST or self.clauses.size(clause) == 1:
                self.mark(clause, True)
                self.subsume_among(clause, rarest)
                self.subsume_among(clause, rarest ^ 1)
                self.mark(clause, False)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def degree(self, code: cython.int) -> cython.size_t:
        return self.counts[code] + self.counts[code ^ 1]

    @cython.cfunc
    def subsume_among(self, clause: cython.int, code: cython.int) -> cython.int:
        self.flush(code)
        signature, size = self.signatures[clause], self.clauses.size(clause)
        self.ticks += 1 + self.occurrences[code].size() // 2
        for i in range(self.occurrences[code].size()):
            other = self.occurrences[code][i]
            if signature & ~self.signatures[other] or other == clause:
                continue
            shared: cython.int = 0
            opposed: cython.int = 0
            codes, length = self.clauses.begin(other), self.clauses.size(other)
            for literal in codes[:length]:
                shared += self.marks[literal]
                opposed = literal if self.marks[literal ^ 1] else opposed
            self.ticks += 1 + length // 4
            if shared == size - 1 and opposed:
                self.scratch.clear()
                for literal in codes[:length]:
                    if literal != opposed:
                        self.scratch.push_back(literal)
                self.add_scratch()
                self.remove(other)
            elif shared == size:
                self.remove(other)
        return 0

    @cython.cfunc
    def try_to_eliminate(self, variable: cython.int) -> cython.int:
        """Replace a variable's clauses by their resolvents, if those are no more in number."""
        self.flush(2 * variable)
        self.flush(2 * variable + 1)
        if not self.resolve_all(variable, False):
            return 0
        self.resolve_all(variable, True)
        for code in range(2 * variable, 2 * variable + 2):
            for clause in self.occurrences[code]:
                self.witnesses.push_back(clause)
                self.witnesses.push_back(code)
                self.remove(clause)
            self.occurrences[code].clear()
        self.touched[variable] = False
        return 0

    @cython.cfunc
    def resolve_all(self, variable: cython.int, adding: cython.bint) -> cython.bint:
        """Whether the resolvents stay within the bounds. With `adding`, they are added too."""
        room: int64_t = self.degree(2 * variable)
        for positive in self.occurrences[2 * variable]:
            self.mark(positive, True)
            for negative in self.occurrences[2 * variable + 1]:
                if self.resolve(positive, negative, variable):
                    room -= 1
                    if cython.cast(cython.int, self.scratch.size()) > MAX_RESOLVENT:
                        room = -1
                    if room < 0:
                        break
                    if adding:
                        self.add_scratch()
            self.mark(positive, False)
            if room < 0:
                return False
        return True

    @cython.cfunc
    def resolve(self, marked: cython.int, other: cython.int, pivot: cython.int) -> cython.bint:
        """Put the resolvent in `scratch`. False if it is a tautology."""
        self.scratch.clear()
        self.ticks += 2 + self.clauses.size(other) // 4
        for code in self.clauses.begin(other)[: self.clauses.size(other)]:
            if code >> 1 != pivot and not self.marks[code]:
                if self.marks[code ^ 1]:
                    return False
                self.scratch.push_back(code)
        for code in self.clauses.begin(marked)[: self.clauses.size(marked)]:
            if code >> 1 != pivot:
                self.scratch.push_back(code)
        return True
