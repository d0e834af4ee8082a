"""Clause learning with a matrix of XORs as a second propagator (Han and Jiang, 2012)."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import lowest_bit, popcount
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.search.arena import NO_CLAUSE
from cython.cimports.portfolio.search.cdcl import Cdcl
from cython.cimports.portfolio.search.proof import Proof
from cython.cimports.portfolio.search.propagator import Propagator

from portfolio.search.gf2 import Xor

ONE = cython.declare(uint64_t, 1)


@cython.final
@cython.cclass
class GaussJordan(Cdcl):
    """Each row has a basic column that no other row has, kept on a free variable by pivoting.

    Then whatever the rows imply together, one row implies alone. Any basis serves any
    assignment, so backtracking undoes nothing.
    """

    def __init__(self, formula: Formula, reduced: list[Xor], seed: uint64_t) -> None:
        """`reduced` is in reduced echelon form, each row with its pivot first."""
        self.basics = vector[cython.int]()  # none yet, while the clauses are loaded
        super().__init__(formula, Proof(), seed)
        names = sorted({variable for variables, _ in reduced for variable in variables})
        columns = {name: column for column, name in enumerate(names)}
        self.names = vector[cython.int]()
        self.names = names
        self.totals = vector[cython.int]()
        self.explanation = vector[cython.int]()
        self.words = len(names) // 64 + 1
        self.rows = vector[uint64_t](cython.cast(cython.size_t, len(reduced) * self.words))
        self.unassigned = vector[uint64_t](self.words)
        self.true = vector[uint64_t](self.words)
        for variables, total in reduced:
            row = self.rows.data() + self.basics.size() * self.words
            for variable in variables:
                column: cython.int = columns[variable]
                row[column >> 6] |= ONE << (column & 63)
                self.order.insert(variable)
            self.basics.push_back(columns[variables[0]])
            self.totals.push_back(total)

    @cython.cfunc
    def propagate(self) -> cython.int:
        while (conflict := Propagator.propagate(self)) == NO_CLAUSE and self.basics.size():
            self.make_basics_free()
            conflict = self.imply()
            if conflict != NO_CLAUSE or self.propagated == self.assigned:
                break
        return conflict

    @cython.cfunc
    @cython.exceptval(check=False)
    def make_basics_free(self) -> cython.void:
        words, rows, unassigned = self.words, self.rows.data(), self.unassigned.data()
        for word in range(words):
            unassigned[word] = self.true[word] = 0
        for column in range(self.names.size()):
            value = self.values[2 * self.names[column]]
            unassigned[column >> 6] |= cython.cast(uint64_t, value == 0) << (column & 63)
            self.true[column >> 6] |= cython.cast(uint64_t, value > 0) << (column & 63)
        self.ticks += (self.names.size() + self.rows.size()) // 8
        for index in range(self.basics.size()):
            if self.values[2 * self.names[self.basics[index]]] == 0:
                continue
            row = rows + index * words
            for word in range(words):
                if row[word] & unassigned[word]:
                    bit = lowest_bit(row[word] & unassigned[word])
                    self.basics[index] = 64 * word + bit
                    for other in range(self.basics.size()):
                        if other != index and (rows[other * words + word] >> bit) & 1:
                            self.totals[other] ^= self.totals[index]
                            for i in range(words):
                                rows[other * words + i] ^= row[i]
                    self.ticks += self.rows.size() // 4
                    break

    @cython.cfunc
    def imply(self) -> cython.int:
        """Assign what the rows force, or return a clause that explains a violated one."""
        for index in range(self.basics.size()):
            row = self.rows.data() + index * self.words
            basic = self.basics[index]
            others_free: uint64_t = 0
            overlap: uint64_t = 0
            for word in range(self.words):
                own = ONE << (basic & 63) if word == basic >> 6 else 0
                others_free |= row[word] & self.unassigned[word] & ~own
                overlap ^= row[word] & self.true[word] & ~own
            if not others_free:
                code = 2 * self.names[basic] + (1 ^ self.totals[index] ^ (popcount(overlap) & 1))
                if self.values[code] < 0:
                    return self.explain(index, code)
                if self.values[code] == 0:
                    self.assign(code, self.explain(index, code))
        return NO_CLAUSE

    @cython.cfunc
    def explain(self, index: cython.int, implied: cython.int) -> cython.int:
        """The row's clause that the assignment makes unit. The next reduction drops it."""
        self.explanation.assign(1, implied)
        for word in range(self.words):
            bits = self.rows[index * self.words + word]
            while bits:
                variable = self.names[64 * word + lowest_bit(bits)]
                bits &= bits - 1
                if variable != implied >> 1:
                    self.explanation.push_back(2 * variable + (self.values[2 * variable] > 0))
        reference = self.allocate(self.explanation.data(), self.explanation.size(), 0)
        self.clause(reference).garbage = True
        return reference
