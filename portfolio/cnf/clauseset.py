"""Finds a clause of a normalised formula by its literals."""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcmp
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import hash_codes
from cython.cimports.portfolio.cnf.formula import Formula


@cython.final
@cython.cclass
class ClauseSet:
    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.mask = (1 << (2 * len(formula) + 1).bit_length()) - 1
        self.table = vector[cython.int](self.mask + 1)  # a clause's number plus one
        for clause in range(formula.count()):
            slot = hash_codes(formula.begin(clause), formula.size(clause)) & self.mask
            while self.table[slot]:
                slot = (slot + 1) & self.mask
            self.table[slot] = clause + 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def find(self, codes: cython.p_int, size: cython.int) -> cython.int:
        """The clause with exactly these literals, or -1. It sorts them in place."""
        sort(codes, codes + size)
        slot: uint64_t = hash_codes(codes, size) & self.mask
        while self.table[slot]:
            clause = self.table[slot] - 1
            same_size = self.formula.size(clause) == size
            if same_size and memcmp(self.formula.begin(clause), codes, 4 * size) == 0:
                return clause
            slot = (slot + 1) & self.mask
        return -1
