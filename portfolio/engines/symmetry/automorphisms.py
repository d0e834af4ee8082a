"""Finds symmetries by individualisation and refinement, and checks each against the formula.

A path picks literals out of their cells until every literal is alone. Two paths with the same
traces give a candidate: the map between their last partitions.
"""

from typing import NamedTuple

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw_below, mix
from cython.cimports.portfolio.cnf.clauseset import ClauseSet
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.cnf.occurrences import Occurrences
from cython.cimports.portfolio.engines.symmetry.partition import Partition

TRIES = cython.declare(cython.int, 3)  # paths per wanted image; none backtracks
MAX_MISSES = cython.declare(cython.int, 8)  # wanted images not reached, per level


class Group(NamedTuple):
    """Literals are codes. `orbits[i]` is that of `order[i]` with the literals before it fixed."""

    generators: list[dict[int, int]]  # each maps the literals that it moves
    order: list[int]  # one literal of every variable
    orbits: list[list[int]]


@cython.final
@cython.cclass
class Automorphisms:
    formula: Formula
    partition: Partition
    clauses: ClauseSet
    occurrences: Occurrences
    random: uint64_t
    base: vector[cython.int]  # the first path's choices; the rest is by level along it
    targets: vector[cython.int]
    traces: vector[uint64_t]
    depths: vector[cython.size_t]
    leaf: vector[cython.int]
    image: vector[cython.int]
    parents: vector[cython.int]  # orbits, as a union-find forest
    mapped: vector[cython.int]
    root: cython.size_t
    limit: int64_t

    def __init__(self, formula: Formula, partition: Partition, seed: uint64_t, ticks: int) -> None:
        """`partition` is the formula's, fully refined. The search ends at its tick `ticks`."""
        self.formula, self.partition, self.limit = formula, partition, ticks
        self.clauses = ClauseSet(formula)
        self.occurrences = Occurrences(formula)
        self.random = mix(seed)
        self.root = partition.splits.size()
        self.image.resize(partition.literals)
        self.parents = range(partition.literals)

    def in_one_orbit(self, codes: list[int]) -> bool:
        """Whether symmetries were found that map the first literal to each of the others."""
        self.follow_first_path(codes[0])
        for code in codes:
            if self.orbit(code) != self.orbit(codes[0]) and not self.reach(0, code, False):
                return False
        return True

    def group(self) -> Group:
        """Generators for each stabiliser along the first path, the deepest first.

        They move as little as they can, and try the path's next choices first. Where rows or
        columns are interchangeable, they are therefore the swaps of neighbours.
        """
        self.follow_first_path(0)
        order: list[int] = self.base
        leaf: list[int] = self.leaf
        order.extend(reversed(leaf))
        ranks = {code: rank for rank, code in reversed(list(enumerate(order)))}
        generators = []
        orbits: list[list[int]] = [[] for _ in range(self.base.size())]
        for level in range(cython.cast(cython.int, self.base.size()) - 1, -1, -1):
            if self.partition.ticks > self.limit:
                break
            self.partition.undo(self.depths[level])
            code, cell = self.base[level], self.targets[level]
            mates = [self.partition.elements[cell + i] for i in range(self.partition.sizes[cell])]
            self.partition.ticks += 8 * len(mates)
            missed: set[int] = set()
            for mate in sorted(mates, key=ranks.__getitem__):
                orbit = self.orbit(mate)
                if orbit != self.orbit(code) and orbit not in missed and len(missed) < MAX_MISSES:
                    if self.reach(level, mate, True):
                        generators.append(self.moved())
                    else:
                        missed.add(orbit)
            for mate in mates:
                if mate != code and self.orbit(mate) == self.orbit(code):
                    orbits[level].append(mate)
        first_of_each = {code >> 1: code for code in reversed(order)}
        return Group(generators, sorted(first_of_each.values(), key=ranks.__getitem__), orbits)

    def moved(self) -> dict[int, int]:
        return {c: self.image[c] for c in range(self.partition.literals) if self.image[c] != c}

    @cython.cfunc
    def follow_first_path(self, first: cython.int) -> cython.int:
        """After `first`, if there is one, always choose from the last cell that is not alone."""
        partition = self.partition
        partition.undo(self.root)
        self.base.clear()
        self.targets.clear()
        self.traces.clear()
        self.depths.clear()
        place = partition.literals - 1
        while place >= 0:
            code = first or partition.elements[place]
            first = 0
            if partition.sizes[partition.cells[code]] == 1:
                place -= 1
                continue
            self.base.push_back(code)
            self.targets.push_back(partition.cells[code])
            self.depths.push_back(partition.splits.size())
            partition.individualise(code)
            self.traces.push_back(partition.trace)
        self.leaf.assign(partition.elements.data(), partition.elements.data() + partition.literals)
        return 0

    @cython.cfunc
    def reach(self, level: cython.int, code: cython.int, sparse: cython.bint) -> cython.bint:
        """Seek a symmetry that fixes the base before `level` and maps its literal to `code`.

        One that is found is left in `image`, and merges orbits.
        """
        for attempt in range(TRIES):
            if self.partition.ticks > self.limit:
                break
            self.partition.undo(self.depths[level])
            reached = self.follow(level, code, sparse and attempt == 0)
            if reached == level:
                break
            if reached == self.base.size() and self.is_symmetry():
                for literal in range(self.partition.literals):
                    self.parents[self.orbit(literal)] = self.orbit(self.image[literal])
                return self.image[self.base[level]] == code
        return False

    @cython.cfunc
    def follow(self, first: cython.int, code: cython.int, sparse: cython.bint) -> cython.int:
        """Take another path from level `first`. Returns the level where it parts from the first."""
        partition = self.partition
        for level in range(first, self.base.size()):
            cell = self.targets[level]
            if partition.cells[partition.elements[cell]] != cell or partition.sizes[cell] == 1:
                return level
            if level > first:
                code = self.base[level]
                if partition.cells[code] != cell:
                    code = self.leaf[partition.places[code]]  # what maps to it, to close a swap
                if partition.cells[code] != cell or not sparse:
                    offset = draw_below(cython.address(self.random), partition.sizes[cell])
                    code = partition.elements[cell + offset]
            partition.individualise(code)
            if partition.trace != self.traces[level]:
                return level
        for place in range(partition.literals):
            self.image[self.leaf[place]] = partition.elements[place]
        return self.base.size()

    @cython.cfunc
    def is_symmetry(self) -> cython.bint:
        """Whether `image`, a permutation, respects negation and maps clauses to clauses."""
        image = self.image.data()
        self.partition.ticks += self.partition.literals
        for code in range(self.partition.literals):
            if image[code ^ 1] != image[code] ^ 1:
                return False
            if image[code] == code:
                continue
            self.partition.ticks += 2 * self.occurrences.size(code)
            for clause in self.occurrences.begin(code)[: self.occurrences.size(code)]:
                self.mapped.clear()
                for literal in self.formula.begin(clause)[: self.formula.size(clause)]:
                    if literal < code and image[literal] != literal:
                        break  # checked under that literal
                    self.mapped.push_back(image[literal])
                else:
                    if self.clauses.find(self.mapped.data(), self.mapped.size()) < 0:
                        return False
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def orbit(self, code: cython.int) -> cython.int:
        while self.parents[code] != code:
            self.parents[code] = self.parents[self.parents[code]]
            code = self.parents[code]
        return code
