"""A group of symmetries, held as a few random elements, that follows a formula as it is fixed.

The elements that leave a literal alone are symmetries of what fixing it leaves. Schreier's lemma
gives them from the old ones, at a small part of the cost of a search in the formula's graph.
"""

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw_below, mix

ELEMENTS = cython.declare(cython.int, 5)
FACTORS = cython.declare(cython.int, 12)  # in a random element
MOST_STEPS = cython.declare(cython.int, 40)  # back to the literal that it must leave alone


@cython.final
@cython.cclass
class Subgroup:
    """`elements[i][l]` is the image of the literal code l. `orbits[l]` names the orbit of l."""

    def __init__(self, literals: cython.int, seed: uint64_t) -> None:
        self.elements = vector[vector[cython.int]]()
        self.orbits = vector[cython.int](literals)
        self.via = vector[cython.int]()
        self.queue = vector[cython.int]()
        self.random = mix(seed)

    @cython.cfunc
    def stabilise(self, code: cython.int) -> cython.int:
        """Keep random elements that map this literal to itself, and find their orbits."""
        size: cython.int = self.orbits.size()
        self.orbits.assign(size, -1)
        via = self.visit(code)
        inverses = self.elements
        for i in range(self.elements.size()):
            for literal in range(size):
                inverses[i][self.elements[i][literal]] = literal
        kept = vector[vector[cython.int]]()
        for _ in range(0 if self.elements.empty() else ELEMENTS):
            element = self.random_element()
            for _step in range(MOST_STEPS):
                if element[code] == code:
                    kept.push_back(element)
                    break
                apply(element.data(), inverses[via[element[code]]].data(), size)
        self.elements.swap(kept)
        self.orbits.assign(size, -1)
        for literal in range(size):
            if self.orbits[literal] < 0:
                self.visit(literal)
        return 0

    @cython.cfunc
    def visit(self, first: cython.int) -> cython.p_int:
        """Name an orbit, breadth first. Gives the element by which each literal was reached."""
        self.via.resize(self.orbits.size())
        self.queue.assign(1, first)
        self.orbits[first] = first
        head: cython.size_t = 0
        while head < self.queue.size():
            for i in range(self.elements.size()):
                image = self.elements[i][self.queue[head]]
                if self.orbits[image] < 0:
                    self.orbits[image], self.via[image] = first, i
                    self.queue.push_back(image)
            head += 1
        return self.via.data()

    @cython.cfunc
    def random_element(self) -> vector[cython.int]:
        element = self.elements[0]
        for _ in range(FACTORS + draw_below(cython.address(self.random), 2)):
            factor = draw_below(cython.address(self.random), self.elements.size())
            apply(element.data(), self.elements[factor].data(), element.size())
        return element


@cython.cfunc
@cython.exceptval(check=False)
def apply(codes: cython.p_int, permutation: cython.p_int, size: cython.int) -> cython.void:
    for i in range(size):
        codes[i] = permutation[codes[i]]
