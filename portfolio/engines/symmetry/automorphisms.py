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
from cython.cimports.portfolio.engines.symmetry.subgroup import Subgroup

TRIES = cython.declare(cython.int, 3)  # paths per wanted image; none backtracks
MAX_MISSES = cython.declare(cython.int, 8)  # wanted images not reached, per level
EXCLUSIVE_LEVELS = cython.declare(cython.size_t, 32)  # each costs a pass over the cells
LONG_CLAUSE = 4
RANDOM_ELEMENTS = 3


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
    lost: vector[cython.char]  # the literals that breaking will make false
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
        self.lost.resize(partition.literals)
        self.parents = range(partition.literals)

    def in_one_orbit(self, codes: list[int], found: Subgroup) -> bool:
        """Whether symmetries were found that map the first literal to each of the others.

        They join `found`. A long clause gets a few more, which then generate most of the group.
        """
        self.follow_first_path(codes[0])
        for code in codes:
            if self.orbit(code) != self.orbit(codes[0]):
                if not self.reach(0, code, False):
                    return False
                found.elements.push_back(self.image)
        for code in codes[LONG_CLAUSE : LONG_CLAUSE + RANDOM_ELEMENTS]:
            if found.elements.size() < RANDOM_ELEMENTS and self.reach(0, code, False):
                found.elements.push_back(self.image)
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
        """Start at `first`, if there is one, and else at literals that exclude their mates.

        Then always choose from the last cell that is not alone.
        """
        partition = self.partition
        partition.undo(self.root)
        self.base.clear()
        self.targets.clear()
        self.traces.clear()
        self.depths.clear()
        if first and partition.sizes[partition.cells[first]] > 1:
            self.extend_base(first)
        while not first and self.base.size() < EXCLUSIVE_LEVELS and (code := self.most_exclusive()):
            self.extend_base(code)
        place = partition.literals - 1
        while place >= 0:
            code = partition.elements[place]
            if partition.sizes[partition.cells[code]] == 1:
                place -= 1
            else:  # The rarer phase is the one that says more.
                self.extend_base(
                    code ^ (self.occurrences.size(code) > self.occurrences.size(code ^ 1))
                )
        self.leaf.assign(partition.elements.data(), partition.elements.data() + partition.literals)
        return 0

    @cython.cfunc
    def extend_base(self, code: cython.int) -> cython.int:
        self.base.push_back(code)
        self.targets.push_back(self.partition.cells[code])
        self.depths.push_back(self.partition.splits.size())
        self.partition.individualise(code)
        self.traces.push_back(self.partition.trace)
        return 0

    @cython.cfunc
    def most_exclusive(self) -> cython.int:
        """A literal of the largest cell in which binary clauses allow only one to be true, or 0.

        Breaking makes it true if any in its orbit is, and so makes all its mates false. Ties go to
        the shortest clause, so that the losses add up.
        """
        partition = self.partition
        best: cython.int = 0
        best_rank: int64_t = 0
        cell: cython.int = 0
        while cell < partition.literals:
            code, size = partition.elements[cell], partition.sizes[cell]
            if size > 1 and not self.lost[code] and self.rivals_in_cell(code) == size - 1:
                rank = (cython.cast(int64_t, size) << 32) - self.shortest_clause(code)
                if rank > best_rank:
                    best, best_rank = code, rank
            cell += size
        cell = partition.cells[best]
        for mate in partition.elements.data()[cell : cell + partition.sizes[cell]]:
            self.lost[mate] = mate != best
        return best

    @cython.cfunc
    def rivals_in_cell(self, code: cython.int) -> cython.int:
        cells = self.partition.cells.data()
        rivals: cython.int = 0
        for clause in self.occurrences.begin(code ^ 1)[: self.occurrences.size(code ^ 1)]:
            if self.formula.size(clause) == 2:
                pair = self.formula.begin(clause)
                rivals += cells[pair[0] ^ pair[1] ^ code] == cells[code]
        return rivals

    @cython.cfunc
    def shortest_clause(self, code: cython.int) -> cython.int:
        shortest: cython.int = 2**30
        for clause in self.occurrences.begin(code)[: self.occurrences.size(code)]:
            left: cython.int = 0
            for other in self.formula.begin(clause)[: self.formula.size(clause)]:
                left += not self.lost[other]
            shortest = min(shortest, left)
        return shortest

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
