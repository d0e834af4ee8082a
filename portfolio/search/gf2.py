"""Gaussian elimination over GF(2), 64 columns to a word."""

from collections.abc import Iterator, Sequence

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import lowest_bit, popcount

MAX_BITS = 2**32  # of a matrix: 512 MB
ONE = cython.declare(uint64_t, 1)

Xor = tuple[Sequence[int], int]  # variables, and their sum modulo 2


@cython.final
@cython.cclass
class Echelon:
    """Equations in echelon form. Column c stands for `variables[c]`; one more holds the sums.

    `pivots[c]` is the row whose first column is c, or -1.
    """

    def __init__(self, variables: list[int]) -> None:
        self.variables = variables
        self.width = len(variables)
        self.words = self.width // 64 + 1
        highest: cython.int = max(variables, default=0)
        self.columns = vector[cython.int](highest + 1)
        for column in range(self.width):
            self.columns[variables[column]] = column
        self.pivots = vector[cython.int]()
        self.pivots.assign(self.width, -1)
        self.rows = vector[uint64_t]()
        self.ticks = 0
        self.inconsistent = False

    def absorb(self, xors: list[Xor], ticks: int64_t) -> bool:
        """Take equations until one contradicts the rest. False if they are too much work."""
        if len(xors) * len(self.variables) > MAX_BITS:
            return False
        self.rows.reserve(self.rows.size() + len(xors) * self.words)
        for xor in xors:
            if self.inconsistent or self.ticks > ticks:
                return self.inconsistent
            self.add(*xor)
        return True

    def add(self, variables: Sequence[int], total: cython.int) -> None:
        start = self.rows.size()
        self.rows.resize(start + self.words)
        row = self.rows.data() + start
        for variable in variables:
            column = self.columns.at(variable)
            row[column >> 6] ^= ONE << (column & 63)
        row[self.width >> 6] ^= cython.cast(uint64_t, total & 1) << (self.width & 63)
        self.ticks += self.words
        for word in range(self.words):
            while row[word]:
                column = 64 * word + lowest_bit(row[word])
                if column == self.width:
                    self.inconsistent = True
                    break
                if self.pivots[column] < 0:
                    self.pivots[column] = start // self.words
                    return
                self.add_row(row, self.row(column), word)
        self.rows.resize(start)

    def reduce(self, first: cython.int) -> None:
        """Leave each pivot from column `first` on in one row alone, among those rows."""
        for column in range(self.width - 1, first - 1, -1):
            if self.pivots[column] >= 0:
                row = self.row(column)
                for word in range(column >> 6, self.words):
                    bits = row[word]  # a reduced row brings in no other pivot
                    while bits:
                        other = 64 * word + lowest_bit(bits)
                        bits &= bits - 1
                        if column < other < self.width and self.pivots[other] >= 0:
                            self.add_row(row, self.row(other), word)

    def equations(self, first: cython.int) -> Iterator[Xor]:
        """The rows that involve no column before `first`."""
        for column in range(first, self.width):
            if self.pivots[column] >= 0:
                yield self.equation(column)

    def equation(self, column: cython.int) -> Xor:
        row = self.row(column)
        variables = []
        for word in range(column >> 6, self.words):
            bits = row[word]
            while bits and 64 * word + lowest_bit(bits) < self.width:
                variables.append(self.variables[64 * word + lowest_bit(bits)])
                bits &= bits - 1
        return variables, (row[self.width >> 6] >> (self.width & 63)) & 1

    def complete(self, model: bytes) -> bytes:
        """Solve for the pivots, with the other variables as in `model`."""
        completed = bytearray(model)
        values = vector[uint64_t](self.words)
        values[self.width >> 6] = ONE << (self.width & 63)
        for column in range(self.width - 1, -1, -1):
            if self.pivots[column] >= 0:
                row = self.row(column)
                overlap: uint64_t = 0
                for word in range(column >> 6, self.words):
                    overlap ^= row[word] & values[word]
                completed[self.variables[column]] = popcount(overlap) & 1
            if completed[self.variables[column]]:
                values[column >> 6] |= ONE << (column & 63)
        return bytes(completed)

    @cython.cfunc
    @cython.exceptval(check=False)
    def add_row(
        self, target: cython.pointer[uint64_t], source: cython.pointer[uint64_t], first: cython.int
    ) -> cython.void:
        words = self.words
        for word in range(first, words):
            target[word] ^= source[word]
        self.ticks += 4 + words - first
