"""Colour refinement by hashing, in rounds: a quick bound on how symmetric a formula can be."""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import mix
from cython.cimports.portfolio.cnf.formula import Formula

TICKS = cython.declare(int64_t, 10**7)
LEAST_ROUNDS = cython.declare(cython.int, 3)


@cython.final
@cython.cclass
class Colours:
    """Symmetric formulas become `stable` in a few rounds. Others split on, or fall apart."""

    formula: Formula
    colours: vector[cython.uint]
    used: vector[cython.int]  # the literals of the variables that occur
    keys: vector[cython.uint]  # a hash table of the colours
    sizes: vector[cython.int]
    stable = cython.declare(cython.bint, visibility="readonly")
    shared_share = cython.declare(cython.double, visibility="readonly")  # with a class mate

    def __init__(self, formula: Formula, min_share: cython.double = 0.0) -> None:
        """Refine within the budget, and only while `min_share` of the literals have a mate."""
        self.formula = formula
        self.colours.resize(2 * formula.variables + 2)
        for code in formula.literals:
            self.colours[code] = self.colours[code ^ 1] = 1
        for code in range(2 * formula.variables + 2):
            if self.colours[code]:
                self.used.push_back(code)
        self.keys.resize(2 << int(self.used.size()).bit_length())
        cost: int64_t = 1 + formula.literals.size() + 3 * self.colours.size()
        classes = 1
        for _ in range(max(LEAST_ROUNDS, TICKS // cost)):
            self.refine()
            before, classes = classes, self.count_classes()
            self.stable = classes <= before
            if self.stable or self.shared_share < min_share:
                break

    def class_sizes(self) -> list[int]:
        """Of the classes with more than one literal."""
        found = []
        for size in self.sizes:
            if size > 1:
                found.append(size)
        return found

    @cython.cfunc
    def refine(self) -> cython.int:
        sums = vector[cython.uint](self.colours.size())
        colours = self.colours.data()
        for clause in range(self.formula.count()):
            codes, size = self.formula.begin(clause), self.formula.size(clause)
            total: uint64_t = 0
            for code in codes[:size]:
                total += colours[code]
            colour: cython.uint = mix(total)
            for code in codes[:size]:
                sums[code] += colour
        for code in self.used:
            both = (cython.cast(uint64_t, sums[code]) << 32) + sums[code ^ 1]
            colours[code] = mix(both + colours[code])
        return 0

    @cython.cfunc
    def count_classes(self) -> cython.int:
        self.sizes.assign(self.keys.size(), 0)
        mask: cython.uint = self.keys.size() - 1
        classes: cython.int = 0
        shared: cython.int = 0
        for code in self.used:
            slot = self.colours[code] & mask
            while self.sizes[slot] and self.keys[slot] != self.colours[code]:
                slot = (slot + 1) & mask
            self.keys[slot] = self.colours[code]
            self.sizes[slot] += 1
            if self.sizes[slot] == 1:
                classes += 1
            else:
                shared += 2 if self.sizes[slot] == 2 else 1
        self.shared_share = 1.0 * shared / self.used.size() if shared else 0.0
        return classes
